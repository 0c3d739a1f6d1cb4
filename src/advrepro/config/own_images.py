"""Fit a scale's settings to images other than those that the scale was written for."""

from collections.abc import Mapping

from advrepro.config.feasible import classes_lacking, has_test_folder, lacks_test_images
from advrepro.config.nested import Keys, Nested, at, merge, replaced, shipped
from advrepro.config.schema import HELD_OUT, PAPERS_EXPERIMENTS, Config
from advrepro.data.settings import ANY_CLASS
from advrepro.data.sources import SOURCES
from advrepro.models.sources import NAMED_WEIGHTS, origin_of

SIDES = {"pets": 224, "mnist": 28, "cifar10": 32, "cifar100": 32}  # where a scale sets no size
TEST_SHARE = 0.2
PROBE, EVALUATION = {"images": 200, "steps": 10}, {"steps": 50, "restarts": 10}


def merge_over_scale(scale: Nested, top: Nested, name: str) -> Nested:
    """Merge the top level over a scale, less what that says about the classes of other images."""
    usual = _usual(name)
    settings = _held_out_fits_the_network(merge(scale, top), top, usual)
    for experiment, side in SIDES.items():
        network = at(top, (experiment, "network"))
        if origin_of(str(at(network, ("architecture",)))) != "built_in":
            # The scale's width, weights and normalisation are for another architecture.
            settings = replaced(settings, (experiment, "network"), network)
            quirk: Keys = (experiment, "recipe", "standardise_in_training")
            settings = _fit(settings, {quirk: None}, top, usual)
        source = at(settings, (experiment, "data", "source"))
        if source == at(usual, (experiment, "data", "source")) or source is None:
            continue
        settings = _fit(settings, {(experiment, "data", "merge_breeds"): False}, top, usual)
        if source == "folder" or experiment == "pets":
            settings = _fit(settings, _any_classes(experiment, usual), top, usual)
        if source == "folder":
            tested = at(settings, (experiment, "sample", "split")) != "train"
            defaults = {"size": side, "test_share": TEST_SHARE if tested else 0}
            settings = merge({experiment: {"data": defaults}}, settings)
    return settings


def with_defaults(settings: Nested) -> Nested:
    """What an experiment with a radius is checked by, unless it says."""
    for name in (name for name in settings if at(settings, (name, "radius")) is not None):
        images = {"images": at(settings, (name, "sample", "images"))}
        usual = {"probe": PROBE, "evaluation": EVALUATION | images}
        settings = {**settings, name: merge(usual, settings[name])}
    return settings


def give_way(settings: Nested, top: Nested, config: Config) -> Nested:
    """Replace those of the scale's own choices that the validated images or network rule out."""
    usual = _usual(config.scale)
    values: dict[Keys, object] = {}
    for keys, _, _ in classes_lacking(config):
        if keys[0] in ("mnist", "pets", "order_sweep"):
            values[keys] = _any_classes("mnist" if keys[0] == "mnist" else "pets", usual)[keys]
    if has_test_folder(config.experiment("pets").data):
        values["pets", "sample", "split"] = "test"  # the authors had none, and so took `train`
    for name, experiment in config.experiments.items():
        # The folder is not asked if it has a test split, since results are redrawn without it.
        maybe_unsplit = not SOURCES[experiment.data.source].sizes
        if name not in PAPERS_EXPERIMENTS and maybe_unsplit:
            untrained = 1 if experiment.sample.split == "test" else 0
            share = {"test_share": TEST_SHARE if experiment.trains else untrained}
            settings = {**settings, name: merge({"data": share}, settings[name])}
    mnist = config.experiment("mnist")
    network = mnist.each_network[""]
    if network.weights == "published" and not SOURCES[mnist.data.source].grey:
        values["mnist", "network", "weights"] = "random"
    if network.trains and not network.is_shipped:
        values["mnist", "recipe", "standardise_in_training"] = None
    if config.audit.pets and lacks_test_images(config.experiment(HELD_OUT).data):
        settings = merge({"audit": {"held_out": {"data": {"test_share": TEST_SHARE}}}}, settings)
    return _fit(settings, values, top, usual)


def _usual(scale: str) -> Nested:
    return merge(shipped()["scales"][scale], shipped())


def _held_out_fits_the_network(settings: Nested, top: Nested, usual: Nested) -> Nested:
    """A user's network may take only one size of image, and their weights one set of classes."""
    network, data = at(top, ("pets", "network")), ("audit", "held_out", "data")
    has_file = (at(network, ("weights",)) or "random") not in NAMED_WEIGHTS
    is_own = has_file or origin_of(str(at(network, ("architecture",)))) != "built_in"
    unset = {(*data, "size"): is_own, (*data, "merge_breeds"): has_file}
    return _fit(settings, {keys: None for keys, wanted in unset.items() if wanted}, top, usual)


def _any_classes(experiment: str, usual: Nested) -> Mapping[Keys, object]:
    shown = (experiment, "sample", "shown")
    values: dict[Keys, object] = {shown: [ANY_CLASS] * len(at(usual, shown) or [])}
    return values | ({("order_sweep", "shown"): ANY_CLASS} if experiment == "pets" else {})


def _fit(settings: Nested, values: Mapping[Keys, object], top: Nested, usual: Nested) -> Nested:
    """Put in each of `values`, unless the user chose something, at the top or under `scales`."""
    for keys, value in values.items():
        now = at(settings, keys)
        if now is not None and now == at(usual, keys) and at(top, keys) == at(shipped(), keys):
            settings = replaced(settings, keys, value)
    return settings
