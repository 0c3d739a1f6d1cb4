"""A kept set of runs: the rows and records of one results folder, without pictures or weights."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pandas as pd
from pydantic import AliasChoices, BaseModel, Field

from advrepro.analysis.published import Published
from advrepro.config.load import load
from advrepro.config.nested import shipped
from advrepro.config.schema import PAPERS_EXPERIMENTS, Config, Scale
from advrepro.core.errors import InputError
from advrepro.core.paths import without_folders
from advrepro.papers.catalogue import all_ledger_runs, papers_items, report_items, report_runs
from advrepro.papers.ledger import ledger
from advrepro.report.experiment_items import MEASURE, experiment_items, experiment_table
from advrepro.report.items import Entry, Item
from advrepro.report.tabulate import tabulate

PROGRAM = "snakemake"  # kept files are read in a checkout, however this package was installed


class Selection(BaseModel):
    """What a config put in a table: one of the report's, or an experiment's own."""

    name: str
    scale: Scale
    entries: tuple[Entry, ...]
    seeds: tuple[int, ...]
    title: str = ""
    attacks: dict[str, str] = {}

    def item(self) -> Item:
        if usual := every_table().get(self.name):
            return usual.model_copy(
                update={x: dict(self)[x] for x in ("scale", "entries", "seeds")}
            )
        return experiment_table(**dict(self))


@cache
def paper_config() -> Config:
    return load(shipped(), {"scale": "paper"})


@cache
def every_table() -> dict[str, Item]:
    return {item.name: item for item in papers_items(paper_config()).values() if item.measure}


class Manifest(BaseModel):
    """What was asked for, so that the set can be read whatever config.yaml later says."""

    scale: Scale
    configfile: str | None
    items: list[Selection]
    # The runs planned for the ledger; if none, all that are kept.
    runs: list[str] | None = Field(default=None, validation_alias=AliasChoices("runs", "stems"))
    copies: tuple[str, ...] = ()  # the experiments whose folder is a copy of the paper's dataset


@dataclass(frozen=True)
class Kept:
    folder: Path

    @property
    def manifest(self) -> Manifest:
        return Manifest.model_validate_json((self.folder / "manifest.json").read_bytes())

    @property
    def items(self) -> list[Item]:
        manifest = self.manifest
        return [each.item().of_copies(manifest.copies) for each in manifest.items]

    @property
    def locations(self) -> list[str]:
        records = sorted((self.folder / "runs").rglob("*.json"))
        return [path.relative_to(self.folder).with_suffix("").as_posix() for path in records]

    def has(self, location: str) -> bool:
        return (self.folder / f"{location}.json").exists()

    def finished(self, item: Item) -> Item:
        """The item with only the methods whose runs are all here."""
        return item.as_far_as(self.has) or item.only()

    def tables(self, published: Published) -> dict[str, pd.DataFrame]:
        """Each table that has at least one finished method."""
        items = (self.finished(item) for item in self.items)
        return {item.name: tabulate(item, self.folder, published) for item in items if item.entries}

    def ledger(self, paper: Path) -> pd.DataFrame:
        planned = self.manifest.runs
        locations = self.locations if planned is None else filter(self.has, planned)
        return ledger(self.folder, locations, paper, copies=self.manifest.copies, program=PROGRAM)


def kept_sets(root: Path) -> list[Kept]:
    """Those at the papers' own scale first."""
    sets = [Kept(path.parent) for path in sorted(root.glob("*/manifest.json"))]
    return sorted(sets, key=lambda kept: kept.manifest.scale != "paper")


def keep(config: Config, configfile: Path | None, folder: Path, copies: Sequence[str] = ()) -> None:
    """Copy the finished runs of `config` to a new folder."""
    results = config.results_dir / config.scale
    # Only those that this config plans: the folder may also hold other experiments.
    own = [
        item
        for name in sorted(config.experiments.keys() - PAPERS_EXPERIMENTS.keys())
        for item in experiment_items(config, name)
        if item.measure == MEASURE and not item.draw
    ]
    planned = [*report_runs(config), *(each for item in own for each in item.locations)]
    records = [x for each in planned if (x := results / f"{each}.json").exists()]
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
        items=[Selection(**dict(x)) for x in (*report_items(config).values(), *own) if x.measure],
        runs=all_ledger_runs(config),
        copies=tuple(copies),
    )
    # Titles too, since a sweep puts its values in them.
    public = without_folders(manifest.model_dump(mode="json"), words=set())
    _write_json(public, folder / "manifest.json")


def _write_json(value: object, path: Path) -> None:
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False), encoding="utf-8")
