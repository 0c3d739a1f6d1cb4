"""What a run prints while the user waits: a line for each job, and the time left.

It takes the place of Snakemake's own account on the screen. That is still in its log file.
"""

import logging
import sys
import threading
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent
from tqdm import tqdm

from advrepro.core.code_hash import SOURCE
from advrepro.core.text import counted, shortened
from advrepro.workflow.forecast import Task, roughly, usual_pace, wall_seconds

SILENCE = 120  # seconds after which a log is told what is still running
TRUST = 20.0  # seconds of jobs on time, so that one slow start does not inflate every forecast
LAST_LINES = 25  # of a failed job's log
OURS = str(SOURCE / "advrepro")  # its warnings become flags in the tables
INTERRUPTION = "Terminating processes on user request"  # how Snakemake tells of Ctrl-C
BAR = "{percentage:3.0f}% |{bar:20}| {desc}"


def is_wanted(workflow: Any) -> bool:
    """Any of Snakemake's own options for its output brings that output back."""
    asked = workflow.output_settings
    others = asked.verbose or asked.printshellcmds or asked.quiet or asked.log_handler_settings
    return not (others or asked.dryrun or asked.stdout or workflow.remote_exec)


def name_of(job: Any) -> str:
    return " ".join([job.name, *job.wildcards_dict.values()])


def last_lines(job: Any, count: int) -> list[str]:
    log = Path(job.log[0]) if job.log else None
    text = log.read_text(encoding="utf-8", errors="replace") if log and log.is_file() else ""
    return text.splitlines()[-count:]


class Progress(logging.Filter):
    def __init__(self, jobs: dict[int, Any], tasks: dict[int, Task], cores: int, gpus: int) -> None:
        super().__init__()
        self.jobs, self.tasks, self.cores, self.gpus = jobs, tasks, cores, gpus
        self.expected = {
            number: task.seconds(partial(usual_pace, on_gpu=task.on_gpu))
            for number, task in tasks.items()
        }
        self.started: dict[int, float] = {}
        self.took: dict[int, float] = {}
        self.failed: dict[int, None] = {}
        self.interrupted = False
        self.began = self.spoke = time.monotonic()
        self.bar = tqdm(total=1, bar_format=BAR, disable=None, leave=False, dynamic_ncols=True)
        self.lock, self.over = threading.RLock(), threading.Event()

    def start(self) -> None:
        for handler in logger.handlers:
            if handler.name == "DefaultStreamHandler":
                handler.addFilter(self)
        self._say(f"{counted(len(self.tasks), 'job')} to run. Add -p to see all that they print.")
        threading.Thread(target=self._tick, daemon=True).start()

    def filter(self, record: logging.LogRecord) -> bool:
        """Whether Snakemake is to print this record too."""
        self.interrupted |= str(record.msg).startswith(INTERRUPTION)
        if self.interrupted:
            return False
        with self.lock:
            match getattr(record, "event", None), vars(record):
                case LogEvent.JOB_STARTED, {"jobs": numbers}:
                    now = time.monotonic()
                    self.started |= {number: now for number in numbers if number in self.tasks}
                case LogEvent.JOB_FINISHED, {"job_id": number} if number in self.tasks:
                    self._finished(number)
                case LogEvent.JOB_ERROR, {"jobid": number} if number in self.tasks:
                    self.failed[number] = None
                    if self.started.pop(number, None):
                        self._say(f"{name_of(self.jobs[number])} failed")
                    return False
        # An error that only repeats a failed job's command would bury that job's own message.
        wanted = record.levelno >= logging.WARNING and "CalledProcessError" not in str(record.msg)
        if wanted:
            self.bar.clear()
        return wanted

    def close(self) -> str:
        """The last words, which are those of any job that failed."""
        self.over.set()
        self.bar.close()
        if self.interrupted:
            done = f"{len(self.took)} of {len(self.tasks)} jobs"
            return f"Stopped after {done}. The same command resumes.\n"
        lines = []
        for job in (self.jobs[number] for number in self.failed):
            lines += ["", f"{name_of(job)} failed. The end of {job.log[0]}:"]
            lines += last_lines(job, LAST_LINES)
        done = f"Finished in {roughly(time.monotonic() - self.began)}."
        return "\n".join(lines if len(self.took) < len(self.tasks) else [done]) + "\n"

    def _finished(self, number: int) -> None:
        now, job = time.monotonic(), self.jobs[number]
        self.took[number] = now - self.started.pop(number, now)
        self.failed.pop(number, None)  # if this was another attempt
        count = f"[{len(self.took):>{len(str(len(self.tasks)))}}/{len(self.tasks)}]"
        left = f"; {self._left()}" if self.bar.disable and len(self.took) < len(self.tasks) else ""
        self._say(f"{count} {name_of(job)} ({self.took[number]:,.0f} s){left}")
        for line in last_lines(job, 1000):
            if "Warning: " in line and not line.startswith(OURS):
                self._say(f"  {line[line.index('Warning: ') :]}")

    def _seconds_left(self) -> float:
        """Each job's usual time, corrected by how its like have fared, or else all jobs."""
        sums: dict[object, list[float]] = defaultdict(lambda: [TRUST, TRUST])
        for number, seconds in self.took.items():
            for group in _groups(self.tasks[number]):
                sums[group][0] += _used(self.tasks[number], seconds)
                sums[group][1] += self.expected[number]
        now, waiting = time.monotonic(), []
        for number in self.tasks.keys() - self.took.keys() - self.failed.keys():
            task = self.tasks[number]
            took, usual = next((sums[x] for x in _groups(task) if x in sums), (1, 1))
            spent = _used(task, now - self.started.get(number, now))
            waiting.append((task, max(self.expected[number] * took / usual - spent, spent / 10)))
        return wall_seconds(waiting, self.cores, self.gpus)

    def _left(self) -> str:
        return f"about {roughly(self._seconds_left())} left"

    def _tick(self) -> None:
        while not self.over.wait(1):
            with self.lock:
                now = time.monotonic()
                if not self.bar.disable:
                    self.bar.n = (now - self.began) / (now - self.began + self._seconds_left())
                    self.bar.set_description_str(f"{self._left()}{self._running()}")
                elif now - self.spoke > max(SILENCE, (now - self.began) / 10):
                    self._say(f"Still at work; {self._left()}{self._running()}")

    def _running(self) -> str:
        """The job that has run the longest, and the last that it said."""
        if not self.started:
            return ""
        job = self.jobs[next(iter(self.started))]
        return shortened("; " + ": ".join([name_of(job), *last_lines(job, 1)]), 160)

    def _say(self, line: str) -> None:
        self.spoke = time.monotonic()
        tqdm.write(line, file=sys.stderr)


def _groups(task: Task) -> list[object]:
    """Those that it belongs to, from the most alike."""
    if task.subject is None:
        return [task.rule]
    return [(task.subject.key, task.rule), task.subject.key, "any network"]


def _used(task: Task, seconds: float) -> float:
    """Of one core or GPU."""
    return seconds * (1 if task.on_gpu else task.threads)
