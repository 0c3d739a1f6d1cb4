"""Which of a model's outputs stands for each of the data's classes."""

import re
from collections.abc import Callable, Sequence

from advrepro.core.errors import InputError
from advrepro.data.record import DataRecord
from advrepro.models.libraries import imagenet_classes

Places = list[int]  # for each of the data's classes, the number of its output
IMAGENET_CLASSES = 1000


def _as_numbers(name: str) -> list[str | int]:
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", name.casefold())]


# By their names in `network.classes`.
NAMED_ORDERS: dict[str, Callable[[list[str]], list[str]]] = {
    "imagefolder": sorted,
    "numeric": lambda names: sorted(names, key=_as_numbers),
}


def places_in(outputs: Sequence[str], classes: list[str]) -> Places:
    place = {name: number for number, name in enumerate(outputs)}
    # ImageNet's names repeat, which matters only for a class that the data have.
    if unclear := [name for name in classes if outputs.count(name) != 1]:
        raise InputError(
            "The model's classes are not the data's. "
            f"Only in the model: {sorted(set(outputs) - set(classes))[:5]}. Only in the data, or "
            f"listed twice: {unclear[:5]}. In network.classes, list the class of each of the "
            "model's outputs, in order."
        )
    return [place[name] for name in classes]


def implied_places(data: DataRecord, outputs: int) -> Places | None:
    """For a model with more classes than the data, whose own are numbers or WordNet IDs."""
    names = data.classes
    if outputs <= len(names):
        return None
    # A published dataset's digits are not the numbers of outputs.
    if data.source == "folder" and all(name.isdecimal() for name in names):
        numbers = list(map(int, names))
        return numbers if max(numbers) < outputs and len(set(numbers)) == len(names) else None
    if outputs == IMAGENET_CLASSES and all(re.fullmatch(r"n\d{8}", name) for name in names):
        return places_in(imagenet_classes(), names)
    return None
