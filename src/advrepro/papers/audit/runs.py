"""The audit's kinds of run."""

import math
from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel

from advrepro.attacks.settings import AttackSettings
from advrepro.config.audit import Range
from advrepro.data.extent import Extent
from advrepro.papers.fogdm.runs import OverOrders
from advrepro.runs.kinds import Evaluation
from advrepro.runs.run import Run
from advrepro.runs.work import Work, attack_work

TOY_STUDY = "runs/audit/toy"
ORDER_STUDY = "runs/audit/orders"
STUDY = "runs/audit/studies/{study}"
TUNED = "runs/audit/{experiment}/{contest}/{method}"
DUEL = "runs/{experiment}/{method}/seed{seed}/duel"

SETTLING_STEPS = 200  # of Adam after FOGDM, which is enough to undo any start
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
    held: dict[str, float] = {}  # of those, the ones that stay still while a start is found
    budgets: tuple[int, ...]
    images: int
    tuning_images: int
    trials: int

    def trials_at(self, budget: int) -> int:
        """A large budget's trials are dear, and it starts from the choice for a smaller one."""
        return math.ceil(self.trials / (1 if budget <= 20 else 2 if budget <= 100 else 4))


class ToyStudy(Run):
    RULE = JOB = "toy_study"

    steps: int = 3000


class StudyRun(Evaluation):
    RULE, JOB, MINUTES = "study", "study", 60

    study: Study
    split: SplitName

    def attacks(self) -> Iterable[AttackSettings]:
        return self.study.attacks.values()

    def work(self, images: Extent) -> Work:
        count, batch = images.sample(self.study.images, self.split), self.study.batch_size
        return sum((attack_work(attack, count, batch) for attack in self.attacks()), Work())


class Duel(StudyRun):
    """The momentum attack and PGD, on an adversarially trained network."""

    RULE = "duel"


class TuningRun(Evaluation):
    RULE, JOB, MINUTES = "contender", "contender", 480

    tuning: Tuning

    def attacks(self) -> Iterable[AttackSettings]:
        return [self.tuning.attack]

    def work(self, images: Extent) -> Work:
        tuning, total = self.tuning, Work()
        for budget in tuning.budgets:
            attack = tuning.attack.within(budget)
            total += attack_work(attack, images.sample(tuning.images))
            total += attack_work(attack, tuning.tuning_images) * tuning.trials_at(budget)
        return total


class OrderStudy(OverOrders):
    RULE, JOB, MINUTES = "order_study", "order_study", 60

    split: SplitName
    count: int

    def work(self, images: Extent) -> Work:
        count, orders = images.sample(self.count, self.split), len(self.sweep.orders)
        return (
            Work.of(count, self.sweep.steps) * orders + Work.of(orders + 1, SETTLING_STEPS) * count
        )
