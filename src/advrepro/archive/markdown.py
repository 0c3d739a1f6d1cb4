"""Markdown in which a user's words stay plain text."""

import re
from collections.abc import Iterable


def markdown_table(headings: list[str], rows: Iterable[Iterable[str]]) -> str:
    """A cell keeps its line breaks."""
    lines = [map(_cell, headings), ["---"] * len(headings), *(map(_cell, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _cell(text: str) -> str:
    return "<br>".join(plain(line) for line in text.splitlines())


def plain(text: str) -> str:
    return re.sub(r"([\\`*_|<$]|(?<=\])\()", r"\\\1", " ".join(text.split()))
