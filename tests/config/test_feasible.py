"""What a job could not do is refused before any job, and a default that cannot work gives way."""

import json
from pathlib import Path

import pytest

from advrepro.config.as_typed import parse
from advrepro.config.load import load
from advrepro.config.nested import shipped
from advrepro.config.schema import HELD_OUT
from advrepro.core.errors import InputError
from advrepro.data.contents import known_classes
from advrepro.data.settings import DataSettings
from advrepro.data.stand_ins import PHOTOGRAPHS

KEPT = Path(__file__).parents[2] / "paper/results/cpu_small/runs"
FILE = "weights: mine.pt, standardise: none"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.pt").touch()
    for name in ("jay", "wren"):
        Path("birds", name).mkdir(parents=True)


def with_settings(text, scale="small"):
    return load(shipped(), {"scale": scale}, parse(text))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (
            "cifar10: {evaluation: {step: 2/255, steps: 500}}",
            "evaluation.step: is measured in radii",
        ),
        ("cifar10: {evaluation: {step: 0.0078}}", "evaluation: 20 steps .* only 15.6%"),
        ("cifar100: {probe: {step: 0.01}}", "probe: 10 steps .* only 10.0%"),
        ("cifar10: {probe: {step: 8}}", "probe: step is measured in radii"),
        (f"cifar10: {{network: {{{FILE}, train: false}}}}", "cifar10: network.train: false"),
        (
            f"mnist:\n network: {{{FILE}, train: on}}\n recipe: {{standardise_in_training: none}}",
            "mnist.recipe.standardise_in_training: .*Set it to null",
        ),
        ("pets: {sample: {shown: [Russian_Blue]}}", "shown: pets has no .*mean 'Russian'"),
        ("{pets: {data: {source: cifar100}}, order_sweep: {shown: cat}}", "cifar100 has no 'cat'"),
        ("mnist: {sample: {shown: [10]}}", "mnist.sample.shown: mnist has no '10'"),
        ("pets: {sample: {split: test}}", "pets.data: test images are needed"),
        ("cifar10: {data: {source: folder, path: birds, test_share: 0}}", "no test split"),
        ("cifar100: {data: {train_images: 50}}", "train_images: 50 cannot cover 100 classes"),
        ("audit: {held_out: {data: {test_images: 36}}}", "held_out.data.test_images: .* 37"),
        ("cifar10: {data: {source: mnist}}", "cifar10.network.standardise: .*one value each"),
        ("pets: {data: {source: mnist}}", "pets.network: resnet18 takes three channels"),
        ("mnist: {data: {source: photos, size: 8}}", "mnist.data.size: lenet needs 16"),
        ("mnist: {data: {source: cifar10}, network: {weights: published}}", "Set it to random"),
        ("cifar10: {recipe: {epochs: 1e12}}", "recipe.epochs: the limit is"),
        ("mnist: {attacks: {pgd: {steps: 1e12}}}", "pgd.steps: the limit is"),
        ("cifar10: {evaluation: {restarts: 1e6}}", "restarts: the limit is 1,000 "),
        ("pets: {data: {size: 100000}}", "pets.data.size: the limit is 4,096"),
        ("pets: {data: {size: 4000, train_images: all}}", "the limit for pets is 64 GB"),
        ("pets: {data: {source: photos, train_images: 1e6}}", "the limit for photos is 8 GB"),
        ("toy: {fogdm_figure1: [{rule: gd, rate: 1, steps: 1e6}]}", "steps: the limit is 100,000"),
        ("audit: {mnist: {budgets: [1e9]}}", "budgets.0: the limit is 100,000"),
        ("audit: {mnist: {trials: 1e6}}", "trials: the limit is 10,000"),
        ("audit: {retrained_lenets: 1e12}", "retrained_lenets: the limit is 100 "),
        (f"training_seeds: {list(range(101))}", "training_seeds: the limit is 100 entries.$"),
    ],
    ids=lambda text: text[:40],
)
def test_it_is_refused_by_name(settings, message):
    with pytest.raises(InputError, match=message):
        with_settings(settings)


@pytest.mark.parametrize(("steps", "step"), [(1, 0.25), (10, 0.1), (100, 0.025), (1, 1.25)])
def test_quick_checks_and_many_short_steps_are_allowed(steps, step):
    config = with_settings(f"cifar10: {{evaluation: {{steps: {steps}, step: {step}}}}}")
    assert config.cifar10.evaluation.attack(0.1).step_size == pytest.approx(step / 10)


def test_default_classes_give_way_to_the_first():
    config = with_settings("{pets: {data: {merge_breeds: no}}, mnist: {data: {source: cifar10}}}")
    assert (config.pets.sample.shown, config.order_sweep.shown) == (("*", "*"), "*")
    assert (config.mnist.sample.shown, config.mnist.network.weights) == (("*",) * 10, "random")


def test_an_incomplete_pets_has_the_breeds_that_are_there():
    (folder := Path("data/oxford-iiit-pet/images")).mkdir(parents=True)
    for name in ("pug_1.jpg", "yorkshire_terrier_1.jpg"):
        (folder / name).touch()
    config = with_settings("{}")
    assert (config.pets.sample.shown, config.order_sweep.shown) == (("*", "*"), "yorkshire")


def test_lenets_quirk_is_not_applied_to_a_users_weights():
    config = with_settings(f"mnist: {{network: {{{FILE}, train: yes}}}}")
    assert config.mnist.recipe.standardise_in_training is None


def test_the_audit_holds_out_images_when_a_folder_is_used_whole():
    config = with_settings("pets: {data: {source: folder, path: birds, test_images: all}}", "demo")
    assert (config.pets.data.test_share, config.experiment(HELD_OUT).data.test_share) == (0, 0.2)


def test_the_audit_retrains_a_lenet_that_is_itself_not_trained():
    config = with_settings("mnist: {network: {train: false}}")
    assert config.experiment("mnist_retrained1").network.trains


def test_the_listed_classes_are_those_that_runs_have_found():
    def listed(source, **settings):
        return known_classes(DataSettings(source=source, size=8, **settings), Path())

    def found(run):
        return json.loads((KEPT / f"{run}.json").read_bytes())["data"]["classes"]

    assert listed("photos") == list(PHOTOGRAPHS)
    assert listed("pets") == found("audit/studies/pets_ways")
    assert listed("pets", merge_breeds=True) == found("pets/victim")
    for name in ("cifar10", "cifar100"):
        assert listed(name) == found(f"{name}/mirp/seed0/training")
