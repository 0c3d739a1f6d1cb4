"""A user's own images, taken as they come."""

import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, PngImagePlugin

from advrepro.core.errors import InputError
from advrepro.data import decode
from advrepro.data.dataset import save_dataset
from advrepro.data.prepare import prepare
from advrepro.data.settings import DataSettings
from advrepro.runs.samples import first_of_each

ORANGE = Image.new("RGB", (30, 20), (200, 100, 0))


def fill(folder: Path, *names: str) -> None:
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        ORANGE.save(folder / name, "PNG")


def load(folder: Path, **settings):
    return prepare(DataSettings(source="folder", path=folder, **{"size": 8} | settings), Path())


def decoded(path: Path) -> np.ndarray:
    return decode.decode_all([path], 8, threads=1, as_shown=True)[0]


@pytest.mark.parametrize(
    ("name", "image", "colour"),
    [
        ("upper.JPG", ORANGE, (200, 100, 0)),
        ("web.webp", ORANGE, (200, 100, 0)),
        ("palette.gif", ORANGE.quantize(), (200, 100, 0)),
        ("print.jpeg", ORANGE.convert("CMYK"), (200, 100, 0)),
        ("grey é.png", Image.new("L", (5, 50), 90), (90, 90, 90)),
        ("deep.png", Image.new("I;16", (9, 9), 0x8000), (128, 128, 128)),
        ("deep.pgm", Image.new("I;16", (9, 9), 0x8000), (128, 128, 128)),
        ("clear.png", Image.new("RGBA", (9, 9), (0, 0, 0, 0)), (255, 255, 255)),
        ("half clear.png", Image.new("LA", (9, 9), (0, 128)), (127, 127, 127)),
    ],
)
def test_every_kind_of_image_keeps_its_colour(tmp_path, name, image, colour):
    fill(tmp_path, "b/other.png")
    (tmp_path / "a").mkdir()
    image.save(tmp_path / "a" / name)
    assert load(tmp_path)[0].images[0].mean(axis=(1, 2)) == pytest.approx(colour, abs=3)


@pytest.mark.parametrize(
    ("train", "test", "others"),
    [
        ("train", "val", []),
        ("Training Set", "Validation", []),
        ("seg_train", "seg_test", ["seg_pred/1.png"]),
        ("train", "valid", ["test/unlabelled.png"]),
        ("train", "test", ["val/a/1.png"]),
    ],
)
def test_the_test_split_is_known_by_its_usual_names(tmp_path, train, test, others):
    fill(tmp_path, *(f"{train}/{name}/{n}.png" for name in "ab" for n in range(5)), *others)
    fill(tmp_path, *(f"{test}/{name}.png" for name in ("a/1", "a/2", "b/1")))
    training, testing, _ = load(tmp_path, test_share=0.5)
    assert (len(training), testing.labels.tolist()) == (10, [0, 0, 1])


@pytest.mark.parametrize(
    ("splits", "message"),
    [(("train", "unseen"), "call the folder test or val"), (("val", "test"), "has no train/")],
)
def test_a_split_that_would_be_misread_is_named(tmp_path, splits, message):
    fill(tmp_path, *(f"{split}/{name}/1.png" for split in splits for name in "ab"))
    with pytest.raises(InputError, match=message):
        load(tmp_path)


def test_exif_rotation_is_applied(tmp_path):
    left_white = Image.new("L", (32, 16))
    left_white.paste(255, (0, 0, 16, 16))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6  # a quarter turn clockwise, so left becomes top
    left_white.save(tmp_path / "phone.jpg", exif=exif)
    pixels = decoded(tmp_path / "phone.jpg")
    assert pixels[:, 0].min() > 250 and pixels[:, -1].max() < 5


def test_odd_metadata_does_not_cost_an_image(tmp_path):
    turned, text_for_a_number = (274, 3, 1, b"\6"), (282, 2, 3, b"72")
    tags = struct.pack("<IH" + "HHI4s" * 2 + "I", 8, 2, *turned, *text_for_a_number, 0)
    ORANGE.save(tmp_path / "camera.jpg", exif=b"Exif\0\0II*\0" + tags)
    ORANGE.save(tmp_path / "damaged.webp", exif=b"not EXIF")
    notes = PngImagePlugin.PngInfo()
    notes.add_text("history", "x" * 3_000_000, zip=True)
    ORANGE.save(tmp_path / "edited.png", pnginfo=notes)
    for path in tmp_path.iterdir():
        assert decoded(path).mean(axis=(1, 2)) == pytest.approx((200, 100, 0), abs=3)


def test_jpegs_that_end_early_or_have_stray_bytes_load(tmp_path, caplog):
    whole, early, stray = (tmp_path / f"{name}.jpg" for name in ("whole", "early", "stray"))
    Image.radial_gradient("L").save(whole)
    content = whole.read_bytes()
    early.write_bytes(content[:-200])
    stray.write_bytes(content[:-2] + bytes(240) + content[-2:])
    assert np.array_equal(decoded(early)[:, :4], decoded(whole)[:, :4])
    assert np.array_equal(decoded(stray), decoded(whole))
    assert "early.jpg ends early" in caplog.text


