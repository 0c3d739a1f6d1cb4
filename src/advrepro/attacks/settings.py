"""Each attack's settings. The defaults are the correct attack; the authors' quirks are opt-in."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from advrepro.core.fields import (
    USUAL_STEP,
    Count,
    NonNegative,
    Norm,
    Order,
    Positive,
    Real,
    Repeats,
    Settings,
    Steps,
    as_number,
    check_pixel_scale,
)
from advrepro.core.signatures import check_signature
from advrepro.core.user_code import Arguments, CodeReference

Loss = Literal["margin", "log_probability", "runner_up_cross_entropy"]
Reference = Literal["label", "prediction"]  # the class to move away from
RADIUS_NAMES = ("radius", "eps", "epsilon", "epsilons")  # what attacks call it


class AttackBase(Settings):
    title: str = Field(default="", exclude=True)  # not stored, so renaming reruns nothing

    def changed(self, values: Mapping[str, Any]) -> Self:
        return self.model_validate(self.model_dump() | {"title": self.title} | dict(values))

    def within(self, budget: int) -> Self:
        """The same attack, with as many steps as `budget` gradients of one image pay for."""
        return self.changed({"steps": max(1, budget // self.gradients_per_step)})

    @property
    def gradients_per_step(self) -> int:
        return 1


class Aimable(AttackBase):
    """An attack that can seek a given class, in place of any wrong one."""

    target: str | None = None  # a class, or `random` or `least_likely` among the wrong ones


class Bounded(AttackBase):
    """An attack that keeps within a ball."""

    norm: Norm = "linf"
    radius: NonNegative

    @field_validator("radius", "step_size", check_fields=False)
    @classmethod
    def _must_suit_pixels(cls, length: float, others: ValidationInfo) -> float:
        return check_pixel_scale(length) if others.data.get("norm") == "linf" else length


class LateRate(Settings):
    """The second stage of a two-stage schedule: `rate` from step number `after` on."""

    after: Count
    rate: Positive


class PenaltySettings(Aimable):
    """Minimise ||T(w) - x||^2 + c L(T(w)) over w, where T(w) = (1 + tanh w) / 2."""

    c: Positive = 10.0
    confidence: NonNegative = 0.0  # kappa: the margin by which a rival must win
    steps: Steps = 100
    rate: Positive = 0.1
    late: LateRate | None = None
    anneal: bool = False  # lower the rate a hundredfold along a cosine
    loss: Loss = "margin"
    away_from: Reference = "label"
    # Find the best rival by multiplying the own score by zero, so that zero competes as a rival.
    zero_mask: bool = False
    # What the margin reads. Only under the zero mask does this matter.
    scores: Literal["logits", "log_probabilities"] = "logits"
    # image: T(w) = x. grey: w = 0. raw_pixels: w = x, with no inverse tanh.
    start: Literal["image", "grey", "raw_pixels"] = "image"
    # The image start is T(w) = x pulled towards grey by this share, or 0 and 1 could never move.
    shrink: Annotated[Positive, Field(lt=1)] = 1e-3
    keep: Literal["best", "last"] = "best"  # best: the closest iterate that fools the model
    # Stop an image whose objective rose since the last check, made every so many steps.
    abort_every: Count | None = None
    searches: Repeats = 1  # runs of `steps` each; between them, each image's c is bisected

    @model_validator(mode="after")
    def _a_search_must_keep_its_best(self) -> Self:
        if self.searches > 1 and self.keep == "last":
            raise ValueError("searches above 1 need keep: best")
        return self

    @property
    def gradients_per_step(self) -> int:
        return self.searches


class CWSettings(PenaltySettings):
    kind: Literal["cw"] = "cw"


class FractionalSettings(PenaltySettings):
    order: Order = 1.9  # alpha
    offset: NonNegative = 0.01  # from the first start point to the second


class FOGDMSettings(FractionalSettings):
    kind: Literal["fogdm"] = "fogdm"


class GSDMSettings(PenaltySettings):
    kind: Literal["gsdm"] = "gsdm"


class DescentSettings(PenaltySettings):
    kind: Literal["descent"] = "descent"
    momentum: Annotated[Real, Field(ge=0, lt=1)] = 0.0


class Algorithm1Settings(FractionalSettings):
    kind: Literal["algorithm1"] = "algorithm1"


class Algorithm2Settings(PenaltySettings):
    kind: Literal["algorithm2"] = "algorithm2"


class MinimumNormSettings(Aimable):
    """Normalised gradient steps, held to an L2 radius that follows the class boundary."""

    steps: Steps = 100
    rate: Positive = 1.0  # the first step's length, which a cosine lowers a hundredfold
    adjustment: Annotated[Positive, Field(lt=1)] = 0.05  # gamma: the radius's change at each step


class DDNSettings(MinimumNormSettings):
    kind: Literal["ddn"] = "ddn"
    first_radius: Positive = 1.0


class FMNSettings(MinimumNormSettings):
    kind: Literal["fmn"] = "fmn"


class SteepestSettings(Bounded, Aimable):
    """Steps that are steepest in the ball's norm: along the gradient's signs, or along itself."""

    loss: Literal["cross_entropy", "margin"] = "cross_entropy"


class StepsSettings(SteepestSettings):
    step_size: NonNegative

    @model_validator(mode="before")
    @classmethod
    def _step_follows_the_radius(cls, given: Any) -> Any:
        if isinstance(given, Mapping) and "step_size" not in given:
            step = USUAL_STEP * (as_number(given.get("radius")) or 0)
            return {**given, "step_size": step if given.get("norm") == "l2" else min(step, 1)}
        return given

    @model_validator(mode="after")
    def _steps_must_move(self) -> Self:
        if self.radius and not self.step_size:
            raise ValueError("step_size can be 0 only if the radius is")
        return self


class FGSMSettings(SteepestSettings):
    """One step from the image, as long as the radius."""

    kind: Literal["fgsm"] = "fgsm"
    steps: ClassVar[int] = 1

    def within(self, budget: int) -> Self:
        return self


class MIFGSMSettings(StepsSettings):
    """Ascent along a momentum, from the image."""

    kind: Literal["mifgsm"] = "mifgsm"
    steps: Steps = 10
    decay: NonNegative = 1.0  # mu
    keep: Literal["last", "first"] = "last"  # first: stop an image as soon as it fools the model


class PGDSettings(StepsSettings):
    kind: Literal["pgd"] = "pgd"
    steps: Steps = 50
    restarts: Repeats = 1
    random_start: bool = True
    # any: take every step, and return the latest iterate that fools the model, if any does.
    # first: the same verdict sooner, since an image stops at its first success.
    # highest_loss: Wong's rule, which judges only the restart that ends with the highest loss.
    # last: the final iterate, whatever happened on the way.
    keep: Literal["any", "first", "highest_loss", "last"] = "any"

    @model_validator(mode="after")
    def _restarts_must_matter(self) -> Self:
        if self.restarts > 1 and (self.keep == "last" or not self.random_start):
            raise ValueError("restarts above 1 need random_start, and another keep than last")
        return self

    @property
    def gradients_per_step(self) -> int:
        return self.restarts


class SuiteSettings(Bounded):
    """Several attacks in turn, which cost what the network calls for."""

    def within(self, budget: int) -> Self:
        return self


class SieveSettings(SuiteSettings):
    kind: Literal["sieve"] = "sieve"
    steps: ClassVar[int] = 50  # a rough mean, by which a job's work is sized


class AutoAttackSettings(SuiteSettings):
    kind: Literal["autoattack"] = "autoattack"
    steps: ClassVar[int] = 500  # likewise


class DeepFoolSettings(AttackBase):
    """Step to the nearest linearised class boundary, in L2, until the label changes."""

    kind: Literal["deepfool"] = "deepfool"
    steps: Steps = 50
    rivals: Count = 9  # the highest-scoring other classes, chosen once
    overshoot: NonNegative = 0.02
    clip: bool = True
    away_from: Reference = "label"

    @property
    def gradients_per_step(self) -> int:
        return self.rivals


class OwnBase(AttackBase):
    """What we know of a user's attack, apart from its code."""

    arguments: Arguments = Field(default_factory=dict)
    radius: NonNegative | None = None
    norm: Literal["linf", "l2", "l1"] = "linf"
    steps_argument: str = "steps"
    passes_per_step: Count = 1

    @model_validator(mode="before")
    @classmethod
    def _arguments_must_be_nested(cls, given: Any) -> Any:
        if isinstance(given, Mapping) and (stray := given.keys() - cls.model_fields.keys()):
            raise ValueError(
                f"{min(map(str, stray))}: unknown key. Your code's own go under `arguments`. "
                f"The others are: {', '.join(cls.model_fields)}."
            )
        return given

    @model_validator(mode="after")
    def _must_agree_with_arguments(self) -> Self:
        if self.norm == "linf" and self.bound is not None and self.bound > 1:
            raise ValueError(
                f"pixels lie in [0, 1], so a radius of {self.bound:g} is too large; "
                f"did you mean {self.bound:g}/255, or norm: l2?"
            )
        if self.steps_argument != "steps" and self.steps_argument not in self.arguments:
            raise ValueError(f"steps_argument: {self.steps_argument} is not among the arguments")
        if not isinstance(self.steps, int):
            raise ValueError(f"arguments.{self.steps_argument} should be a whole number")
        return self

    @property
    def bound(self) -> float | None:
        """The radius that the results are held to: the stated one, or else an argument's."""
        radii = (self.radius, *map(self.arguments.get, RADIUS_NAMES))
        return next((each for each in radii if isinstance(each, int | float)), None)

    @property
    def steps(self) -> int:
        return self.arguments.get(self.steps_argument, 1)

    @property
    def gradients_per_step(self) -> int:
        return self.passes_per_step

    def changed(self, values: Mapping[str, Any]) -> Self:
        """A key that is not one of our fields is one of the user's arguments."""
        ours = {key: value for key, value in values.items() if key in type(self).model_fields}
        theirs = {k: value for k, value in values.items() if k in self.arguments or k not in ours}
        if "steps" in theirs:
            theirs[self.steps_argument] = theirs.pop("steps")
        arguments = self.arguments | ours.get("arguments", {}) | theirs
        return super().changed(ours | {"arguments": arguments})

    def within(self, budget: int) -> Self:
        """With no step count among its arguments, the attack costs what it costs."""
        return super().within(budget) if self.steps_argument in self.arguments else self


