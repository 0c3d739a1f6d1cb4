"""Find image files without opening them."""

import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from advrepro.data import published

CLUTTER = {"__MACOSX", "Thumbs.db", "desktop.ini"}


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in CLUTTER


def as_text(name: str) -> str:
    """A file name as valid text, with accents spelt one way: macOS stores them apart."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def files_under(folder: Path) -> list[Path]:
    """Every file at any depth, in a fixed order, less what operating systems leave behind."""
    with os.scandir(folder) as scan:
        entries = sorted((entry.name, entry.is_dir()) for entry in scan)
    files = []
    for name, is_folder in entries:
        if not is_clutter(name):
            files += files_under(folder / name) if is_folder else [folder / name]
    return files


def files_named(folder: Path, pattern: re.Pattern[str]) -> list[Path]:
    """Each file once, by name: Kaggle's copy of Pets nests its folder, and may repeat files."""
    files = files_under(folder) if folder.is_dir() else []
    found = {path.name: path for path in files if pattern.fullmatch(path.name)}
    return [found[name] for name in sorted(found)]


def pet_photographs(data_dir: Path) -> list[Path]:
    return files_named(data_dir / published.PETS_FOLDER, published.PETS_NAME)


def name_some(things: Iterable[object], most: int = 20) -> str:
    """An indented list for a message."""
    lines = [f"\n  {thing}" for thing in things]
    rest = f"\n  and {len(lines) - most:,} more" if len(lines) > most else ""
    return "".join(lines[:most]) + rest
