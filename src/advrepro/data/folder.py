"""A user's own images: a folder per class, with or without train/ and test/ above them."""

import logging
import os
import unicodedata
from pathlib import Path

from advrepro.config.data import DataSettings
from advrepro.data.checksums import checksum_of_files
from advrepro.data.image_files import class_name, read_files
from advrepro.data.listing import files_under, is_clutter, name_some
from advrepro.data.loaded import Loaded
from advrepro.errors import InputError

log = logging.getLogger(__name__)

# HEIC cannot be decoded. It is listed so that it stops the run instead of being passed over.
SUFFIXES = {
    *(".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff"),
    *(".ppm", ".pgm", ".avif", ".heic", ".heif"),
}


def load_folder(data: DataSettings, threads: int) -> Loaded:
    assert data.path is not None
    if not data.path.is_dir():
        raise InputError(f"{data.path} is not a folder. `path` should hold a folder per class.")
    train_folder, test_folder = _splits(data.path)
    train_files = _labelled(train_folder, data)
    test_files = _labelled(test_folder, data) if test_folder else {}
    classes, train, test = read_files(data, train_files, test_files, threads)
    name = _text(data.path.resolve().name)
    checksums = {name: checksum_of_files(data.path, [*train_files, *test_files])}
    return Loaded(data.title or name, classes, train, test, checksums)


def _entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not is_clutter(path.name))


def _splits(root: Path) -> tuple[Path, Path | None]:
    entries = {path.name.lower(): path for path in _entries(root)}
    train = entries.pop("train", None)
    # A train/ that holds no folders is a class: pictures of trains.
    if not (train and train.is_dir() and any(path.is_dir() for path in _entries(train))):
        return root, None
    test = entries.pop("test", None)
    if entries:
        log.warning("Not used, being outside train/ and test/:%s", name_some(entries.values()))
    return train, test


def _labelled(folder: Path, data: DataSettings) -> dict[Path, str]:
    """Each image's class."""
    images: dict[Path, str] = {}
    unused, empty = [], []
    for entry in _entries(folder):
        if not entry.is_dir():
            unused.append(entry)
            continue
        before, name = len(images), class_name(_text(entry.name), data)
        for path in files_under(entry):
            if path.suffix.lower() in SUFFIXES:
                images[path] = name
            else:
                unused.append(path)
        if len(images) == before:
            empty.append(entry)
    if unused:
        log.warning("Not used, not being an image in a class's folder:%s", name_some(unused))
    if empty:
        raise InputError(f"Fill or remove these classes, which have no images:{name_some(empty)}")
    if not images:
        raise InputError(f"{folder} has no folders. Put each class's images in one of its own.")
    return images


def _text(name: str) -> str:
    """A file name as valid text, with accents spelt one way: macOS stores them apart."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))
