"""Each fault ends in a good file, or in a message with the cause and where to put the file."""

import hashlib
import io
import json
import logging
import pickle
import socket
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import pytest

from advrepro.core import progress
from advrepro.core.errors import InputError
from advrepro.data import downloads, published
from advrepro.data.archives import unpack
from advrepro.data.checkpoints import CHECKPOINTS, checkpoint_path
from advrepro.data.downloads import download
from advrepro.data.prepare import prepare
from advrepro.data.settings import DataSettings

GOOD = b"the published bytes"
KAGGLE = "/v1/datasets.DatasetApiService/DownloadDataset"
PETS = {"images/pug_1.jpg": b"1", "images/pug_2.jpg": b"2", "images/Bengal_1.jpg": b"3"}
SECRET = "s3cr3t"


def checksum(content: bytes) -> str:
    return f"md5:{hashlib.md5(content).hexdigest()}"


def tar_of(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def zip_of(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    return buffer.getvalue()


def contents(folder: Path) -> dict[str, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def lenet(site, monkeypatch, tmp_path) -> Path:
    monkeypatch.setitem(CHECKPOINTS, "lenet", (CHECKPOINTS["lenet"][0], checksum(GOOD)))
    return checkpoint_path("lenet", tmp_path)


@pytest.fixture
def cifar_archive(site, monkeypatch) -> bytes:
    batch = {"data": np.arange(2 * 3072).reshape(2, -1).astype(np.uint8), "fine_labels": [1, 0]}
    parts = {"train": batch, "test": batch, "meta": {"fine_label_names": ["apple", "bee"]}}
    files = {f"cifar-100-python/{name}": pickle.dumps(part) for name, part in parts.items()}
    archive = tar_of(files)
    monkeypatch.setitem(published.CIFAR, "cifar100", {k: checksum(v) for k, v in files.items()})
    monkeypatch.setitem(downloads.CIFAR_ARCHIVES, "cifar100", ("c.tar.gz", checksum(archive)))
    return archive


@pytest.fixture
def oxford_archive(site, monkeypatch) -> bytes:
    archive = tar_of(PETS | {"images/pug_1.mat": b"no image"})
    monkeypatch.setattr(published, "PETS_IMAGES", len(PETS))
    monkeypatch.setattr(downloads, "PETS_ARCHIVE", ("images.tar.gz", checksum(archive)))
    return archive


@pytest.mark.parametrize("fault", ["cut", "stall", "silence", 429, 503])
def test_a_passing_fault_is_retried(site, lenet, tmp_path, fault):
    site.replies["/lenet"] = [fault, GOOD]
    assert download("lenet", tmp_path) == {"models/lenet_mnist_model.pth": checksum(GOOD)}
    assert contents(tmp_path) == {"models/lenet_mnist_model.pth": GOOD}


def test_pauses_grow_and_respect_retry_after(site, lenet, tmp_path, pauses):
    site.replies["/lenet"] = [429, 503, 503, GOOD]
    download("lenet", tmp_path)
    assert pauses == [7, 6, 18]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("cut", "connection was cut"),
        ("stall", "stalled"),
        (429, "HTTP 429"),
        (503, "HTTP 503"),
        (404, "HTTP 404"),
        ("html", "HTML page"),
        (b"other bytes", "checksum"),
    ],
)
def test_a_lasting_fault_is_explained_and_leaves_nothing(site, lenet, tmp_path, fault, cause):
    site.replies["/lenet"] = [fault]
    with pytest.raises(InputError, match=cause) as raised:
        download("lenet", tmp_path)
    assert f"save it as {lenet}" in str(raised.value)
    assert list(lenet.parent.iterdir()) == []


def test_progress_is_logged_as_lines(site, lenet, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    caplog.set_level(logging.INFO, "advrepro")
    site.replies["/lenet"] = [GOOD]
    download("lenet", tmp_path)
    assert "lenet_mnist_model.pth: 0 of 0 MB" in caplog.messages


def test_a_dead_mirror_is_passed_over(site, tmp_path, monkeypatch):
    monkeypatch.setattr(published, "MNIST", {"MNIST/raw/digits.gz": checksum(GOOD)})
    site.replies["/second/digits.gz"] = [GOOD]
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        downloads.MNIST_MIRRORS[0] = f"http://127.0.0.1:{not_listening.getsockname()[1]}"
        download("mnist", tmp_path)
    assert contents(tmp_path) == {"MNIST/raw/digits.gz": GOOD}


def test_the_address_to_fetch_by_hand_is_the_first_that_has_the_very_file(
    site, oxford_archive, tmp_path
):
    with pytest.raises(InputError, match=f"fetch {site.url}/first/train-images"):
        download("mnist", tmp_path)
    with pytest.raises(InputError, match=f"fetch {site.url}/oxford/images"):
        download("pets", tmp_path)


def test_a_wrong_file_in_data_dir_is_named_and_left_alone(site, lenet, tmp_path):
    lenet.parent.mkdir()
    lenet.write_bytes(b"mine")
    with pytest.raises(InputError, match=r"lenet_mnist_model\.pth is not the published file"):
        download("lenet", tmp_path)
    assert (lenet.read_bytes(), site.asked) == (b"mine", [])


def test_a_data_dir_that_cannot_be_written_is_explained(lenet, tmp_path):
    (tmp_path / "models").touch()
    with pytest.raises(InputError, match="Set data_dir"):
        download("lenet", tmp_path)


@pytest.mark.parametrize("name", ["mnist", "cifar10", "pets", "lenet"])
def test_good_files_are_used_with_no_request_and_no_write(site, published_data, name):
    def times():
        return {path: path.stat().st_mtime_ns for path in published_data.glob("**/")}

    before = times()
    assert download(name, published_data)
    assert (site.asked, times()) == ([], before)


def test_cifar_goes_from_download_to_arrays(site, cifar_archive, tmp_path):
    site.replies["/c.tar.gz"] = [cifar_archive]
    assert download("cifar100", tmp_path).keys() == contents(tmp_path).keys()
    train, _, record = prepare(DataSettings(source="cifar100"), tmp_path)
    assert (record.title, record.classes) == ("CIFAR-100", ["apple", "bee"])
    assert (train.labels.tolist(), train.images[0, 0, 1, 2]) == ([1, 0], 34)


def test_a_cifar_archive_put_by_hand_supplies_only_what_is_missing(site, cifar_archive, tmp_path):
    (tmp_path / "c.tar.gz").write_bytes(cifar_archive)
    download("cifar100", tmp_path)
    whole, kept = contents(tmp_path), tmp_path / "cifar-100-python/train"
    inode = kept.stat().st_ino
    kept.with_name("test").unlink()
    download("cifar100", tmp_path)
    assert (contents(tmp_path), kept.stat().st_ino, site.asked) == (whole, inode, [])


def test_a_pickle_is_not_opened_before_its_checksum_passes(tmp_path, monkeypatch):
    (tmp_path / "cifar-100-python").mkdir()
    for name in published.CIFAR["cifar100"]:
        (tmp_path / name).write_bytes(pickle.dumps({}))
    monkeypatch.setattr(pickle, "loads", lambda *_, **__: pytest.fail("unpickled"))
    with pytest.raises(InputError, match="not the published file"):
        prepare(DataSettings(source="cifar100"), tmp_path)


@pytest.mark.parametrize("pack", [tar_of, zip_of])
def test_an_archive_cannot_write_outside_its_folder(tmp_path, pack):
    archive = tmp_path / "archive"
    archive.write_bytes(pack({"../up": b"1", str(tmp_path / "absolute"): b"2"}))
    unpack(archive, tmp_path / "inside", lambda name: True)
    assert contents(tmp_path).keys() == {"archive", "inside/up", "inside/absolute"}


def test_links_in_an_archive_are_left_out(tmp_path):
    with tarfile.open(tmp_path / "archive", "w") as tar:
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, "../archive"
        tar.addfile(link)
    unpack(tmp_path / "archive", tmp_path / "inside", lambda name: True)
    assert list((tmp_path / "inside").iterdir()) == []


def test_pets_come_from_kaggle_with_no_credentials(site, oxford_archive, tmp_path):
    site.replies[KAGGLE] = [503, "/storage"]
    site.replies["/storage"] = ["cut", zip_of(PETS | {f"images/{k}": v for k, v in PETS.items()})]
    download("pets", tmp_path)
    assert contents(tmp_path / "oxford-iiit-pet") == PETS
    assert set(site.authorizations) == {None}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (401, "Set KAGGLE_API_TOKEN"),
        (403, "HTTP 403"),
        ("silence", "stalled"),
        ("html", "HTML page"),
        (b"no archive", "not a whole zip"),
        (zip_of({"pug_1.jpg": b"1"}), "holds 1 photographs, not 3"),
    ],
    ids=["401", "403", "silence", "html", "junk", "incomplete"],
)
def test_pets_come_from_oxford_when_kaggle_fails(
    site, oxford_archive, tmp_path, caplog, fault, cause
):
    site.replies = {KAGGLE: [fault], "/oxford/images.tar.gz": [oxford_archive]}
    download("pets", tmp_path)
    assert contents(tmp_path / "oxford-iiit-pet") == PETS
    assert cause in caplog.text


