"""Training images in place of the test images, and a dataset's size before it is read."""

from pathlib import Path

import pytest

from advrepro.core.errors import InputError
from advrepro.data.extent import extent_of
from advrepro.data.prepare import prepare
from advrepro.data.settings import DataSettings


def contents(split):
    return {image.tobytes() for image in split.images}


def test_validation_images_are_neither_trained_on_nor_test_images():
    whole, test, _ = prepare(DataSettings(source="digits"), Path())
    train, aside, record = prepare(DataSettings(source="digits", validation_images=300), Path())
    assert (len(train), len(aside)) == (3700, 300) and "validation" in record.title
    assert contents(train) | contents(aside) == contents(whole)
    assert not contents(aside) & (contents(train) | contents(test))
    with pytest.raises(InputError, match=r"data\.validation_images: 2,001 is over half"):
        prepare(DataSettings(source="digits", validation_images=2001), Path())


@pytest.mark.parametrize(
    "settings",
    [
        {"source": "digits", "train_images": 9000, "test_images": 20},
        {"source": "digits", "train_images": 200, "validation_images": 50},
        {"source": "photos", "size": 8, "train_images": 30, "test_images": 600},
    ],
)
def test_the_extent_is_that_of_the_prepared_images(settings):
    data = DataSettings(**settings)
    record = prepare(data, Path())[2]
    sizes = record.train_images, record.test_images
    assert extent_of(data, Path()) == (*sizes, record.shape, tuple(record.classes))
