"""From a mock site to arrays, on small made-up files in the published layouts."""

import io
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat
from test_downloads import checksum, contents, zip_of
from test_interrupted_downloads import PART, serve

from advrepro.config.as_typed import parse
from advrepro.config.load import load
from advrepro.config.nested import shipped
from advrepro.core.errors import InputError
from advrepro.data import svhn, tiny_imagenet
from advrepro.data.contents import could_give, images_checksum, known_classes, memory_mb
from advrepro.data.downloads import download
from advrepro.data.prepare import prepare
from advrepro.data.record import DataRecord
from advrepro.data.settings import DataSettings
from advrepro.data.sources import SOURCES
from advrepro.models.class_order import implied_places
from advrepro.models.libraries import imagenet_classes

DIGITS = np.random.default_rng(0).integers(0, 256, (30, 3, 32, 32), np.uint8)
ZIP = "/tiny-imagenet-200.zip"
both = pytest.mark.parametrize("source", ["svhn", "tiny_imagenet"])


def mat_of(images: np.ndarray, labels: list[int]) -> bytes:
    buffer = io.BytesIO()
    savemat(buffer, {"X": images.transpose(2, 3, 1, 0), "y": np.array(labels, np.uint8)[:, None]})
    return buffer.getvalue()


def jpeg_of(mode: str, colour: str) -> bytes:
    buffer = io.BytesIO()
    Image.new(mode, (64, 64), colour).save(buffer, "JPEG")
    return buffer.getvalue()


@pytest.fixture
def served(site, monkeypatch):
    for name, count in (("train_32x32.mat", 30), ("test_32x32.mat", 10)):
        content = mat_of(DIGITS[:count], [1 + n % 10 for n in range(count)])
        monkeypatch.setitem(svhn.FILES, f"svhn/{name}", checksum(content))
        site.replies[f"/svhn/{name}"] = [content]
    files = {
        "train/n02/images/n02_0.JPEG": jpeg_of("L", "grey"),
        "train/n02/n02_boxes.txt": b"n02_0.JPEG\t0\t0\t63\t63\n",
        "train/n01/images/": b"",
        "train/n01/images/n01_0.JPEG": jpeg_of("RGB", "red"),
        "train/n01/images/n01_1.JPEG": jpeg_of("RGB", "red"),
        "val/images/val_0.JPEG": jpeg_of("L", "grey"),
        "val/images/val_1.JPEG": jpeg_of("RGB", "red"),
        "val/val_annotations.txt": b"val_1.JPEG\tn01\t0\t0\t9\t9\nval_0.JPEG\tn02\t0\t0\t9\t9\n",
        "test/images/test_0.JPEG": jpeg_of("RGB", "blue"),
    }
    archive = zip_of({f"tiny-imagenet-200/{name}": content for name, content in files.items()})
    monkeypatch.setattr(tiny_imagenet, "CHECKSUM", checksum(archive))
    site.replies[ZIP] = [archive]
    return site


def fetched(source, folder, **limits):
    checksums = download(source, folder)
    train, test, record = prepare(DataSettings(source=source, **limits), folder)
    assert record.checksums == checksums == {k: checksum(v) for k, v in contents(folder).items()}
    return train, test, record


def record_of(source, side, train, test):
    classes = known_classes(DataSettings(source=source), Path())
    sizes = {"shape": (3, side, side), "train_images": train, "test_images": test}
    facts = {"stand_in": False, "complete": True, "checksums": {}}
    return DataRecord(title="", source=source, classes=classes, **sizes, **facts)


def experiment_on(data):
    rest = "attacks: {fgsm: {kind: fgsm, radius: 8/255}}, network: {architecture: wide_resnet28}"
    recipe = "recipe: {optimiser: sgd, epochs: 1, batch_size: 8, rate: 0.1}"
    return load(shipped(), parse(f"mine: {{data: {data}, {rest}, {recipe}}}")).experiment("mine")


def test_svhn_keeps_its_pixels_and_reads_ten_as_zero(served, tmp_path):
    train, test, record = fetched("svhn", tmp_path)
    assert np.array_equal(train.images, DIGITS)
    assert [record.classes[label] for label in test.labels] == list("1234567890")
    assert (record.title, record.complete, train.labels.dtype) == ("SVHN", True, np.int64)


