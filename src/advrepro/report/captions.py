"""For each item, the data and sizes behind it, in plain text taken from the records of its runs."""

from collections.abc import Collection, Sequence
from pathlib import Path
from pkgutil import resolve_name
from statistics import mode
from typing import NamedTuple

from advrepro.attacks.settings import Bounded
from advrepro.core.text import counted, listed, pixels, some_of
from advrepro.data.sources import SOURCES, is_other_data
from advrepro.models.settings import Network
from advrepro.report.items import Entry, Item
from advrepro.report.measures import all_sieved, first_runs, other_data, training_runs
from advrepro.report.provenance import mixed_versions
from advrepro.runs import layout
from advrepro.runs.kinds import Attack, Robustness, Victim
from advrepro.runs.results import Result, victim_run
from advrepro.training.settings import Threat

NETWORKS = {
    "lenet": "LeNet",
    "convnet": "small convolutional network",
    "preact_resnet18": "PreActResNet-18",
    "wide_resnet28": "WideResNet-28-10",
    "wide_resnet34": "WideResNet-34-10",
    "resnet18": "ResNet-18",
    "resnet50": "ResNet-50",
}
SPLITS = {"train": "training image", "test": "test image"}


class Words(NamedTuple):
    title: str
    guide: str
    caption: str


def words_of(item: Item, results: Path) -> Words:
    return Words(*item.headed(other_data(item, results)), resolve_name(item.caption)(item, results))


def data_title(run: Result, dataset: str = "", copies: Collection[str] = ()) -> str:
    """The data's name, which never lets other images pass for a paper's `dataset`."""
    data = run.data
    if dataset and data.source != dataset and not is_other_data(data.source, dataset, copies):
        return f"{data.title}, in place of {SOURCES[dataset].short_title}"
    if data.stand_in:
        return f"{data.title}, a stand-in for real data"
    return (
        f"part of {data.title}"
        if SOURCES[data.source].downloaded and not data.complete
        else data.title
    )


def describe_data(run: Result, dataset: str = "", copies: Collection[str] = ()) -> str:
    _, height, width = run.data.shape
    classes = len(run.data.classes)
    return f"{data_title(run, dataset, copies)} ({classes} classes, {height}×{width} pixels)"


def data_and_model(item: Item, training: Result) -> str:
    data = describe_data(training, item.experiment if item.paper else "", item.copies)
    return f"Data: {data}. Model: {describe_model(training)}"


def longest(trainings: list[Result]) -> Result:
    """The run that speaks for the others: one that diverges stops early."""
    return max(trainings, key=lambda run: len(run.rows))


def describe_model(training: Result) -> str:
    network = Victim.of(training.record).network
    name, weights = _name_of(network), network.weights
    file = network.weights_file and network.weights_file.name
    if training.rows.empty:
        known = {"random": "the weights that it sets", "published": "PyTorch’s tutorial weights"}
        named = known.get(weights, f"the {weights} weights")
        return f"{name} with {f'the weights in {file}' if file else named}"
    verb = "trained" if weights == "random" else "fine-tuned"
    start = f" from {file}" if file else ""
    recipe = Victim.of(training.record).recipe
    assert recipe
    images = counted(_trained_on(training), "image")
    text = f"{name}, {verb}{start} for {counted(len(training.rows), 'epoch')} on {images}"
    text += ", with averaged weights" if recipe.average_weights else ""
    if recipe.best_epoch_on:
        text += f", with the best epoch chosen by PGD-10 on {recipe.best_epoch_on:,} others"
    return text


def _trained_on(training: Result) -> int:
    recipe = Victim.of(training.record).recipe
    return training.data.train_images - ((recipe and recipe.best_epoch_on) or 0)


def _name_of(network: Network) -> str:
    if network.architecture in NETWORKS:
        name = NETWORKS[network.architecture]
        if network.width:  # which takes the place of a WideResNet's usual factor
            name = f"{name.removesuffix('-10')} of width {network.width}"
        return f"{name} with SiLU" if network.activation == "silu" else name
    name = network.short_name.replace("/", "’s ")
    # Text is left out, because it may be a path.
    given = network.arguments.items()
    numbers = [f"{key} = {value}" for key, value in given if isinstance(value, int | float)]
    return f"{name} ({', '.join(numbers)})" if numbers else name


