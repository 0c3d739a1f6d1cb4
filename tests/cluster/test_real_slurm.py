"""One short workflow through a real Slurm, with a job cancelled and a job requeued."""

import os
import re
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from cluster_runs import snakemake, wait_for

# Set by .ci/slurm alone, so that these tests never submit to a cluster that people use.
pytestmark = pytest.mark.skipif(
    "ADVREPRO_TEST_SLURM" not in os.environ,
    reason="needs root and a Slurm of its own: .ci/slurm .venv/bin/pytest tests/cluster",
)

CONFIG = {
    "cifar10": {
        "data": {"train_images": 1000},
        "recipe": {"epochs": 16},  # several seconds, so that the requeue arrives in time
        "probe": {"images": 20, "steps": 2},
        "evaluation": {"images": 100, "steps": 5, "restarts": 1},
    },
    "tables": {"mirp_table1": {"methods": ["mirp"]}},
}
SUBMIT = [
    *("--workflow-profile", "slurm"),
    *("--default-resources", "slurm_partition=gpu", "slurm_account=research"),
    *("--set-resources", "prepare:slurm_partition=main"),
    *("--slurm-status-command", "squeue"),  # this Slurm keeps no accounts for sacct to read
    *("--slurm-init-seconds-before-status-checks", "1", "--seconds-between-status-checks", "1"),
]
RUN = "runs/cifar10/mirp/seed0"
LOG = "logs/adversarial_training/cifar10/mirp/seed0.log"


def slurm(*command: str) -> str:
    return subprocess.check_output(command, text=True)


def jobs(rule: str = "") -> list[dict[str, str]]:
    """All that Slurm has been sent for a rule, oldest first."""
    lines = slurm("scontrol", "--oneliner", "show", "job").splitlines()
    every = [dict(re.findall(r"(\w+)=(\S*)", line)) for line in lines if f"=rule_{rule}" in line]
    return sorted(every, key=lambda job: int(job["JobId"]))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory) -> Path:
    folder = tmp_path_factory.mktemp("slurm") / "a folder"
    results = folder / "results/demo"
    log = results / LOG
    slurm("scontrol", "update", "PartitionName=main", "State=DOWN")  # holds `prepare` in the queue
    run = subprocess.Popen(snakemake(folder, CONFIG, "mirp_table1", "fogdm_figure1", *SUBMIT))

    def while_running(look):
        found = wait_for(lambda: look() or run.poll() is not None)
        assert run.returncode is None, "Snakemake stopped early"
        return found

    try:
        slurm("scancel", while_running(lambda: jobs("prepare"))[0]["JobId"])
        slurm("scontrol", "update", "PartitionName=main", "State=UP")
        training = while_running(lambda: jobs("adversarial_training"))[0]["JobId"]
        while_running(lambda: log.exists() and "epoch 1 of" in log.read_text())
        slurm("scontrol", "requeue", training)
        assert run.wait(timeout=400) == 0
    finally:
        run.kill()
    return results


@pytest.fixture(scope="module", autouse=True)
def local_run(tmp_path_factory):
    """It starts first, and works while the cluster's run waits in its queues."""
    folder = tmp_path_factory.mktemp("local")
    with subprocess.Popen(snakemake(folder, CONFIG, "mirp_table1", "--cores", "1")) as run:
        yield folder, run


@pytest.fixture(scope="module")
def local(local_run) -> Path:
    folder, run = local_run
    assert run.wait(timeout=400) == 0
    return folder / "results/demo"


def test_a_requeued_job_resumes_in_the_middle_of_training(cluster):
    (training,) = jobs("adversarial_training")
    assert training["Restarts"] == "1"
    log = (cluster / LOG).read_text()
    done = int(re.search(r"resuming after epoch (\d+)", log)[1])
    assert 0 < done < CONFIG["cifar10"]["recipe"]["epochs"]


def test_the_numbers_equal_a_local_runs(cluster, local):
    for file in ("weights/cifar10/mirp/seed0.safetensors", f"{RUN}/robustness.csv"):
        assert (cluster / file).read_bytes() == (local / file).read_bytes()
    ours, theirs = (pd.read_csv(each / "tables/mirp_table1.csv") for each in (cluster, local))
    untimed = "metric == 'accuracy'"
    assert not ours.query(untimed).empty
    pd.testing.assert_frame_equal(ours.query(untimed), theirs.query(untimed), check_exact=True)


def test_a_local_run_repeats_nothing_that_the_cluster_did(cluster):
    command = snakemake(cluster.parents[1], CONFIG, "mirp_table1", "--dry-run")
    assert "Nothing to be done" in subprocess.check_output(command, text=True)


def test_a_failed_job_is_submitted_again_with_more(cluster):
    asked = [(job["JobState"], job["MinMemoryNode"], job["TimeLimit"]) for job in jobs("prepare")]
    assert asked == [("CANCELLED", "1511M", "00:30:00"), ("COMPLETED", "3022M", "01:00:00")]


def test_each_job_goes_where_it_belongs(cluster):
    sent = {
        (job["Comment"].split("_wildcards")[0], job["Partition"], job.get("TresPerJob"))
        for job in jobs()
    }
    assert sent == {
        ("rule_prepare", "main", None),
        ("rule_adversarial_training", "gpu", "gres:gpu:1"),
        ("rule_robustness", "gpu", "gres:gpu:1"),
    }
    assert {job["Account"] for job in jobs()} == {"research"}
    assert (cluster / "figures/fogdm_figure1.pdf").exists()  # so drawn on the login node