class OwnSettings(OwnBase):
    kind: Literal["own"] = "own"
    code: CodeReference

    @model_validator(mode="after")
    def _code_must_take_the_arguments(self) -> Self:
        offered = RADIUS_NAMES if self.radius is not None else ()
        check_signature(
            self.code, self.arguments, ("model", "images", "labels"), offered, made_with=1
        )
        return self


AttackSettings = Annotated[
    CWSettings
    | FOGDMSettings
    | GSDMSettings
    | DescentSettings
    | Algorithm1Settings
    | Algorithm2Settings
    | DDNSettings
    | FMNSettings
    | FGSMSettings
    | MIFGSMSettings
    | PGDSettings
    | DeepFoolSettings
    | SieveSettings
    | AutoAttackSettings
    | OwnSettings,
    Field(discriminator="kind"),
]

# By name, so that a run depends on the code of its own attack and no other.
IMPLEMENTATIONS = {
    "cw": "advrepro.attacks.penalty.CW",
    "fogdm": "advrepro.attacks.penalty.FOGDM",
    "gsdm": "advrepro.attacks.penalty.GSDM",
    "descent": "advrepro.attacks.penalty.Descent",
    "algorithm1": "advrepro.attacks.printed.Algorithm1",
    "algorithm2": "advrepro.attacks.printed.Algorithm2",
    "ddn": "advrepro.attacks.minimum_norm.DDN",
    "fmn": "advrepro.attacks.minimum_norm.FMN",
    "fgsm": "advrepro.attacks.pgd.FGSM",
    "mifgsm": "advrepro.attacks.momentum.MIFGSM",
    "pgd": "advrepro.attacks.pgd.PGD",
    "deepfool": "advrepro.attacks.deepfool.DeepFool",
    "sieve": "advrepro.attacks.sieve.Sieve",
    "autoattack": "advrepro.attacks.reference.AutoAttack",
    "own": "advrepro.attacks.own.Own",
}
TITLES = {"deepfool": "DeepFool", "mifgsm": "MI-FGSM", "sieve": "Sieve", "autoattack": "AutoAttack"}
TITLES |= {kind: kind.upper() for kind in ("cw", "fogdm", "gsdm", "ddn", "fmn", "fgsm", "pgd")}


def implementation(kind: str) -> Any:
    return resolve_name(IMPLEMENTATIONS[kind])


def runnable(settings: AttackSettings) -> Any:
    """The attack with these settings, for `evaluate`."""
    return implementation(settings.kind)(**settings.model_dump())


def title_of(key: str, title: object) -> str:
    """What a table calls the attack that the config has under `key`."""
    return str(title or TITLES.get(key, key))
