"""A folder's classes are matched to a trained model's outputs, or the mismatch is named."""

from pathlib import Path

import numpy as np
import pytest
import torch
from toys import seeded

from advrepro.core.errors import InputError
from advrepro.data.dataset import Split, save_dataset
from advrepro.data.record import DataRecord
from advrepro.jobs import command, train
from advrepro.models.build import load_trained
from advrepro.models.settings import Network

PATTERNS = seeded(lambda: torch.randn(1000, 3, 8, 8).sign())
RECIPE = {"optimiser": "adam", "epochs": 1, "batch_size": 30, "rate": 0.001}
NET = """
from torch import nn

class Net(nn.Linear):
    def __init__(self, num_classes):
        super().__init__(192, num_classes, bias=False)

    def forward(self, x):
        return {"logits": super().forward(x.flatten(1) - 0.5), "features": x}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("net.py").write_text(NET)


def answers(classes, rows, /, each=5, beside=None, **settings):
    """`classes` gives each folder's pattern, and `rows` the weights of each output."""
    names = sorted(classes)
    labels = np.arange(each * len(names)) % len(names)
    pixels = (128 + 25 * PATTERNS[[classes[name] for name in names]]).byte()
    split = Split(pixels.numpy()[labels], labels)
    sizes = {"shape": (3, 8, 8), "train_images": len(labels), "test_images": len(labels)}
    kind = {"source": "folder", "stand_in": False, "complete": False, "checksums": {}}
    record = DataRecord(title="Mine", classes=names, **sizes, **kind)
    save_dataset(Path("images"), split, split, record)
    torch.save({"model": {"weight": rows.flatten(1)}} | (beside or {}), "best.pt")
    network = Network(architecture="net.py:Net", weights="best.pt", standardise="none", **settings)
    files = {"images": "images", "weights": "weights", "rows": "victim.csv"}
    command.call(
        train.main, network=network, recipe=RECIPE, seed=0, compute={"device": "cpu"}, **files
    )
    logits = load_trained(network, record, Path("weights"))(pixels / 255)
    return logits.argmax(1).tolist(), logits.shape[1]


@pytest.mark.parametrize("name", ["{}", "class{}"])
@pytest.mark.parametrize("order", [sorted, list], ids=["as text", "as numbers"])
def test_numbered_folders_work_in_either_order(name, order):
    classes = {name.format(number): number for number in range(200)}
    rows = PATTERNS[[classes[each] for each in order(classes)]]
    assert answers(classes, rows) == (list(range(200)), 200)


def test_an_order_is_advised_only_if_it_is_certain():
    classes = {f"c{number:03}": number for number in range(200)}
    shuffled = PATTERNS[:200].roll(1, 0)
    with pytest.raises(InputError, match=r'seems to be \["c199", "c000", "c001"'):
        answers(classes, shuffled)
    shuffled[:20] = 0  # so that the model never gives these answers
    with pytest.raises(InputError, match=r"another order.*outputs\. If"):
        answers(classes, shuffled)


def test_an_order_that_is_wrong_in_a_few_places_is_refused():
    classes = {f"c{number:03}": number for number in range(200)}
    listed = [*reversed(list(classes)[:10]), *list(classes)[10:]]
    with pytest.raises(InputError, match=r"on 95% .* 100% with network.classes: imagefolder"):
        answers(classes, PATTERNS[:200], classes=listed)


SIX = ["ant", "bee", "cow", "dog", "eel", "fox"]


@pytest.mark.parametrize(
    ("classes", "outputs", "settings"),
    [
        ({"bee": 1, "dog": 3, "eel": 4}, 6, {"classes": SIX}),
        ({"bee": 1, "dog": 3, "eel": 4}, 6, {"beside": {"classes": SIX}}),
        ({"1": 1, "03": 3, "4": 4}, 6, {}),
        ({"n01440764": 0, "n02102040": 217, "n03888257": 701}, 1000, {}),  # three of Imagenette's
    ],
)
def test_a_folder_may_have_only_some_classes_and_the_others_stay(classes, outputs, settings):
    assert answers(classes, PATTERNS[:outputs], **settings) == ([0, 1, 2], outputs)


def test_classes_that_cannot_be_placed_are_asked_for():
    with pytest.raises(InputError, match=r"is for 6 classes.*network\.classes"):
        answers({"bee": 1, "dog": 3}, PATTERNS[:6])


def test_one_logit_stands_for_the_second_class():
    assert answers({"cat": 0, "dog": 1}, PATTERNS[1:2] - PATTERNS[:1]) == ([0, 1], 2)
