"""The audit's kinds of run."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from advrepro.attacks.settings import AttackSettings
from advrepro.config.audit import Range
from advrepro.papers.fogdm.runs import OverOrders
from advrepro.runs.kinds import Evaluation
from advrepro.runs.run import Run

TOY_STUDY = "runs/audit/toy"
ORDER_STUDY = "runs/audit/orders"
STUDY = "runs/audit/studies/{study}"
TUNED = "runs/audit/{experiment}/{contest}/{method}"
DUEL = "runs/{experiment}/{method}/seed{seed}/duel"

SplitName = Literal["train", "test"]


class Study(BaseModel, frozen=True):
    """Several attacks on the same images."""

    experiment: str
    images: int | None
    full_images: int | None = None  # the protocol's, where it sets a number
    batch_size: int | None = None
    attacks: dict[str, AttackSettings]
    bases: dict[str, AttackSettings] = {}  # the tables' attacks that these vary, by config key


class Tuning(BaseModel, frozen=True):
    """An attack to tune and then run at each budget."""

    attack: AttackSettings
    ranges: dict[str, Range]
    budgets: tuple[int, ...]
    images: int
    tuning_images: int
    trials: int


class ToyStudy(Run):
    RULE = JOB = "toy_study"

    steps: int = 3000


class StudyRun(Evaluation):
    RULE, JOB, MINUTES = "study", "study", 60

    study: Study
    split: SplitName

    def attacks(self) -> Iterable[AttackSettings]:
        return self.study.attacks.values()


class Duel(StudyRun):
    """The momentum attack and PGD, on an adversarially trained network."""

    RULE = "duel"


class TuningRun(Evaluation):
    RULE, JOB, MINUTES = "contender", "contender", 480

    tuning: Tuning

    def attacks(self) -> Iterable[AttackSettings]:
        return [self.tuning.attack]


class OrderStudy(OverOrders):
    RULE, JOB, MINUTES = "order_study", "order_study", 60

    split: SplitName
    count: int
