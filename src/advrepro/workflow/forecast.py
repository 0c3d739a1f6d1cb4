"""How long Snakemake's jobs will take, from the work in each and the pace of its network."""

import math
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

from advrepro.data.extent import Extent, extent_of
from advrepro.models.settings import Network
from advrepro.runs.kinds import OnNetwork, Victim
from advrepro.runs.work import Work
from advrepro.workflow.pending import Pending

# Seconds of one core, for a job's start and for the jobs that run no network.
START = 0.6
OTHER_JOBS = {"prepare": 2, "figure": 1.5, "table": 0.5, "claims": 4, "typeset": 5, "notebook": 10}
OTHER_JOBS["findings"] = 40
COLD_START = 5.0  # of a job that imports PyTorch for itself
# Multiply-adds for each pixel, in thousands, at the usual width. They only weigh jobs against each
# other until some have finished; `--estimate` measures instead.
THOUSANDS = {"lenet": 2, "convnet": 2, "resnet18": 36, "resnet50": 82, "preact_resnet18": 540}
THOUSANDS |= {"wide_resnet28": 5100, "wide_resnet34": 6500}


class Subject(NamedTuple):
    """A network on images of one shape."""

    network: Network
    shape: tuple[int, int, int]
    bfloat16: bool  # whether it may run in that on a CPU
    classes: tuple[str, ...]

    @property
    def key(self) -> str:
        return repr(
            [
                self.network.architecture,
                self.network.arguments,
                self.network.width,
                self.shape,
                self.bfloat16,
            ]
        )


class Pace(NamedTuple):
    """In seconds of one core, or of one GPU."""

    gradient: float
    batch: float


class Task(NamedTuple):
    """One of Snakemake's jobs."""

    rule: str
    threads: int
    on_gpu: bool
    subject: Subject | None
    work: Work

    def seconds(self, pace_of: Callable[[Subject], Pace]) -> float:
        if self.subject is None:
            return OTHER_JOBS.get(self.rule, START)
        pace, warm = pace_of(self.subject), self.threads == 1 and not self.on_gpu
        start = START if warm else COLD_START
        return start + self.work.gradients * pace.gradient + self.work.batches * pace.batch


def tasks_of(jobs: Iterable[Any], pending: Pending, on_gpu: bool) -> dict[int, Task]:
    """By job number. Targets, which only name other jobs, are left out."""
    config = pending.pipeline.config

    @cache
    def extent(experiment: str) -> Extent:
        return extent_of(config.experiment(experiment).data, config.data_dir)

    tasks = {}
    for job in (job for job in jobs if job.is_shell):
        run = pending.runs.get((job.name, job.wildcards_dict.get("name")))
        if job.name == "export_attack":
            run = pending.pipeline.exported[job.wildcards.name]
        if not isinstance(run, OnNetwork):
            tasks[job.jobid] = Task(job.name, 1, False, None, Work())
            continue
        images = extent(run.experiment)
        trained = isinstance(run, Victim) and run.recipe is not None and run.recipe.bfloat16
        subject = Subject(run.network, images.shape, trained, images.classes)
        tasks[job.jobid] = Task(job.name, job.threads, on_gpu, subject, run.work(images))
    return tasks


def usual_pace(subject: Subject, on_gpu: bool) -> Pace:
    """Of a recent CPU core or a modest GPU."""
    network, (_, height, width) = subject.network, subject.shape
    narrowing = (
        (network.width / 64) ** 2 if network.width and "preact" in network.architecture else 1
    )
    operations = 4e3 * THOUSANDS.get(network.architecture, 50) * narrowing * height * width
    return Pace(operations / 1e13, 2e-3) if on_gpu else Pace(operations / 8e10, 1e-3)


def wall_seconds(tasks: Iterable[tuple[Task, float]], cores: int, gpus: int) -> float:
    """Of tasks that each need these seconds of one core or GPU, if they share them well."""
    pairs = list(tasks)
    on_cpu = [(task.threads, seconds) for task, seconds in pairs if not task.on_gpu]
    longest = max((seconds / threads for threads, seconds in on_cpu), default=0)
    on_gpu = sum(seconds for task, seconds in pairs if task.on_gpu) / max(gpus, 1)
    return max(sum(seconds for _, seconds in on_cpu) / cores, longest, on_gpu)


def roughly(seconds: float) -> str:
    """To two digits at most, in the largest unit of which there are nearly two."""
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * length:
            return f"{float(f'{seconds / length:.2g}'):.0f} {unit}"
    return f"{max(5, 5 * math.ceil(seconds / 5))} seconds"
