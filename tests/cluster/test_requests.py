"""What each rule would ask Slurm for, read from dry runs."""

import re
import subprocess
from pathlib import Path

import pytest
from cluster_runs import snakemake

ON_A_GPU = {
    "victim",
    "adversarial_training",
    "attack",
    "order_sweep",
    "robustness",
    "autoattack_suite",
    "study",
    "duel",
    "contender",
    "order_study",
}


def requests(folder: Path, config: dict[str, str], *options: str) -> dict[str, dict[str, str]]:
    """The resources and the command of each rule's job with the most memory."""
    autoattack = f"results/{config['scale']}/runs/cifar10/mirp/seed0/autoattack.csv"
    targets = ["all", autoattack]
    arguments = [*targets, "--workflow-profile", "slurm", "--dry-run", "-p", *options]
    arguments += ["--cores", "8"]  # a dry run, unlike a submission, assumes that there is one
    shown = subprocess.check_output(snakemake(folder, config, *arguments), text=True)
    jobs = []
    for rule, text in re.findall(r"^rule (\w+):\n(.*?)(?=^rule |\Z)", shown, re.M | re.S):
        resources = dict(re.findall(r"(\w+)=([^,]+)", re.search(r"resources: (.*)", text)[1]))
        jobs.append((rule, resources | {"text": text}))
    return dict(sorted(jobs, key=lambda job: int(job[1].get("mem_mb", 0))))


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    return requests(tmp_path_factory.mktemp("paper"), {"scale": "paper"})


def test_only_rules_that_run_a_network_ask_for_a_gpu_and_claim_it(paper):
    assert {rule for rule, job in paper.items() if job.get("gpu") == "1"} == ON_A_GPU
    assert {
        rule for rule, job in paper.items() if "advrepro.core.gpus 1 " in job["text"]
    } == ON_A_GPU
    assert all("threads: 4" in paper[rule]["text"] for rule in ON_A_GPU)


def test_a_demo_on_the_cpu_asks_for_no_gpu_and_less_of_the_rest(paper, tmp_path):
    demo = requests(tmp_path, {"scale": "demo", "device": "cpu"})
    for rule in ON_A_GPU:
        assert demo[rule]["gpu"] == "0"
        assert int(demo[rule]["mem_mb"]) < int(paper[rule]["mem_mb"])
        assert int(demo[rule]["runtime"]) < int(paper[rule]["runtime"])


def test_a_retry_asks_for_more(paper, tmp_path):
    retry = requests(tmp_path, {"scale": "paper"}, "--attempt", "2")
    for rule in {"prepare", *ON_A_GPU}:
        for resource in ("mem_mb", "runtime"):
            assert int(retry[rule][resource]) == 2 * int(paper[rule][resource])
