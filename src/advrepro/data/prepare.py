"""Turn any source into uint8 arrays and a record of what they are."""

from pathlib import Path
from pkgutil import resolve_name

from advrepro.core.errors import InputError
from advrepro.data.dataset import Loaded, Split
from advrepro.data.record import DataRecord
from advrepro.data.settings import DataSettings
from advrepro.data.sources import SOURCES


def prepare(data: DataSettings, data_dir: Path) -> tuple[Split, Split, DataRecord]:
    """The training split, the test split (which may be empty) and their record."""
    source = SOURCES[data.source]
    try:
        loaded: Loaded = resolve_name(source.loader)(data, data_dir)
    except OSError as error:
        raise InputError(f"Could not read the images: {error}") from None
    title = data.folder_title or source.title
    if count := data.validation_images:
        train, validation = loaded.train.set_aside(count, "data.validation_images")
        loaded = Loaded(loaded.classes, train, validation, loaded.checksums)
        title += " (validation images)"
    record = DataRecord(
        title=title,
        source=data.source,
        stand_in=source.stand_in,
        complete=len(loaded.train) + len(loaded.test) == loaded.published_images,
        classes=loaded.classes,
        shape=loaded.train.images.shape[1:],
        train_images=len(loaded.train),
        test_images=len(loaded.test),
        checksums=loaded.checksums,
    )
    return loaded.train, loaded.test, record
