"""Read a file of weights as people save them, without running any code in it."""

from argparse import Namespace
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor

from advrepro.errors import InputError

WEIGHT_KEYS = ("state_dict", "model_state_dict", "model", "net")
CLASS_KEYS = ("class_to_idx", "classes", "class_names")
RESAVE = "Where you can load it, save only its weights: torch.save(model.state_dict(), path)."
# What a training script leaves beside its weights: its options, and a best score from NumPy.
NUMPY_SCALAR = np.float64(0).__reduce__()[0]
HARMLESS: list[Any] = [
    Namespace,
    NUMPY_SCALAR,
    (NUMPY_SCALAR, "numpy.core.multiarray.scalar"),  # its name before NumPy 2
    np.dtype,
    *(type(np.dtype(kind)) for kind in ("float32", "float64", "int64")),
]


class Saved(NamedTuple):
    weights: Mapping[str, Tensor]
    classes: list[str] | None  # in the order of the outputs, if the file says


def read_saved(file: Path) -> Saved:
    try:
        with torch.serialization.safe_globals(HARMLESS):
            content = (
                load_file(file)
                if file.suffix == ".safetensors"
                else torch.load(file, map_location="cpu", weights_only=True)
            )
    except Exception as error:  # a damaged file can fail in any number of ways
        raise InputError(f"network.weights: {file.name} {_fault(file, error)} {RESAVE}") from None
    if (weights := _weights_in(content)) is None:
        found = ", ".join(map(str, content)) if isinstance(content, Mapping) else ""
        raise InputError(
            f"network.weights: cannot tell which part of {file.name} is the state dict; it holds "
            f"{found or f'a {type(content).__name__}'}. {RESAVE}"
        )
    return Saved(weights, _classes_in(content))


def _fault(file: Path, error: Exception) -> str:
    if "TorchScript" in str(error):
        return "is a TorchScript model, which is code."
    with suppress(Exception), torch.serialization.safe_globals(HARMLESS):
        if objects := sorted(torch.serialization.get_unsafe_globals_in_checkpoint(file)):
            return (
                f"holds a whole model or other objects ({', '.join(objects[:3])}), and opening "
                "those could run any code."
            )
    return f"is damaged, or holds something other than a state dict ({type(error).__name__})."


def _weights_in(content: object) -> Mapping[str, Tensor] | None:
    if not isinstance(content, Mapping) or not content:
        return None
    if all(isinstance(key, str) and isinstance(x, Tensor) for key, x in content.items()):
        return content
    inside = {key: found for key, each in content.items() if (found := _weights_in(each))}
    choices = [key for key in WEIGHT_KEYS if key in inside][:1] or [
        key for key in inside if "optim" not in str(key)
    ]
    return inside[choices[0]] if len(choices) == 1 else None


def _classes_in(content: Mapping[str, Any]) -> list[str] | None:
    for names in map(content.get, CLASS_KEYS):
        if isinstance(names, Mapping) and all(isinstance(x, int) for x in names.values()):
            names = sorted(names, key=names.__getitem__)
        if isinstance(names, list | tuple):
            return [str(name) for name in names]
    return None
