"""A download carries on from its last byte, and ends in the right file whatever came before."""

import errno
import fcntl
import hashlib
import io
import random
import subprocess
import sys
import time
import zipfile

import pytest

from advrepro.core.errors import InputError
from advrepro.data import downloads, published
from advrepro.data.fetch import fetch, from_url

PART = 1 << 16
FILE, OTHER = (random.Random(seed).randbytes(8 * PART) for seed in (0, 1))
CHECKSUM = f"md5:{hashlib.md5(FILE).hexdigest()}"


def serve(content=FILE, *, at_most=None, ranges=True, shift=0, cap=None, hang=False):
    """Honour Range, but start `shift` bytes off, offer `cap` bytes, and send only `at_most`."""

    def reply(handler):
        status, body, headers = 200, content, {}
        if ranges and (wanted := handler.headers["Range"]):
            start = int(wanted.removeprefix("bytes=").rstrip("-")) + shift
            if start >= len(content):
                return handler.send(416, b"", {"Content-Type": "text/html"})
            status, body = 206, content[start:][:cap]
            headers = {"Content-Range": f"bytes {start}-{start + len(body) - 1}/{len(content)}"}
        handler.send(status, body[:at_most], headers | {"Content-Length": str(len(body))})
        return hang and handler.server.closing.wait()

    return reply


def get(site, folder, paths=("/file",)):
    """Download, and return all that is then in the folder."""
    target = folder / "file"
    sources = [from_url(site.url + path, CHECKSUM) for path in paths]
    fetch(sources, target, lambda draft: draft.rename(target))
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def leave_draft(folder, content):
    draft = folder / ".unfinished-file/file"
    draft.parent.mkdir()
    draft.write_bytes(content)
    return draft


@pytest.mark.parametrize("hang", [False, True], ids=["cut", "stalled"])
def test_retries_carry_on_for_as_long_as_bytes_arrive(site, tmp_path, pauses, hang):
    site.replies["/file"] = [serve(at_most=PART, hang=hang)]
    assert get(site, tmp_path) == {"file": FILE}
    assert site.ranges == [None, *(f"bytes={n * PART}-" for n in range(1, 8))]
    assert pauses == [2] * 7


@pytest.mark.parametrize("fault", [503, 404, "html"])
def test_a_later_run_carries_on(site, tmp_path, fault):
    site.replies["/file"] = [serve(at_most=3 * PART), fault]
    with pytest.raises(InputError, match="Run again later"):
        get(site, tmp_path)
    assert not (tmp_path / "file").exists()
    site.replies["/file"] = [serve()]
    assert get(site, tmp_path) == {"file": FILE}
    assert site.ranges[-1] == f"bytes={3 * PART}-"


def test_a_killed_run_is_carried_on(site, tmp_path):
    site.replies["/file"] = [serve(at_most=3 * PART, hang=True), serve()]
    script = (
        "import pathlib, sys; from advrepro.data.fetch import fetch, from_url;"
        "fetch([from_url(*sys.argv[1:3])], pathlib.Path(sys.argv[3]), print)"
    )
    arguments = [f"{site.url}/file", CHECKSUM, tmp_path / "file"]
    draft, deadline = tmp_path / ".unfinished-file/file", time.monotonic() + 25
    with subprocess.Popen([sys.executable, "-c", script, *arguments]) as run:
        while time.monotonic() < deadline:
            if draft.exists() and draft.stat().st_size == 3 * PART:
                break
            time.sleep(0.02)
        run.kill()
    assert get(site, tmp_path) == {"file": FILE}
    assert site.ranges == [None, f"bytes={3 * PART}-"]


def test_the_next_mirror_carries_on(site, tmp_path):
    site.replies = {"/first": [serve(at_most=PART), 404], "/second": [serve()]}
    assert get(site, tmp_path, ["/first", "/second"]) == {"file": FILE}
    assert (site.asked.count("/second"), site.ranges[-1]) == (1, f"bytes={PART}-")


@pytest.mark.parametrize(
    ("draft", "replies", "requests"),
    [
        pytest.param(FILE[:PART], [serve(ranges=False)], 1, id="Range is ignored"),
        pytest.param(FILE[:PART], [501, serve()], 2, id="Range is refused"),
        pytest.param(FILE[:PART], [serve(shift=-10)], 1, id="the part starts early"),
        pytest.param(FILE[:PART], [serve(shift=10)], 3, id="the part starts late"),
        pytest.param(FILE[:PART], [serve(cap=4 * PART)], 2, id="the part ends early"),
        pytest.param(FILE, [serve()], 1, id="416 for a whole draft"),
        pytest.param(FILE + b"more", [serve()], 2, id="416 for a draft that is too long"),
        pytest.param(OTHER, [serve()], 2, id="416 for a damaged draft"),
        pytest.param(OTHER[:PART], [serve()], 2, id="a damaged part"),
        pytest.param(b"", [serve(OTHER, at_most=PART), serve()], 3, id="the file changes"),
    ],
)
def test_any_draft_and_any_answer_end_in_the_right_file(site, tmp_path, draft, replies, requests):
    leave_draft(tmp_path, draft)
    site.replies["/file"] = list(replies)
    assert get(site, tmp_path) == {"file": FILE}
    assert len(site.asked) == requests


def test_a_server_that_always_starts_again_and_is_always_cut_is_given_up(site, tmp_path):
    site.replies["/file"] = [serve(at_most=PART, ranges=False)]
    with pytest.raises(InputError, match="connection was cut"):
        get(site, tmp_path)
    assert len(site.asked) == 4


def test_a_file_that_has_changed_for_good_is_refused_and_not_kept(site, tmp_path):
    site.replies["/file"] = [serve(OTHER, at_most=4 * PART)]
    with pytest.raises(InputError, match="does not have the checksum"):
        get(site, tmp_path)
    assert (len(site.asked), list(tmp_path.iterdir())) == (4, [])


def test_the_draft_of_a_run_that_is_still_going_is_left_alone(site, tmp_path):
    draft = leave_draft(tmp_path, FILE[:PART])
    site.replies["/file"] = [serve()]
    with draft.with_name("lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert get(site, tmp_path)["file"] == FILE
    assert draft.read_bytes() == FILE[:PART]


def test_a_disk_without_locks_still_resumes(site, tmp_path, monkeypatch):
    def unsupported(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(fcntl, "flock", unsupported)
    leave_draft(tmp_path, FILE[:PART])
    site.replies["/file"] = [serve()]
    assert (get(site, tmp_path), site.ranges) == ({"file": FILE}, [f"bytes={PART}-"])


@pytest.mark.parametrize("changes", [False, True])
def test_kaggle_carries_on_and_notices_a_changed_archive(site, tmp_path, monkeypatch, changes):
    def archive(photograph):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as zipped:
            zipped.writestr("pug_1.jpg", photograph)
        return buffer.getvalue()

    monkeypatch.setattr(published, "PETS_IMAGES", 1)
    site.replies = {
        "/v1/datasets.DatasetApiService/DownloadDataset": ["/storage"],
        "/storage": [serve(archive(OTHER if changes else FILE), at_most=PART), 404],
    }
    with pytest.raises(InputError):
        downloads.download("pets", tmp_path)
    site.replies["/storage"], site.ranges = [serve(archive(FILE))], []
    downloads.download("pets", tmp_path)
    assert site.ranges == [None, f"bytes={PART}-"] + [None, None] * changes
    assert [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()] == [FILE]
