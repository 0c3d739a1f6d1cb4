"""What made the runs: code, machines, packages and data."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from advrepro.core.text import counted, listed
from advrepro.runs.results import Result

TYPESETTING = ("matplotlib", "pandas", "scipy", "typst")


def provenance(runs: list[Result]) -> dict[str, Any]:
    """Runs can come from several commits and machines, so each field lists all that occur."""
    records = [run.record for run in runs]
    environments = [record.environment for record in records]
    checksums = [
        (data.title, name, checksum)
        for data in (record.data for record in records)
        if data
        for name, checksum in data.checksums.items()
    ]
    checksums += [("Starting weights", *each) for r in records for each in r.checkpoint.items()]
    return {
        "commits": _tally(each.commit or "not recorded" for each in environments),
        "hardware": _tally(f"{each.hardware}, {each.precision}" for each in environments),
        "mixed": mixed_versions(runs),
        "versions": sorted(
            {f"{name} {number}" for each in environments for name, number in each.versions.items()},
            key=str.lower,
        ),
        "typesetting": [f"{name} {version(name)}" for name in TYPESETTING],
        "checksums": list(dict.fromkeys(checksums)),
        "half_precision": any(each.precision == "float16" for each in environments),
    }


def mixed_versions(runs: list[Result]) -> str:
    """A sentence, if the runs were made under several versions of PyTorch."""
    found = (run.record.environment.versions.get("torch") for run in runs)
    # After a + comes only the build, such as cpu or cu130.
    versions = _tally(each.partition("+")[0] for each in found if each)
    if len(versions) < 2:
        return ""
    return f"These runs were made under several versions of PyTorch: {listed(versions)}."


def _tally(values: Iterable[str]) -> list[str]:
    found = list(values)
    return [f"{value} ({counted(found.count(value), 'run')})" for value in dict.fromkeys(found)]
