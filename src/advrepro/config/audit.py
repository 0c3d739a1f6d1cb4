"""How large the audit is. What it runs is fixed in audit/protocol.yaml."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from advrepro.core.fields import (
    Count,
    CountOrAll,
    Distinct,
    Name,
    Names,
    Positive,
    Seeds,
    Settings,
    Steps,
    Whole,
)


def _check_range(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] >= ends[1]:
        raise ValueError("should be [lowest, highest]")
    return ends


Range = Annotated[tuple[Positive, Positive], AfterValidator(_check_range)]


class AttackAudit(Settings):
    images: Count  # held-out images, attacked at each budget and in each of the three ways
    # Gradients an image.
    budgets: Annotated[tuple[Steps, ...], Field(min_length=1, max_length=20), Distinct]
    tuning_images: Count  # other held-out images, on which each attack is tuned for each budget
    trials: Annotated[Whole, Field(gt=0, le=10_000)]  # settings that each attack may try on them
    study_images: CountOrAll = None  # a cap on the images of each study of a single claim
    # For an attack of a user's, the range of each setting to tune.
    tune: dict[Name, dict[str, Range]] = Field(default_factory=dict)


class Audit(Settings):
    """A part that is left out is not run, and its claims are not tested."""

    mnist: AttackAudit | None = None
    pets: AttackAudit | None = None
    held_out: dict[str, Any] = Field(default_factory=dict)  # merged over `pets`, for a test split
    order_images: Count = 50  # each attacked at every order of Figure 7
    retrained_lenets: Annotated[Whole, Field(ge=0, le=100)] = 0
    training: dict[Literal["cifar10", "cifar100"], Names] = Field(default_factory=dict)
    seeds: Seeds = (0,)
    autoattack: bool = False  # on every network of `training`
