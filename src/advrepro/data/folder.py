"""A user's own images: a folder per class, with or without train/ and test/ above them."""

import logging
from pathlib import Path

from advrepro.data.settings import DataSettings
from advrepro.core.checksums import checksum_of_files
from advrepro.data.classes import (
    as_text,
    class_name,
    entries,
    splits,
    splits_without_train,
    subfolders,
)
from advrepro.data.image_files import read_files
from advrepro.data.listing import files_under, name_some
from advrepro.data.loaded import Loaded
from advrepro.core.errors import InputError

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
    train_folder, test_folder = splits(data.path)
    beside = [path for path in entries(data.path) if path not in (train_folder, test_folder)]
    if train_folder != data.path and beside:
        _check_none_is_the_test_split(beside, train_folder, test_folder)
        log.warning("Not used, being outside the training and test folders:%s", name_some(beside))
    if train_folder == data.path and (lone := splits_without_train(data.path)):
        raise InputError(f"{data.path} has no train/. To use {lone[0].name}/, set path: {lone[0]}")
    train_files = _labelled(train_folder, data)
    test_files = _labelled(test_folder, data) if test_folder else {}
    classes, train, test = read_files(data, train_files, test_files, threads)
    name = as_text(data.path.resolve().name)
    checksums = {name: checksum_of_files(data.path, [*train_files, *test_files])}
    return Loaded(data.title or name, classes, train, test, checksums)


def _check_none_is_the_test_split(beside: list[Path], train: Path, test: Path | None) -> None:
    """Or training images would be held out and scored in its place."""
    if test is None and (alike := [x for x in beside if subfolders(x) & subfolders(train)]):
        raise InputError(
            f"{alike[0]} has the classes of {train.name}/. If those are the test images, call "
            "the folder test or val; if not, move it away."
        )


def _labelled(folder: Path, data: DataSettings) -> dict[Path, str]:
    """Each image's class."""
    images: dict[Path, str] = {}
    unused, empty = [], []
    for entry in entries(folder):
        if not entry.is_dir():
            unused.append(entry)
            continue
        before, name = len(images), class_name(entry.name, data)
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
