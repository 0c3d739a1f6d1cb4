"""A job that is stopped and started again stores what an unbroken one does."""

import itertools
import json
import logging
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import cache

import pandas as pd
import pytest
import torch
from tiny_jobs import COMMON, RECIPE, SETTINGS, call

from advrepro.core import hardware
from advrepro.core.progress import log
from advrepro.data.settings import DataSettings
from advrepro.jobs import prepare
from advrepro.runs.record import read_record

# For each job, a line of its log from part-way through, and what it then logs on resuming.
MIDWAY = {
    "train": ("epoch 2 of", "resuming after epoch 2"),
    "attack": ("16 of 20 images", "resuming after 16 of 20"),
    "robustness": ("8 of 20 images done", "resuming after 8 of 20"),
    "autoattack": ("2 of 6 images", "resuming after 2 of 6"),
}

KILLED_IN_EPOCH_3 = """
import runpy, signal, torch
from advrepro.training.trainer import Trainer
torch.set_num_threads(1)
step = Trainer.step
def step_or_die(self, batch):
    if self.steps_taken == 2 * len(self.sizes) + 3:
        signal.raise_signal(signal.SIGKILL)
    return step(self, batch)
Trainer.step = step_or_die
runpy.run_module("advrepro.jobs.train", run_name="__main__", alter_sys=True)
"""


@pytest.fixture(scope="module", autouse=True)
def _one_thread():
    """The number of threads decides how sums are rounded."""
    usual = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(usual)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    images, weights = folder / "images.safetensors", folder / "weights.safetensors"
    data = DataSettings(source="digits", train_images=200, test_images=40)
    prepare.main(data=data, data_dir=folder, images=images)
    call("train", images=images, weights=weights, rows=folder / "rows.csv")
    return {"images": images, "weights": weights}


@pytest.fixture(scope="module")
def run(inputs):
    def run(job, folder, **changes):
        own = {"weights": folder / "weights"} if job == "train" else {}
        call(job, rows=folder / "rows.csv", **inputs | own | changes)
        return stored(folder)

    return run


@pytest.fixture(scope="module")
def unbroken(run, tmp_path_factory):
    return cache(lambda job: run(job, tmp_path_factory.mktemp(job)))


@pytest.fixture(autouse=True)
def _progress(caplog):
    caplog.set_level(logging.INFO, log.name)


def stored(folder):
    """All that a job left, apart from times."""
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    rows = pd.read_csv(folder / "rows.csv", dtype=str).drop(columns="seconds", errors="ignore")
    times = {"seconds", "warmup_seconds", "job_seconds", "environment", "checksums"}
    excluded = dict.fromkeys(times, True) | {"sieve": times}
    record = read_record(folder / "rows.csv").model_dump(exclude=excluded)
    return files | {"rows.csv": rows.to_csv(), "rows.json": record}


@contextmanager
def terminated_at(line):
    def watch(record):
        if line in record.getMessage():
            signal.raise_signal(signal.SIGTERM)
        return True

    log.addFilter(watch)
    try:
        with pytest.raises(SystemExit, match="143"):
            yield
    finally:
        log.removeFilter(watch)


@pytest.mark.parametrize("job", SETTINGS)
def test_sigterm_loses_no_finished_work(job, run, unbroken, tmp_path, caplog):
    midway, resuming = MIDWAY[job]
    with terminated_at(midway):
        run(job, tmp_path, save_seconds=1e9)
    caplog.clear()
    resumed = run(job, tmp_path)
    assert resuming in caplog.text
    assert midway not in caplog.text.replace(resuming, "")
    assert resumed == unbroken(job)


