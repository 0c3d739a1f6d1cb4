"""How a run departs from the published experiment, judged from the run's own records.

Each method returns its doubts as phrases. With none, the run can decide a claim.
"""

import math
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from pydantic import BaseModel, TypeAdapter

from advrepro.analysis.datasets import is_other_data
from advrepro.runs.results import Run
from advrepro.papers.audit.plan import protocol
from advrepro.attacks.settings import AttackSettings
from advrepro.data.settings import DataSettings
from advrepro.config.schema import HELD_OUT, RETRAINED, Panel
from advrepro.training.settings import Check
from advrepro.training.settings import Method, Recipe, Threat
from advrepro.models.settings import Network
from advrepro.data.record import DataRecord

STAND_IN = "stand-in data"
OTHER_DATA = "other data than the paper’s"
FEWER_IMAGES = "fewer images than the test needs"
BREEDS = 37

_attack: TypeAdapter[AttackSettings] = TypeAdapter(AttackSettings)


class Reference:
    """paper/settings.yaml, with its origins merged into one tree."""

    def __init__(self, path: Path, copies: Collection[str] = ()) -> None:
        self.copies = copies
        self.tree: dict[str, Any] = {}
        for section in yaml.load(path.read_bytes(), yaml.CSafeLoader).values():
            _graft(self.tree, section)

    def panel(self, run: Run, figure: str, number: int) -> list[str]:
        wanted = Panel(**self.tree["toy"][figure][str(number)])
        return _altered("panel", run.record.settings["figures"][figure][number], wanted)

    def victim(self, run: Run, experiment: str) -> list[str]:
        """The data, network and recipe behind a victim or a robust network."""
        held_out, retrained = experiment == HELD_OUT, experiment.startswith(RETRAINED)
        name = "pets" if held_out else "mnist" if retrained else experiment
        if is_other_data(run.data.source, name, self.copies):
            return [OTHER_DATA]
        stated = self.tree[name]
        data = stated["data"] | (self.tree["audit"]["held_out"]["data"] if held_out else {})
        network = stated["network"] | ({"weights": "random"} if retrained else {})
        doubts = _data(run.data, DataSettings(**data))
        doubts += _altered("network", run.record.settings["network"], Network(**network))
        if "recipe" in stated:
            doubts += _altered("recipe", run.record.settings["recipe"], Recipe(**stated["recipe"]))
        return doubts

    def table(self, run: Run, experiment: str, attack: str) -> list[str]:
        settings, stated = run.record.settings, self.tree[experiment]["sample"]
        doubts = self._variant(settings["attack"], {"like": f"{experiment}.{attack}"})
        doubts += _fewer(settings["sample"]["images"], stated["images"])
        return doubts + self._split(settings["sample"]["split"], experiment)

    def study(self, run: Run, name: str, variant: str) -> list[str]:
        study, dataset = run.record.settings["study"], name.partition("_")[0]
        if name.endswith("_ways"):
            attacks, images = protocol()["ways"][dataset], self.tree["audit"][dataset]["images"]
        else:
            stated = protocol()["studies"].get(name, protocol()["retrained"])
            attacks, images = stated["attacks"], stated["images"]
        doubts = self._variant(study["attacks"][variant], attacks[variant])
        doubts += _fewer(study["images"], images)
        return doubts + self._split(run.record.settings["split"], study["experiment"])

    def contender(self, run: Run, dataset: str) -> list[str]:
        """Its attack and ranges are the protocol's, which no config can change."""
        found, stated = run.record.settings["contender"], self.tree["audit"][dataset]
        doubts = _fewer(found["images"], stated["images"])
        if any(found[key] < stated[key] for key in ("tuning_images", "trials")):
            doubts.append("less tuning than the test needs")
        return doubts

    def orders(self, run: Run) -> list[str]:
        settings, stated = run.record.settings, self.tree["order_sweep"]
        # The sweep sets these two itself.
        swept = {key: settings["attack"].get(key) for key in ("order", "steps")}
        doubts = self._variant(settings["attack"], {"like": "pets.fogdm"} | swept)
        doubts += ["an altered sweep"] * any(settings["sweep"][k] != x for k, x in stated.items())
        doubts += _fewer(settings["images"], self.tree["audit"]["order_images"])
        return doubts + self._split(settings["split"], "pets")

    def training(self, run: Run, experiment: str, method: str) -> list[str]:
        found = run.record.settings["threat"]
        wanted = self._threat(experiment, method)
        # A method's own radius shows in the threat's, which is the one that was used.
        doubts = _altered("method", found["method"] | {"radius": None}, wanted.method)
        doubts += ["another radius"] * (not _same(found["radius"], wanted.radius))
        # It stopped early, or gives no answer, so it shows nothing about the method's robustness.
        if not np.isfinite(run.rows[["loss", "robust_accuracy"]].to_numpy(float)).all():
            doubts.append("a network that diverged")
        return self.victim(run, experiment) + doubts

    def probe(self, run: Run, experiment: str) -> list[str]:
        wanted = Check(**self.tree[experiment]["probe"])
        return _altered("probe", run.record.settings["probe"], wanted)

    def robustness(self, run: Run, experiment: str, method: str) -> list[str]:
        check, settings = Check(**self.tree[experiment]["evaluation"]), run.record.settings
        wanted = check.attack(self._threat(experiment, method).radius)
        doubts = _altered("evaluation", settings["attack"], wanted)
        return doubts + _fewer(settings["images"], run.data.test_images)

    def autoattack(self, run: Run) -> list[str]:
        return _fewer(run.record.settings["images"], self.tree["autoattack"]["images"])

    def duel(self, run: Run) -> list[str]:
        return _fewer(run.record.settings["study"]["images"], run.data.test_images)

    def _threat(self, experiment: str, method: str) -> Threat:
        stated = Method(**self.tree["methods"][method])
        return Threat(method=stated, radius=self.tree[experiment]["radius"])

    def _variant(self, found: Mapping[str, Any], variant: Mapping[str, Any]) -> list[str]:
        experiment, attack = variant["like"].split(".")
        changes = {key: value for key, value in variant.items() if key != "like"}
        wanted = _attack.validate_python(self.tree[experiment]["attacks"][attack] | changes)
        return _altered("attack", found, wanted)

    def _split(self, found: str, experiment: str) -> list[str]:
        wanted = self.tree["pets"]["sample"]["split"] if experiment == "pets" else "test"
        return ["another split"] * (found != wanted)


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
    if found.source != wanted.source:
        return [STAND_IN]
    doubts = ["part of the dataset"] * (not found.complete)
    if wanted.source == "pets":
        first_words = not any("_" in name or " " in name for name in found.classes)
        labelled = first_words if wanted.merge_breeds else len(found.classes) == BREEDS
        doubts += ["other classes"] * (not labelled)
        doubts += ["another image size"] * (found.shape[1:] != (wanted.size, wanted.size))
        doubts += ["another split"] * (found.test_images != (wanted.test_images or 0))
    return doubts


def _fewer(found: int | None, wanted: int) -> list[str]:
    """No count means every image."""
    return [FEWER_IMAGES] * (found is not None and found < wanted)


def _altered(what: str, found: Mapping[str, Any], wanted: BaseModel) -> list[str]:
    """A setting that is newer than the record was at its default."""
    fields, stated = type(wanted).model_fields, wanted.model_dump(mode="json")
    defaults = {key: fields[key].get_default(call_default_factory=True) for key in stated}
    ours = defaults | dict(found)
    same = all(_same(value, stated.get(key)) for key, value in ours.items())
    return [] if same else [f"an altered {what}"]


def _same(found: Any, wanted: Any) -> bool:
    if isinstance(found, float) and isinstance(wanted, float):
        return math.isclose(found, wanted, rel_tol=1e-9)
    return found == wanted
