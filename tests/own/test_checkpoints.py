"""Weights are found by the model's own keys, in files as training scripts leave them."""

import enum
import logging
import pickle
from argparse import Namespace
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn
from toys import seeded

from advrepro.core.errors import InputError
from advrepro.models.matching import find_weights
from advrepro.models.saved_files import read_saved
from advrepro.models.weights import load_weights


def network(seed=0, depth=2):
    layers = lambda: [nn.Linear(4, 4), nn.BatchNorm1d(4), *(nn.Linear(4, 4) for _ in range(depth))]  # noqa: E731
    return seeded(lambda: nn.Sequential(*layers()), seed)


TRUE, OTHER = network(1).state_dict(), network(2).state_dict()


class Mode(enum.Enum):
    TRAIN = 1


class Options(dict):
    pass


def under(prefix, weights=TRUE):
    return {prefix + key: tensor for key, tensor in weights.items()}


@pytest.fixture
def loaded(tmp_path):
    def load(content, key=None, model=None, **options):
        torch.save(content, tmp_path / "best.pt", **options)
        model = model or network()
        weights = find_weights(read_saved(tmp_path / "best.pt"), model.state_dict(), key)
        load_weights(model, weights, "best.pt", new_head=False)
        return list(model.state_dict().values())

    return load


BESIDE = {
    "args": Namespace(out=Path("runs"), mode=Mode.TRAIN, device=torch.device("cpu")),
    "history": defaultdict(list, loss=[np.float32(1), np.arange(3)]),
    "tags": {Path("a"): {1, 2}, "bytes": b"x", "range": range(3)},
    "optimizer": {"state": {0: {"exp_avg": torch.ones(4, 4)}}},
}


@pytest.mark.parametrize(
    "content",
    [
        {"state_dict": [TRUE], "acc": torch.tensor(0.9)},
        (3, TRUE),
        {"model": under("module.model.") | under("module.attacker.model.")},
        TRUE | {"total_ops": torch.zeros(1), "0.total_params": torch.zeros(1)},
        under("net.") | {"criterion.weight": torch.ones(4), "norm.mean": torch.ones(1, 3, 1, 1)},
        {key.replace(".", ".module."): tensor for key, tensor in TRUE.items()},
        Options(anything=Options(at_all=TRUE)),
        {"generator": nn.Conv2d(1, 1, 1).state_dict(), "critic": TRUE},
        {key: nn.Parameter(x, requires_grad=False) for key, x in TRUE.items()},
        {"ema": TRUE},
    ],
)
def test_the_weights_are_found(loaded, content):
    torch.testing.assert_close(loaded(content), list(TRUE.values()))


@pytest.mark.parametrize("protocol", [2, 4, 5])
@pytest.mark.parametrize("zipped", [True, False])
def test_any_object_may_lie_beside_them(loaded, protocol, zipped):
    options = {"pickle_protocol": protocol, "_use_new_zipfile_serialization": zipped}
    torch.testing.assert_close(loaded({"model": TRUE} | BESIDE, **options), list(TRUE.values()))


def test_the_model_may_wrap_the_network_that_was_saved(loaded):
    model = nn.ModuleDict({"backbone": network()})
    torch.testing.assert_close(loaded(TRUE, model=model), list(TRUE.values()))


def test_the_log_says_what_was_left_over(loaded, caplog):
    caplog.set_level(logging.INFO)
    loaded({"net": TRUE | {"total_ops": torch.zeros(1)}} | BESIDE)
    assert "left over, and not used: optimizer.state.0; total_ops" in caplog.text


@pytest.mark.parametrize(
    ("content", "keys"),
    [
        ({"state_dict": OTHER, "state_dict_ema": TRUE}, ("state_dict", "state_dict_ema")),
        (under("student.", OTHER) | under("teacher."), ("student", "teacher")),
        (OTHER | under("ema."), (".", "ema")),
        ({"runs": [OTHER, TRUE]}, ("runs.0", "runs.1")),
    ],
)
def test_a_setting_picks_among_several_sets(loaded, content, keys):
    with pytest.raises(InputError, match=f"differ: {keys[0]}; {keys[1]}.*weights_key"):
        loaded(content)
    for key, expected in zip(keys, (OTHER, TRUE), strict=True):
        torch.testing.assert_close(loaded(content, key), list(expected.values()))
    with pytest.raises(InputError, match="no tensors under 'teachr'"):
        loaded(content, "teachr")


def test_an_average_without_names_is_not_passed_over(loaded):
    content = {"model": TRUE, "ema": {"shadow_params": list(OTHER.values())}}
    with pytest.raises(InputError, match=r"an average in ema\.shadow_params"):
        loaded(content)
    torch.testing.assert_close(loaded(content, "model"), list(TRUE.values()))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (network(depth=3).state_dict(), "Not in the model: best.pt's 4.weight"),
        (under("body.") | {"head.weight": torch.ones(2, 4)}, "Not in the model.*head.weight"),
        (TRUE | {"prototypes": torch.ones(5, 4)}, "Not in the model.*prototypes"),
        (network(depth=1).state_dict(), "Not in the file: 3.weight"),
        ({"model": network()}, "whole model"),
    ],
)
def test_another_network_is_refused(loaded, content, message):
    with pytest.raises(InputError, match=message):
        loaded(content)


@pytest.mark.parametrize("protocol", [2, 4])
@pytest.mark.parametrize("zipped", [True, False])
def test_no_code_in_the_file_runs(loaded, tmp_path, protocol, zipped):
    class Trap:
        def __reduce__(self):
            return exec, (f"open({str(tmp_path / 'ran')!r}, 'w').close()",)

    options = {"pickle_protocol": protocol, "_use_new_zipfile_serialization": zipped}
    loaded({"model": TRUE, "trap": Trap()}, **options)
    (tmp_path / "plain.pt").write_bytes(pickle.dumps(Trap(), protocol))
    with pytest.raises(InputError, match=r"not written by torch\.save"):
        read_saved(tmp_path / "plain.pt")
    assert not (tmp_path / "ran").exists()


@pytest.mark.filterwarnings("ignore:.*torch.jit")
@pytest.mark.skipif(not hasattr(torch.jit, "freeze"), reason="TorchScript is gone from PyTorch")
def test_torchscript_is_named(tmp_path):
    torch.jit.script(network()).save(tmp_path / "script.pt")
    with pytest.raises(InputError, match="TorchScript model"):
        read_saved(tmp_path / "script.pt")
