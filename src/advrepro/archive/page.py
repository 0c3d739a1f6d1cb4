"""The ledger and the kept tables as a Markdown page."""

from collections.abc import Iterator

import pandas as pd

from advrepro.archive import verdicts
from advrepro.archive.markdown import markdown_table, plain
from advrepro.archive.store import PROGRAM, Kept, every_table
from advrepro.report.captions import words_of
from advrepro.report.items import Item
from advrepro.report.tables import Display, display
from advrepro.runs.record import read_record

PAPERS = {"fogdm": "Tan and Pu", "mirp": "Mohandas et al."}

Tables = dict[Kept, dict[str, pd.DataFrame]]


def page(introduction: str, ledger: pd.DataFrame, tables: Tables) -> str:
    """The ledger goes before the introduction's first section."""
    opening, heading, notes = introduction.strip().partition("\n## ")
    blocks = [opening.strip(), *verdicts.section(ledger), (heading + notes).strip()]
    blocks += [*_papers_tables(tables), *_audit_tables(tables), *_own_tables(tables)]
    return "\n\n".join(filter(None, [*blocks, "## Provenance", _provenance(list(tables))])) + "\n"


def _having(name: str, tables: Tables) -> dict[Kept, Item]:
    return {
        kept: item
        for kept in tables
        for item in kept.items
        if item.name == name and name in tables[kept]
    }


def _at_paper(having: dict[Kept, Item]) -> dict[Kept, Item]:
    return {kept: item for kept, item in having.items() if item.scale == "paper"}


def _papers_tables(tables: Tables) -> Iterator[str]:
    """A smaller scale is shown only for want of the papers' own."""
    for name in (name for name, item in every_table().items() if item.paper != "audit"):
        paper, number = name.split("_table")
        yield f"## {PAPERS[paper]}, Table {number}"
        having = _having(name, tables)
        if not (at_paper := _at_paper(having)):
            yield "**Not run at `scale=paper`.**"
        for kept, item in (at_paper or having).items():
            yield from _section(kept, item, tables[kept][name])


def _audit_tables(tables: Tables) -> Iterator[str]:
    """Only those at the papers' scale: the rest stay in their CSV files."""
    for name in (name for name, item in every_table().items() if item.paper == "audit"):
        last = None
        for kept, item in _at_paper(_having(name, tables)).items():
            title, guide, _ = words_of(kept.finished(item), kept.folder)
            if title != last:
                yield from (f"## Audit: {plain(title)}", guide)
            last = title
            yield from _section(kept, item, tables[kept][name])


def _own_tables(tables: Tables) -> Iterator[str]:
    for kept in tables:
        for item in kept.items:
            if not item.paper and item.name in tables[kept]:
                yield f"## {plain(words_of(kept.finished(item), kept.folder).title)}"
                yield from _section(kept, item, tables[kept][item.name])


def _section(kept: Kept, item: Item, table: pd.DataFrame) -> Iterator[str]:
    finished, configfile = kept.finished(item), kept.manifest.configfile
    shown = display(finished, table)
    missing = [entry.title for entry in item.entries if entry not in finished.entries]
    yield f"### `{kept.folder.name}`, at `scale={item.scale}`"
    yield _numbers(shown, missing)
    yield "\n".join(f"- {plain(note)}" for note in shown.notes)
    yield f"{plain(words_of(finished, kept.folder).caption)} {shown.intervals}".strip()
    yield f"`{PROGRAM} {item.arguments}{f' --configfile {configfile}' if configfile else ''}`"


def _numbers(shown: Display, missing: list[str]) -> str:
    groups = [heading for heading, span in shown.groups for _ in range(span)]
    headings = [
        group if column in ("", "Ours") else f"{group}, {column.lower()}"
        for group, column in zip(groups, shown.columns, strict=True)
    ]
    rows = []
    for band, members in shown.bands:
        if band:
            rows.append([band, *[""] * len(headings)])
        rows += [
            [row.title, *(f"{cell.value} {cell.interval}".strip() for cell in row.cells)]
            for row in members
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