def test_tiny_imagenet_is_tested_on_val_and_has_grey_in_three_channels(served, tmp_path):
    train, test, record = fetched("tiny_imagenet", tmp_path)
    assert (record.classes, record.shape, record.complete) == (["n01", "n02"], (3, 64, 64), True)
    assert (train.labels.tolist(), test.labels.tolist()) == ([0, 0, 1], [1, 0])
    for split in (train, test):
        colours = np.array([(255, 0, 0), (128, 128, 128)])[split.labels]
        assert split.images.mean((2, 3)) == pytest.approx(colours, abs=2)


@pytest.mark.parametrize(("source", "classes"), [("svhn", 10), ("tiny_imagenet", 2)])
def test_a_subset_has_every_class_and_is_not_complete(served, tmp_path, source, classes):
    train, _, record = fetched(source, tmp_path, train_images=classes)
    assert (sorted(train.labels), record.complete) == (list(range(classes)), False)


def test_a_cut_download_carries_on(served, tmp_path):
    (whole,) = served.replies["/svhn/train_32x32.mat"]
    served.replies["/svhn/train_32x32.mat"] = [serve(whole, at_most=PART)]
    fetched("svhn", tmp_path)
    assert served.ranges == [None, f"bytes={PART}-", None]


@both
def test_other_bytes_are_refused_and_the_file_can_be_put_by_hand(served, tmp_path, source):
    path = ZIP if source == "tiny_imagenet" else "/svhn/train_32x32.mat"
    (whole,), served.replies[path] = served.replies[path], [b"other bytes"]
    with pytest.raises(InputError, match="checksum") as raised:
        download(source, tmp_path)
    assert contents(tmp_path) == {}
    Path(str(raised.value).partition("save it as ")[2]).write_bytes(whole)
    fetched(source, tmp_path)
    assert served.asked.count(path) == 1


@both
def test_a_missing_or_damaged_file_is_not_read(served, tmp_path, source):
    with pytest.raises(InputError, match="--forcerun download"):
        prepare(DataSettings(source=source), tmp_path)
    (tmp_path / next(iter(download(source, tmp_path)))).write_bytes(b"damaged")
    with pytest.raises(InputError, match="not the published file"):
        prepare(DataSettings(source=source), tmp_path)


@pytest.mark.parametrize(
    ("source", "side", "train", "test"),
    [("svhn", 32, 73_257, 26_032), ("tiny_imagenet", 64, 100_000, 10_000)],
)
def test_what_is_known_before_a_download(tmp_path, source, side, train, test):
    whole, part = DataSettings(source=source), DataSettings(source=source, train_images=500)
    record = record_of(source, side, train, test)
    assert could_give(whole, record, tmp_path) and not could_give(part, record, tmp_path)
    assert images_checksum(whole, tmp_path) is None  # the published checksum pins them
    assert memory_mb(whole, tmp_path) == 1500 + (train + test) * 3 * side**2 // 10**6


@both
def test_an_experiment_needs_only_the_source(source):
    assert experiment_on(f"{{source: {source}}}").data == DataSettings(source=source)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("{source: svhn, size: 64}", "svhn is never resized"),
        ("{source: svhn, test_images: 9}", "9 cannot cover 10 classes"),
        ("{source: tiny_imagenet, train_images: 199}", "199 cannot cover 200 classes"),
    ],
)
def test_settings_that_do_not_fit_are_refused(data, message):
    with pytest.raises(InputError, match=message):
        experiment_on(data)


def test_an_imagenet_model_knows_tiny_imagenets_classes_but_not_svhns():
    record = record_of("tiny_imagenet", 64, 1, 1)
    outputs = imagenet_classes()
    assert [outputs[place] for place in implied_places(record, 1000)] == sorted(record.classes)
    assert implied_places(record_of("svhn", 32, 1, 1), 1000) is None


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_an_entry_names_functions_that_exist_and_has_one_kind_of_size(source):
    assert all(callable(resolve_name(x)) for x in (source.loader, source.downloader) if x)
    assert source.resized != bool(source.side)
