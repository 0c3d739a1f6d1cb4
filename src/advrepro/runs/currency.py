"""Whether a stored run is the one that is wanted, and whole. Only its own record is asked."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from advrepro.core.checksums import remembered_checksum
from advrepro.data.contents import could_give, images_checksum
from advrepro.runs.kinds import Evaluation, OnNetwork, Victim
from advrepro.runs.record import Record, token_of
from advrepro.runs.run import Run

Files = dict[str, Path]  # by role

_images_checksum = cache(images_checksum)


def changes(run: Run, record: Record, trainings: list[Record], data_dir: Path) -> Iterator[str]:
    """How the stored run differs from `run`. `trainings` are the records of its networks'."""
    stored = type(run).of(record)
    yield from _differences(stored.meaning(), run.meaning())
    if isinstance(run, OnNetwork) and isinstance(stored, OnNetwork):
        if run.compute.device not in ("auto", record.device):
            yield f"device was {record.device}"
        rough = isinstance(run, Evaluation) and record.environment.precision == "bfloat16"
        if (record.device == "cuda" or rough) and stored.compute.precision != run.compute.precision:
            yield f"precision was {stored.compute.precision}"
    if isinstance(run, Victim) and isinstance(stored, Victim):
        yield from _data_changes(run, stored, record, data_dir)
    if isinstance(run, Evaluation) and not _made_from(record, trainings):
        yield "its network is another"
    # Of format 1's fingerprints, only that of the weights is known.
    known = dict(zip(["weights"], record.checkpoint.values(), strict=False)) | record.fingerprints
    for name, now in run.fingerprints().items():
        if known.get(name, None if record.fingerprints else now) != now:
            yield f"{name} changed"


def damage(run: Run, record: Record, files: Files) -> Iterator[str]:
    """Weights and pictures may be absent, as in a copy of the rows alone."""
    if not files["rows"].is_file():
        yield f"{files['rows']} is missing"
        return
    for role, checksum in record.checksums.items():
        if files[role].is_file() and remembered_checksum(files[role]) != checksum:
            yield f"{files[role]} is damaged"
    if not record.checksums:
        text = files["rows"].read_bytes()
        expected = record.data and type(run).of(record).expected_rows(record.data)
        if not text.endswith(b"\n") or (expected and text.count(b"\n") != 1 + expected):
            yield f"{files['rows']} is cut short"


def checksums_of(files: Files) -> dict[str, str]:
    present = {role: file for role, file in files.items() if role != "record" and file.is_file()}
    return {role: remembered_checksum(file) for role, file in present.items()}


def _made_from(record: Record, trainings: list[Record]) -> bool:
    if not trainings:
        return False
    # Format 1 does not say, so there both runs must be of that age.
    return record.made_from == token_of(trainings) if record.made_from else trainings[0].format == 1


def _data_changes(run: Victim, stored: Victim, record: Record, data_dir: Path) -> Iterator[str]:
    assert run.data and record.data
    if stored.data:
        yield from _differences(stored.data.meaning(), run.data.meaning(), ("data",))
    elif not could_give(run.data, record.data, data_dir):
        yield "its data were other images"
    if _images_checksum(run.data, data_dir) not in (None, *record.data.checksums.values()):
        yield "the images changed"


def _differences(stored: Any, wanted: Any, keys: tuple[str, ...] = ()) -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(wanted, dict):
        for key in dict.fromkeys([*wanted, *stored]):
            yield from _differences(
                stored.get(key, "unset"), wanted.get(key, "unset"), (*keys, key)
            )
    elif stored != wanted:
        yield f"{'.'.join(keys)} was {stored}, and is now {wanted}"
