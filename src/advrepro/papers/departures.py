"""How a run departs from the published experiment, judged from the run's own records.

Each method returns its departures as phrases. With none, the run can decide a claim.
"""

import math
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from pydantic import BaseModel, TypeAdapter

from advrepro.attacks.settings import AttackSettings
from advrepro.claims.measure import FEWER_IMAGES, OF_PETS, OTHER_DATA, STAND_IN
from advrepro.config.schema import HELD_OUT, RETRAINED, Panel, dataset_of
from advrepro.data.published import PETS_IMAGES
from advrepro.data.record import DataRecord
from advrepro.data.settings import DataSettings
from advrepro.data.sources import is_other_data
from advrepro.models.settings import Network
from advrepro.papers.audit.plan import protocol
from advrepro.papers.audit.runs import OrderStudy, StudyRun, TuningRun
from advrepro.papers.fogdm.runs import OverOrders, Toy
from advrepro.runs.kinds import Attack, AutoAttack, Robustness, Victim
from advrepro.runs.results import Result
from advrepro.training.settings import Check, Method, Recipe, Threat

DIVERGED = "a network that diverged"
BREEDS = 37
FIFTH = 1470  # of the photographs of Pets: a public copy has so many, and fewer decide nothing

_attack: TypeAdapter[AttackSettings] = TypeAdapter(AttackSettings)


class Reference:
    """paper/settings.yaml, with its origins merged into one tree."""

    def __init__(self, path: Path, copies: Collection[str] = ()) -> None:
        self.copies = copies
        self.tree: dict[str, Any] = {}
        for section in yaml.load(path.read_bytes(), yaml.CSafeLoader).values():
            _graft(self.tree, section)

    def panel(self, run: Result, figure: str, number: int) -> list[str]:
        wanted = Panel(**self.tree["toy"][figure][str(number)])
        return _altered("panel", Toy.of(run.record).figures[figure][number], wanted)

    def victim(self, run: Result, experiment: str) -> list[str]:
        """The data, network and recipe behind a victim or a robust network."""
        name, found = dataset_of(experiment), Victim.of(run.record)
        if is_other_data(run.data.source, name, self.copies):
            return [OTHER_DATA]
        stated = self.tree[name]
        held_out = self.tree["audit"]["held_out"]["data"] if experiment == HELD_OUT else {}
        retrained = {"weights": "random"} if experiment.startswith(RETRAINED) else {}
        departures = _data(run.data, DataSettings(**stated["data"] | held_out))
        departures += _altered("network", found.network, Network(**stated["network"] | retrained))
        if "recipe" in stated:
            # Like a GPU's float16, bfloat16 is the arithmetic and no part of the experiment.
            recipe = found.recipe and found.recipe.model_copy(update={"bfloat16": False})
            departures += _altered("recipe", recipe, Recipe(**stated["recipe"]))
        return departures

    def table(self, run: Result, experiment: str, attack: str) -> list[str]:
        found = Attack.of(run.record)
        departures = self._variant(found.attack, {"like": f"{experiment}.{attack}"})
        departures += _fewer(found.sample.images, self.tree[experiment]["sample"]["images"])
        return departures + self._split(found.sample.split, experiment)

    def study(self, run: Result, name: str, variant: str) -> list[str]:
        found, dataset = StudyRun.of(run.record), name.partition("_")[0]
        if name.endswith("_ways"):
            attacks, images = protocol()["ways"][dataset], self.tree["audit"][dataset]["images"]
        else:
            stated = protocol()["studies"].get(name, protocol()["retrained"])
            attacks, images = stated["attacks"], stated["images"]
        departures = self._variant(found.study.attacks[variant], attacks[variant])
        departures += _fewer(found.study.images, images)
        return departures + self._split(found.split, found.study.experiment)

    def tuning(self, run: Result, dataset: str) -> list[str]:
        """Its attack and ranges are the protocol's, which no config can change."""
        found, stated = TuningRun.of(run.record).tuning, self.tree["audit"][dataset]
        less = found.tuning_images < stated["tuning_images"] or found.trials < stated["trials"]
        return _fewer(found.images, stated["images"]) + _if(less, "less tuning than the test needs")

    def sweep(self, run: Result) -> list[str]:
        found, stated = OverOrders.of(run.record), self.tree["order_sweep"]
        # The sweep sets these two itself.
        swept = {"order": found.attack.order, "steps": found.attack.steps}
        departures = self._variant(found.attack, {"like": "pets.fogdm"} | swept)
        altered = any(getattr(found.sweep, key) != value for key, value in stated.items())
        return departures + _if(altered, "an altered sweep")

    def orders(self, run: Result) -> list[str]:
        found = OrderStudy.of(run.record)
        fewer = _fewer(found.count, self.tree["audit"]["order_images"])
        return self.sweep(run) + fewer + self._split(found.split, "pets")

    def training(self, run: Result, experiment: str, method: str) -> list[str]:
        found, wanted = Victim.of(run.record).threat, self._threat(experiment, method)
        assert found
        # A method's own radius shows in the threat's, which is the one that was used.
        departures = _altered(
            "method", found.method.model_copy(update={"radius": None}), wanted.method
        )
        departures += _if(not _same(found.radius, wanted.radius), "another radius")
        # It stopped early, or gives no answer, so it shows nothing about the method's robustness.
        finite = np.isfinite(run.rows[["loss", "robust_accuracy"]].to_numpy(float)).all()
        return self.victim(run, experiment) + departures + _if(not finite, DIVERGED)

    def probe(self, run: Result, experiment: str) -> list[str]:
        return _altered(
            "probe", Victim.of(run.record).probe, Check(**self.tree[experiment]["probe"])
        )

    def robustness(self, run: Result, experiment: str, method: str) -> list[str]:
        check, found = Check(**self.tree[experiment]["evaluation"]), Robustness.of(run.record)
        wanted = check.attack(self._threat(experiment, method).radius)
        return _altered("evaluation", found.attack, wanted) + _fewer(
            found.count, run.data.test_images
        )

    def autoattack(self, run: Result) -> list[str]:
        return _fewer(AutoAttack.of(run.record).count, self.tree["autoattack"]["images"])

    def duel(self, run: Result) -> list[str]:
        return _fewer(StudyRun.of(run.record).study.images, run.data.test_images)

    def _threat(self, experiment: str, method: str) -> Threat:
        stated = Method(**self.tree["methods"][method])
        return Threat(method=stated, radius=self.tree[experiment]["radius"])

    def _variant(self, found: AttackSettings, variant: Mapping[str, Any]) -> list[str]:
        experiment, attack = variant["like"].split(".")
        changes = {key: value for key, value in variant.items() if key != "like"}
        wanted = _attack.validate_python(self.tree[experiment]["attacks"][attack] | changes)
        return _altered("attack", found, wanted)

    def _split(self, found: str, experiment: str) -> list[str]:
        wanted = self.tree["pets"]["sample"]["split"] if experiment == "pets" else "test"
        return _if(found != wanted, "another split")


