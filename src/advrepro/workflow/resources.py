"""What each job that runs a network asks for. docs/cluster.md has the reasons."""

import subprocess
import sys
from typing import Any

from advrepro.config.schema import PAPERS_EXPERIMENTS, Config, dataset_of
from advrepro.core import gpus
from advrepro.runs.kinds import OnNetwork
from advrepro.runs.run import Run

PHOTOGRAPH = 128  # pixels a side, from which the images and an attack on them may hold 6 GB


def _size_of(config: Config, run: Run) -> str:
    """An experiment of a user's is not cut down by the scale."""
    own = isinstance(run, OnNetwork) and dataset_of(run.experiment) not in PAPERS_EXPERIMENTS
    return "paper" if own else config.scale


def threads(config: Config, run: Run) -> int:
    """Small networks run best as many jobs of one thread."""
    return 4 if isinstance(run, OnNetwork) and _size_of(config, run) == "paper" else 1


def memory_mb(config: Config, run: Run) -> int:
    side = isinstance(run, OnNetwork) and config.experiment(run.experiment).data.size
    at_paper = 12_000 if side and side >= PHOTOGRAPH else 8_000
    return {"demo": 4_000, "small": 6_000, "paper": at_paper}[_size_of(config, run)]


def minutes(config: Config, run: Run) -> int:
    """Enough for a slow GPU at the papers' sizes, and for one CPU core at the others."""
    return {"demo": 10, "small": 30, "paper": run.MINUTES}[_size_of(config, run)]


def count_gpus(workflow: Any, config: Config) -> int:
    """How many each job takes. With no total, as on a machine with none, that holds no job back."""
    if config.device == "cpu":
        return 0
    if "gpu" not in workflow.global_resources and (local := gpus.visible()):
        workflow.register_resource("gpu", len(local))
    return 1


def check_gpu(workflow: Any, config: Config) -> None:
    """Name a GPU that cannot be used before any job starts, if the jobs are to run on this one."""
    here = workflow.local_exec and not workflow.touch
    wanted = here and any(job.resources.get("gpu") for job in workflow.dag.needrun_jobs())
    check = [sys.executable, "-m", "advrepro.jobs.check_gpu"]
    if wanted and (config.device == "cuda" or gpus.visible()) and subprocess.call(check):
        sys.exit(1)
