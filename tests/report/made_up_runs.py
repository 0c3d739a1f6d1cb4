"""Runs with invented rows, in the formats that the real jobs write."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml
from pydantic_core import to_jsonable_python

from advrepro import layout
from advrepro.analysis.items import CURVES, item_of
from advrepro.config.data import DataSettings
from advrepro.config.experiments import Config
from advrepro.config.load import load, merge
from advrepro.records import DataRecord, Environment, Record

ROOT = Path(__file__).parents[2]
PAPER = ROOT / "paper"
IMAGES = 50
ENVIRONMENT = Environment(
    hardware="An abacus", precision="float32", versions={"torch": "0.1"}, commit="c0ffee"
)


def configured(**settings: Any) -> Config:
    return load(merge(yaml.safe_load((ROOT / "config.yaml").read_bytes()), settings))


@dataclass
class MadeUp:
    config: Config
    results: Path
    classes: tuple[str, ...] = ("cat", "dog", "hen")

    def __post_init__(self) -> None:
        self.random = np.random.default_rng(0)

    def everything(self) -> None:
        self.toy()
        self.attacks("pets")
        self.attacks("mnist")
        self.sweep()
        for entry in item_of(CURVES, self.config).entries:
            for seed in self.config.training_seeds:
                self.training(entry.experiment, entry.method, seed)

    def toy(self) -> None:
        """Plain gradient descent in every panel; the last of Figure 5 overflows."""
        rows = pd.DataFrame(
            (item, index, k, -5 * (1 - 0.2 * panel.rate) ** k, -2 * (1 - 4 * panel.rate) ** k)
            for item, panels in self.config.toy.items()
            for index, panel in enumerate(panels)
            for k in range(panel.steps + 1)
        ).set_axis(["item", "panel", "step", "u1", "u2"], axis=1)
        rows.loc[rows.index[-4:], "u2"] = [-1e200, 1e308, -np.inf, np.nan]
        self._save(layout.TOY, rows, None, {"figures": self.config.toy})

    def attacks(self, name: str) -> None:
        experiment = getattr(self.config, name)
        settings = {"network": experiment.network, "recipe": experiment.recipe}
        epochs = self._epochs(0 if experiment.network.weights == "published" else 2)
        epochs[["clean_accuracy", "robust_accuracy"]] = np.nan
        self._save(layout.VICTIM.format(experiment=name), epochs, experiment.data, settings)
        for key, attack in experiment.attacks.items():
            stem = layout.ATTACK.format(experiment=name, attack=key)
            settings = {"attack": attack, "sample": experiment.sample}
            self._save(stem, self._attacked(IMAGES), experiment.data, settings)
            self._pictures(stem, len(experiment.sample.shown), channels=3 if name == "pets" else 1)

    def sweep(self) -> None:
        pets, sweep = self.config.pets, self.config.order_sweep
        orders = [*sweep.orders, *sweep.finer_orders]
        rows = self._attacked(len(orders)).assign(order=orders, label=0)
        rows["drawn"] = rows.index < len(sweep.orders)
        settings = {"attack": pets.attacks["fogdm"], "sweep": sweep, "sample": pets.sample}
        self._save(layout.ORDER_SWEEP, rows, pets.data, settings)
        self._pictures(layout.ORDER_SWEEP, len(orders), channels=3)

    def training(self, name: str, method: str, seed: int) -> None:
        experiment = getattr(self.config, name)
        where = {"experiment": name, "method": method, "seed": seed}
        settings = {
            "network": experiment.network,
            "threat": {"radius": experiment.radius},
            "probe": experiment.probe,
        }
        self._save(layout.TRAINING.format(**where), self._epochs(4), experiment.data, settings)
        rows = self._attacked(IMAGES).rename(columns={"predicted": "wong"})
        rows["strict"] = self._spoil(rows.wong, rows.label, 0.1)
        attack = experiment.evaluation.attack(experiment.radius)
        self._save(layout.ROBUSTNESS.format(**where), rows, experiment.data, {"attack": attack})

    def _spoil(self, answers: pd.Series, labels: pd.Series, share: float) -> pd.Series:
        wrong = (labels + 1) % len(self.classes)
        return answers.mask(self.random.random(len(answers)) < share, wrong)

    def _attacked(self, count: int) -> pd.DataFrame:
        rows = pd.DataFrame({"image": range(count), "label": np.arange(count) % len(self.classes)})
        rows["clean"] = self._spoil(rows.label, rows.label, 0.1)
        rows["predicted"] = self._spoil(rows.clean, rows.label, 0.5)
        rows["relative"] = self.random.random(count)
        return rows

    def _epochs(self, count: int) -> pd.DataFrame:
        rising = np.linspace(0.2, 0.4, count) + 0.05 * self.random.random(count)
        columns = {"loss": 1 - rising, "clean_accuracy": 2 * rising, "robust_accuracy": rising}
        return pd.DataFrame({"epoch": range(1, count + 1), **columns})

    def _pictures(self, stem: str, count: int, channels: int) -> None:
        source = np.random.default_rng(0).random((count, channels, 8, 8), dtype=np.float32)
        label = np.arange(count) % len(self.classes)
        np.savez(
            self.results / f"{stem}.npz",
            source=source,
            adversarial=source + self.random.normal(0, 0.02, source.shape).astype(np.float32),
            label=label,
            clean=label,
            predicted=self.random.integers(len(self.classes), size=count),
        )

    def _save(
        self, stem: str, rows: pd.DataFrame, data: DataSettings | None, settings: dict[str, Any]
    ) -> None:
        path = self.results / f"{stem}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        rows.to_csv(path, index=False)
        record = Record(
            settings=to_jsonable_python(settings),
            environment=ENVIRONMENT,
            data=data and self._data(data),
            seconds=self.random.uniform(1, 2000),
            passes=4,
        )
        path.with_suffix(".json").write_text(record.model_dump_json())

    def _data(self, data: DataSettings) -> DataRecord:
        stand_in = data.source in {"digits", "photos", "folder"}
        return DataRecord(
            title=data.title or f"Made-up {data.source}",
            source=data.source,
            stand_in=stand_in,
            complete=not stand_in and data.train_images is None,
            classes=list(self.classes),
            shape=(1 if data.source in {"mnist", "digits"} else 3, 8, 8),
            train_images=data.train_images or 1000,
            test_images=IMAGES,
            checksums={f"{data.source}.tar.gz": f"sha256:{'0123456789abcdef' * 4}"},
        )
