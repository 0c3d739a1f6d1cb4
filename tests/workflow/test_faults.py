"""Real runs of a tiny workflow: killed, out of disk, diverged, and copied elsewhere."""

import os
import random
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import pytest
from checkouts import Checkout
from tiny_jobs import RECIPE, call

from advrepro.runs import layout
from advrepro.runs.record import read_record

TABLE = "mirp_table4"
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
    """It saves after every epoch and every eight images, as a long run would."""
    project = Checkout(root, **TINY | settings)
    project.edit("src/advrepro/runs/saved_state.py", "SAVE_SECONDS = ", "SAVE_SECONDS = 0 * ")
    project.edit("src/advrepro/jobs/chunks.py", "CHUNK_BYTES = ", "CHUNK_BYTES = 0 * ")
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
    for line in ("epoch 2 of 8", "8 of 40 images done"):
        process = project.start(TABLE)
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
    assert "resuming after epoch 1" in project.run(TABLE)
    assert_same_results(project, unbroken, TABLE)


def test_copied_runs_with_other_settings_are_refused(unbroken, tmp_path):
    laptop = tiny_project(tmp_path, device="auto")
    shutil.copytree(unbroken.results / "runs", laptop.results / "runs")
    changes = {"recipe": {"epochs": 9}, "evaluation": {"images": 30}}
    output = laptop.run(TABLE, fails=True, cifar10=changes)
    assert [line.rpartition("/")[2] for line in output.splitlines() if "is now" in line] == [
        "robustness.csv: images was 40, and is now 30",
        "training.csv: recipe.epochs was 8, and is now 9",
    ]
    assert not (laptop.results / "tables").exists()
    laptop.run(TABLE)
    assert laptop.table(TABLE) == unbroken.table(TABLE)

    shutil.rmtree(tmp_path / ".snakemake")  # now there is nothing to do, but it is just as stale
    assert "recipe.epochs was 8, and is now 9" in laptop.run(TABLE, fails=True, cifar10=changes)


def test_copied_runs_are_not_trained_over_for_want_of_their_weights(unbroken, tmp_path):
    laptop = tiny_project(tmp_path)
    shutil.copytree(unbroken.results / "runs", laptop.results / "runs")
    next(laptop.results.rglob("robustness.csv")).unlink()
    assert "would be trained over" in laptop.run(TABLE, fails=True)
    assert not (laptop.results / "weights").exists() and any(laptop.results.rglob("training.csv"))


def test_a_diverged_method_is_flagged_in_a_table_made_from_copied_runs(unbroken, tmp_path):
    laptop = tiny_project(tmp_path / "laptop", tables={TABLE: {"methods": ["mirp", "fgsm"]}})
    laptop.forbid_torch()
    shutil.copytree(unbroken.results / "runs", laptop.results / "runs")

    def rows(stem):
        return laptop.results / f"{stem.format(experiment='cifar10', method='fgsm', seed=0)}.csv"

    files = {"images": unbroken.results / "images/cifar10.safetensors", "weights": tmp_path / "w"}
    call("train", recipe=RECIPE | {"rate": 1e30}, rows=rows(layout.TRAINING), **files)
    call("robustness", rows=rows(layout.ROBUSTNESS), **files)
    mirp = rows(layout.ROBUSTNESS.replace("{method}", "mirp"))
    settings = {"attack": read_record(mirp).settings["attack"], "threat": {"method": {}}}
    for stem in (layout.TRAINING, layout.ROBUSTNESS):
        # All methods share one recipe, so the records must not give this one's rate away.
        record = read_record(rows(stem)).model_copy(update={"settings": settings})
        rows(stem).with_suffix(".json").write_text(record.model_dump_json())

    laptop.run(TABLE)
    table = laptop.table(TABLE)
    assert [row for row in table if row["method"] == "mirp"] == unbroken.table(TABLE)
    (fgsm,) = (row for row in table if (row["method"], row["metric"]) == ("fgsm", "accuracy"))
    assert "diverged in epoch 1" in fgsm["flags"]
    assert float(fgsm["value"]) == 0


def test_asking_for_cuda_with_no_gpu_is_a_clear_error(unbroken, tmp_path):
    project = tiny_project(tmp_path, device="cuda")
    shutil.copytree(unbroken.results / "images", project.results / "images")
    output = project.run(TABLE, fails=True)
    assert "device: cuda was asked for, but PyTorch sees no GPU" in output
    assert "Traceback" not in output
