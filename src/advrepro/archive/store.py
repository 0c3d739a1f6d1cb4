"""A kept set of runs: the rows and records of one results folder, without pictures or weights."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from pydantic import BaseModel

from advrepro.runs import layout
from advrepro.report.items import AUDIT_ITEMS, TABLES, Entry, Item, audit_stems_of, items_of
from advrepro.analysis.published import Published
from advrepro.report.tabulate import tabulate
from advrepro.claims.ledger import ledger
from advrepro.claims.stems import ledger_stems
from advrepro.config.schema import Config, Scale
from advrepro.core.errors import InputError
from advrepro.core.paths import without_folders

PROGRAM = "snakemake"  # kept files are read in a checkout, however this package was installed


class Manifest(BaseModel):
    """What was asked for, so that the set can be read whatever config.yaml later says."""

    scale: Scale
    configfile: str | None
    items: list[Item]
    stems: list[str] | None = None  # the runs planned for the ledger; if none, all that are kept
    copies: tuple[str, ...] = ()  # the experiments whose folder is a copy of the paper's dataset


@dataclass(frozen=True)
class Kept:
    folder: Path

    @property
    def manifest(self) -> Manifest:
        return Manifest.model_validate_json((self.folder / "manifest.json").read_bytes())

    def has(self, stem: str) -> bool:
        return (self.folder / f"{stem}.json").exists()

    def finished(self, item: Item) -> Item:
        """The item with only the methods whose runs are all here."""
        entries = tuple(x for x in item.entries if all(map(self.has, _stems(item, x))))
        return item.model_copy(update={"entries": entries, "copies": self.manifest.copies})

    def tables(self, published: Published) -> dict[str, pd.DataFrame]:
        """Each table that has at least one finished method."""
        items = (self.finished(item) for item in self.manifest.items)
        return {item.name: tabulate(item, self.folder, published) for item in items if item.entries}

    def ledger(self, paper: Path) -> pd.DataFrame:
        planned = self.manifest.stems
        if planned is None:
            records = (self.folder / "runs").rglob("*.json")
            planned = [path.relative_to(self.folder).with_suffix("").as_posix() for path in records]
        stems = filter(self.has, planned)
        return ledger(self.folder, stems, paper, copies=self.manifest.copies, program=PROGRAM)


def _stems(item: Item, entry: Entry) -> list[str]:
    if item.name in AUDIT_ITEMS:
        return audit_stems_of(item.only(entry))
    if item.name in layout.ATTACK_ITEMS:
        return [layout.ATTACK.format(experiment=entry.experiment, attack=entry.method)]
    where = {"experiment": entry.experiment, "method": entry.method}
    return [layout.ROBUSTNESS.format(seed=seed, **where) for seed in item.seeds]


def kept_sets(root: Path) -> list[Kept]:
    """Those at the papers' own scale first."""
    sets = [Kept(path.parent) for path in sorted(root.glob("*/manifest.json"))]
    return sorted(sets, key=lambda kept: kept.manifest.scale != "paper")


def keep(config: Config, configfile: Path | None, folder: Path, copies: Sequence[str] = ()) -> None:
    """Copy the finished runs of `config` to a new folder."""
    results = config.results_dir / config.scale
    records = sorted((results / "runs").rglob("*.json"))
    if not records:
        raise InputError(f"{results} holds no finished runs.")
    if folder.exists():
        raise InputError(f"{folder} exists. Choose another name, or remove it first.")
    for record in records:
        target = folder / record.relative_to(results)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(record.with_suffix(".csv"), target.with_suffix(".csv"))
        _write_json(without_folders(json.loads(record.read_bytes())), target)
    if configfile and configfile.is_relative_to(Path.cwd()):
        configfile = configfile.relative_to(Path.cwd())
    manifest = Manifest(
        scale=config.scale,
        configfile=configfile.as_posix() if configfile else None,
        items=[item for name, item in items_of(config).items() if name in TABLES],
        stems=ledger_stems(config),
        copies=tuple(copies),
    )
    # Titles too, since a sweep puts its values in them.
    public = without_folders(manifest.model_dump(mode="json"), words=set())
    _write_json(public, folder / "manifest.json")


def _write_json(value: object, path: Path) -> None:
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False), encoding="utf-8")
