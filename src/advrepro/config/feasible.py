"""Refuse now what a job would find out later: settings that do not fit the images."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from advrepro.data.settings import ANY_CLASS, DataSettings
from advrepro.config.schema import HELD_OUT, AttackExperiment, Config, TrainingExperiment
from advrepro.config.explain import hint
from advrepro.config.nested import Keys, dotted
from advrepro.data.class_lists import known_classes
from advrepro.data.classes import splits
from advrepro.data.published import PETS_IMAGES
from advrepro.core.errors import InputError

Experiment = AttackExperiment | TrainingExperiment

GREY = ("mnist", "digits")
SMALLEST_SIDES = {"lenet": 16, "convnet": 4}
LARGEST_SIDE = 4096
MOST_GB = {"photos": 8, "pets": 64}  # of decoded images


def check_feasible(config: Config) -> None:
    for keys, name, classes in classes_lacking(config):
        data = config.experiment("mnist" if keys[0] == "mnist" else "pets").data
        raise InputError(
            f"{dotted(keys)}: {data.path or data.source} has no {name!r}.{hint(name, classes)}"
        )
    for name in ["pets", "mnist", "cifar10", "cifar100"] + [HELD_OUT] * bool(config.audit.pets):
        experiment = config.experiment(name)
        # The audit attacks MNIST's test images, whichever split Table 2 takes.
        audited = name == "mnist" and config.audit.mnist is not None
        trained_on = isinstance(experiment, AttackExperiment) and experiment.sample.split == "train"
        for fault in (
            *_data_faults(experiment.data, config.data_dir, tested=audited or not trained_on),
            *_network_faults(experiment),
        ):
            raise InputError(f"{'audit.held_out' if name == HELD_OUT else name}.{fault}")


def classes_lacking(config: Config) -> Iterator[tuple[Keys, str, list[str]]]:
    """Each `shown` class that its images are known to lack, with the classes that they have."""
    for keys, data, shown in (
        (("pets", "sample", "shown"), config.pets.data, config.pets.sample.shown),
        (("order_sweep", "shown"), config.pets.data, (config.order_sweep.shown,)),
        (("mnist", "sample", "shown"), config.mnist.data, config.mnist.sample.shown),
    ):
        if len(classes := known_classes(data, config.data_dir)) > 1:
            yield from ((keys, x, classes) for x in shown if x not in (ANY_CLASS, *classes))


def has_test_folder(data: DataSettings) -> bool:
    with suppress(OSError):
        return data.path is not None and splits(data.path)[1] is not None
    return False


def lacks_test_images(data: DataSettings) -> bool:
    if data.test_images or data.test_share:
        return False
    with suppress(OSError):
        return splits(data.path)[1] is None if data.path else data.source == "pets"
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
    if data.source == "photos":
        return (data.train_images or 2000) + (data.test_images or 500)
    tested = data.test_images or data.test_share * PETS_IMAGES
    return min(PETS_IMAGES, (data.train_images or PETS_IMAGES) + tested)


def _network_faults(experiment: Experiment) -> Iterator[str]:
    data, network = experiment.data, experiment.network
    quirk = experiment.recipe.standardise_in_training
    trains = network.trains or isinstance(experiment, TrainingExperiment)
    if trains and quirk and not network.is_shipped:
        yield (
            "recipe.standardise_in_training: copies a quirk of the first paper's LeNet, and would "
            "normalise your model's input in training only. Set it to null."
        )
    if network.weights == "published" and data.source not in GREY:
        yield "network.weights: the published LeNet takes only MNIST's digits. Set it to random."
    side = SMALLEST_SIDES.get(network.architecture, 1)
    if data.source in ("pets", "photos", "folder") and (data.size or side) < side:
        yield f"data.size: {network.architecture} needs {side} pixels or more."
    yield from _channel_faults(experiment)


def _channel_faults(experiment: Experiment) -> Iterator[str]:
    network, grey = experiment.network, experiment.data.source in GREY
    # The papers' small networks are built for the images' channels, and the ResNets for three.
    resnet = network.is_shipped and network.architecture.startswith("resnet")
    allowed = {1} if grey and network.is_shipped and not resnet else {1, 3}
    quirk = experiment.recipe.standardise_in_training if network.trains else None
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
