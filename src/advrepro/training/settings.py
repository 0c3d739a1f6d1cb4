"""How a network is trained, and how it is checked afterwards."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from advrepro.attacks.settings import PGDSettings
from advrepro.core.fields import (
    IN_RADII,
    MOST,
    USUAL_STEP,
    CountOrAll,
    InRadii,
    NonNegative,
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

BATCH = ("model", "images", "labels", "radius")  # what a user's method is called with
NO_INNER_LOOP = {"steps": 0, "step": 1.0, "start": "zero"}
INNER_LOOP = {*NO_INNER_LOOP, "noise", "decay", "carry_momentum"}


class Recipe(Settings):
    optimiser: Literal["sgd", "adam"]
    epochs: Steps
    batch_size: Annotated[Whole, Field(ge=2, le=MOST)]
    rate: Positive  # the peak, if there is one
    head_rate: Positive | None = None  # for the last linear layer
    # The share of training after which a triangular schedule peaks; none for a constant rate.
    peak_at: Annotated[Real, Field(gt=0, lt=1)] | None = None
    momentum: Share = 0.9
    momentum_dip: Share = 0.0  # how far momentum has fallen when the rate peaks
    weight_decay: NonNegative = 0.0
    augment: bool = False  # pad by 4, crop and flip
    stop_at_accuracy: Share | None = None  # on the training images
    # Applied in training and then dropped, as happened to the first paper's LeNet.
    standardise_in_training: Standardisation | None = None


class Method(Settings):
    """The inner loop of adversarial training, or a user's `code` in its place."""

    title: str = Field(default="", exclude=True)  # not stored, so renaming retrains nothing
    steps: Annotated[Whole, Field(ge=0, le=1000)]  # with 0 and a zero start, the images are clean
    step: InRadii
    start: Literal["zero", "uniform", "signs", "carried"]  # signs: a random corner of the ball
    noise: Positive = 1.0  # the size of a random start, in radii
    project: bool = True  # clip the perturbation to the ball; N-FGSM does not
    decay: NonNegative = 0.0  # mu; 0 is plain sign ascent
    carry_momentum: bool = False
    radius: PixelDistance | None = None  # in place of the experiment's, to train and to evaluate
    code: CodeReference | None = None
    arguments: Arguments = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _code_replaces_the_inner_loop(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        if values.get("code") is None:
            if values.get("arguments"):
                raise ValueError("arguments are passed to your own method, so it needs code too")
            return values
        if ours := sorted(INNER_LOOP & values.keys()):
            raise ValueError(
                f"{', '.join(ours)} cannot be set beside code. Put what your code takes under "
                "arguments, and give the method a name that no built-in one has"
            )
        return NO_INNER_LOOP | dict(values)

    @model_validator(mode="after")
    def _code_must_take_the_arguments(self) -> Self:
        if self.code:
            check_signature(self.code, self.arguments, BATCH, offered=["progress"])
        elif self.steps:
            check_reach(self.steps, self.step)
        return self

    @model_serializer(mode="wrap")
    def _only_what_acts(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        idle = INNER_LOOP if self.code else {"code", "arguments"}
        return {key: value for key, value in dump(self).items() if key not in idle}


class Threat(Settings):
    """A method together with the radius that it trains against."""

    method: Method
    radius: PixelDistance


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

    def attack(self, radius: float) -> PGDSettings:
        step_size = min(self.step * radius, 1.0)
        return PGDSettings(
            radius=radius, step_size=step_size, steps=self.steps, restarts=self.restarts
        )