def test_clutter_is_ignored_and_other_files_are_named(tmp_path, caplog):
    fill(tmp_path, "Zebra/1.png", "cafe\u0301 noir/deeper/1.png", "loose.png", "Zebra/notes.txt")
    fill(tmp_path, ".DS_Store", "__MACOSX/Zebra/._1.png", "Zebra/._1.png", "Zebra/Thumbs.db")
    train, test, record = load(tmp_path)
    assert (record.classes, len(train), len(test)) == (["caf\u00e9 noir", "Zebra"], 2, 0)
    assert "loose.png" in caplog.text and "notes.txt" in caplog.text
    assert "DS_Store" not in caplog.text


def test_train_and_test_folders_are_kept_apart(tmp_path, caplog):
    fill(tmp_path, "train/a/1.png", "train/b/1.png", "Test/b/1.png", "val/a/1.png")
    train, test, _ = load(tmp_path, test_images=100)
    assert (train.labels.tolist(), test.labels.tolist()) == ([0, 1], [1])
    assert str(tmp_path / "val") in caplog.text


def test_a_class_may_be_called_train(tmp_path):
    fill(tmp_path, "train/1.png", "bus/1.png")
    assert load(tmp_path)[2].classes == ["bus", "train"]


def test_unsplit_images_are_merged_held_out_and_limited(tmp_path):
    fill(tmp_path, *(f"{name}/{n}.png" for name in ("a_x", "a y", "b") for n in range(4)))
    train, test, record = load(tmp_path, merge_breeds=True, test_images=2, train_images=5)
    assert (record.classes, len(train), test.labels.tolist()) == (["a", "b"], 5, [0, 1])


def test_the_record_follows_the_contents_and_not_the_place(tmp_path):
    for place in ("here", "there"):
        fill(tmp_path / place / "birds", "a/1.png", "b/1.png")
    record = load(tmp_path / "here/birds")[2]
    assert record == load(tmp_path / "there/birds")[2]
    assert (record.title, record.complete, record.stand_in) == ("birds", False, False)
    ORANGE.convert("L").save(tmp_path / "here/birds/a/1.png")
    edited = load(tmp_path / "here/birds", title="My birds")[2]
    assert edited.title == "My birds" and edited.checksums != record.checksums


def test_every_unreadable_image_is_named(tmp_path):
    fill(tmp_path, "a/good.png", "b/cut.png")
    (tmp_path / "b/cut.png").write_bytes((tmp_path / "a/good.png").read_bytes()[:50])
    (tmp_path / "a/empty.jpg").touch()
    (tmp_path / "b/phone.HEIC").write_bytes(b"ftypheic")
    with pytest.raises(InputError, match=r"(?s)empty\.jpg.*phone\.HEIC"):
        load(tmp_path)
    for name in ("a/empty.jpg", "b/phone.HEIC"):
        (tmp_path / name).unlink()
    with pytest.raises(InputError, match=r"cut\.png"):  # its header is sound
        load(tmp_path)


def test_images_left_out_are_counted_and_the_unreadable_among_them_named(tmp_path, caplog):
    fill(tmp_path, "a/1.png", "b/1.png", "b/2.png")
    (tmp_path / "b/3.png").touch()
    assert len(load(tmp_path, train_images=2)[0]) == 2
    assert "Using 2 of 4 images" in caplog.text and "3.png: not an image" in caplog.text


def test_limits_stretch_to_cover_a_thousand_classes(tmp_path):
    fill(tmp_path, *(f"{name}/{n}.png" for name in range(1000) for n in range(2)))
    train, test, _ = load(tmp_path, train_images=700, test_images=200)
    assert train.labels.tolist() == test.labels.tolist() == list(range(1000))


def test_a_share_is_held_out_only_where_there_is_no_test_folder(tmp_path):
    fill(tmp_path, *(f"train/{name}/{n}.png" for name in "ab" for n in range(10)))
    assert [len(split) for split in load(tmp_path, test_share=0.2)[:2]] == [16, 4]
    fill(tmp_path, "test/a/1.png")
    assert [len(split) for split in load(tmp_path, test_share=0.2)[:2]] == [20, 1]


def test_a_star_shows_a_class_that_is_not_named(tmp_path):
    fill(tmp_path / "images", "a/1.png", "b/1.png", "c/1.png")
    save_dataset(tmp_path / "prepared", *load(tmp_path / "images"))
    _, shown = first_of_each(tmp_path / "prepared", "train", ("*", "a", "*", "*"), seed=0)
    assert shown.labels.tolist() == [1, 0, 2]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ([], "is not a folder"),
        (["1.png"], "has no folders"),
        (["a/1.png"], "2 to 1,000 classes"),
        ([f"{n}/1.png" for n in range(1001)], "has 1,001"),
        (["a/1.png", "b/1.png", "hollow/.DS_Store"], r"no images:\s+.*hollow"),
        (["train/a/1.png", "train/b/1.png", "test/c/1.png"], r"test images only:\s+c"),
    ],
)
def test_a_wrong_layout_is_explained(tmp_path, names, message):
    fill(tmp_path / "images", *names)
    with pytest.raises(InputError, match=message):
        load(tmp_path / "images")


def test_limits_on_size(tmp_path, monkeypatch):
    fill(tmp_path, "a/1.png", "b/1.png")
    with pytest.raises(InputError, match="limit is 64 GB"):
        load(tmp_path, size=200_000)
    (tmp_path / "b/vast.ppm").write_bytes(b"P6 20000 20000 255 ")
    monkeypatch.delattr(decode, "_load")  # nothing may be decoded first
    with pytest.raises(InputError, match=r"vast\.ppm: 20000 x 20000 is over 250,000,000 pixels"):
        load(tmp_path)
