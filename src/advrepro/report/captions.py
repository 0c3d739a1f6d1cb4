"""For each item, the data and sizes behind it, in plain text taken from the records of its runs."""

from collections.abc import Collection, Sequence
from pathlib import Path
from statistics import mode
from typing import Any

from advrepro.runs import layout
from advrepro.analysis.datasets import DATASETS, is_other_data
from advrepro.report.items import CURVES, Entry, Item
from advrepro.runs.results import Run, attack_run, seed_runs, training_runs, victim_run
from advrepro.models.sources import NAMED_WEIGHTS, origin_of
from advrepro.report.provenance import mixed_versions
from advrepro.core.text import counted, listed, pixels, some_of
from advrepro.core.user_code import short_name

NETWORKS = {
    "lenet": "LeNet",
    "convnet": "small convolutional network",
    "preact_resnet18": "PreActResNet-18",
    "resnet18": "ResNet-18",
    "resnet50": "ResNet-50",
}
SPLITS = {"train": "training image", "test": "test image"}


def data_title(run: Run, experiment: str, copies: Collection[str] = ()) -> str:
    """The data's name, which never lets other images pass for the paper's."""
    data = run.data
    if data.source != experiment and not is_other_data(data.source, experiment, copies):
        return f"{data.title}, in place of {DATASETS[experiment]}"
    return f"part of {data.title}" if data.source in DATASETS and not data.complete else data.title


def describe_data(run: Run, experiment: str, copies: Collection[str] = ()) -> str:
    _, height, width = run.data.shape
    classes = len(run.data.classes)
    return f"{data_title(run, experiment, copies)} ({classes} classes, {height}×{width} pixels)"


def longest(trainings: list[Run]) -> Run:
    """The run that speaks for the others: one that diverges stops early."""
    return max(trainings, key=lambda run: len(run.rows))


def describe_model(training: Run) -> str:
    network = training.record.settings["network"]  # not validated: its files may be elsewhere
    name, weights = _name_of(network), network.get("weights", "random")
    file = None if weights in NAMED_WEIGHTS else Path(weights).name
    if training.rows.empty:
        named = f"the {weights} weights" if weights != "random" else "the weights that it sets"
        return f"{name} with {f'the weights in {file}' if file else named}"
    verb = "trained" if weights == "random" else "fine-tuned"
    start = f" from {file}" if file else ""
    images = counted(training.data.train_images, "image")
    return f"{name}, {verb}{start} for {counted(len(training.rows), 'epoch')} on {images}"


def _name_of(network: dict[str, Any]) -> str:
    architecture, width = network["architecture"], network.get("width")
    if architecture in NETWORKS:
        return NETWORKS[architecture] + (f" of width {width}" if width else "")
    if origin_of(architecture) == "library":
        name = architecture.replace("/", "’s ")
    else:
        name = short_name(architecture)
    # Text is left out, because it may be a path.
    given = network.get("arguments", {}).items()
    numbers = [f"{key} = {value}" for key, value in given if isinstance(value, int | float)]
    return f"{name} ({', '.join(numbers)})" if numbers else name


def describe_sample(attack: Run) -> str:
    return counted(len(attack.rows), SPLITS[attack.record.settings["sample"]["split"]])


def describe_check(robustness: Run) -> str:
    attack = robustness.record.settings["attack"]
    images = counted(len(robustness.rows), "test image")
    return f"PGD-{attack['steps']}-{attack['restarts']} on {images}"


def describe(item: Item, results: Path) -> str:
    if item.name in layout.ATTACK_ITEMS:
        return _attacks(item, results)
    if item.name == CURVES:
        experiments = dict.fromkeys(entry.experiment for entry in item.entries)
        return " ".join(_probes(experiment, item, results) for experiment in experiments)
    if item.entries:
        return _training(item, results)
    if item.name in ("fogdm_figure7", "fogdm_figure8"):
        return _sweep(Run(results, layout.ORDER_SWEEP))
    return "The toy problem needs no data."


def _attacks(item: Item, results: Path) -> str:
    runs = [attack_run(results, entry) for entry in item.entries]
    text = (
        f"Data: {describe_data(runs[0], item.experiment, item.copies)}. "
        f"Model: {describe_model(victim_run(results, item.experiment))}. "
        f"Sample: {describe_sample(runs[0])}."
    )
    return f"{text} {_timed_on(runs)}" if "table" in item.name else text


def _sweep(run: Run) -> str:
    settings = run.record.settings
    return (
        f"Data: {describe_data(run, 'pets')}. One {SPLITS[settings['sample']['split']]} of class "
        f"“{run.data.classes[run.rows.label.iloc[0]]}”, attacked for "
        f"{counted(settings['sweep']['steps'], 'step')} with c = {settings['attack']['c']:g}."
    )


def _training(item: Item, results: Path) -> str:
    trainings = training_runs(results, item.entries, item.seeds)
    checks = [seed_runs(results, layout.ROBUSTNESS, entry, item.seeds)[0] for entry in item.entries]
    radii = _radii(item.entries, [run.record.settings["attack"]["radius"] for run in checks])
    return (
        f"Data: {describe_data(checks[0], item.experiment, item.copies)}. "
        f"Model: {describe_model(longest(trainings))}; {counted(len(item.seeds), 'seed')}. "
        f"Attack: {describe_check(checks[0])}, {radii}. {_timed_on(trainings)}"
        f"{_run_plainly(item, results)}"
    )


def _run_plainly(item: Item, results: Path) -> str:
    titles = []
    for entry in item.entries:
        threat = seed_runs(results, layout.TRAINING, entry, item.seeds)[0].record.settings["threat"]
        titles += [entry.title] if threat.get("method", {}).get("code") else []
    note = "ran in float32 without the speed-ups of the built-in methods, so times do not compare."
    return f" {some_of(titles)} {note}" if titles else ""


def _probes(experiment: str, item: Item, results: Path) -> str:
    entries = [entry for entry in item.entries if entry.experiment == experiment]
    runs = [seed_runs(results, layout.TRAINING, entry, item.seeds)[0] for entry in entries]
    radii = _radii(entries, [run.record.settings["threat"]["radius"] for run in runs])
    run, probe = runs[0], runs[0].record.settings["probe"]
    images = min(probe["images"] or run.data.test_images, run.data.test_images)
    return (
        f"Data: {data_title(run, experiment)}, with {run.data.train_images:,} training "
        f"images; PGD-{probe['steps']} on {counted(images, 'test image')}, {radii}."
    )


def _radii(entries: Sequence[Entry], radii: list[float]) -> str:
    """The radius that most rows have, and then the rows that have another."""
    usual = mode(radii)
    others = dict.fromkeys(
        f"{pixels(radius)} for {entry.title}"
        for entry, radius in zip(entries, radii, strict=True)
        if radius != usual
    )
    return f"at radius {pixels(usual)}" + (f", but {some_of(others)}" if others else "")


def _timed_on(runs: list[Run]) -> str:
    machines = dict.fromkeys(run.record.environment.hardware for run in runs)
    return f"Timed on {listed(machines)}. {mixed_versions(runs)}".strip()
