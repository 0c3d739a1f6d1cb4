"""A user's own images: a folder per class, with or without train/ and test/ above them."""

import logging
from collections.abc import Collection
from pathlib import Path

from advrepro.core.checksums import checksum_of_files
from advrepro.core.errors import InputError
from advrepro.data.classes import entries, splits, splits_without_train, subfolders
from advrepro.data.contents import loose_files
from advrepro.data.dataset import Loaded
from advrepro.data.image_files import read_files
from advrepro.data.listing import as_text, files_under, name_some
from advrepro.data.settings import DataSettings

log = logging.getLogger(__name__)


def load_folder(data: DataSettings, data_dir: Path) -> Loaded:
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
    train_files, test_files = loose_files(data, data_dir)
    _check_classes(train_folder, train_files)
    if test_folder:
        _check_classes(test_folder, test_files)
    classes, train, test = read_files(data, train_files, test_files)
    name = as_text(data.path.resolve().name)
    checksums = {name: checksum_of_files(data.path, [*train_files, *test_files])}
    return Loaded(classes, train, test, checksums)


def _check_none_is_the_test_split(beside: list[Path], train: Path, test: Path | None) -> None:
    """Or training images would be held out and scored in its place."""
    if test is None and (alike := [x for x in beside if subfolders(x) & subfolders(train)]):
        raise InputError(
            f"{alike[0]} has the classes of {train.name}/. If those are the test images, call "
            "the folder test or val; if not, move it away."
        )


def _check_classes(folder: Path, images: Collection[Path]) -> None:
    if unused := [path for path in files_under(folder) if path not in images]:
        log.warning("Not used, not being an image in a class's folder:%s", name_some(unused))
    filled = {path.relative_to(folder).parts[0] for path in images}
    if empty := [folder / name for name in sorted(subfolders(folder) - filled)]:
        raise InputError(f"Fill or remove these classes, which have no images:{name_some(empty)}")
    if not images:
        raise InputError(f"{folder} has no folders. Put each class's images in one of its own.")
