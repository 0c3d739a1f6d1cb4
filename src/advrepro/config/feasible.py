"""Refuse now what a job would find out later: settings that do not fit the images."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from advrepro.config.experiment import Experiment
from advrepro.config.explain import hint
from advrepro.config.nested import Keys, dotted
from advrepro.config.schema import HELD_OUT, PAPERS_EXPERIMENTS, Config
from advrepro.core.errors import InputError
from advrepro.data.classes import splits
from advrepro.data.contents import known_classes
from advrepro.data.settings import ANY_CLASS, DataSettings
from advrepro.data.sources import SOURCES
from advrepro.models.settings import Network, Standardisation

SMALLEST_SIDES = {"lenet": 16, "convnet": 4}
LARGEST_SIDE = 4096
MOST_GB = {"photos": 8, "pets": 64}  # of decoded images


def check_feasible(config: Config) -> None:
    for keys, name, classes in classes_lacking(config):
        data = config.experiment("pets" if keys[0] == "order_sweep" else keys[0]).data
        raise InputError(
            f"{dotted(keys)}: {data.path or data.source} has no {name!r}.{hint(name, classes)}"
        )
    for name in [*config.experiments, *([HELD_OUT] if config.audit.pets else [])]:
        experiment = config.experiment(name)
        # The audit attacks MNIST's test images, whichever split Table 2 takes.
        audited = name == "mnist" and config.audit.mnist is not None
        tested = audited or experiment.is_robust or experiment.sample.split == "test"
        faults = [*_data_faults(experiment.data, config.data_dir, tested)]
        data, own = experiment.data, name not in (*PAPERS_EXPERIMENTS, HELD_OUT)
        if own and data.size and not SOURCES[data.source].resized:
            faults.append(f"data.size: {data.source} is never resized. Remove it.")
        for key, network in experiment.each_network.items():
            for fault in _network_faults(experiment, network):
                faults.append(re.sub(r"^network\b", f"networks.{key}", fault) if key else fault)
        if faults:
            raise InputError(f"{'audit.held_out' if name == HELD_OUT else name}.{faults[0]}")


def classes_lacking(config: Config) -> Iterator[tuple[Keys, str, list[str]]]:
    """Each `shown` class that its images are known to lack, with the classes that they have."""
    shown: dict[Keys, tuple[DataSettings, tuple[str, ...]]] = {
        (name, "sample", "shown"): (each.data, each.sample.shown)
        for name, each in config.experiments.items()
    }
    shown["order_sweep", "shown"] = config.experiment("pets").data, (config.order_sweep.shown,)
    for keys, (data, names) in shown.items():
        if len(classes := known_classes(data, config.data_dir)) > 1:
            yield from ((keys, x, classes) for x in names if x not in (ANY_CLASS, *classes))


def has_test_folder(data: DataSettings) -> bool:
    with suppress(OSError):
        return data.path is not None and splits(data.path)[1] is not None
    return False


def lacks_test_images(data: DataSettings) -> bool:
    if data.test_images or data.test_share:
        return False
    with suppress(OSError):
        return splits(data.path)[1] is None if data.path else bool(SOURCES[data.source].loose)
    return False


def _data_faults(data: DataSettings, data_dir: Path, tested: bool) -> Iterator[str]:
    if tested and lacks_test_images(data):
        yield (
            f"data: test images are needed, and {data.path or data.source} has no test split. "
            "Set test_images to a number, or test_share to 0.2, to hold some out."
        )
    # A folder's limits are raised to its number of classes.
    classes = 0 if data.path else len(known_classes(data, data_dir))
    for key in ("train_images", "test_images"):
        if (count := getattr(data, key)) and count < classes:
            yield f"data.{key}: {count} cannot cover {classes} classes. Set {classes} or more."
    if data.size and data.size > LARGEST_SIDE:
        yield f"data.size: the limit is {LARGEST_SIDE:,} (got {data.size})"
    if data.source in MOST_GB and data.size:
        gb, most = _most_images(data) * 3 * data.size**2 / 1e9, MOST_GB[data.source]
        if gb > most:
            yield (
                f"data: these images would take {gb:,.1f} GB, and the limit for {data.source} is "
                f"{most} GB. Lower size, train_images or test_images."
            )


def _most_images(data: DataSettings) -> float:
    source = SOURCES[data.source]
    if source.loose is None:
        train, test = source.sizes or (0, 0)
        return (data.train_images or train) + (data.test_images or test)
    whole = source.loose.images
    tested = data.test_images or data.test_share * whole
    return min(whole, (data.train_images or whole) + tested)


def _network_faults(experiment: Experiment, network: Network) -> Iterator[str]:
    data, source = experiment.data, SOURCES[experiment.data.source]
    quirk = experiment.recipe.standardise_in_training if experiment.recipe else None
    trains = network.trains or experiment.is_robust
    if trains and quirk and not network.is_shipped:
        yield (
            "recipe.standardise_in_training: copies a quirk of the first paper's LeNet, and would "
            "normalise your model's input in training only. Set it to null."
        )
    if network.weights == "published" and not source.grey:
        yield "network.weights: the published LeNet takes only MNIST's digits. Set it to random."
    side = SMALLEST_SIDES.get(network.architecture, 1)
    if source.resized and (data.size or side) < side:
        yield f"data.size: {network.architecture} needs {side} pixels or more."
    yield from _channel_faults(network, source.grey, quirk if network.trains else None)


def _channel_faults(network: Network, grey: bool, quirk: Standardisation | None) -> Iterator[str]:
    # The papers' small networks are built for the images' channels, and the ResNets for three.
    resnet = network.is_shipped and network.architecture.startswith("resnet")
    allowed = {1} if grey and network.is_shipped and not resnet else {1, 3}
    lengths: set[int] = set()
    for key, each in (
        ("network.standardise", network.standardise),
        ("recipe.standardise_in_training", quirk),
    ):
        lengths |= {len(each.mean), len(each.std)} if each else set()
        if lengths - allowed:
            counts = "one value each, for grey images" if allowed == {1} else "1 or 3 values each"
            yield f"{key}: give mean and std {counts}."
    if resnet and grey and 3 not in lengths:
        yield (
            f"network: {network.architecture} takes three channels, and these images are grey. "
            "Set standardise: imagenet, which repeats them."
        )
