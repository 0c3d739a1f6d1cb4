"""What happens around the jobs of one call of Snakemake."""

import atexit
import sys
from typing import Any, ClassVar

from advrepro.core import gpus
from advrepro.workflow import progress
from advrepro.workflow.forecast import Task, tasks_of
from advrepro.workflow.pending import Pending
from advrepro.workflow.warm import KEEP_FREED_MEMORY, start_warm_process


class Watch:
    latest: ClassVar["Watch | None"] = None  # Snakemake hands its caller no workflow

    def __init__(self, pending: Pending) -> None:
        self.pending, self.workflow = pending, pending.workflow
        self.config = pending.pipeline.config
        self.quiet = progress.is_wanted(self.workflow)
        self.progress: progress.Progress | None = None
        Watch.latest = self

    @property
    def shell_prefix(self) -> str:
        """While progress is shown, a job speaks only to its log."""
        memory = " ".join(f"{name}={value}" for name, value in KEEP_FREED_MEMORY.items())
        return f"set -euo pipefail; export {memory}; {'exec > /dev/null; ' if self.quiet else ''}"

    @property
    def gpus(self) -> int:
        """Those that jobs can use at once. A cluster is taken to have them."""
        totals = self.workflow.global_resources
        return int(totals["gpu"].value) if "gpu" in totals and self.config.device != "cpu" else 0

    @property
    def cores(self) -> int:
        """A cluster has no total, so each job that may run at once counts as one."""
        given = self.workflow.resource_settings
        return given.cores or given.nodes or 1

    def jobs(self) -> dict[int, Any]:
        return {job.jobid: job for job in self.workflow.dag.needrun_jobs(exclude_finished=False)}

    def tasks(self) -> dict[int, Task]:
        return tasks_of(self.jobs().values(), self.pending, on_gpu=self.gpus > 0)

    def start(self, in_conda: bool) -> None:
        if self.workflow.touch:
            return
        # Forking is untried beside CUDA, and unsafe on macOS.
        here = self.workflow.local_exec and not in_conda and sys.platform == "linux"
        if here and not gpus.visible():
            start_warm_process()
        if self.quiet:
            self.progress = progress.Progress(self.jobs(), self.tasks(), self.cores, self.gpus)
            self.progress.start()

    def finish(self, last_words: str = "") -> None:
        """They are printed at exit, or Snakemake's own last lines would follow them."""
        words = self.progress.close() if self.progress else ""
        atexit.register(print, words + last_words, end="", file=sys.stderr)