def test_sigkill_loses_only_the_epoch_in_progress(run, inputs, unbroken, tmp_path, caplog):
    settings = json.dumps(COMMON | SETTINGS["train"] | {"save_seconds": 0})
    options = ["--settings", settings, "--images", inputs["images"]]
    options += ["--weights", tmp_path / "weights", "--rows", tmp_path / "rows.csv"]
    killed = subprocess.run([sys.executable, "-c", KILLED_IN_EPOCH_3, *options])
    assert killed.returncode == -signal.SIGKILL
    assert run("train", tmp_path) == unbroken("train")
    assert "resuming after epoch 2" in caplog.text


@pytest.mark.parametrize("job", ["train", "attack"])
def test_the_seconds_are_those_of_the_work_in_both_attempts(job, run, tmp_path, monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(hardware.Stopwatch, "_now", lambda self: next(ticks))
    run(job, tmp_path / "unbroken")
    with terminated_at(MIDWAY[job][0]):
        run(job, tmp_path / "resumed")
    ticks = itertools.count(10**6)  # a long wait in the queue
    run(job, tmp_path / "resumed")
    whole, resumed = (read_record(tmp_path / name / "rows.csv") for name in ("unbroken", "resumed"))
    assert resumed.seconds == whole.seconds > 0


@pytest.mark.parametrize("change", ["settings", "code", "input"])
@pytest.mark.parametrize("job", ["train", "robustness"])
def test_state_from_another_job_is_ignored(job, change, run, inputs, tmp_path, caplog, monkeypatch):
    name = "images" if job == "train" else "weights"
    arguments = {name: shutil.copy(inputs[name], tmp_path)}
    with terminated_at(MIDWAY[job][0]):
        run(job, tmp_path / "run", **arguments)
    if change == "settings":
        arguments["seed"] = 1
    elif change == "code":
        monkeypatch.setattr("advrepro.runs.run._code_hash", lambda *names: "edited")
    else:
        shutil.copy(inputs[name], tmp_path)  # as when its rule has run again
    run(job, tmp_path / "run", **arguments)
    assert "ignoring" in caplog.text
    assert "resuming after" not in caplog.text


def test_training_that_had_stopped_early_does_not_go_on(run, tmp_path):
    recipe = RECIPE | {"stop_at_accuracy": 0.01}
    with terminated_at("epoch 1 of"):
        run("train", tmp_path, recipe=recipe)
    run("train", tmp_path, recipe=recipe)
    assert pd.read_csv(tmp_path / "rows.csv").epoch.tolist() == [1]


@pytest.mark.parametrize("job", ["attack", "robustness"])
def test_chunks_change_no_row(job, run, tmp_path):
    run(job, tmp_path / "chunked")
    run(job, tmp_path / "whole", chunk=20)
    chunked, whole = (tmp_path / name / "rows.csv" for name in ("chunked", "whole"))
    pd.testing.assert_frame_equal(pd.read_csv(chunked), pd.read_csv(whole), atol=1e-4)
    assert read_record(chunked).passes == pytest.approx(read_record(whole).passes, rel=0.05)


@pytest.mark.parametrize("job", ["train", "attack"])
def test_the_seed_decides_the_rows(job, run, unbroken, tmp_path):
    assert run(job, tmp_path / "same") == unbroken(job)
    assert run(job, tmp_path / "other", seed=1)["rows.csv"] != unbroken(job)["rows.csv"]


@pytest.mark.parametrize("batch_size", [30, 200], ids=["mid_epoch", "in_an_epochs_last_step"])
def test_a_diverged_network_is_stored_and_answers_nothing(batch_size, run, tmp_path):
    recipe = RECIPE | {"rate": 1e30, "peak_at": None, "batch_size": batch_size}
    run("train", tmp_path, recipe=recipe)
    assert pd.read_csv(tmp_path / "rows.csv").loss.tail(1).isna().all()
    for job in ("robustness", "autoattack"):
        run(job, tmp_path, weights=tmp_path / "weights")
        answers = pd.read_csv(tmp_path / "rows.csv").drop(columns=["image", "label"])
        assert (answers == -1).all(axis=None)
