"""The pipeline's numbers, made again from its weights by `load_model` and `compare`."""

import shutil

import pandas as pd
import pytest
import torch
from checkouts import ROOT, Checkout
from safetensors.torch import save_file
from torch.utils.data import DataLoader, TensorDataset
from toys import inputs_for, small_net

from advrepro import compare, evaluate, load_model
from advrepro.attacks import FGSM, PGD, Sieve
from advrepro.core.errors import InputError
from advrepro.data.record import DataRecord
from advrepro.models.blueprint import Blueprint
from advrepro.models.build import build
from advrepro.models.settings import Network
from advrepro.models.weights import save_weights
from advrepro.report.tabulate import read_table
from advrepro.runs.kinds import Victim
from advrepro.runs.record import read_record
from advrepro.runs.samples import as_tensors, draw

ATTACKS = {"aimed": PGD(radius=0.2, steps=5, target=3), "sieve": Sieve(radius=1, norm="l2")}
MINE = {
    "data": {"source": "digits", "train_images": 600, "test_images": 30},
    "networks": {
        "built_in": {"architecture": "convnet", "standardise": {"mean": [0.1], "std": [0.3]}},
        "library": {
            "architecture": "timm/test_resnet",
            "weights": "random",
            "standardise": "imagenet",
        },
    },
    "recipe": {"optimiser": "adam", "epochs": 3, "batch_size": 20, "rate": 0.003},
    "attacks": {key: attack.model_dump() for key, attack in ATTACKS.items()},
    "transfer": "aimed",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Checkout(tmp_path_factory.mktemp("library"), mine=MINE)
    project.run("mine")
    return project


@pytest.fixture(scope="module")
def given(project, tmp_path_factory):
    """The models, from files that were taken away from their runs, and the images."""
    folder = tmp_path_factory.mktemp("elsewhere")
    files = {x: project.results / f"weights/mine/{x}.safetensors" for x in MINE["networks"]}
    models = {name: load_model(shutil.copy(file, folder)) for name, file in files.items()}
    return models, *as_tensors(
        draw(project.results / "images/mine.safetensors", "test", None, 0)[1]
    )


def test_compare_gives_the_rows_of_the_pipelines_table(project, given):
    stored, ours = read_table(project.results / "tables/mine.csv"), compare(*given, ATTACKS)
    assert list(ours) == list(stored)
    assert {"on_target", "challenged"} < set(ours.metric)
    same = ["method", "network", "metric", "value", "low", "high", "interval", "images"]
    ours, stored = (x[x.metric != "seconds"][same] for x in (ours, stored))
    pd.testing.assert_frame_equal(ours, stored, check_dtype=False, rtol=0.02)
    assert given[0]["library"].class_names == list("0123456789")


def test_the_transfer_matrix_shows_one_networks_images_to_the_other(project, given):
    models, images, labels = given
    made = evaluate(models["built_in"], images, labels, ATTACKS["aimed"]).adversarial
    numbers = read_table(project.results / "tables/mine_transfer.csv")
    values = numbers.set_index(["source", "network", "metric"]).value
    for name, model in models.items():
        expected = 100 * float((model(made).argmax(1) == labels).double().mean())
        assert values["built_in", name, "accuracy"] == pytest.approx(expected)


def test_a_change_to_either_network_makes_every_transfer_again(project):
    changed = {"networks": {"built_in": {"width": 8}}}
    assert not project.plan("mine")
    again = {x for x in project.plan("mine", mine=changed) if x.startswith("runs/mine/library")}
    assert again == {"runs/mine/library/transfer"}


def test_weights_of_format_1_load_beside_their_run_and_say_why_not_elsewhere(tmp_path):
    runs = shutil.copytree(ROOT / "tests/workflow/format1/runs", tmp_path / "runs")
    record = read_record(runs / "cifar10/mirp/seed0/training.csv")
    model, images = build(Victim.of(record).network, record.data), torch.rand(2, 1, 28, 28)
    save_weights(model, stored := tmp_path / "weights/cifar10/mirp/seed0.safetensors")
    assert torch.equal(load_model(stored)(images), model(images))
    with pytest.raises(InputError, match="does not say what network"):
        load_model(shutil.copy(stored, tmp_path))
    with pytest.raises(InputError, match="cannot be read"):
        load_model(ROOT / "README.md")


def test_a_file_cannot_make_load_model_run_code(tmp_path):
    (tmp_path / "evil.py").write_text("raise SystemExit('it ran')")
    network = Network.model_construct(architecture=f"{tmp_path}/evil.py:Net")
    sizes = {"classes": ["a"], "shape": (1, 8, 8), "train_images": 1, "test_images": 1}
    data = DataRecord(title="", source="", stand_in=False, complete=False, checksums={}, **sizes)
    save_file({"x": torch.zeros(1)}, tmp_path / "w", Blueprint(network, data).notes())
    with pytest.raises(InputError, match="may not run code"):
        load_model(tmp_path / "w")


def test_a_dataset_or_a_loader_gives_what_its_tensors_do():
    model, attack = small_net(), FGSM(radius=0.01)
    images, labels = inputs_for(model)
    expected, pairs = evaluate(model, images, labels, attack), TensorDataset(images, labels)
    for source in (pairs, DataLoader(pairs, batch_size=5)):
        assert torch.equal(evaluate(model, source, attack=attack).adversarial, expected.adversarial)
        table = compare({"net": model}, source, attacks={"fgsm": attack})
        assert table.value[0] == pytest.approx(100 * expected.accuracy)
    with pytest.raises(InputError, match="shuffles"):
        evaluate(model, DataLoader(pairs, 5, shuffle=True), attack=attack, targets=labels)
    with pytest.raises(InputError, match="pair of an image"):
        evaluate(model, TensorDataset(images), attack=attack)
