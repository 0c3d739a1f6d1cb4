"""Tiny ImageNet, read from its zip, which spares a shared disk 120,000 small files."""

import re
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
from PIL import Image

from advrepro.core.checksums import verify
from advrepro.core.progress import Heartbeat
from advrepro.data.dataset import Loaded, Split
from advrepro.data.decode import to_array
from advrepro.data.downloads import download_file
from advrepro.data.settings import DataSettings
from advrepro.data.subsets import subset

# docs/data.md cites these.
SITES = ["https://cs231n.stanford.edu", "http://cs231n.stanford.edu"]
ARCHIVE = "tiny-imagenet-200.zip"
CHECKSUM = "md5:90528d7ca1a48142e341f4ef8d21d0de"

SIDE = 64
TRAINING_IMAGE = re.compile(r"tiny-imagenet-200/train/(\w+)/images/\w+\.JPEG")
VALIDATION = "tiny-imagenet-200/val"  # the test split, since test/ has no labels


def download_tiny_imagenet(_: str, data_dir: Path) -> dict[str, str]:
    return download_file(data_dir, ARCHIVE, CHECKSUM, [f"{site}/{ARCHIVE}" for site in SITES])


def load_tiny_imagenet(data: DataSettings, data_dir: Path) -> Loaded:
    checksums = {ARCHIVE: CHECKSUM}
    verify(data_dir, checksums)
    with ZipFile(data_dir / ARCHIVE) as archive:
        training, validation = _training_classes(archive), _validation_classes(archive)
        classes = sorted(set(training.values()))
        train = _decode(archive, training, classes, data.train_images)
        test = _decode(archive, validation, classes, data.test_images)
    return Loaded(classes, train, test, checksums, len(training) + len(validation))


def _training_classes(archive: ZipFile) -> dict[str, str]:
    matches = map(TRAINING_IMAGE.fullmatch, archive.namelist())
    return {match[0]: match[1] for match in matches if match}


def _validation_classes(archive: ZipFile) -> dict[str, str]:
    """Each line has a file's name, its class and a bounding box."""
    lines = archive.read(f"{VALIDATION}/val_annotations.txt").decode().splitlines()
    return {f"{VALIDATION}/images/{file}": name for file, name, *_ in map(str.split, lines)}


def _decode(
    archive: ZipFile, class_of: Mapping[str, str], classes: list[str], most: int | None
) -> Split:
    """Only the subset is decoded. A grey image gets three equal channels."""
    files, label_of = sorted(class_of), {name: label for label, name in enumerate(classes)}
    labels = np.array([label_of[class_of[file]] for file in files], np.int64)
    chosen = subset(labels, most)
    images = np.empty((len(chosen), 3, SIDE, SIDE), np.uint8)
    heartbeat = Heartbeat()
    for row, index in enumerate(chosen):
        images[row] = to_array(Image.open(BytesIO(archive.read(files[index]))), SIDE)
        heartbeat(f"Decoding: {row + 1:,} of {len(chosen):,} images")
    return Split(images, labels[chosen])
