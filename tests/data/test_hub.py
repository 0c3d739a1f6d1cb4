"""The ResNets obey Hugging Face's settings, which its client reads once, on import."""

import hashlib
import os
import subprocess
import sys

import pytest

from advrepro.data.downloads import ON_THE_HUB

REPOSITORY, REVISION = ON_THE_HUB["resnet18"]
ADDRESS = f"/{REPOSITORY}/resolve/{REVISION}/model.safetensors"
WEIGHTS = b"the published weights"
DIGEST = hashlib.sha256(WEIGHTS).hexdigest()
FILE = "models/resnet18.tv_in1k.safetensors"
SECRET = "s3cr3t"
JOB = f"""
from advrepro.data.checkpoints import CHECKPOINTS
from advrepro.jobs.download import main, run
CHECKPOINTS["resnet18"] = ("{FILE}", "sha256:{DIGEST}")
run(main)
"""


def resolve(handler):
    """As the hub does: describe the file, and redirect to a signed address on another host."""
    storage = f"http://localhost:{handler.server.server_port}/storage?signature={SECRET}"
    described = {"X-Repo-Commit": REVISION, "X-Linked-Etag": DIGEST}
    handler.send(302, b"", described | {"X-Linked-Size": str(len(WEIGHTS)), "Location": storage})


@pytest.fixture
def download(site, tmp_path):
    site.replies = {ADDRESS: [resolve], "/storage": [WEIGHTS]}
    others = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    ours = {"HF_ENDPOINT": site.url, "HF_HOME": str(tmp_path / "hub"), "HF_TOKEN": SECRET}

    def into(folder, **settings):
        """The job's log, and the file that it left."""
        command = [sys.executable, "-c", JOB, "--settings", '{"name": "resnet18"}']
        command += ["--data-dir", tmp_path / folder, "--receipt", tmp_path / "receipt"]
        job = subprocess.run(command, env=others | ours | settings, capture_output=True, text=True)
        assert SECRET not in job.stdout + job.stderr
        file = tmp_path / folder / FILE
        assert file.exists() == (job.returncode == 0)
        return job.stderr, file.exists() and file.read_bytes()

    return into


def test_the_endpoint_fills_the_cache_which_then_serves_offline(site, download, tmp_path):
    assert download("first")[1] == WEIGHTS
    assert ADDRESS in site.asked
    site.asked.clear()
    assert download("second", HF_HUB_OFFLINE="1")[1] == WEIGHTS
    assert site.asked == []
    assert not (tmp_path / "second" / FILE).is_symlink()


def test_offline_with_an_empty_cache_names_the_setting(site, download, tmp_path):
    with_password = site.url.replace("//", f"//me:{SECRET}@")
    log, file = download("data", HF_HUB_OFFLINE="1", HF_ENDPOINT=with_password)
    assert (file, site.asked) == (False, [])
    assert "HF_HUB_OFFLINE is set" in log
    assert f"fetch {site.url}{ADDRESS} by hand and save it as {tmp_path / 'data' / FILE}" in log


def test_a_cut_connection_is_retried_without_logging_the_signed_address(site, download):
    def cut(handler):
        handler.send(200, WEIGHTS[:4], {"Content-Length": str(len(WEIGHTS))})

    site.replies["/storage"] = [cut, WEIGHTS]
    log, file = download("data")
    assert (file, site.asked.count("/storage")) == (WEIGHTS, 2)
    assert "could not get" not in log


def test_a_damaged_cache_is_passed_over(download, tmp_path):
    download("first")
    (cached,) = (tmp_path / "hub").rglob("model.safetensors")
    cached.write_bytes(b"damaged")
    log, file = download("second")
    assert file == WEIGHTS
    assert f"{cached} does not have the checksum" in log


def test_a_cache_that_cannot_be_written_is_passed_over(download, tmp_path):
    (tmp_path / "no folder").touch()
    assert download("data", HF_HUB_CACHE=str(tmp_path / "no folder"))[1] == WEIGHTS


def test_other_weights_are_refused(site, download):
    site.replies["/storage"] = [WEIGHTS.upper()]
    log, file = download("data")
    assert not file
    assert "the file that it sent does not have the checksum" in log
