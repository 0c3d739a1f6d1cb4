"""Real runs of a tiny workflow: killed, out of disk, diverged, and copied elsewhere."""

import os
import random
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest
import yaml
from checkouts import Checkout

from advrepro.runs.record import read_record

TABLE = "mirp_table4"
FORMAT_1 = Path(__file__).with_name("format1")  # as version 0.2.0 stored them, less the weights
DIGITS = {"train_images": 300, "test_images": 40}
TINY = {
    "tables": {TABLE: {"methods": ["mirp"]}},
    "cifar10": {
        "data": DIGITS,
        "recipe": {"epochs": 8, "batch_size": 20},
        "probe": {"images": 20, "steps": 2},
        "evaluation": {"images": 40, "steps": 10, "restarts": 2},
    },
}


def tiny_project(root, **settings):
    """It saves after every epoch and every 16 images, as a long run would."""
    project = Checkout(root, **TINY | settings)
    project.edit("src/advrepro/runs/saved_state.py", "SAVE_SECONDS = ", "SAVE_SECONDS = 0 * ")
    project.edit("src/advrepro/runs/job.py", "CHUNK_BYTES = ", "CHUNK_BYTES = 0 * ")
    return project


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    project = tiny_project(tmp_path_factory.mktemp("unbroken"))
    project.run(TABLE)
    return project