def _graft(tree: dict[str, Any], section: Mapping[str, Any]) -> None:
    """Add a section, whose keys may be dotted. A list of panels is keyed by position."""
    for key, value in section.items():
        *parents, name = key.split(".")
        branch = tree
        for parent in parents:
            branch = branch.setdefault(parent, {})
        if isinstance(value, list) and isinstance(value[0], Mapping):
            value = {str(number): panel for number, panel in enumerate(value)}
        if name == "methods":  # a method's own name may hold a dot
            for method, settings in value.items():
                _graft(branch.setdefault(name, {}).setdefault(method, {}), settings)
        elif isinstance(value, Mapping):
            _graft(branch.setdefault(name, {}), value)
        else:
            branch[name] = None if value == "none" else value


def _data(found: DataRecord, wanted: DataSettings) -> list[str]:
    if found.stand_in:
        return [STAND_IN]
    departures = [] if found.complete else [_short_of_whole(found, wanted)]
    if wanted.source == "pets":
        first_words = not any("_" in name or " " in name for name in found.classes)
        labelled = first_words if wanted.merge_breeds else len(found.classes) == BREEDS
        departures += _if(not labelled, "other classes")
        departures += _if(found.shape[1:] != (wanted.size, wanted.size), "another image size")
        departures += _if(found.test_images != (wanted.test_images or 0), "another split")
    return departures


def _short_of_whole(found: DataRecord, wanted: DataSettings) -> str:
    """A folder gets here only if a kept set declares it a copy of the dataset."""
    count = found.train_images + found.test_images
    if wanted.source == "pets" and FIFTH <= count < PETS_IMAGES:
        return ("a fifth" if count == FIFTH else f"{100 * count // PETS_IMAGES}%") + OF_PETS
    return "a copy of the dataset" if found.source == "folder" else "part of the dataset"


def _fewer(found: int | None, wanted: int) -> list[str]:
    """No count means every image."""
    return _if(found is not None and found < wanted, FEWER_IMAGES)


def _altered(what: str, found: BaseModel | None, wanted: BaseModel) -> list[str]:
    ours, stated = (x.model_dump(mode="json", warnings=False) if x else {} for x in (found, wanted))
    same = ours.keys() == stated.keys() and all(_same(ours[key], stated[key]) for key in ours)
    return _if(not same, f"an altered {what}")


def _if(condition: bool, phrase: str) -> list[str]:
    return [phrase] if condition else []


def _same(found: Any, wanted: Any) -> bool:
    if isinstance(found, float) and isinstance(wanted, float):
        return math.isclose(found, wanted, rel_tol=1e-9)
    return found == wanted
