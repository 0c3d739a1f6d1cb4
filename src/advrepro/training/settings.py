"""How a network is trained, and how it is checked afterwards."""

import math
from collections.abc import Collection, Mapping
from inspect import Signature
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

from advrepro.attacks.settings import PGDSettings
from advrepro.core.fields import (
    IN_RADII,
    MOST,
    USUAL_STEP,
    Count,
    CountOrAll,
    InRadii,
    NonNegative,
    Norm,
    PixelDistance,
    Positive,
    Real,
    Repeats,
    Settings,
    Share,
    Steps,
    Whole,
    check_reach,
)
from advrepro.core.signatures import check_signature
from advrepro.core.user_code import Arguments, CodeReference
from advrepro.models.settings import Standardisation
from advrepro.training.baselines.settings import BASELINES, Baseline, with_published

BATCH = ("model", "images", "labels", "radius")  # what a method's code is called with
EXTRAS = ("progress", "epoch", "indices", "count", "crop", "ball", "criterion", "learn")
NO_INNER_LOOP = {"steps": 0, "step": 1.0, "start": "zero"}
INNER_LOOP = {*NO_INNER_LOOP, "noise", "decay", "carry_momentum"}


def wanted_extras(signature: Signature, given: Collection[str]) -> list[str]:
    """A parameter that has a default, or is among the `arguments`, is the method's own."""
    named = {name: signature.parameters[name] for name in EXTRAS if name in signature.parameters}
    asked = (
        name for name, each in named.items() if each.default is each.empty or name == "progress"
    )
    return [name for name in asked if name not in given]


class MuonSettings(Settings):
    rate: Positive  # the peak, on the recipe's schedule
    momentum: Share = 0.9
    weight_decay: NonNegative = 0.0  # decoupled: each step shrinks a filter by this times the rate


class Recipe(Settings):
    optimiser: Literal["sgd", "adam"]
    epochs: Steps
    batch_size: Annotated[Whole, Field(ge=2, le=MOST)]
    rate: Positive  # the peak, if there is one
    head_rate: Positive | None = None  # for the last linear layer
    # The share of training after which a triangular schedule peaks; none for a constant rate.
    peak_at: Annotated[Real, Field(gt=0, lt=1)] | None = None
    drops_at: tuple[Share, ...] = ()  # without a peak, the shares after which it falls tenfold
    momentum: Share = 0.9
    momentum_dip: Share = 0.0  # how far momentum has fallen when the rate peaks
    weight_decay: NonNegative = 0.0
    muon: MuonSettings | None = None  # for hidden convolutions, in place of the optimiser
    augment: bool = False  # pad by 4, crop and flip
    label_smoothing: Annotated[Real, Field(ge=0, lt=1)] = 0.0
    average_weights: bool = False
    best_epoch_on: Count | None = None  # training images that are held out to choose it
    bfloat16: bool = False  # where the hardware has it
    stop_at_accuracy: Share | None = None  # on the training images
    # Applied in training and then dropped, as happened to the first paper's LeNet.
    standardise_in_training: Standardisation | None = None

    @model_validator(mode="after")
    def _one_schedule(self) -> Self:
        if self.drops_at and (self.peak_at or self.momentum_dip):
            raise ValueError(
                "drops_at replaces the triangle, so set peak_at and momentum_dip to null"
            )
        return self


class Method(Settings):
    """The inner loop of adversarial training, or in its place a baseline or a user's `code`."""

    title: str = Field(default="", exclude=True)  # not stored, so renaming retrains nothing
    steps: Annotated[Whole, Field(ge=0, le=1000)]  # with 0 and a zero start, the images are clean
    step: InRadii
    start: Literal["zero", "uniform", "signs", "carried"]  # signs: a random corner of the ball
    noise: Positive = 1.0  # the size of a random start, in radii
    project: bool = True  # clip the perturbation to the ball; N-FGSM does not
    decay: NonNegative = 0.0  # mu; 0 is plain sign ascent
    carry_momentum: bool = False
    radius: PixelDistance | None = None  # in place of the experiment's, to train and to evaluate
    replays: Annotated[Whole, Field(gt=0, le=100)] = 1  # of each batch, in that many fewer epochs
    recipe: dict[str, Any] = Field(default_factory=dict)  # merged over the experiment's
    kind: str | None = None
    code: CodeReference | None = None
    arguments: Arguments = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _code_replaces_the_inner_loop(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        # A user's method may have a baseline's name, and so be merged over its `kind`.
        if values.get("code") or {*NO_INNER_LOOP} <= values.keys():
            values = {key: value for key, value in values.items() if key != "kind"}
        if (kind := values.get("kind")) is not None:
            values = with_published(str(kind), values)
        elif values.get("code") is None:
            if values.get("arguments"):
                raise ValueError("arguments are passed to your own method, so it needs code too")
            return values
        if ours := sorted(INNER_LOOP & values.keys()):
            raise ValueError(
                f"{', '.join(ours)} cannot be set beside {'kind' if kind else 'code'}. "
                "Put what it takes under arguments, and give the method a name that no built-in "
                "one has"
            )
        return NO_INNER_LOOP | dict(values)

    @model_validator(mode="after")
    def _code_must_take_the_arguments(self) -> Self:
        if self.code:
            check_signature(self.code, self.arguments, BATCH, offered=EXTRAS)
        elif self.steps:
            check_reach(self.steps, self.step)
        return self

    @model_serializer(mode="wrap")
    def _only_what_acts(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        idle = INNER_LOOP if self.is_coded else {"arguments"}
        unset: dict[str, Any] = {
            "code": None,
            "kind": None,
            "recipe": {},
            "replays": None if self.kind else 1,
        }
        dumped = dump(self).items()
        return {key: x for key, x in dumped if key not in idle and unset.get(key, ...) != x}

    @property
    def is_coded(self) -> bool:
        return bool(self.code or self.kind)

    @property
    def attack_passes(self) -> float:
        """For a batch. Of code, that is known only once it runs, so this is a guess."""
        return self.arguments.get("steps", 1.5) if self.kind else 2 if self.code else self.steps

    @property
    def baseline(self) -> Baseline:
        return BASELINES[str(self.kind)]

    def fitted(self, recipe: Recipe) -> Recipe:
        """An experiment's recipe, as this method trains by it."""
        rate = recipe.rate * (self.baseline.rate_factor if self.kind else 1)
        merged = (dict(recipe) | {"rate": rate} | self.recipe).items()
        recipe = Recipe.model_validate({key: value for key, value in merged if value is not None})
        return recipe.model_copy(update={"epochs": math.ceil(recipe.epochs / self.replays)})


class Threat(Settings):
    """A method together with the radius that it trains against."""

    method: Method
    radius: NonNegative
    norm: Norm = "linf"


class Check(Settings):
    """PGD on the first images of a seeded shuffle of the test set."""

    images: CountOrAll = None
    steps: Steps
    restarts: Repeats = 1
    step: InRadii = USUAL_STEP

    @model_validator(mode="after")
    def _steps_must_suit_the_radius(self) -> Self:
        if self.step > 2:  # which already crosses the whole ball, so this counts grey levels
            raise ValueError(f"step {IN_RADII}")
        check_reach(self.steps, self.step)
        return self

    def attack(self, radius: float, norm: Norm = "linf") -> PGDSettings:
        step_size = min(self.step * radius, 1.0) if norm == "linf" else self.step * radius
        return PGDSettings(
            radius=radius, norm=norm, step_size=step_size, steps=self.steps, restarts=self.restarts
        )
