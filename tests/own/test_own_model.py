"""A user's network: a library's or a factory's, with weights as people save them."""

import argparse
import re
from pathlib import Path

import numpy as np
import pytest
import timm
import torch
import torchvision
import yaml
from pydantic import ValidationError
from safetensors.torch import save_file, save_model
from toys import seeded

from advrepro.config.load import load, merge
from advrepro.core import user_code
from advrepro.core.errors import InputError
from advrepro.data.checkpoints import checkpoint_path
from advrepro.data.dataset import Split, save_dataset
from advrepro.data.downloads import download
from advrepro.data.record import DataRecord
from advrepro.jobs import command, train
from advrepro.models.build import build, load_trained
from advrepro.models.libraries import download_pretrained
from advrepro.models.settings import Network
from advrepro.report.captions import describe_model
from advrepro.runs.results import Result

ROOT = Path(__file__).parents[2]
CLASSES = ["ant", "Bee", "cat"]  # each is bright in its own channel
IMAGENET = torchvision.transforms.Normalize((0.485, 0.456, 0.406), (0.229, 0.224, 0.225))
RECIPE = {"optimiser": "adam", "epochs": 1, "batch_size": 30, "rate": 0.001}
FACTORIES = """
from torch import nn

def pooled(num_classes, channels=3, softmax=False):
    layers = [nn.AdaptiveAvgPool2d(1), nn.Conv2d(channels, num_classes, 1), nn.Flatten()]
    return nn.Sequential(*layers, *[nn.Softmax(1)] * softmax)

def seven():
    return pooled(7)

class Tied(nn.Module):
    def __init__(self, num_classes):
        super().__init__()
        self.first = self.again = nn.Conv2d(3, 3, 1)
        self.head = nn.Linear(3 * 32 * 32, num_classes)

    def forward(self, x):
        return self.head(self.again(self.first(x)).view(len(x), -1))
"""


def record(channels=3, side=32):
    sizes = {"shape": (channels, side, side), "train_images": 60, "test_images": 60}
    kind = {"source": "folder", "stand_in": True, "complete": False, "checksums": {}}
    return DataRecord(title="Mine", classes=CLASSES, **sizes, **kind)


def by_channel(order=(0, 1, 2), bias=(0.0, 0.0, 0.0)):
    """Weights for `pooled`, whose output i is channel order[i]."""
    return {"1.weight": torch.eye(3)[list(order), :, None, None], "1.bias": torch.tensor(bias)}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("private").mkdir()
    Path("private/nets.py").write_text(FACTORIES)
    labels = np.arange(60) % 3
    pixels = (100 + 50 * np.eye(3)[labels, :, None, None] * np.ones((32, 32))).astype(np.uint8)
    save_dataset(Path("images"), Split(pixels, labels), Split(pixels, labels), record())


def saved(content, factory="pooled", **network):
    torch.save(content, "private/best.pt")
    usual = {"weights": "private/best.pt", "standardise": "none"}
    return Network(**{"architecture": f"private/nets.py:{factory}"} | usual | network)


def victim(network, checkpoint=None, recipe=RECIPE):
    """The model as the attack jobs load it, and its caption."""
    files = {"images": "images", "weights": "weights", "rows": "victim.csv"}
    settings = {"network": network, "recipe": recipe, "seed": 0, "compute": {"device": "cpu"}}
    command.call(train.main, checkpoint=checkpoint, **settings, **files)
    model = load_trained(network, record(), Path("weights")).eval()
    return model, describe_model(Result(Path(), "victim"))


def answers(model):
    return model(torch.eye(3)[:, :, None, None].repeat(1, 1, 32, 32)).argmax(1).tolist()


def prefixed(prefix):
    return {prefix + key: value for key, value in by_channel().items()}


@pytest.mark.parametrize(
    "content",
    [
        by_channel(),
        prefixed("module."),
        {"state_dict": prefixed("model._orig_mod."), "state_dict_ema": by_channel()},
        {"net": prefixed("_orig_mod.module."), "acc": np.float64(9), "args": argparse.Namespace()},
        {"student": {key: x.half() for key, x in by_channel().items()}, "epoch": 3},
        {"model": by_channel((1, 2, 0)), "class_to_idx": {"ant": 2, "Bee": 0, "cat": 1}},
    ],
)
def test_a_state_dict_is_attacked_as_it_is(content):
    model, caption = victim(saved(content))
    assert answers(model) == [0, 1, 2]
    assert caption == "nets.py:pooled with the weights in best.pt"


