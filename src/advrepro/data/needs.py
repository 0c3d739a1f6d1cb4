"""What the `prepare` rule must know before its job runs. The Snakefile imports this."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from advrepro.data.settings import DataSettings
from advrepro.data import published
from advrepro.data.listing import files_under, pet_photographs


def downloads(data: DataSettings) -> list[str]:
    return [data.source] if data.source in {"mnist", "cifar10", "cifar100", "pets"} else []


def _loose_files(data: DataSettings, data_dir: Path) -> list[Path]:
    """The files of a dataset that no published checksum pins down."""
    if data.path is not None:
        return files_under(data.path)
    return pet_photographs(data_dir) if data.source == "pets" else []


def fingerprint(data: DataSettings, data_dir: Path) -> str:
    """A value that changes when an image is added, removed, renamed or edited."""
    try:
        files = _loose_files(data, data_dir)
        # Pets must look the same before and after its download, or the next run would repeat work.
        if data.path is None and len(files) in (0, published.PETS_IMAGES):
            return "published"
        depth = len((data.path or data_dir).parts)
        digest = hashlib.sha256()
        for path in files:
            status = path.stat()
            digest.update(os.fsencode(f"{path.parts[depth:]}{status.st_size} {status.st_mtime_ns}"))
    except OSError:
        return "unreadable"  # the job says why
    return digest.hexdigest()[:16]


def threads(data: DataSettings) -> int:
    return 4 if data.source in {"pets", "folder"} else 1


def memory_mb(data: DataSettings) -> int:
    """The decoded images, and room to work in."""
    images = published.PETS_IMAGES
    if data.path is not None:
        with suppress(OSError):
            images = len(files_under(data.path))
    if data.train_images and data.test_images:
        images = data.train_images + data.test_images
    return 1500 + images * 3 * (data.size or 0) ** 2 // 10**6
