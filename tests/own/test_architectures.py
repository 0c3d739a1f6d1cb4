"""The pre-activation networks, and their `activation`."""

import pytest
import torch
from pydantic import ValidationError
from torch import nn
from toys import tried

from advrepro import load_model
from advrepro.attacks.speed.streamline import streamline
from advrepro.core.fields import unchecked
from advrepro.data.record import DataRecord
from advrepro.models.blueprint import Blueprint
from advrepro.models.build import build
from advrepro.models.built_in import built_in
from advrepro.models.settings import Network
from advrepro.models.sources import PRE_ACTIVATION
from advrepro.models.weights import save_weights
from advrepro.models.wide import WideBlock
from advrepro.report.captions import _name_of

each_architecture = pytest.mark.parametrize("architecture", PRE_ACTIVATION)


def data_of(shape=(3, 32, 32)):
    sizes = {"classes": list("0123456789"), "shape": shape, "train_images": 1, "test_images": 1}
    return DataRecord(title="", source="", stand_in=False, complete=False, checksums={}, **sizes)


def outline(**settings):
    with torch.device("meta"):
        return built_in(Network(**settings), data_of(), 10)


@pytest.mark.parametrize(
    ("architecture", "width", "count"),
    [
        ("wide_resnet28", None, 36_479_194),
        ("wide_resnet34", None, 46_160_474),
        ("wide_resnet34", 80, 11_554_074),
        ("wide_resnet34", 32, 1_855_578),
    ],
)
def test_a_wide_resnet_has_the_published_number_of_parameters(architecture, width, count):
    model = outline(architecture=architecture, width=width)
    assert sum(weight.numel() for weight in model.parameters()) == count


@pytest.mark.parametrize(("outputs", "stride"), [(4, 1), (8, 1), (8, 2)])
def test_only_a_shortcut_that_projects_takes_the_activated_input(outputs, stride):
    block, x = WideBlock(4, outputs, stride, nn.SiLU).eval(), torch.randn(2, 4, 7, 7)
    activated = block.activate(x)
    shortcut = x if outputs == 4 else torch.conv2d(activated, block.shortcut.weight, stride=stride)
    torch.testing.assert_close(block(x), block.residual(activated) + shortcut)


@each_architecture
def test_no_1x1_convolution_is_strided(architecture):
    """Its CPU kernel can corrupt memory."""
    layers = (x for x in outline(architecture=architecture).modules() if isinstance(x, nn.Conv2d))
    assert {layer.stride for layer in layers if layer.kernel_size == (1, 1)} == {(1, 1)}


@each_architecture
@pytest.mark.parametrize(("activation", "kind"), [(None, nn.ReLU), ("silu", nn.SiLU)])
def test_the_activation_is_used_throughout(architecture, activation, kind):
    kinds = set(map(type, outline(architecture=architecture, activation=activation).modules()))
    assert kinds & {nn.ReLU, nn.SiLU} == {kind}


def test_preact_resnet18_keeps_the_keys_of_its_stored_weights():
    weights = dict(outline(architecture="preact_resnet18").named_parameters())
    assert {"1.residual.0.bias", "3.shortcut.weight", "9.bias", "13.weight"} < weights.keys()
    assert sum(weight.numel() for weight in weights.values()) == 11_172_170


@each_architecture
@pytest.mark.parametrize("shape", [(1, 28, 28), (3, 64, 64)])
def test_trained_weights_are_rebuilt_and_take_the_fast_path(tmp_path, architecture, shape):
    network, data = Network(architecture=architecture, width=4, activation="silu"), data_of(shape)
    model, images = build(network, data).train(), torch.rand(2, *shape)
    model(images).sum().backward()
    assert all(weight.grad is not None for weight in model.parameters())
    save_weights(model, tmp_path / "weights", **Blueprint(network, data).notes())
    loaded = load_model(tmp_path / "weights")
    assert torch.equal(loaded(images), model.eval()(images))
    assert streamline(tried(loaded, images), torch.float32) is not None


@pytest.mark.parametrize("architecture", ["lenet", "convnet", "resnet18", "timm/test_resnet"])
@pytest.mark.parametrize("activation", ["relu", "silu"])
def test_other_networks_refuse_an_activation(architecture, activation):
    with pytest.raises(ValidationError, match=f"activation cannot be set for {architecture}"):
        Network(architecture=architecture, weights="random", activation=activation)


def test_a_record_with_no_activation_means_relu():
    stored = unchecked(Network, {"architecture": "preact_resnet18"}).model_dump()
    assert stored == Network(architecture="preact_resnet18", activation="relu").model_dump()
    assert stored != Network(architecture="preact_resnet18", activation="silu").model_dump()


def test_captions_tell_the_variants_apart():
    assert _name_of(Network(architecture="wide_resnet28")) == "WideResNet-28-10"
    narrow = Network(architecture="wide_resnet34", width=64, activation="silu")
    assert _name_of(narrow) == "WideResNet-34 of width 64 with SiLU"
