"""Settings as a report prints them."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from advrepro.core.paths import without_folders
from advrepro.core.text import pixels

DISTANCES = {"radius", "step_size"}
FOLDERS = ("data_dir", "results_dir", "data.path")


def flatten(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Each setting under its dotted key, as the report prints it."""
    if isinstance(value, list) and value and isinstance(value[0], Mapping):
        value = dict(enumerate(value))
    if not isinstance(value, Mapping):
        yield key, _printed(value, name=key.rpartition(".")[2])
        return
    for name, inner in value.items():
        yield from flatten(inner, f"{key}.{name}" if key else name)


def public(settings: Mapping[str, Any]) -> dict[str, str]:
    """By dotted key, less the folders: a path may name a user."""
    found = flatten(without_folders(settings))
    return {key: value for key, value in found if not key.endswith(FOLDERS)}


def listing(settings: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each group's key, and the settings in it."""
    groups: dict[str, list[str]] = {}
    for key, value in public(settings).items():
        group, _, name = key.rpartition(".")
        groups.setdefault(group, []).append(f"{name}: {value}")
    return [(group, "; ".join(lines)) for group, lines in groups.items()]


def _printed(value: Any, name: str) -> str:
    if isinstance(value, list):
        return ", ".join(_printed(each, name) for each in value) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None:
        return "all" if name.endswith("images") else "none"
    if isinstance(value, float):
        return pixels(value) if name in DISTANCES else _number(value)
    return str(value)


def _number(value: float) -> str:
    text, fraction = f"{value:.10g}", Fraction(value).limit_denominator(20)
    return str(fraction) if len(text) > 10 and math.isclose(fraction, value) else text
