"""Naming a folder is enough, at every scale."""

from pathlib import Path

import pytest
import yaml
from PIL import Image

from advrepro.config.load import load
from advrepro.config.nested import merge, shipped
from advrepro.core.errors import InputError
from advrepro.data.dataset import save_dataset
from advrepro.data.prepare import prepare
from advrepro.runs.samples import first_of_each

EXAMPLES = Path(__file__).parents[2] / "examples"
CLASSES = ["blue jay", "blue_tit", "wren"]
BIRDS = {"data": {"source": "folder", "path": "birds"}}


def with_settings(**settings):
    return load(merge(shipped(), settings))


def example(name):
    return yaml.safe_load((EXAMPLES / name).read_bytes())


@pytest.fixture(autouse=True)
def birds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in CLASSES:
        Path("birds", name).mkdir(parents=True)
        for number in range(5):
            Image.new("RGB", (4, 4)).save(f"birds/{name}/{number}.png")


@pytest.mark.parametrize("scale", shipped()["scales"])
def test_the_example_keeps_its_classes_and_has_images_to_show(scale):
    config = with_settings(scale=scale, **example("folder.yaml"))
    train, test, record = prepare(config.pets.data, Path())
    assert record.classes == CLASSES
    save_dataset(Path("prepared"), train, test, record)
    sample = config.pets.sample
    for shown in (sample.shown, (config.order_sweep.shown,)):
        assert len(first_of_each(Path("prepared"), sample.split, shown, 0)[1]) == len(shown)


@pytest.mark.parametrize("scale", shipped()["scales"])
@pytest.mark.parametrize("experiment", ["mnist", "cifar10"])
def test_an_experiment_that_needs_test_images_gets_some(scale, experiment):
    config = with_settings(scale=scale, **{experiment: BIRDS})
    train, test, _ = prepare(getattr(config, experiment).data, Path())
    assert (len(train), test.labels.tolist()) == (12, [0, 1, 2])


def test_what_the_user_typed_stays_even_if_the_scale_says_the_same():
    config = with_settings(scale="paper", **example("public_copies.yaml"))
    assert config.pets.data.merge_breeds
    assert (*config.pets.sample.shown, config.order_sweep.shown) == (
        "Russian",
        "Sphynx",
        "yorkshire",
    )


def test_a_class_that_the_folder_lacks_is_refused_before_any_job():
    with pytest.raises(InputError, match=r"order_sweep\.shown: birds has no 'Wren'.*mean 'wren'"):
        with_settings(pets=BIRDS, order_sweep={"shown": "Wren"})
