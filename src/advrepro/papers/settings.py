"""This run's settings beside the published experiments', and where each of those is from."""

from dataclasses import dataclass
from pathlib import Path

import yaml

from advrepro.config.schema import Config
from advrepro.report.listing import flatten, public


@dataclass(frozen=True)
class Setting:
    value: str | None  # None if this run has no such setting
    reference: str | None  # in the published experiment, if we know of one
    origin: str | None  # of the reference: paper, code, inferred, calibrated or audit
    changed: bool


def compare(config: Config, reference_file: Path) -> dict[str, Setting]:
    ours = public(config.model_dump(mode="json"))
    settings = {key: Setting(value, None, None, False) for key, value in ours.items()}
    for origin, section in yaml.safe_load(reference_file.read_bytes()).items():
        for key, reference in flatten(section):
            settings[key] = Setting(ours.get(key), reference, origin, ours.get(key) != reference)
    return settings