def test_weights_saved_on_a_gpu_load(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(torch.serialization, "location_tag", lambda storage: "cuda:7")
        network = saved(by_channel())
    assert answers(victim(network)[0]) == [0, 1, 2]


def test_a_pickled_model_is_refused_without_being_run():
    class Trap:
        def __reduce__(self):
            return Path.touch, (Path("ran"),)

    with pytest.raises(InputError, match=r"whole model.*state_dict\(\)"):
        victim(saved([torch.nn.Linear(1, 1), Trap()]))
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("content", "network", "message"),
    [
        ({"fc.weight": torch.ones(1)}, {}, "Not in the file: 1.weight; 1.bias\n.*s fc.weight"),
        ({"a": by_channel(), "b": by_channel((1, 0, 2))}, {}, "differ: a; b.*weights_key: a"),
        (by_channel((0, 1), (0, 0)), {}, "is for 2 classes, but the model has 3"),
        (by_channel(), {"factory": "seven"}, "is for 3 classes, but the model has 7"),
        (by_channel(), {"arguments": {"softmax": True}}, "Remove its last softmax"),
        (by_channel(), {"arguments": {"softmax": True}, "train": True}, "Remove its last softmax"),
        (by_channel(), {"arguments": {"chanels": 3}}, "chanels"),
        (by_channel(), {"classes": ["ant", "bee", "cat"]}, r"in the model: \['bee'\]"),
        (by_channel((1, 0, 2)), {}, "33%.*100%.*classes: imagefolder"),
        (by_channel((2, 0, 1)), {}, re.escape('seems to be ["cat", "ant", "Bee"]')),
        (by_channel(), {"standardise": {"mean": [0, 0, 0.5], "std": [1]}}, "standardise: none"),
    ],
)
def test_a_mistake_is_named_before_any_training(content, network, message):
    with pytest.raises((InputError, ValidationError), match=message):
        victim(saved(content, **network))


@pytest.mark.parametrize(
    ("order", "network", "expected"),
    [
        ((1, 0, 2), {"classes": "imagefolder"}, [0, 1, 2]),
        ((2, 0, 1), {"classes": ["cat", "ant", "Bee"]}, [0, 1, 2]),
        ((1, 0, 2), {"check": False}, [1, 0, 2]),
    ],
)
def test_the_advice_on_class_order_works(order, network, expected):
    assert answers(victim(saved(by_channel(order), **network))[0]) == expected


def test_fine_tuning_keeps_all_but_the_head_of_a_model_that_views_and_ties():
    theirs = user_code.load("private/nets.py:Tied")(num_classes=5)
    save_model(theirs, "best.safetensors")
    model, caption = victim(saved({}, "Tied", weights="best.safetensors", train=True))
    moved = (model.model.first.weight - theirs.first.weight).abs().max()
    assert 0 < moved < 0.003
    assert caption == "nets.py:Tied, fine-tuned from best.safetensors for 1 epoch on 60 images"


def test_a_convolution_can_be_the_head():
    network = saved(by_channel(), train=True)
    model, _ = victim(network, recipe=RECIPE | {"rate": 1e-9, "head_rate": 0.1})
    assert (model.model[1].weight - by_channel()["1.weight"]).abs().max() > 0.1


@pytest.mark.parametrize(("data", "takes"), [(1, 3), (3, 1)])
def test_grey_and_colour_are_converted(data, takes):
    network = Network(architecture="private/nets.py:pooled", arguments={"channels": takes})
    model = build(network, record(channels=data))
    expected = model.model(torch.full((2, takes, 32, 32), 0.3))
    torch.testing.assert_close(model(torch.full((2, data, 32, 32), 0.3)), expected)


