"""Each attack's settings. The defaults are the correct attack; the authors' quirks are opt-in."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from advrepro.config.fields import (
    Count,
    NonNegative,
    Order,
    PixelDistance,
    Positive,
    Settings,
)

Loss = Literal["margin", "log_probability", "runner_up_cross_entropy"]
Reference = Literal["label", "prediction"]  # the class to move away from


class LateRate(Settings):
    """The second stage of a two-stage schedule: `rate` from step number `after` on."""

    after: Count
    rate: Positive


class PenaltySettings(Settings):
    """Minimise ||T(w) - x||^2 + c L(T(w)) over w, where T(w) = (1 + tanh w) / 2."""

    c: Positive = 10.0
    confidence: NonNegative = 0.0  # kappa: the margin by which a rival must win
    steps: Count = 100
    rate: Positive = 0.1
    late: LateRate | None = None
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


class CWSettings(PenaltySettings):
    kind: Literal["cw"] = "cw"


class FOGDMSettings(PenaltySettings):
    kind: Literal["fogdm"] = "fogdm"
    order: Order = 1.9  # alpha
    offset: NonNegative = 0.01  # from the first start point to the second


class GSDMSettings(PenaltySettings):
    kind: Literal["gsdm"] = "gsdm"


class PGDSettings(Settings):
    """Sign ascent on the cross-entropy within an L-infinity ball."""

    kind: Literal["pgd"] = "pgd"
    radius: PixelDistance
    step_size: PixelDistance
    steps: Count = 50
    restarts: Count = 1
    random_start: bool = True
    # any: fooled if wrong at any iterate. highest_loss: Wong's rule, which judges only the restart
    # that ends with the highest loss. last: the final iterate, whatever happened on the way.
    keep: Literal["any", "highest_loss", "last"] = "any"

    @model_validator(mode="after")
    def _restarts_must_matter(self) -> Self:
        if self.restarts > 1 and (self.keep == "last" or not self.random_start):
            raise ValueError("restarts above 1 need random_start, and keep: any or highest_loss")
        return self


class DeepFoolSettings(Settings):
    """Step to the nearest linearised class boundary, in L2, until the label changes."""

    kind: Literal["deepfool"] = "deepfool"
    steps: Count = 50
    rivals: Count = 9  # the highest-scoring other classes, chosen once
    overshoot: NonNegative = 0.02
    clip: bool = True
    away_from: Reference = "label"


AttackSettings = Annotated[
    CWSettings | FOGDMSettings | GSDMSettings | PGDSettings | DeepFoolSettings,
    Field(discriminator="kind"),
]

# By name, so that a job depends on the code of its own attack and no other.
IMPLEMENTATIONS = {
    "cw": ("advrepro.attacks.penalty", "CW"),
    "fogdm": ("advrepro.attacks.penalty", "FOGDM"),
    "gsdm": ("advrepro.attacks.penalty", "GSDM"),
    "pgd": ("advrepro.attacks.pgd", "PGD"),
    "deepfool": ("advrepro.attacks.deepfool", "DeepFool"),
}
