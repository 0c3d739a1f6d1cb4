"""Each local job gets a GPU to itself. The GPUs are those that a stand-in nvidia-smi lists."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack

import pytest
import torch
from cluster_runs import snakemake

from advrepro.core import gpus

HOLD = "import os; print(os.environ.get('CUDA_VISIBLE_DEVICES'), flush=True); input()"


@pytest.fixture(autouse=True)
def nvidia_smi(tmp_path, monkeypatch):
    """A machine with three GPUs."""
    program = tmp_path / "bin/nvidia-smi"
    program.parent.mkdir()
    program.write_text("#!/bin/sh\necho GPU-a; echo GPU-b; echo GPU-c\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    return program


@pytest.fixture
def start():
    """Starts a job that prints its device and then holds it."""

    def start(wanted: int) -> subprocess.Popen[str]:
        command = [sys.executable, "-m", "advrepro.core.gpus", str(wanted), "-c", HOLD]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        job = jobs.enter_context(subprocess.Popen(command, text=True, **pipes))
        jobs.callback(job.kill)
        return job

    with ExitStack() as jobs:
        yield start


def said(job: subprocess.Popen[str]) -> str:
    return job.stdout.readline().strip()


@pytest.mark.parametrize(
    ("allowed", "names"),
    [
        ("2, 0", ["2", "0"]),
        ("GPU-b,MIG-x", ["GPU-b", "MIG-x"]),
        ("1,7,2", ["1"]),
        ("-1", []),
        ("", []),
    ],
)
def test_only_devices_that_cuda_would_see_are_counted(monkeypatch, allowed, names):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", allowed)
    assert list(gpus.visible()) == names


def test_a_machine_without_a_working_driver_has_none(nvidia_smi, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    monkeypatch.setenv("PATH", str(nvidia_smi.parent))
    nvidia_smi.write_text("#!/bin/sh\necho NVIDIA-SMI has failed; exit 9\n")
    assert gpus.visible() == {}
    nvidia_smi.unlink()
    assert gpus.visible() == {}


def test_jobs_never_share_and_a_killed_job_frees_its_device(start, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "2,1")
    holders = {said(job): job for job in [start(1), start(1)]}
    assert set(holders) == {"1", "2"}
    third = start(1)
    assert said(third).startswith("Waiting for a GPU")
    holders["1"].kill()
    assert said(third) == "1"


def test_a_cpu_job_holds_no_device(start):
    assert said(start(0)) == "None"
    assert {said(start(1)) for _ in range(3)} == {"0", "1", "2"}


@pytest.mark.parametrize(
    ("allowed", "options", "total"),
    [("0,2", [], ["2"]), ("0,2", ["--resources", "gpu=1"], ["1"]), ("", [], [])],
)
def test_snakemake_runs_as_many_gpu_jobs_as_there_are_devices(
    tmp_path, monkeypatch, allowed, options, total
):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", allowed)
    # A dry run does not print its totals; --touch does, and runs nothing either.
    command = snakemake(tmp_path, {}, "fogdm_table2", "--touch", "--cores", "4", *options)
    shown = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert re.findall(r"Provided resources: gpu=\D*(\d+)", shown) == total


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a GPU that PyTorch cannot use")
def test_a_gpu_that_pytorch_cannot_use_is_named_before_any_job(nvidia_smi, tmp_path):
    nvidia_smi.write_text('#!/bin/sh\ncase $1 in *name*) echo "P100, 470.57";; *) echo GPU-a; esac')
    command = snakemake(tmp_path, {}, "fogdm_table2", "--cores", "1")
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode and "GPU (P100, driver 470.57)" in done.stderr
    assert "device=cpu" in done.stderr and not any(tmp_path.rglob("*.safetensors"))
