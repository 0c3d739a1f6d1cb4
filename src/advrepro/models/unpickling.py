"""Open what `torch.save` wrote, without running any code in it.

PyTorch's own safe reader refuses pickle protocol 4, and any object that it does not know, such as
a training script's options. Here a file gets tensors and dicts, and a dummy for every other name.
"""

import pickle
import zipfile
from collections import OrderedDict
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch


class Dummy(dict[Any, Any]):
    """Stands for an object of any class, and for the result of any call. It keeps only items."""

    __hash__ = object.__hash__  # type: ignore[assignment]

    def __init__(self, *_: object, **__: object) -> None: ...

    def __call__(self, *_: object) -> "Dummy":
        return Dummy()

    def __setstate__(self, _: object) -> None: ...

    def append(self, _: object) -> None: ...

    extend = add = append


class Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        # Each function and class is made afresh, since a pickle can set attributes on what it gets.
        match module, name:
            case "collections", "OrderedDict":
                return OrderedDict
            case "torch._utils", "_rebuild_tensor" | "_rebuild_tensor_v2":
                return lambda *layout: torch._utils._rebuild_tensor(*layout[:4])
            case "torch._utils", "_rebuild_parameter" | "_rebuild_parameter_with_state":
                return lambda tensor, *_: tensor
            case "torch._tensor", "_rebuild_from_type_v2":
                return lambda rebuild, _, layout, __: rebuild(*layout)
        return type(name, (Dummy,), {})


def is_torchscript(file: Path) -> bool:
    if not zipfile.is_zipfile(file):
        return False
    with zipfile.ZipFile(file) as archive:
        return any(name.lower().endswith("constants.pkl") for name in archive.namelist())


def load_without_code(file: Path) -> Any:
    if is_torchscript(file):  # which torch.load would hand to a loader that runs it
        raise pickle.UnpicklingError("TorchScript")
    reader = SimpleNamespace(
        __name__=__name__,
        Unpickler=Unpickler,
        load=lambda stream, **options: Unpickler(stream, **options).load(),
    )
    with file.open("rb") as stream:
        return torch.load(stream, map_location="cpu", pickle_module=reader, weights_only=False)
