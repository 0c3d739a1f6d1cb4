"""This run's settings beside the published experiments', and where each of those is from."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import yaml

from advrepro.config.schema import Config
from advrepro.core.paths import without_folders
from advrepro.core.text import pixels

DISTANCES = {"radius", "step_size"}
FOLDERS = ("data_dir", "results_dir", "data.path")


@dataclass(frozen=True)
class Setting:
    value: str | None  # None if this run has no such setting
    reference: str | None  # in the published experiment, if we know of one
    origin: str | None  # of the reference: paper, code, inferred, calibrated or audit
    changed: bool


def flatten(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Each setting under its dotted key, as the report prints it."""
    if isinstance(value, list) and value and isinstance(value[0], Mapping):
        value = dict(enumerate(value))
    if not isinstance(value, Mapping):
        yield key, _printed(value, name=key.rpartition(".")[2])
        return
    for name, inner in value.items():
        yield from flatten(inner, f"{key}.{name}" if key else name)


def compare(config: Config, reference_file: Path) -> dict[str, Setting]:
    ours = _public(config)
    settings = {key: Setting(value, None, None, False) for key, value in ours.items()}
    for origin, section in yaml.safe_load(reference_file.read_bytes()).items():
        for key, reference in flatten(section):
            settings[key] = Setting(ours.get(key), reference, origin, ours.get(key) != reference)
    return settings


def listing(config: Config) -> list[tuple[str, str]]:
    """The whole configuration: each group's key, and the settings in it that have a value."""
    groups: dict[str, list[str]] = {}
    for key, value in _public(config, exclude_none=True).items():
        group, _, name = key.rpartition(".")
        groups.setdefault(group, []).append(f"{name}: {value}")
    return [(group, "; ".join(settings)) for group, settings in groups.items()]


def _public(config: Config, exclude_none: bool = False) -> dict[str, str]:
    """The settings, less the folders: a path may name a user."""
    settings = flatten(without_folders(config.model_dump(mode="json", exclude_none=exclude_none)))
    return {key: value for key, value in settings if not key.endswith(FOLDERS)}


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
    text, fraction = f"{value:.10g}", Fraction(value).limit_denominator(100)
    return str(fraction) if len(text) > 10 and math.isclose(fraction, value) else text
