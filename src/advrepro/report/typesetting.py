"""Make a PDF with Typst, which gets all that it prints as plain strings."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst

from advrepro.core.text import visible
from advrepro.report.captions import words_of
from advrepro.report.items import Item
from advrepro.report.tables import display
from advrepro.report.tabulate import read_table

Facts = dict[str, Any]


def item_facts(item: Item, results: Path) -> Facts:
    """What paper/lib/items.typ needs to show a figure or a table."""
    facts: Facts = words_of(item, results)._asdict() | {
        "command": item.command,
        "paper": item.paper,
    }
    if item.draw:
        return facts | {"pages": len(item.pages())}
    shown = display(item, read_table(results / item.files["csv"]))
    return facts | {"table": asdict(shown) | {"notes": shown.notes}}


def typeset(source: Path, facts: Facts, items: list[Item], results: Path) -> bytes:
    # Typst reads only under one root, and the source and the results can lie anywhere.
    with TemporaryDirectory() as folder:
        root = Path(folder)
        shutil.copytree(
            source.parent, root / "paper", ignore=shutil.ignore_patterns("results", "*.pdf")
        )
        (root / "figures").mkdir()
        for figure in (item.files["pdf"] for item in items if item.draw):
            shutil.copyfile(results / figure, root / figure)
        text = visible(json.dumps(facts, ensure_ascii=False))
        (root / "facts.json").write_text(text, encoding="utf-8")
        document, warnings = typst.compile_with_warnings(
            root / "paper" / source.name, root=root, ignore_system_fonts=True, timestamp=0
        )
    if warnings:
        raise RuntimeError("\n".join(warning.diagnostic for warning in warnings))
    return document
