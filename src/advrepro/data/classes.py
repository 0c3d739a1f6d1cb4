"""Where a folder keeps its classes, and what they are called. The Snakefile imports this."""

import os
import re
import unicodedata
from pathlib import Path

from advrepro.config.data import DataSettings
from advrepro.data.listing import is_clutter


def entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not is_clutter(path.name))


def splits(root: Path) -> tuple[Path, Path | None]:
    """The folders that hold the training classes and the test classes."""
    named = {path.name.lower(): path for path in entries(root)}
    train = named.get("train")
    # A train/ that holds no folders is a class: pictures of trains.
    if train and train.is_dir() and any(path.is_dir() for path in entries(train)):
        return train, named.get("test")
    return root, None


def as_text(name: str) -> str:
    """A file name as valid text, with accents spelt one way: macOS stores them apart."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def class_name(name: str, data: DataSettings) -> str:
    """The authors cut names at the first underscore, which joins two pairs of Pets' breeds."""
    text = as_text(name)
    return re.split(r"(?<=.)[_ ]", text)[0] if data.merge_breeds else text


def class_names(data: DataSettings) -> list[str]:
    """A folder's classes, found without listing its images. Other sources give none."""
    found = entries(splits(data.path)[0]) if data.path else []
    return sorted({class_name(path.name, data) for path in found if path.is_dir()})
