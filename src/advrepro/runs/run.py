"""A run: one job's work, as a typed, frozen value.

The same value is the rule's parameter, the job's argument and the stored record's settings.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import Field

from advrepro.core.checksums import remembered_checksum
from advrepro.core.code_hash import code_hash
from advrepro.core.fields import Settings, unchecked
from advrepro.core.user_code import fingerprint, named_files, short_name
from advrepro.data.record import DataRecord
from advrepro.runs.record import Record

# Code that cannot change a number: it reads settings, refuses bad input, or moves bytes about.
NEUTRAL = (
    r"advrepro\.(core\.(?!hardware)|config\.|runs\.(?!samples)|jobs\.command|data\.sources)"
    r"|.*\.(settings|checks|record|runs|plan)\b"
)


class Run(Settings):
    RULE: ClassVar[str]  # the Snakemake rule that makes it
    JOB: ClassVar[str]  # and its module in advrepro.jobs
    MINUTES: ClassVar[int] = 30  # for a slow GPU, at the papers' sizes
    # Its files, by role. {name} is what tells it from others of its kind.
    FILES: ClassVar[dict[str, str]] = {"rows": "runs/{name}.csv", "record": "runs/{name}.json"}
    # Settings that cannot change its numbers, or that count in another way.
    IDLE: ClassVar[set[str]] = set()

    location: str = Field(default="", exclude=True)

    @classmethod
    def of(cls, record: Record) -> Self:
        """As it was stored. It is not checked again, since its files may be on another machine."""
        return unchecked(cls, record.settings)

    @property
    def name(self) -> str:
        before, after = self.FILES["rows"].split("{name}")
        return f"{self.location}.csv".removeprefix(before).removesuffix(after)

    def files(self, results: Path) -> dict[str, Path]:
        return {role: results / file.format(name=self.name) for role, file in self.FILES.items()}

    def recorded(self) -> dict[str, Any]:
        """Without the folder of an attack's code, which may name a user."""
        return _each_mapping(self.model_dump(mode="json", warnings=False), _own_attack_by_name)

    def meaning(self) -> dict[str, Any]:
        """The settings that can change its numbers. Files count by content, in `fingerprints`."""
        settings = self.model_dump(mode="json", exclude=self.IDLE, warnings=False)
        return _each_mapping(settings, _code_by_name)

    def fingerprints(self) -> dict[str, str]:
        """Of all else that can."""
        roots, unused = self.code()
        found = {"advrepro's code": _code_hash((f"advrepro.jobs.{self.JOB}", *roots), unused)}
        for settings in _mappings(self.model_dump(mode="json")):
            if reference := _reference_in(settings):
                found[short_name(reference)] = fingerprint(reference)
            for text, file in named_files(settings.get("arguments")):
                found[Path(text).name] = remembered_checksum(file)
        return found

    def code(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """What its job reaches by a computed name, and what it names but does not run."""
        return (), ()

    def expected_rows(self, data: DataRecord) -> int | None:
        """For a record that has no checksum of them."""
        return None


@cache
def _code_hash(roots: tuple[str, ...], unused: tuple[str, ...]) -> str:
    return code_hash(*roots, without=unused, neutral=NEUTRAL)


def _reference_in(settings: dict[str, Any]) -> str | None:
    """The user's code that an attack, a method or a network names."""
    named = settings.get("code") or settings.get("architecture")
    return named if "arguments" in settings and ":" in str(named) else None


def _code_by_name(settings: dict[str, Any]) -> dict[str, Any]:
    key = "code" if "code" in settings else "architecture"
    return settings | {key: short_name(x)} if (x := _reference_in(settings)) else settings


def _own_attack_by_name(settings: dict[str, Any]) -> dict[str, Any]:
    return _code_by_name(settings) if settings.get("kind") == "own" else settings


def _each_mapping(value: Any, change: Callable[[dict[str, Any]], dict[str, Any]]) -> Any:
    if not isinstance(value, dict):
        return value
    return change({key: _each_mapping(each, change) for key, each in value.items()})


def _mappings(*values: Iterable[Any]) -> Iterator[dict[str, Any]]:
    for value in values:
        if isinstance(value, dict):
            yield value
            yield from _mappings(*value.values())
