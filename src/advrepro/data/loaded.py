"""What every source returns."""

from dataclasses import dataclass

from advrepro.data.dataset import Split


@dataclass(frozen=True)
class Loaded:
    title: str
    classes: list[str]
    train: Split
    test: Split
    checksums: dict[str, str]
    published_images: int | None = None  # the whole dataset's size, if a paper used it
