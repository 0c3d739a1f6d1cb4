"""A claim as paper/claims.yaml states it."""

import math
from pathlib import Path
from typing import Literal, NamedTuple, Self

import yaml
from pydantic import BaseModel, TypeAdapter, model_validator

Group = Literal["toy", "mnist", "pets", "training"]
Part = Literal["mnist", "pets", "training"]  # of the audit; the toy problem goes with MNIST
# Only a claim is the authors'. A check tests our own code, and a remark gets no verdict.
Kind = Literal["claim", "question", "remark", "check"]


class Comparison(NamedTuple):
    """One quantity, or its difference from or ratio to a second."""

    first: str
    operation: Literal["", "minus", "over"] = ""
    second: str = ""


class Shown(BaseModel, frozen=True, extra="forbid"):
    """Numbers under one label: one for each entry of `each`, whose value replaces every *."""

    label: str
    of: str
    minus: str | None = None
    over: str | None = None
    each: dict[str, str | int | float] = {"": ""}

    def comparisons(self) -> dict[str, Comparison]:
        operation: Literal["", "minus", "over"] = ""
        if self.minus or self.over:
            operation = "minus" if self.minus else "over"
        second = self.minus or self.over or ""
        return {
            name: Comparison(self.of.replace("*", str(x)), operation, second.replace("*", str(x)))
            for name, x in self.each.items()
        }

    @model_validator(mode="after")
    def _one_operation(self) -> Self:
        if self.minus and self.over:
            raise ValueError("give minus or over, not both")
        return self


class Check(Shown, frozen=True):
    """Numbers, and the one test that each must pass."""

    # Decided on the value.
    near: float | Literal["published"] | None = None
    within: float | None = None
    within_share: float | None = None
    within_factor: float | None = None
    between: tuple[float, float] | None = None
    at_least: float | None = None
    at_most: float | None = None
    more_than: float | None = None
    less_than: float | None = None
    # Decided on the interval.
    above: float | None = None
    below: float | None = None
    equivalent: float | None = None  # to zero, within this margin
    rising: Literal[True] | None = None  # no entry of `each` is below the one before

    calibrated: str | None = None  # the setting that was chosen to make this match
    on_part: int | None = None  # the attacked images with which a fifth of Pets can decide it
    depends_on_victim: bool = False  # so that a miss on part of Pets is inconclusive

    @model_validator(mode="after")
    def _one_test(self) -> Self:
        tests = [self.near, self.between, self.at_least, self.at_most]
        tests += [self.more_than, self.less_than]
        tests += [self.above, self.below, self.equivalent, self.rising]
        tolerances = [self.within, self.within_share, self.within_factor]
        if sum(test is not None for test in tests) != 1:
            raise ValueError("a check needs exactly one test")
        if sum(each is not None for each in tolerances) != (self.near is not None):
            raise ValueError("near, and no other test, needs exactly one tolerance")
        if self.rising and (self.minus or self.over or len(self.each) < 2):
            raise ValueError("rising compares the entries of each, with no minus or over")
        return self

    @property
    def on_interval(self) -> bool:
        return any(x is not None for x in (self.above, self.below, self.equivalent, self.rising))

    def bounds(self, published: float) -> tuple[float, float]:
        """The range that passes, with both of its ends."""
        if self.near is not None:
            centre = published if self.near == "published" else self.near
            if math.isnan(centre):
                raise ValueError(f"{self.label}: published.csv has no number for {self.of}")
            if self.within_factor:
                return centre / self.within_factor, centre * self.within_factor
            margin = self.within or abs(centre) * (self.within_share or 0)
            margin += 4 * math.ulp(centre)  # 9,810 of 10,000 is 98.1%, however that is rounded
            return centre - margin, centre + margin
        if (floor := self.above if self.on_interval else self.more_than) is not None:
            return math.nextafter(floor, math.inf), math.inf
        if (ceiling := self.below if self.on_interval else self.less_than) is not None:
            return -math.inf, math.nextafter(ceiling, -math.inf)
        if self.equivalent is not None:
            return -self.equivalent, self.equivalent
        if self.at_most is not None:
            return -math.inf, self.at_most
        return self.between or (self.at_least or 0.0, math.inf)  # a rise is at least zero


class Claim(BaseModel, frozen=True, extra="forbid"):
    id: int
    letter: Literal["", "a", "b", "c"] = ""  # of a claim that is judged in parts
    kind: Kind = "claim"
    group: Group
    also_needs: Part | None = None  # a second part of the audit
    claim: str
    published: str = ""  # in words; the numbers come from published.csv
    checks: tuple[Check, ...]  # all must be met
    beside: tuple[Shown, ...] = ()  # shown, but deciding nothing
    note: str = ""  # printed under the rule
    caveat: str = ""  # printed with a verdict, which would mislead without it
    revised: str = ""  # how its rule was changed after a result had been seen
    earlier: tuple[Check, ...] = ()  # the rule before that. A remark's is its `checks`

    @property
    def paper(self) -> str:
        return "mirp" if self.group == "training" else "fogdm"

    @property
    def parts(self) -> list[Part]:
        own = "mnist" if self.group == "toy" else self.group
        return [own, self.also_needs] if self.also_needs else [own]


def read_claims(path: Path) -> list[Claim]:
    stated = yaml.load(path.read_bytes(), yaml.CSafeLoader)["claims"]
    return TypeAdapter(list[Claim]).validate_python(stated)
