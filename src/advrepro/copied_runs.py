"""Notice changed settings in runs copied without .snakemake/, where Snakemake cannot."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from advrepro.runs.record import read_record

REMEDY = "Set these back, or delete those runs to have them made again."
WOULD_REPLACE = "New runs need the weights of these copied ones, which would be trained over:"
HOW_TO_KEEP = (
    "Copy images/ and weights/ as well; or ask only for what was run, as with "
    "`--config audit=null` if that had no audit; or delete these runs to have them made again."
)


def complaint(runs: Iterable[tuple[str, str]]) -> str:
    """What differs between stored runs and their jobs, given as rows file and settings in JSON."""
    lines = []
    for rows, settings in sorted(runs):
        wanted = json.loads(settings)
        wanted.pop("compute", None)  # a laptop may draw what a GPU computed
        if "count" in wanted:
            wanted["images"] = wanted.pop("count")  # as a record calls it
        stored = read_record(Path(rows)).settings
        lines += [f"  {rows}: {line}" for line in _differences(stored, wanted)]
    return "\n".join(["Some runs were made with other settings:", *lines, REMEDY]) if lines else ""


def without_weights(rows: Iterable[str]) -> str:
    """Why training must not start, given copied runs whose weights are needed but absent."""
    lines = [f"  {each}" for each in sorted(rows)]
    return "\n".join([WOULD_REPLACE, *lines, HOW_TO_KEEP]) if lines else ""


def _differences(stored: Any, wanted: Any, keys: tuple[str, ...] = ()) -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(wanted, dict):
        for key in sorted(stored.keys() & wanted.keys()):  # a newer setting is not a change
            yield from _differences(stored[key], wanted[key], (*keys, key))
    elif stored != wanted:
        yield f"{'.'.join(keys)} was {stored}, and is now {wanted}"
