"""The kept tables as a Markdown page."""

import re
from collections.abc import Iterable, Iterator

import pandas as pd

from advrepro.analysis.items import TABLES, Item
from advrepro.analysis.published import Published
from advrepro.archive.store import Kept
from advrepro.records import read_record
from advrepro.report.captions import describe
from advrepro.report.tables import Display, display

PAPERS = {"fogdm": "Tan and Pu", "mirp": "Mohandas et al."}


def page(introduction: str, sets: list[Kept], published: Published) -> str:
    tables = {kept: kept.tables(published) for kept in sets}
    blocks = [introduction.strip()]
    for name in TABLES:
        paper, number = name.split("_table")
        blocks.append(f"## {PAPERS[paper]}, Table {number}")
        having = [kept for kept in sets if name in tables[kept]]
        if not any(kept.manifest.scale == "paper" for kept in having):
            blocks.append("**Not run at `scale=paper`.**")
        for kept in having:
            (item,) = (item for item in kept.manifest.items if item.name == name)
            blocks += _section(kept, item, tables[kept][name])
    return "\n\n".join([*blocks, "## Provenance", _provenance(sets)]) + "\n"


def _section(kept: Kept, item: Item, table: pd.DataFrame) -> Iterator[str]:
    finished, configfile = kept.finished(item), kept.manifest.configfile
    shown = display(finished, table)
    missing = [entry.title for entry in item.entries if entry not in finished.entries]
    yield f"### `{kept.folder.name}`, at `scale={item.scale}`"
    yield _numbers(shown, missing)
    if flagged := [row for row in shown.rows if row.flags]:
        yield "\n".join(f"- {_plain(row.title)}: {_plain(row.flags)}." for row in flagged)
    yield f"{_plain(describe(finished, kept.folder))} {shown.intervals}"
    yield f"`{item.command}{f' --configfile {configfile}' if configfile else ''}`"


def _numbers(shown: Display, missing: list[str]) -> str:
    groups = [heading for heading, span in shown.groups for _ in range(span)]
    headings = [
        f"{group}, published" if column == "Published" else group
        for group, column in zip(groups, shown.columns, strict=True)
    ]
    rows = [
        [row.title, *(f"{cell.value} {cell.interval}".strip() for cell in row.cells)]
        for row in shown.rows
    ]
    rows += [[title, "not run", *[""] * (len(headings) - 1)] for title in missing]
    return markdown_table(["Method", *headings], rows)


def _provenance(sets: list[Kept]) -> str:
    rows = {
        (
            kept.folder.name,
            environment.hardware,
            environment.versions["torch"],
            environment.commit or "unknown",
        )
        for kept in sets
        for path in (kept.folder / "runs").rglob("*.csv")
        for environment in [read_record(path).environment]
    }
    return markdown_table(["Set", "Hardware", "PyTorch", "Commit"], sorted(rows))


def markdown_table(headings: list[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [map(_plain, headings), ["---"] * len(headings), *(map(_plain, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _plain(text: str) -> str:
    """Keep a user's title from being read as Markdown or HTML."""
    return re.sub(r"([\\`*_|<$]|(?<=\])\()", r"\\\1", " ".join(text.split()))
