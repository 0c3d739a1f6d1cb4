"""The published datasets and the stand-ins."""

import numpy as np
import pytest
from PIL import Image

from advrepro.core.errors import InputError
from advrepro.data import published
from advrepro.data.dataset import read_record, read_split
from advrepro.data.prepare import prepare
from advrepro.data.settings import DataSettings
from advrepro.data.subsets import hold_out, subset
from advrepro.jobs.prepare import main

RARE = np.array([0] * 97 + [1, 2, 2])


@pytest.fixture
def four_pets(tmp_path):
    folder = tmp_path / published.PETS_FOLDER
    folder.mkdir(parents=True)
    for name in ["Sphynx_1", "english_setter_1", "english_setter_2", "english_cocker_spaniel_1"]:
        Image.new("RGB", (9, 5)).save(folder / f"{name}.jpg")
    return tmp_path


def test_a_subset_is_fixed_and_keeps_every_class():
    assert RARE[subset(RARE, 3)].tolist() == [0, 1, 2]
    assert set(subset(RARE, 10)) < set(subset(RARE, 20))
    assert subset(RARE, 500).tolist() == list(range(100))
    with pytest.raises(InputError, match="2 images cannot cover 3 classes"):
        subset(RARE, 2)


@pytest.mark.parametrize(("most", "held"), [(None, 0), (10, 10), (500, 50)])
def test_holding_out_leaves_every_class_for_training(most, held):
    train, test = hold_out(RARE, most)
    assert (len(test), set(RARE[train])) == (held, {0, 1, 2})
    assert sorted([*train, *test]) == list(range(100))


def test_digits_are_shuffled_and_marked_as_a_stand_in(tmp_path):
    train, test, record = prepare(DataSettings(source="digits"), tmp_path)
    assert (len(train), len(test), record.shape) == (4000, 1000, (1, 28, 28))
    assert np.bincount(test.labels, minlength=10).min() > 70
    assert (record.stand_in, record.complete) == (True, False)


def test_photos_are_balanced_repeatable_and_share_no_crop(tmp_path):
    data = DataSettings(source="photos", size=16, train_images=80, test_images=40)
    train, test, record = prepare(data, tmp_path)
    assert {"cat", "astronaut", "coffee"} < set(record.classes)
    assert (record.stand_in, np.bincount(train.labels).tolist()) == (True, [10] * 8)
    assert not {image.tobytes() for image in train.images} & {i.tobytes() for i in test.images}
    assert np.array_equal(prepare(data, tmp_path)[0].images, train.images)


def test_mnist(published_data):
    train, test, record = prepare(DataSettings(source="mnist"), published_data)
    assert (len(train), len(test), record.complete, record.stand_in) == (60000, 10000, True, False)
    assert test.labels[:5].tolist() == [7, 2, 1, 0, 4]
    assert train.images.mean() / 255 == pytest.approx(0.1307, abs=1e-4)


def test_cifar10(published_data):
    train, test, record = prepare(DataSettings(source="cifar10", test_images=50), published_data)
    assert (len(train), len(test), record.complete) == (50000, 50, False)
    assert record.classes[train.labels[0]] == "frog"
    means = train.images.mean(axis=(0, 2, 3)) / 255
    assert means == pytest.approx([0.4914, 0.4822, 0.4465], abs=1e-4)


def test_pets_match_the_authors_classes_and_pixels(published_data):
    data = DataSettings(source="pets", size=32, merge_breeds=True, complete=False)
    train, test, record = prepare(data, published_data)
    paths = sorted((published_data / published.PETS_FOLDER).glob("*.jpg"), key=lambda p: p.name)
    assert (len(train), len(test), len(record.classes)) == (len(paths), 0, 35)
    assert record.classes[:3] == ["Abyssinian", "american", "basset"]
    assert [record.classes[n] for n in train.labels] == [p.name.split("_")[0] for p in paths]
    assert str(published_data) not in record.model_dump_json()
    for name in ["Abyssinian_1.jpg", "Abyssinian_34.jpg", "Abyssinian_5.jpg"]:  # JPEG, GIF, PNG
        path = paths[0].with_name(name)
        expected = Image.open(path).convert("RGB").resize((32, 32), Image.Resampling.BILINEAR)
        assert np.array_equal(train.images[paths.index(path)].transpose(1, 2, 0), expected)


def test_incomplete_pets_are_refused_unless_allowed(four_pets):
    with pytest.raises(InputError, match=r"holds 4 photographs.*7,390.*complete: false"):
        prepare(DataSettings(source="pets", size=8), four_pets)
    record = prepare(DataSettings(source="pets", size=8, complete=False), four_pets)[2]
    assert record.classes == ["english_cocker_spaniel", "english_setter", "Sphynx"]
    assert not record.complete


def test_the_job_stores_whole_pets_with_an_empty_test_split(four_pets, monkeypatch):
    monkeypatch.setattr(published, "PETS_IMAGES", 4)
    stored = four_pets / "pets.safetensors"
    main(DataSettings(source="pets", size=8, merge_breeds=True), four_pets, stored)
    assert read_record(stored).complete
    assert read_split(stored, "train").labels.tolist() == [1, 0, 0, 0]
    assert read_split(stored, "test").images.shape == (0, 3, 8, 8)
