"""How many images a dataset's settings give, and of what shape, before any is read."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from advrepro.core.errors import InputError
from advrepro.data.contents import known_classes, loose_files
from advrepro.data.settings import DataSettings
from advrepro.data.sources import SOURCES


class Extent(NamedTuple):
    train: int
    test: int
    shape: tuple[int, int, int]
    classes: tuple[str, ...]

    def sample(self, count: int | None, split: str = "test") -> int:
        whole = self.test if split == "test" else self.train
        return min(count or whole, whole)


def extent_of(data: DataSettings, data_dir: Path) -> Extent:
    source = SOURCES[data.source]
    train, test = source.sizes or (source.loose.images if source.loose else 0, 0)
    if data.path or (source.loose and not data.complete):
        with suppress(OSError, InputError):
            found = [len(files) for files in loose_files(data, data_dir)]
            train, test = found if any(found) else (train, test)
    if not test:
        test = data.test_images or round(data.test_share * train)
        train = max(train - test, 0)
    if source.stand_in and source.resized:  # which are cropped to order
        train, test = data.train_images or train, data.test_images or test
    train, test = min(train, data.train_images or train), min(test, data.test_images or test)
    if aside := data.validation_images:
        train, test = train - aside, aside
    side = source.side or data.size or 0
    classes = tuple(known_classes(data, data_dir))
    return Extent(train, test, (1 if source.grey else 3, side, side), classes)