def test_timms_weights_get_their_normalisation_a_new_head_and_our_size():
    source = seeded(lambda: timm.create_model("test_vit"))
    save_file(source.state_dict(), "vit.safetensors")
    network = Network(architecture="timm/test_vit", weights="pretrained")
    model, caption = victim(network, "vit.safetensors", RECIPE | {"rate": 1e-9})
    torch.testing.assert_close(model.model.blocks.state_dict(), source.blocks.state_dict())
    images, usual = torch.rand(2, 3, 32, 32), source.pretrained_cfg
    normalised = torchvision.transforms.Normalize(usual["mean"], usual["std"])(images)
    torch.testing.assert_close(model(images), model.model(normalised))
    assert caption == "timm’s test_vit, fine-tuned for 1 epoch on 60 images"


def test_torchvisions_weights_come_through_its_own_cache(monkeypatch):
    name, source = "torchvision/squeezenet1_1", torchvision.models.squeezenet1_1()
    monkeypatch.setattr(torch.hub, "get_dir", lambda: "hub")
    monkeypatch.setattr(torch.hub, "download_url_to_file", None)  # so that nothing is fetched
    with pytest.raises(InputError, match=f"Could not download {name}.*data/models/{name}"):
        download(name, Path("data"), download_pretrained)
    cached = Path(torchvision.models.SqueezeNet1_1_Weights.DEFAULT.url).name
    torch.save(source.state_dict(), f"hub/checkpoints/{cached}")
    download(name, Path("data"), download_pretrained)
    network = Network(architecture=name, weights="imagenet")
    model = build(network, record(), checkpoint_path(name, Path("data")))
    images = torch.rand(2, 3, 32, 32)
    torch.testing.assert_close(
        model(images), model.model.classifier(source.features(IMAGENET(images))).flatten(1)
    )


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("timm/resnet18.a1_1k", "nearest are: resnet18.a1_in1k"),
        ("torchvision/resnet81", "nearest are: resnet"),
        ("torchvision/vit_b_32", "Expected 224.*\n.*set data.size"),
    ],
)
def test_a_librarys_model_that_cannot_run_is_explained(name, message):
    with torch.device("meta"), pytest.raises(InputError, match=message):
        build(Network(architecture=name, weights="random"), record(), device=torch.device("meta"))


@pytest.mark.parametrize(
    ("network", "message"),
    [
        ({"architecture": "resnet19"}, "Did you mean 'resnet18'"),
        ({"architecture": "private/nets.py:poled"}, "Did you mean 'pooled'"),
        ({"architecture": "timm/resnet18"}, "say which weights"),
        ({"architecture": "lenet", "weights": "publishd"}, "Did you mean 'published'"),
        ({"architecture": "lenet", "weights": "images"}, "say how the images were normalised"),
        ({"architecture": "lenet", "train": False}, "only with a file"),
        ({"architecture": "lenet", "standardise": {"mean": [125], "std": [63]}}, "by 255"),
    ],
)
def test_settings_that_cannot_act_are_refused(network, message):
    with pytest.raises(ValidationError, match=message):
        Network(**network)


@pytest.mark.parametrize("scale", ["demo", "small", "paper"])
@pytest.mark.parametrize("name", ["pets", "mnist", "cifar10"])
def test_an_own_architecture_takes_nothing_from_the_scales_network(scale, name):
    network = {"architecture": "private/nets.py:pooled"}
    typed = {"scale": scale, name: {"network": network}}
    experiment = getattr(
        load(merge(yaml.safe_load((ROOT / "config.yaml").read_bytes()), typed)), name
    )
    assert experiment.network == Network(**network)
    assert experiment.recipe.standardise_in_training is None


def test_the_photographs_example_fine_tunes_timms_download():
    files = (ROOT / "config.yaml", ROOT / "examples/own_photographs.yaml")
    pets = load(merge(*(yaml.safe_load(file.read_bytes()) for file in files))).pets
    source = timm.create_model("resnet18")
    save_file(source.state_dict(), "resnet.safetensors")
    model, caption = victim(pets.network, "resnet.safetensors", dict(pets.recipe) | {"epochs": 1})
    assert 0 < (model.model.conv1.weight - source.conv1.weight).abs().max() < 0.001
    assert model.standardise.mean.flatten().tolist() == pytest.approx(IMAGENET.mean)
    assert caption.startswith("timm’s resnet18.a1_in1k, fine-tuned")
