"""What can be known of a dataset without decoding it. The Snakefile imports this."""

import os
from contextlib import suppress
from pathlib import Path

from advrepro.core.checksums import remembered_checksum
from advrepro.core.errors import InputError
from advrepro.data.classes import class_name, class_names, labelled, splits
from advrepro.data.listing import files_named
from advrepro.data.record import DataRecord
from advrepro.data.settings import DataSettings
from advrepro.data.sources import SOURCES, LooseFiles

Labelled = dict[Path, str]  # each file's class


def loose_files(data: DataSettings, data_dir: Path) -> tuple[Labelled, Labelled]:
    """The training and test files of a dataset that no published checksum pins down."""
    if data.path is not None:
        train, test = splits(data.path)
        return labelled(train, data), labelled(test, data) if test else {}
    loose = SOURCES[data.source].loose
    paths = files_named(data_dir / loose.folder, loose.name) if loose else []
    return {path: class_name(path.name.rpartition("_")[0], data) for path in paths}, {}


def images_checksum(data: DataSettings, data_dir: Path) -> str | None:
    """Of those files, if they are here: results are redrawn without their images."""
    loose = SOURCES[data.source].loose
    folder = data_dir / loose.folder if loose else data.path
    with suppress(OSError):
        if folder and (files := [path for split in loose_files(data, data_dir) for path in split]):
            return remembered_checksum(folder, files)
    return None


def could_give(data: DataSettings, found: DataRecord, data_dir: Path) -> bool:
    """Whether these settings give the images of a record that does not hold its own."""
    source = SOURCES[data.source]
    if found.source != data.source or (source.resized and found.shape[1] != data.size):
        return False
    sizes, limits = (found.train_images, found.test_images), (data.train_images, data.test_images)
    if source.sizes:
        wanted = (
            (limit or usual, usual) for limit, usual in zip(limits, source.sizes, strict=True)
        )
        return sizes == tuple(
            limit if source.resized else min(limit, most) for limit, most in wanted
        )
    with suppress(OSError, InputError):
        from advrepro.data.image_files import choose_files  # which is slow to import

        classes, _, _, train, test = choose_files(data, *loose_files(data, data_dir))
        return (classes, len(train), len(test)) == (found.classes, *sizes)
    return all(size <= (limit or size) for size, limit in zip(sizes, limits, strict=True))


def known_classes(data: DataSettings, data_dir: Path) -> list[str]:
    """A folder that is not there has none."""
    if data.source == "folder":
        with suppress(OSError):
            return class_names(data)
    source = SOURCES[data.source]
    names = source.classes.split()
    if source.loose is None:
        return names
    present = names if data.complete else _classes_in(source.loose, data_dir) or names
    return list(dict.fromkeys(class_name(name, data) for name in present))


def memory_mb(data: DataSettings, data_dir: Path) -> int:
    """The decoded images, and room to work in."""
    source = SOURCES[data.source]
    images = source.loose.images if source.loose else sum(source.sizes or ())
    # Images that are not resized may all be read before a subset is taken.
    if source.resized and data.train_images and data.test_images:
        images = data.train_images + data.test_images
    elif data.path is not None:
        with suppress(OSError):
            images = sum(map(len, loose_files(data, data_dir)))
    return 1500 + images * 3 * (source.side or data.size or 0) ** 2 // 10**6


def _classes_in(loose: LooseFiles, data_dir: Path) -> list[str]:
    """From the names alone, which is several times faster than listing paths."""
    walk = os.walk(data_dir / loose.folder, followlinks=True)
    files = (name for _, _, names in walk for name in names)
    return sorted({name.rpartition("_")[0] for name in files if loose.name.fullmatch(name)})
