"""Turn any source into uint8 arrays and a record of what they are."""

from pathlib import Path

from advrepro.data.settings import DataSettings
from advrepro.data.arrays import load_cifar, load_mnist
from advrepro.data.dataset import Split
from advrepro.data.folder import load_folder
from advrepro.data.loaded import Loaded
from advrepro.data.pets import load_pets
from advrepro.data.stand_ins import load_digits, load_photos
from advrepro.core.errors import InputError
from advrepro.data.record import DataRecord


def _load(data: DataSettings, data_dir: Path, threads: int) -> Loaded:
    match data.source:
        case "mnist":
            return load_mnist(data, data_dir)
        case "cifar10" | "cifar100":
            return load_cifar(data, data_dir)
        case "pets":
            return load_pets(data, data_dir, threads)
        case "digits":
            return load_digits(data)
        case "photos":
            return load_photos(data)
        case "folder":
            return load_folder(data, threads)


def prepare(
    data: DataSettings, data_dir: Path, threads: int = 1
) -> tuple[Split, Split, DataRecord]:
    """The training split, the test split (which may be empty) and their record."""
    try:
        loaded = _load(data, data_dir, threads)
    except OSError as error:
        raise InputError(f"Could not read the images: {error}") from None
    record = DataRecord(
        title=loaded.title,
        source=data.source,
        stand_in=data.source in {"digits", "photos"},
        complete=len(loaded.train) + len(loaded.test) == loaded.published_images,
        classes=loaded.classes,
        shape=loaded.train.images.shape[1:],
        train_images=len(loaded.train),
        test_images=len(loaded.test),
        checksums=loaded.checksums,
    )
    return loaded.train, loaded.test, record
