"""Read a file of weights as people save them."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from safetensors.torch import load_file
from torch import Tensor

from advrepro.core.errors import InputError
from advrepro.models.unpickling import Dummy, load_without_code

CLASS_KEYS = ("class_to_idx", "classes", "class_names")
RESAVE = "Where you can load it, save only its weights: torch.save(model.state_dict(), path)."
DEEPEST = 8  # of dicts and lists within each other, which may also hold themselves


class Saved(NamedTuple):
    name: str
    # Each dict that holds tensors, by the dotted keys that lead to it. The top one's is "".
    dicts: dict[str, dict[str, Tensor]]
    classes: list[str] | None = None  # in the order of the outputs, if the file says


def read_saved(file: Path) -> Saved:
    try:
        content = load_file(file) if file.suffix == ".safetensors" else load_without_code(file)
    except Exception as error:  # a damaged file can fail in any number of ways
        fault = f"is damaged, or was not written by torch.save ({type(error).__name__})."
        if str(error) == "TorchScript":
            fault = "is a TorchScript model, which is code."
        raise InputError(f"network.weights: {file.name} {fault} {RESAVE}") from None
    if not (dicts := dict(_dicts_in(content))):
        raise InputError(
            f"network.weights: {file.name} holds a whole model or other objects, but no state "
            f"dict, and opening those could run any code. {RESAVE}"
        )
    return Saved(file.name, dicts, _classes_in(content))


def _dicts_in(
    content: object, keys: tuple[str, ...] = ()
) -> Iterator[tuple[str, dict[str, Tensor]]]:
    if isinstance(content, list | tuple):
        content = dict(enumerate(content))
    if isinstance(content, Mapping) and len(keys) < DEEPEST:
        if tensors := {str(key): x for key, x in content.items() if isinstance(x, Tensor)}:
            yield ".".join(keys), tensors
        for key, inner in content.items():
            yield from _dicts_in(inner, (*keys, str(key)))


def _classes_in(content: object) -> list[str] | None:
    for names in map(content.get, CLASS_KEYS) if isinstance(content, Mapping) else ():
        if isinstance(names, Mapping) and all(isinstance(x, int) for x in names.values()):
            names = sorted(names, key=names.__getitem__)
        if names and isinstance(names, list | tuple) and not isinstance(names[0], Dummy):
            return [str(name) for name in names]
    return None
