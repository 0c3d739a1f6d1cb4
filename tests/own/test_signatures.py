"""Code that cannot take its call is refused with the settings, and so before any job."""

import pytest
from pydantic import ValidationError

from advrepro.attacks.settings import OwnSettings
from advrepro.models.settings import Network
from advrepro.training.settings import Method


def attack(code, **settings):
    return OwnSettings(code=code, radius=0.1, **settings)


def method(code, **settings):
    return Method(code=code, **settings)


def factory(code, **settings):
    return Network(architecture=code, **settings)


def a_class(made, called):
    return f"class f:\n def __init__(self, {made}): ...\n def __call__(self, {called}): ..."


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "mine.py").write_text(text)
        return f"{tmp_path}/mine.py:f"

    return write


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        (attack, "def f(model, images): ...", "too many positional"),
        (attack, "def f(model, images, labels, steps): ...", "required argument: 'steps'"),
        (attack, a_class("", "images, labels"), "too many positional"),
        (method, "def f(model, images, labels): ...", r"with \(model, images, labels, radius\)"),
        (method, "def f(model, images, labels, radius, *, beta): ...", "'beta'"),
        (method, a_class("", "model, images"), "too many positional"),
        (factory, "def f(depth, num_classes): ...", "required argument: 'depth'"),
    ],
)
def test_a_wrong_signature_is_refused(written, kind, text, message):
    with pytest.raises(ValidationError, match=message):
        kind(written(text))


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        (attack, "def f(net, x, y, /, eps, steps, *rest, **more): ..."),
        (attack, a_class("model, eps, steps", "images, labels")),
        (attack, "class f(foolbox.Attack):\n def __init__(self, steps): ..."),
        (method, "def f(model, images, labels, radius, steps, progress): ..."),
        (method, a_class("steps", "model, images, labels, radius, progress")),
        (factory, "class f(nn.Module):\n def __init__(self, steps, n_classes): ..."),
    ],
)
def test_a_right_one_is_not(written, kind, text):
    assert kind(written(text), arguments={"steps": 2}).arguments == {"steps": 2}


@pytest.mark.parametrize("step", ["2/255", 0.0078])
def test_a_methods_step_in_pixels_is_refused(step):
    with pytest.raises(ValidationError, match="in radii"):
        Method(steps=7, step=step, start="uniform")
