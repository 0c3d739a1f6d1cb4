"""Runs with invented rows, in the formats that the real jobs write."""

import time
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import yaml

from advrepro.attacks.findings import MaskingChecks
from advrepro.config.load import load
from advrepro.data.record import DataRecord
from advrepro.papers import catalogue
from advrepro.report.experiment_items import experiment_items
from advrepro.runs.currency import checksums_of
from advrepro.runs.record import Environment, Record, read_record, token_of, write_record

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


def configured(**settings):
    return load(yaml.safe_load((ROOT / "config.yaml").read_bytes()), settings)


def item_of(name, config):
    own = (item for each in config.experiments for item in experiment_items(config, each))
    return (catalogue.report_items(config) | {item.name: item for item in own})[name]


def files_of(item):
    """All that it declares."""
    stored = [f"{each}.{suffix}" for each in item.locations for suffix in ("csv", "json")]
    return stored + [f"{each}.npz" for each in item.filled(item.pictures)]


def drawn(made_up, name):
    item = item_of(name, made_up.config)
    return resolve_name(item.draw)(item, made_up.results)


@dataclass
class MadeUp:
    """With `full_size`, runs have the config's numbers of images, classes and epochs."""

    config: object
    results: Path
    classes: tuple[str, ...] = ("cat", "dog", "hen")
    full_size: bool = False

    def __post_init__(self):
        self.random, self.planned = np.random.default_rng(0), catalogue.plan(self.config)
        self.made = {}

    def make(self, *patterns):
        """The planned runs whose locations under runs/ match, and the trainings behind them."""
        for location, run in self.planned.items():
            if any(fnmatch(location.removeprefix("runs/"), pattern) for pattern in patterns):
                self._make(run)
        return self

    def everything(self):
        return self._make_all(catalogue.report_runs(self.config))

    def papers(self):
        items = catalogue.report_items(self.config).values()
        return self._make_all(x for item in items if item.paper != "audit" for x in item.locations)

    def _make_all(self, locations):
        for location in locations:
            self._make(self.planned[location])
        return self

    def _make(self, run):
        """Each kind of run is made by the method that has its rule's name."""
        if run.location not in self.made:
            for training in getattr(run, "trainings", ()):
                self._make(training)
            rows, fields = getattr(self, run.RULE)(run)
            self.made[run.location] = rows
            self._save(run, rows, **fields)
        return self.made[run.location]

    def toy(self, run):
        """Plain gradient descent in every panel; the last of Figure 5 overflows."""
        rows = pd.DataFrame(
            (item, index, k, -5 * (1 - 0.2 * panel.rate) ** k, -2 * (1 - 4 * panel.rate) ** k)
            for item, panels in run.figures.items()
            for index, panel in enumerate(panels)
            for k in range(panel.steps + 1)
        ).set_axis(["item", "panel", "step", "u1", "u2"], axis=1)
        rows.loc[rows.index[-4:], "u2"] = [-1e200, 1e308, -np.inf, np.nan]
        return rows, {}

    def victim(self, run):
        epochs = self._epochs((run.recipe.epochs if self.full_size else 2) if run.trains else 0)
        epochs[["clean_accuracy", "robust_accuracy"]] = np.nan
        return epochs, {}

    def attack(self, run):
        self._pictures(run, len(run.sample.shown))
        return self._attacked(run.experiment, self._count(run.experiment, run.sample.images)), {}

    def transfer(self, run):
        count = self._count(run.experiment, run.sample.images)
        rows = self._attacked(run.experiment, count)[["image", "label"]]
        for name in run.judges:
            judged = self._attacked(run.experiment, count, self.random.random())
            rows[[f"clean {name}", f"predicted {name}"]] = judged[["clean", "predicted"]]
        return rows, {}

    def order_sweep(self, run):
        orders = [*run.sweep.orders, *run.sweep.finer_orders]
        rows = self._attacked("pets", len(orders)).assign(order=orders, label=0)
        self._pictures(run, len(orders))
        return rows.assign(drawn=rows.index < len(run.sweep.orders)), {}

    def _fate(self, training):
        """Its passes, and whether it collapses."""
        passes = 1 + getattr(training.threat.method, "steps", 1)
        return passes, self.full_size and (
            training.name.split("/")[-2] in COLLAPSING or passes == 1
        )

    def adversarial_training(self, run):
        epochs = self._epochs(run.recipe.epochs if self.full_size else 4)
        passes, collapses = self._fate(run)
        if collapses:
            first = (4 * len(epochs) // 5 - run.seed % 3) * (passes > 1)
            epochs.loc[first:, "robust_accuracy"] = 0
        costs = {"passes": passes, "seconds": passes * self.random.uniform(26, 28)}
        return epochs, costs if self.full_size else {}

    def robustness(self, run):
        passes, collapses = self._fate(run.training)
        lost = self.random.uniform(0.43, 0.45) + 0.1 / passes if self.full_size else 0.5
        count = self._count(run.experiment, run.count)
        rows = self._attacked(run.experiment, count, 1 if collapses else lost)
        rows = rows.rename(columns={"predicted": "wong"})
        rows["strict"] = self._spoil(rows.wong, rows.label, 0.01 if self.full_size else 0.1)
        rows["sieve"] = self._spoil(rows.strict, rows.label, 0.08)
        accuracies = [float((rows.strict == rows.label).mean()), 0]
        masking = MaskingChecks(
            images=IMAGES, output_noise=0, radii=[run.attack.radius, 1], accuracies=accuracies
        )
        return rows, {"masking": masking}

    def autoattack_suite(self, run):
        rows = self._make(self.planned[run.location.replace("autoattack", "robustness")])
        rows = rows.head(run.count if self.full_size else 20)
        predicted = self._spoil(rows.strict, rows.label, 0.08)
        return rows[["image", "label", "clean"]].assign(predicted=predicted), {}

    def study(self, run):
        name, count = run.experiment, self._count(run.experiment, run.study.images)
        return pd.concat(
            self._measured(name, count, x.steps * x.gradients_per_step, 0.6).assign(variant=variant)
            for variant, x in run.study.attacks.items()
        ), {}

    duel = study

    def contender(self, run):
        """A larger budget fools more images, with smaller changes."""
        name, tuning = run.experiment, run.tuning
        count, waste = self._count(name, tuning.images), self.random.uniform(1, 8)
        rows = pd.concat(
            self._measured(
                name, count, budget, 1 - waste / (budget + 8), 1 + 2 * waste / budget
            ).assign(budget=budget)
            for budget in tuning.budgets
        )
        middle = {key: (low * high) ** 0.5 for key, (low, high) in tuning.ranges.items()}
        return rows, {"chosen": dict.fromkeys(map(str, tuning.budgets), middle)}

    def order_study(self, run):
        rows = pd.concat(
            self._measured("pets", run.count, run.sweep.steps, 0.95).assign(order=order)
            for order in run.sweep.orders
        )
        norms = self.random.random(len(rows))
        rows = rows.assign(twins=0, apart_before=1.0, apart_after=0.75, gradient_norm=norms)
        return rows.assign(control_apart=0.0), {}

    def toy_study(self, run):
        rules = [("gd", 1), ("gsdm", 1), *(("fogdm", order) for order in (1.25, 1.5, 1.75, 1.9))]
        rates = [0.01, *np.geomspace(1.02e-3, 10.2, 21)]
        rows = pd.DataFrame(
            {"rule": rule, "order": order, "rate": rate} for rule, order in rules for rate in rates
        )
        rows["bounded"] = (rows.rule != "gd") | (rows.rate < 0.5)
        steps = np.ceil(20 / rows.rate / rows.order).where(rows.rate < 0.5, np.inf)
        rows = rows.assign(**{f"steps_1e-{power}": power * steps / 2 for power in (2, 4, 8)})
        return rows.assign(settle_u1=steps, settle_u2=np.ceil(steps / 4), size_at_20=0.5), {}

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

    def _pictures(self, run, count):
        channels = self._data(run.training.data).shape[0]
        source = np.random.default_rng(0).random((count, channels, 8, 8), dtype=np.float32)
        label, file = np.arange(count) % len(self.classes), run.files(self.results)["pictures"]
        file.parent.mkdir(parents=True, exist_ok=True)
        np.savez(
            file,
            source=source,
            adversarial=source + self.random.normal(0, 0.02, source.shape).astype(np.float32),
            label=label,
            clean=label,
            predicted=self.random.integers(len(self.classes), size=count),
        )

    def _save(self, run, rows, **fields):
        path, name = run.files(self.results)["rows"], getattr(run, "experiment", None)
        path.parent.mkdir(parents=True, exist_ok=True)
        rows.to_csv(path, index=False)
        files, trainings = run.files(self.results), getattr(run, "trainings", ())
        if "weights" in files:
            files["weights"].parent.mkdir(parents=True, exist_ok=True)
            files["weights"].write_bytes(run.location.encode())
        record = Record(
            settings=run.recorded(),
            fingerprints=run.fingerprints(),
            made_from=token_of([read_record(x.files(self.results)["rows"]) for x in trainings]),
            checksums=checksums_of(files),
            job_seconds=time.perf_counter(),
            environment=ENVIRONMENT,
            data=name and self._data(self.config.experiment(name).data),
            **{"seconds": self.random.uniform(1, 2000), "passes": 4} | fields,
        )
        write_record(record, path)

    def _data(self, data) -> DataRecord:
        stand_in = data.source in {"digits", "photos"}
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
