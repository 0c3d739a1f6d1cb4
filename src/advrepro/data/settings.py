"""Which images an experiment uses."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from advrepro.core.fields import Count, CountOrAll, Folder, Real, Settings
from advrepro.data.listing import as_text
from advrepro.data.sources import SOURCES

ANY_CLASS = "*"  # in `shown`: the next class that is not named


class DataSettings(Settings):
    # digits and photos are the demo's stand-ins; folder is a folder per class at `path`.
    source: Literal[*SOURCES]  # type: ignore[valid-type]
    size: Count | None = None  # side in pixels, for pets, photos and folder
    train_images: CountOrAll = None  # a fixed random subset
    test_images: CountOrAll = None
    # Held out if test_images is not set. With 1, nothing is held out and all are test images.
    test_share: Annotated[Real, Field(ge=0, le=1)] = 0.0
    # For choosing settings: so many training images, never trained on, replace the test images.
    validation_images: Count | None = None
    # For Pets: label by the file name's first word, as the authors did, which gives 35 classes.
    merge_breeds: bool = False
    complete: bool = True  # refuse a dataset that has files missing
    path: Folder | None = None
    title: str | None = None  # what the report calls a folder's images

    @property
    def folder_title(self) -> str | None:
        return (self.title or as_text(self.path.resolve().name)) if self.path else None

    def meaning(self) -> dict[str, Any]:
        """The settings that choose among the images. Those count by their content."""
        return self.model_dump(mode="json", exclude={"path", "title", "complete"})

    @model_validator(mode="after")
    def _source_has_what_it_needs(self) -> Self:
        if 0.5 < self.test_share < 1:
            raise ValueError("test_share can be up to 0.5, or 1 if nothing is trained")
        if self.source == "folder" and self.path is None:
            raise ValueError("source: folder needs a path")
        if self.source != "folder" and self.path is not None:
            raise ValueError(f"path is read only with source: folder, not {self.source}")
        if SOURCES[self.source].resized and self.size is None:
            raise ValueError(f"source: {self.source} needs a size")
        return self
