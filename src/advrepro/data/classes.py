"""Where a folder keeps its classes, and what they are called. The Snakefile imports this."""

import re
from pathlib import Path

from advrepro.data.listing import as_text, files_under, is_clutter
from advrepro.data.settings import DataSettings

TRAIN, TEST, VALIDATION = "train|training", "test|testing", "val|valid|validation|dev|eval|holdout"
# HEIC cannot be decoded. It is listed so that it stops the run instead of being passed over.
SUFFIXES = {
    *(".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff"),
    *(".ppm", ".pgm", ".avif", ".heic", ".heif"),
}


def entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not is_clutter(path.name))


def splits(root: Path) -> tuple[Path, Path | None]:
    """The folders that hold the training classes and the test classes."""
    # A train/ that holds no folders is a class: pictures of trains.
    folders = [path for path in entries(root) if path.is_dir()]
    train, *tests = (_named(folders, words) for words in (TRAIN, TEST, VALIDATION))
    if train:
        return train, tests[0] or tests[1]
    return root, None


def _named(folders: list[Path], words: str) -> Path | None:
    """The first that holds folders, and is called so, perhaps as in seg_test or Test Set."""
    usual = re.compile(rf"([a-z0-9]+[-_ ])?({words})([-_ ]?(set|data|dataset|images|split|\d+))?")
    named = (path for path in folders if usual.fullmatch(path.name.lower()))
    return next(filter(subfolders, sorted(named, key=lambda path: len(path.name))), None)


def subfolders(folder: Path) -> set[str]:
    return {path.name for path in entries(folder) if path.is_dir()} if folder.is_dir() else set()


def splits_without_train(root: Path) -> list[Path]:
    """Folders such as val/ and test/ that hold the same classes, and would pass for classes."""
    folders = [path for path in entries(root) if path.is_dir()]
    found = [each for words in (TEST, VALIDATION) if (each := _named(folders, words))]
    return found if len(found) == len(folders) else []


def class_name(name: str, data: DataSettings) -> str:
    """The authors cut names at the first underscore, which joins two pairs of Pets' breeds."""
    text = as_text(name)
    return re.split(r"(?<=.)[_ ]", text)[0] if data.merge_breeds else text


def labelled(folder: Path, data: DataSettings) -> dict[Path, str]:
    """Each image's class, which is named by its folder."""
    classes = {entry: class_name(entry.name, data) for entry in entries(folder) if entry.is_dir()}
    return {
        path: name
        for entry, name in classes.items()
        for path in files_under(entry)
        if path.suffix.lower() in SUFFIXES
    }


def class_names(data: DataSettings) -> list[str]:
    """A folder's classes, found without listing its images. Other sources give none."""
    found = entries(splits(data.path)[0]) if data.path else []
    return sorted({class_name(path.name, data) for path in found if path.is_dir()})