def kill(project, process):
    """SIGKILL Snakemake and its jobs, and then do as the docs say."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    output, _ = process.communicate()
    project.run("--unlock")
    return output


def assert_same_results(project, expected, *items):
    def files(checkout):
        paths = (path.relative_to(checkout.results) for path in checkout.results.rglob("*"))
        return {path for path in paths if path.parts[0] != "logs"}

    assert files(project) == files(expected)  # so no draft or saved state is left
    for item in items:
        assert project.table(item) == expected.table(item)
    for name in files(expected):
        if name.parts[0] == "weights" and name.suffix == ".safetensors":
            assert (project.results / name).read_bytes() == (expected.results / name).read_bytes()


def test_a_second_run_does_nothing(unbroken):
    assert "Nothing to be done" in unbroken.run(TABLE)
    assert "Nothing to be done" in unbroken.run("results/demo/runs/cifar10/mirp/seed0/training.csv")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"cifar10": {"data": {"source": "folder", "path": "gone"}}}, "gone is not a folder"),
        ({"cifar10": {"network": {"architecture": "net.py:net"}}}, "ZeroDivisionError"),
    ],
    ids=["in prepare", "in training"],
)
def test_a_failed_rerun_fails_again(tmp_path, change, message):
    project = tiny_project(tmp_path)
    (tmp_path / "net.py").write_text("def net(): return 1 / 0")
    project.run(TABLE, cifar10={"recipe": {"epochs": 1}})
    for target in (TABLE, f"results/demo/tables/{TABLE}.csv"):
        assert message in project.run(target, fails=True, **change)


def test_a_run_killed_in_training_and_in_evaluation_ends_the_same(unbroken, tmp_path):
    project = tiny_project(tmp_path)
    for line in ("epoch 2 of 8", "16 of 40 images done"):
        process = project.start(TABLE, "-p")
        assert any(line in each for each in process.stdout)
        kill(project, process)
    project.run(TABLE)
    assert_same_results(project, unbroken, TABLE)


@pytest.mark.skipif("ADVREPRO_KILLS" not in os.environ, reason="slow; set ADVREPRO_KILLS=20")
def test_a_run_killed_at_random_moments_ends_the_same(tmp_path):
    items = [TABLE, "fogdm_table2"]
    mnist = {"data": DIGITS, "recipe": {"epochs": 10}, "sample": {"images": 40}}
    settings = {"mnist": mnist, "tables": {TABLE: {"methods": ["mirp", "fgsm"]}}}
    expected, project = (tiny_project(tmp_path / name, **settings) for name in ("whole", "killed"))
    began = time.monotonic()
    expected.run(*items)
    kills, moments = int(os.environ["ADVREPRO_KILLS"]), random.Random(0)
    longest = max(0.2, 2 / kills) * (time.monotonic() - began)  # room for a job or two to finish

    while kills:
        process = project.start(*items)
        time.sleep(moment := moments.uniform(0, longest))
        finished = process.poll() is not None
        output = kill(project, process)
        print(f"after {moment:.1f} s:", *output.splitlines()[-1:])
        if finished:
            assert process.returncode == 0, output
            assert_same_results(project, expected, *items)
            shutil.rmtree(project.results)
        else:
            kills -= 1
    project.run(*items)
    assert_same_results(project, expected, *items)


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", tmp_path]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a small tmpfs needs root")
    yield tmp_path
    subprocess.run(["umount", tmp_path], check=True)


def test_a_run_that_fills_the_disk_ends_the_same_once_there_is_room(unbroken, small_disk):
    project = tiny_project(small_disk)
    ballast = small_disk / "ballast"
    # Room for the images, the logs and one saved state, but not for the next state's draft.
    ballast.write_bytes(bytes(shutil.disk_usage(small_disk).free - 3_700_000))
    assert "No space left on device" in project.run(TABLE, fails=True)
    ballast.unlink()
    assert "resuming after epoch 1" in project.run(TABLE, "-p")
    assert_same_results(project, unbroken, TABLE)


def test_a_copied_run_is_judged_by_its_own_record(unbroken, tmp_path):
    laptop = tiny_project(tmp_path, device="auto")
    laptop.forbid_torch()
    shutil.copytree(unbroken.results / "runs", laptop.results / "runs")
    laptop.run(TABLE)
    assert laptop.table(TABLE) == unbroken.table(TABLE)
    shutil.rmtree(tmp_path / ".snakemake")
    said = laptop.run(TABLE, "--dry-run", cifar10={"recipe": {"epochs": 9}})
    assert "training.csv is to be made again: recipe.epochs was 8, and is now 9" in said


def test_a_setting_that_is_changed_and_changed_back_costs_no_training(unbroken, tmp_path):
    project = tiny_project(tmp_path)
    shutil.copytree(unbroken.results, project.results)
    project.run(TABLE, cifar10={"recipe": {"epochs": 1}})
    assert "for 1 epoch" in (project.results / f"tables/{TABLE}.html").read_text()
    project.forbid_torch()
    project.run(TABLE)
    (project.results / f"tables/{TABLE}.csv").write_text("edited")
    project.run(TABLE)
    assert "for 8 epochs" in (project.results / f"tables/{TABLE}.html").read_text()
    assert len(list(project.results.glob("superseded/**/*.safetensors"))) == 1
    project.run("clear_superseded")
    assert_same_results(project, unbroken, TABLE)


def test_runs_of_format_1_give_the_same_tables_and_are_not_made_again(tmp_path):
    project = Checkout(tmp_path, **yaml.safe_load((FORMAT_1 / "mine.yaml").read_bytes()))
    project.forbid_torch()
    shutil.copytree(FORMAT_1 / "runs", project.results / "runs")
    longer = {"cifar10": {"recipe": {"epochs": 2}}}
    for _ in ("as they were stored", "once they are brought up to date"):
        assert "runs/cifar10/mirp/seed0/training" in project.plan(TABLE, **longer)
        project.run(TABLE, "fogdm_table2")
    for stored in (FORMAT_1 / "tables").iterdir():
        assert (project.results / "tables" / stored.name).read_text() == stored.read_text()
    assert {read_record(file).format for file in project.results.glob("runs/**/*.csv")} == {2}


def test_copied_runs_are_not_trained_over_for_want_of_their_weights(unbroken, tmp_path):
    laptop = tiny_project(tmp_path)
    shutil.copytree(unbroken.results / "runs", laptop.results / "runs")
    next(laptop.results.rglob("robustness.csv")).unlink()
    assert "would be trained over" in laptop.run(TABLE, fails=True)
    assert not (laptop.results / "weights").exists() and any(laptop.results.rglob("training.csv"))


def test_a_diverged_network_is_flagged_and_the_table_is_still_made(tmp_path):
    project = tiny_project(tmp_path)
    project.run(TABLE, cifar10={"recipe": {"rate": 1e30}})
    (row,) = (row for row in project.table(TABLE) if row["metric"] == "accuracy")
    assert "diverged in epoch 1" in row["flags"]
    assert float(row["value"]) == 0


def test_asking_for_cuda_with_no_gpu_is_a_clear_error(unbroken, tmp_path):
    project = tiny_project(tmp_path, device="cuda")
    shutil.copytree(unbroken.results / "images", project.results / "images")
    output = project.run(TABLE, fails=True)
    assert "device: cuda was asked for, but PyTorch sees no GPU" in output
    assert "Traceback" not in output
