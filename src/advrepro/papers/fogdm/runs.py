"""The first paper's runs that are not attacks on a sample."""

from collections.abc import Iterable, Iterator

from advrepro.attacks.settings import AttackSettings, FOGDMSettings
from advrepro.config.experiment import Sample
from advrepro.config.schema import Config, OrderSweep, Panel
from advrepro.data.extent import Extent
from advrepro.runs.kinds import WITH_PICTURES, Evaluation
from advrepro.runs.plan import victim
from advrepro.runs.run import Run
from advrepro.runs.work import Work

TOY = "runs/toy"
ORDER_SWEEP = "runs/pets/order_sweep"


class Toy(Run):
    RULE = JOB = "toy"

    figures: dict[str, tuple[Panel, ...]]


class OverOrders(Evaluation):
    attack: FOGDMSettings
    sweep: OrderSweep

    def attacks(self) -> Iterable[AttackSettings]:
        return [self.attack]

    def at(self, order: float) -> FOGDMSettings:
        return self.attack.changed({"steps": self.sweep.steps, "order": order})


class OrderSweepRun(OverOrders):
    RULE, JOB, MINUTES = "order_sweep", "order_sweep", 15
    FILES = WITH_PICTURES

    sample: Sample

    def work(self, images: Extent) -> Work:
        return Work.of(1, self.sweep.steps) * len([*self.sweep.orders, *self.sweep.finer_orders])


def runs(config: Config) -> Iterator[Run]:
    yield Toy(location=TOY, figures=config.toy)
    pets = config.experiment("pets")
    fields = victim(config, "pets").evaluated(ORDER_SWEEP, config.seed)
    sweep = {"attack": pets.attacks["fogdm"], "sweep": config.order_sweep}
    yield OrderSweepRun(**fields | sweep, sample=pets.sample)