def describe_sample(attack: Result) -> str:
    return counted(len(attack.rows), SPLITS[Attack.of(attack.record).sample.split])


def describe_check(robustness: Result) -> str:
    attack = Robustness.of(robustness.record).attack
    return f"PGD-{attack.steps}-{attack.restarts} on {counted(len(robustness.rows), 'test image')}"


def attacks(item: Item, results: Path) -> str:
    runs = first_runs(item, results, layout.ATTACK)
    text = data_and_model(item, victim_run(results, item.experiment))
    text += f". Sample: {describe_sample(runs[0])}."
    return text if item.draw else f"{text} {_timed_on(runs)}"


def trained(item: Item, results: Path) -> str:
    training = longest(training_runs(results, item.entries, item.seeds))
    return f"{data_and_model(item, training)}; {counted(len(item.seeds), 'seed')}."


def training(item: Item, results: Path) -> str:
    attack = evaluations(item, results)
    return f"{trained(item, results)} Attack: {attack}. {training_times(item, results)}"


def cost(item: Item, results: Path) -> str:
    if not all_sieved(item, results):
        return training(item, results)
    images = counted(len(first_runs(item, results, layout.ROBUSTNESS)[0].rows), "test image")
    radii = _radii(item.entries, _threats(item, results))
    attack = f"Attack: Sieve on {images}, {radii}."
    return f"{trained(item, results)} {attack} {training_times(item, results)}"


def evaluations(item: Item, results: Path) -> str:
    checks = first_runs(item, results, layout.ROBUSTNESS)
    radii = _radii(item.entries, [Robustness.of(run.record).attack for run in checks])
    return f"{describe_check(checks[0])}, {radii}"


def training_times(item: Item, results: Path) -> str:
    runs = training_runs(results, item.entries, item.seeds)
    on_gpu = runs[0].record.device == "cuda"
    threats = zip(item.entries, _threats(item, results), strict=True)
    titles = [
        entry.title
        for entry, threat in threats
        if threat.method.code or (threat.method.kind and on_gpu)
    ]
    note = "ran without the speed-ups of the other methods, so times do not compare."
    text = _timed_on(runs)
    return f"{text} {some_of(titles)} {note}" if titles else text


def probes(item: Item, results: Path) -> str:
    sentences = []
    for name in dict.fromkeys(entry.experiment for entry in item.entries):
        part = item.only(*(entry for entry in item.entries if entry.experiment == name))
        radii = _radii(part.entries, _threats(part, results))
        run = first_runs(part, results, layout.TRAINING)[0]
        probe, whole = Victim.of(run.record).probe, run.data.test_images
        assert probe
        sentences.append(
            f"Data: {data_title(run, name if item.paper else '')}, with "
            f"{_trained_on(run):,} training images; PGD-{probe.steps} on "
            f"{counted(min(probe.images or whole, whole), 'test image')}, {radii}."
        )
    return " ".join(dict.fromkeys(sentences))


def epochs(item: Item, results: Path) -> str:
    return f"{probes(item, results)} Trained with {counted(len(item.seeds), 'seed')}."


def _threats(item: Item, results: Path) -> list[Threat]:
    found = (Victim.of(run.record).threat for run in first_runs(item, results, layout.TRAINING))
    return [threat for threat in found if threat]


def _radii(entries: Sequence[Entry], balls: Sequence[Threat | Bounded]) -> str:
    """The radius that most rows have, and then the rows that have another."""
    radii = [pixels(x.radius) if x.norm == "linf" else f"{x.radius:g} in L2" for x in balls]
    usual = mode(radii)
    others = dict.fromkeys(
        f"{radius} for {entry.title}"
        for entry, radius in zip(entries, radii, strict=True)
        if radius != usual
    )
    return f"at radius {usual}" + (f", but {some_of(others)}" if others else "")


def _timed_on(runs: list[Result]) -> str:
    machines = dict.fromkeys(run.record.environment.hardware for run in runs)
    return f"Timed on {listed(machines)}. {mixed_versions(runs)}".strip()
