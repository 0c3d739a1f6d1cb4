"""Runs with invented rows, in the formats that the real jobs write."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd
import yaml
from pydantic_core import to_jsonable_python

from advrepro.runs import layout
from advrepro.report.items import CURVES, item_of
from advrepro.papers.audit import plan
from advrepro.data.settings import DataSettings
from advrepro.config.schema import Compute, Config
from advrepro.config.load import load, merge
from advrepro.training.settings import Threat
from advrepro.data.record import DataRecord
from advrepro.runs.record import Environment, Record
from advrepro.attacks.settings import MaskingChecks

ROOT = Path(__file__).parents[2]
PAPER = ROOT / "paper"
IMAGES = 50
# Training and test images, and classes, of each dataset.
SIZES = {"mnist": (60_000, 10_000, 10), "cifar10": (50_000, 10_000, 10), "pets": (7390, 0, 37)}
SIZES |= {"cifar100": (50_000, 10_000, 100), "digits": (4000, 1000, 10)}
COLLAPSING = {"momentum", "carry_momentum"}  # at full size, as the second paper reports
ENVIRONMENT = Environment(
    hardware="An abacus", precision="float32", versions={"torch": "0.1"}, commit="c0ffee"
)


def configured(**settings: Any) -> Config:
    return load(merge(yaml.safe_load((ROOT / "config.yaml").read_bytes()), settings))


@dataclass
class MadeUp:
    """With `full_size`, runs have the config's numbers of images, classes and epochs."""

    config: Config
    results: Path
    classes: tuple[str, ...] = ("cat", "dog", "hen")
    full_size: bool = False

    def __post_init__(self) -> None:
        self.random = np.random.default_rng(0)

    def everything(self) -> None:
        self.papers()
        self.audit()

    def papers(self) -> None:
        self.toy()
        self.attacks("pets")
        self.attacks("mnist")
        self.sweep()
        for entry in item_of(CURVES, self.config).entries:
            for seed in self.config.training_seeds:
                self.training(entry.experiment, entry.method, seed)

    def audit(self) -> None:
        self.toy_study()
        for dataset in plan.datasets(self.config):
            self.audit_attacks(dataset)
        if self.config.audit.pets:
            self.order_study()
        self.audit_training()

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

    def victim(self, name: str) -> None:
        experiment = self.config.experiment(name)
        settings = self._on(name, self.config.victim_seed(name), recipe=experiment.recipe)
        count = experiment.recipe.epochs if self.full_size else 2
        epochs = self._epochs(0 if experiment.network.weights == "published" else count)
        epochs[["clean_accuracy", "robust_accuracy"]] = np.nan
        self._save(layout.VICTIM.format(experiment=name), epochs, experiment.data, settings)

    def attacks(self, name: str) -> None:
        self.victim(name)
        experiment = getattr(self.config, name)
        for key, attack in experiment.attacks.items():
            stem = layout.ATTACK.format(experiment=name, attack=key)
            settings = self._on(name, attack=attack.recorded(), sample=experiment.sample)
            rows = self._attacked(name, self._count(name, experiment.sample.images))
            self._save(stem, rows, experiment.data, settings)
            self._pictures(stem, len(experiment.sample.shown), channels=3 if name == "pets" else 1)

    def sweep(self) -> None:
        pets, sweep = self.config.pets, self.config.order_sweep
        orders = [*sweep.orders, *sweep.finer_orders]
        rows = self._attacked("pets", len(orders)).assign(order=orders, label=0)
        rows["drawn"] = rows.index < len(sweep.orders)
        settings = self._on("pets", attack=pets.attacks["fogdm"], sweep=sweep, sample=pets.sample)
        self._save(layout.ORDER_SWEEP, rows, pets.data, settings)
        self._pictures(layout.ORDER_SWEEP, len(orders), channels=3)

    def training(self, name: str, method: str, seed: int) -> pd.DataFrame:
        """Save a training run and its evaluation, and return the evaluation's rows."""
        experiment, chosen = getattr(self.config, name), self.config.methods[method]
        where = {"experiment": name, "method": method, "seed": seed}
        threat = Threat(method=chosen, radius=chosen.radius or experiment.radius)
        settings = self._on(name, seed, recipe=experiment.recipe, threat=threat)
        settings["probe"] = experiment.probe
        epochs = self._epochs(experiment.recipe.epochs if self.full_size else 4)
        lost, costs = 0.5, {}
        if self.full_size:
            passes = 1 + getattr(chosen, "steps", 1)
            costs = {"passes": passes, "seconds": passes * self.random.uniform(26, 28)}
            lost = self.random.uniform(0.43, 0.45) + 0.1 / passes
            if method in COLLAPSING or passes == 1:
                epochs.loc[
                    (4 * len(epochs) // 5 - seed % 3) * (passes > 1) :, "robust_accuracy"
                ] = 0
                lost = 1
        self._save(layout.TRAINING.format(**where), epochs, experiment.data, settings, **costs)
        check = experiment.evaluation
        rows = self._attacked(name, self._count(name, check.images), lost)
        rows = rows.rename(columns={"predicted": "wong"})
        rows["strict"] = self._spoil(rows.wong, rows.label, 0.01 if self.full_size else 0.1)
        settings = self._on(name, attack=check.attack(threat.radius), images=check.images)
        accuracies = [float((rows.strict == rows.label).mean()), 0]
        masking = MaskingChecks(
            images=IMAGES, output_noise=0, radii=[threat.radius, 1], accuracies=accuracies
        )
        stem = layout.ROBUSTNESS.format(**where)
        self._save(stem, rows, experiment.data, settings, masking=masking)
        return rows

    def audit_training(self) -> None:
        audit, count = self.config.audit, self.config.autoattack.images
        for name, methods in audit.training.items():
            experiment = getattr(self.config, name)
            for method, seed in ((method, seed) for method in methods for seed in audit.seeds):
                rows = self.training(name, method, seed).head(count if self.full_size else 20)
                if audit.autoattack:
                    suite = rows[["image", "label", "clean"]]
                    suite = suite.assign(predicted=self._spoil(rows.strict, rows.label, 0.08))
                    stem = layout.AUTOATTACK.format(experiment=name, method=method, seed=seed)
                    settings = self._on(name, radius=experiment.radius, images=count)
                    self._save(stem, suite, experiment.data, settings)
        for network in plan.duelled(self.config):
            self.study(layout.DUEL.format(**network), plan.duel(self.config, network["method"]))

    def audit_attacks(self, dataset: plan.Dataset) -> None:
        studies = plan.studies(self.config, dataset)
        for name in dict.fromkeys(study.experiment for study in studies.values()):
            self.victim(name)
        for name, study in studies.items():
            self.study(layout.STUDY.format(study=name), study)
        for contest in get_args(plan.Contest):
            for name, contender in plan.contenders(self.config, dataset, contest).items():
                stem = layout.CONTENDER.format(dataset=dataset, contest=contest, attack=name)
                self.contender(stem, plan.HELD_OUT_OF[dataset], contender)

    def study(self, stem: str, study: plan.Study) -> None:
        name, count = study.experiment, self._count(study.experiment, study.images)
        experiment = self.config.experiment(name)
        rows = pd.concat(
            self._measured(name, count, attack.steps * attack.gradients_per_step, 0.6).assign(
                variant=variant
            )
            for variant, attack in study.attacks.items()
        )
        split = experiment.sample.split if hasattr(experiment, "sample") else "test"
        self._save(stem, rows, experiment.data, self._on(name, study=study, split=split))

    def contender(self, stem: str, name: str, contender: plan.Contender) -> None:
        """A larger budget fools more images, with smaller changes."""
        count, waste = self._count(name, contender.images), self.random.uniform(1, 8)
        rows = pd.concat(
            self._measured(
                name, count, budget, 1 - waste / (budget + 8), 1 + 2 * waste / budget
            ).assign(budget=budget)
            for budget in contender.budgets
        )
        middle = {key: (low * high) ** 0.5 for key, (low, high) in contender.ranges.items()}
        chosen = dict.fromkeys(map(str, contender.budgets), middle)
        settings = self._on(name, contender=contender, chosen=chosen)
        self._save(stem, rows, self.config.experiment(name).data, settings)

    def order_study(self) -> None:
        pets, sweep, count = (
            self.config.pets,
            self.config.order_sweep,
            self.config.audit.order_images,
        )
        rows = pd.concat(
            self._measured("pets", count, sweep.steps, 0.95).assign(order=order)
            for order in sweep.orders
        )
        norms = self.random.random(len(rows))
        rows = rows.assign(twins=0, apart_before=1.0, apart_after=0.75, gradient_norm=norms)
        rows["control_apart"] = 0.0
        settings = {"attack": pets.attacks["fogdm"], "sweep": sweep, "split": pets.sample.split}
        self._save(layout.ORDER_STUDY, rows, pets.data, self._on("pets", images=count, **settings))

    def toy_study(self) -> None:
        rules = [("gd", 1), ("gsdm", 1), *(("fogdm", order) for order in (1.25, 1.5, 1.75, 1.9))]
        rates = [0.01, *np.geomspace(1.02e-3, 10.2, 21)]
        rows = pd.DataFrame(
            {"rule": rule, "order": order, "rate": rate} for rule, order in rules for rate in rates
        )
        rows["bounded"] = (rows.rule != "gd") | (rows.rate < 0.5)
        steps = np.ceil(20 / rows.rate / rows.order).where(rows.rate < 0.5, np.inf)
        rows = rows.assign(**{f"steps_1e-{power}": power * steps / 2 for power in (2, 4, 8)})
        rows = rows.assign(settle_u1=steps, settle_u2=np.ceil(steps / 4), size_at_20=0.5)
        self._save(layout.TOY_STUDY, rows, None, {})

    def _on(self, name: str, seed: int | None = None, **settings: Any) -> dict[str, Any]:
        network, seed = (
            self.config.experiment(name).network,
            self.config.seed if seed is None else seed,
        )
        return settings | {"network": network, "seed": seed, "compute": Compute()}

    def _count(self, name: str, images: int | None) -> int:
        if not self.full_size:
            return IMAGES
        return images or self._data(self.config.experiment(name).data).test_images

    def _spoil(self, answers: pd.Series, labels: pd.Series, share: float) -> pd.Series:
        wrong = (labels + 1) % len(self.classes)
        return answers.mask(self.random.random(len(answers)) < share, wrong)

    def _attacked(self, name: str, count: int, lost: float = 0.5) -> pd.DataFrame:
        """Every run on one experiment has the same labels, and the same clean errors."""
        image = np.arange(count)
        classes = len(self._data(self.config.experiment(name).data).classes)
        rows = pd.DataFrame({"image": image, "label": image % classes})
        rows["clean"] = rows.label.mask(image % 10 == 7, (rows.label + 1) % classes)
        rows["predicted"] = self._spoil(rows.clean, rows.label, lost)
        relative = self.random.random(count)
        return rows.assign(l2=9 * relative, linf=relative, relative=relative)

    def _measured(
        self, name: str, count: int, passes: int, lost: float, size: float = 1
    ) -> pd.DataFrame:
        """The audit's columns for each image."""
        rows = self._attacked(name, count, lost)
        l2 = size * np.random.default_rng(0).lognormal(0.4, 0.4, count)
        l2 *= self.random.uniform(0.95, 1.05, count)
        return rows.assign(
            l2=l2,
            linf=l2 / 5,
            relative=l2 / 9,
            rounded=rows.predicted.mask(self.random.random(count) < 0.05, rows.clean),
            psnr=20 * np.log10(28 / l2),
            ssim=1 / (1 + l2 / 10),
            outside=0.0,
            background=self.random.random(count),
            passes=passes,
            seconds=passes * self.random.uniform(1e-4, 2e-4),
        )

    def _epochs(self, count: int) -> pd.DataFrame:
        rising = np.linspace(0.2, 0.4, count) + 0.05 * self.random.random(count)
        columns = {"loss": 1 - rising, "clean_accuracy": 2 * rising, "robust_accuracy": rising}
        columns |= {"train_accuracy": 1.2 * rising, "seconds": 1 + rising}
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
        self,
        stem: str,
        rows: pd.DataFrame,
        data: DataSettings | None,
        settings: dict[str, Any],
        **fields: Any,
    ) -> None:
        path = self.results / f"{stem}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        rows.to_csv(path, index=False)
        record = Record(
            settings=to_jsonable_python(settings),
            environment=ENVIRONMENT,
            data=data and self._data(data),
            **{"seconds": self.random.uniform(1, 2000), "passes": 4} | fields,
        )
        path.with_suffix(".json").write_text(record.model_dump_json())

    def _data(self, data: DataSettings) -> DataRecord:
        stand_in = data.source in {"digits", "photos", "folder"}
        train, test, classes = 1000, IMAGES, list(self.classes)
        side = 8
        if self.full_size and data.source in SIZES:
            side = data.size or (32 if "cifar" in data.source else 28)
            train, test, count = SIZES[data.source]
            classes = [str(number) for number in range(count - 2 * data.merge_breeds)]
            if data.source == "pets":
                train -= data.test_images or 0
            test = data.test_images or test
        return DataRecord(
            title=data.title or f"Made-up {data.source}",
            source=data.source,
            stand_in=stand_in,
            complete=not stand_in and data.train_images is None,
            classes=classes,
            shape=(1 if data.source in {"mnist", "digits"} else 3, side, side),
            train_images=data.train_images or train,
            test_images=test,
            checksums={f"{data.source}.tar.gz": f"sha256:{'0123456789abcdef' * 4}"},
        )