def test_the_pets_archive_can_be_put_where_the_message_says(site, oxford_archive, tmp_path):
    with pytest.raises(InputError) as raised:
        download("pets", tmp_path)
    assert contents(tmp_path) == {}
    Path(str(raised.value).partition("save it as ")[2]).write_bytes(oxford_archive)
    download("pets", tmp_path)
    assert contents(tmp_path / "oxford-iiit-pet") == PETS | {"images.tar.gz": oxford_archive}


@pytest.mark.parametrize("token", [SECRET, f"{SECRET}\r\n"], ids=["valid", "with a line end"])
def test_credentials_and_signed_addresses_reach_no_output(
    site, oxford_archive, tmp_path, monkeypatch, caplog, capfd, token
):
    monkeypatch.setenv("KAGGLE_API_TOKEN", token)
    caplog.set_level(logging.DEBUG, "advrepro")
    account = json.dumps({"active": True, "username": "someone"}).encode()
    site.replies["/v1/security.OAuthService/IntrospectToken"] = [account]
    site.replies |= {KAGGLE: [f"/storage?signature={SECRET}"], "/storage": [503]}
    with pytest.raises(InputError) as raised:
        download("pets", tmp_path)
    assert (f"Bearer {SECRET}" in site.authorizations) == (token == SECRET)
    assert SECRET not in "".join([str(raised.value), caplog.text, *capfd.readouterr()])
