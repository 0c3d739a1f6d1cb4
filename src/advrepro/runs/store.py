"""Finished work is never destroyed: a run that is replaced moves to superseded/, and can return."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from advrepro.core.checksums import digest
from advrepro.runs import layout
from advrepro.runs.currency import Files, changes, checksums_of, damage
from advrepro.runs.kinds import Evaluation, Victim
from advrepro.runs.record import Record, read_record, write_record
from advrepro.runs.run import Run

DAMAGED = "damaged-"


class Found(NamedTuple):
    files: Files
    record: Record


@dataclass
class Store:
    """The runs under one results folder. Only `update_records`, `set_aside` and `tidy` write."""

    results: Path
    data_dir: Path
    forced: Callable[[Run], bool] = lambda run: False
    overlooked: tuple[str, ...] = ()  # changes that are to rerun nothing
    _found: dict[str, Found | None] = field(default_factory=dict)

    def find(self, run: Run) -> Found | None:
        """The run, current and whole: in its own place, or else the newest that was set aside."""
        if run.location not in self._found:
            places = [] if self.forced(run) else [run.files(self.results), *self._aside(run)]
            sound = (files for files in places if self.fault(run, files) is None)
            self._found[run.location] = next(
                (Found(x, read_record(x["rows"])) for x in sound), None
            )
        return self._found[run.location]

    def fault(self, run: Run, files: Files) -> str | None:
        """Why these files will not do, if they will not."""
        if (record := _readable(files)) is None:
            return f"{files['record']} is {'damaged' if files['record'].exists() else 'missing'}"
        trainings = self._trainings_of(run)
        faults = [*damage(run, record, files)]
        faults += changes(run, record, [each.record for each in trainings], self.data_dir)
        can_redraw = trainings and trainings[0].files["weights"].exists()
        if can_redraw and "pictures" in files and not files["pictures"].exists():
            faults.append(f"{files['pictures']} is missing")
        return next((each for each in faults if each not in self.overlooked), None)

    def update_records(self, runs: Iterable[Run]) -> None:
        """Bring records of format 1 up to date, and any whose images have a new title."""
        updates = []  # all are worked out first, since each reads its training's as it was
        for run in runs:
            files = run.files(self.results)
            if (record := _readable(files)) and (
                new := self._updated(run, record, files)
            ) != record:
                updates.append((new, files["rows"]))
        for record, rows in reversed(updates):
            write_record(record, rows)

    def set_aside(self, run: Run) -> None:
        files = run.files(self.results)
        folder = self._folder(run) / _name_for(run, files)
        # The record goes last, so that a move that is cut short is finished next time.
        for role in sorted(files, key=lambda role: role == "record"):
            if files[role].exists():
                folder.mkdir(parents=True, exist_ok=True)
                shutil.move(files[role], folder / files[role].name)

    def tidy(self, run: Run) -> None:
        """Drop the copy that a run was restored from."""
        name = _name_for(run, run.files(self.results))
        if not name.startswith(DAMAGED):
            shutil.rmtree(self._folder(run) / name, ignore_errors=True)

    def _folder(self, run: Run) -> Path:
        return self.results / layout.SUPERSEDED / run.location.removeprefix("runs/")

    def _aside(self, run: Run) -> list[Files]:
        names = {role: file.name for role, file in run.files(self.results).items()}
        records = sorted(self._folder(run).glob(f"*/{names['record']}"), key=_age)
        return [{role: each.parent / name for role, name in names.items()} for each in records]

    def _trainings_of(self, run: Run) -> list[Found]:
        """Those that are current."""
        return list(
            filter(None, map(self.find, run.trainings if isinstance(run, Evaluation) else ()))
        )

    def _updated(self, run: Run, record: Record, files: Files) -> Record:
        found, new = self.find(run), record.model_copy(deep=True)
        training = run.training if isinstance(run, Evaluation) else None
        if record.format == 1 and training:
            source = _readable(training.files(self.results))
            new.made_from = source.token if source and source.format == 1 else record.made_from
        if found is None or found.files != files:
            return new
        if record.format == 1:
            new.format, new.checksums, new.fingerprints = 2, checksums_of(files), run.fingerprints()
            new.settings |= {"data": run.recorded()["data"]} if isinstance(run, Victim) else {}
        data = getattr(training or run, "data", None)
        if new.data and data and data.folder_title:
            new.data.title = data.folder_title
        return new


def _readable(files: Files) -> Record | None:
    with suppress(OSError, ValueError, KeyError):
        return read_record(files["record"])
    return None


def _name_for(run: Run, files: Files) -> str:
    """Of the folder that holds these files once they are set aside."""
    if (record := _readable(files)) and not any(damage(run, record, files)):
        return record.token
    return DAMAGED + digest([file.stat().st_mtime_ns for file in files.values() if file.exists()])


def _age(file: Path) -> float:
    return -file.stat().st_mtime
