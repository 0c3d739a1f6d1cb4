"""Which runs are still to be made. Their own records decide that, and not Snakemake's history.

A run that is current has no rule, so Snakemake takes its files as given. Any other is forced.
"""

import shlex
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from traceback import walk_stack
from typing import Any

from snakemake.io import IOFile
from snakemake.logging import logger
from snakemake.settings.enums import RerunTrigger

from advrepro.data.contents import images_checksum
from advrepro.data.settings import DataSettings
from advrepro.data.sources import SOURCES
from advrepro.runs import layout
from advrepro.runs.kinds import Evaluation, Victim, seal_of
from advrepro.runs.plan import job_paths
from advrepro.runs.run import Run
from advrepro.runs.store import Store
from advrepro.workflow.pipeline import Pipeline, as_json, one_of


def _command_line() -> dict[str, Any]:
    """Snakemake's options, which it gives a workflow only once the rules have been declared."""
    frames = (frame for frame, _ in walk_stack(None) if frame.f_code.co_name == "args_to_api")
    return next((vars(frame.f_locals["args"]) for frame in frames), {})


def _is_prepared(images: Path, data: DataSettings, data_dir: Path) -> bool:
    from advrepro.data.dataset import read_record  # which imports NumPy

    with suppress(OSError):
        seal, text = seal_of(images, data)
        if seal.read_bytes() == text.encode():
            return images_checksum(data, data_dir) in (
                None,
                *read_record(images).checksums.values(),
            )
    return False


class Pending:
    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline, self.workflow = pipeline, pipeline.workflow
        self.asked = _command_line()
        by_code = RerunTrigger.CODE in self.asked.get("rerun_triggers", RerunTrigger.all())
        overlooked = () if by_code else ("advrepro's code changed",)
        self.store = Store(pipeline.results, pipeline.config.data_dir, self._forced, overlooked)
        self.runs = {(run.RULE, run.name): run for run in pipeline.runs.values()}

    def outputs(self, kind: type[Run]) -> dict[str, str]:
        return {role: self.pipeline.path(file) for role, file in kind.FILES.items()}

    def names(self, kind: type[Run]) -> str:
        runs = (run for run in self.runs.values() if type(run) is kind)
        return one_of(run.name for run in runs if self.store.find(run) is None)

    def run(self, kind: type[Run], wildcards: Any) -> Run:
        return self.runs[kind.RULE, wildcards.name]

    def inputs(self, kind: type[Run], wildcards: Any) -> dict[str, Any]:
        run, pipeline = self.run(kind, wildcards), self.pipeline
        self.workflow.dag.forcefiles.update(pipeline.files(run).values())
        self._say_why(run)
        if isinstance(run, Victim):
            download = run.network.checkpoint
            receipts = [pipeline.path(layout.RECEIPT, download=download)] if download else []
            return {"images": pipeline.network_files(run)["images"], "receipts": receipts}
        if isinstance(run, Evaluation) and run.training:
            files = [pipeline.files(training) for training in run.trainings]
            for training in run.trainings:
                self._check_weights(training)
            return pipeline.network_files(run) | {
                "trainings": [each[role] for each in files for role in ("record", "weights")]
            }
        return {}

    def settings(self, kind: type[Run], wildcards: Any) -> str:
        return as_json(**self.run(kind, wildcards).model_dump(mode="json"))

    def paths(self, kind: type[Run], wildcards: Any) -> str:
        paths = job_paths(
            self.run(kind, wildcards), self.pipeline.results, self.pipeline.config.data_dir
        )
        return shlex.join(f"--{role}={path}" for role, path in paths.items())

    def images_inputs(self, experiment: str) -> list[str]:
        data, pipeline = self.pipeline.config.experiment(experiment).data, self.pipeline
        file = Path(pipeline.path(layout.IMAGES, experiment=experiment))
        if not _is_prepared(file, data, pipeline.config.data_dir):
            self.workflow.dag.forcefiles.add(file.as_posix())
        downloaded = SOURCES[data.source].downloaded
        return [pipeline.path(layout.RECEIPT, download=data.source)] if downloaded else []

    @cached_property
    def restored(self) -> dict[str, Path]:
        """For each file that `restore` makes, the one that it copies."""
        copies: dict[str, Path] = {}
        for run in self.runs.values():
            found, files = self.store.find(run), self.pipeline.files(run)
            if found and found.files != run.files(self.pipeline.results):
                copies |= {files[role]: x for role, x in found.files.items() if x.exists()}
        return copies

    @cached_property
    def named_and_current(self) -> list[str]:
        """Snakemake wants a rule for a file that is named as a target, even if it is there."""
        runs = (x for x in self.runs.values() if self._named(x, "targets") and self.store.find(x))
        files = (file for run in runs for file in self.pipeline.files(run).values())
        return [file for file in files if file not in self.restored and Path(file).exists()]

    def forget_history(self, wildcards: Any) -> list[str]:
        """It is that of the rule that made them, so it would read as a change."""
        for file in self.named_and_current:
            self.workflow.persistence.cleanup_metadata(IOFile(file))
        return []

    def restore_inputs(self, wildcards: Any) -> list[str]:
        self.workflow.dag.forcefiles.update(self.restored)
        return []

    def start(self) -> None:
        """Snakemake deletes a job's outputs before it starts, so what is there is set aside."""
        if not self.workflow.touch:
            self.store.update_records(self.runs.values())
            for run in self._being_made:
                self.store.set_aside(run)

    def finish(self) -> None:
        for run in () if self.workflow.touch else self._being_made:
            self.store.tidy(run)

    @cached_property
    def _being_made(self) -> list[Run]:
        outputs = {str(file) for each in self.workflow.dag.needrun_jobs() for file in each.output}
        return [run for run in self.runs.values() if self.pipeline.files(run)["record"] in outputs]

    def _forced(self, run: Run) -> bool:
        if self.workflow.remote_exec or self.asked.get("forceall"):
            return True
        by_target = self.asked.get("force") and self._named(run, "targets")
        return by_target or self._named(run, "forcerun")

    def _named(self, run: Run, option: str) -> bool:
        names = {str(Path(each)) for each in self.asked.get(option) or ()}
        return bool(names) and not names.isdisjoint([run.RULE, *self.pipeline.files(run).values()])

    def _say_why(self, run: Run) -> None:
        files = run.files(self.pipeline.results)
        if files["record"].exists() and not self._forced(run):
            logger.info(f"{files['rows']} is to be made again: {self.store.fault(run, files)}.")

    def _check_weights(self, training: Victim) -> None:
        if (found := self.store.find(training)) and not found.files["weights"].exists():
            files = self.pipeline.files(training)
            sys.exit(
                f"A new run needs {files['weights']}, which is missing, and its run would be "
                "trained over. Copy weights/ as well; or ask only for what was run, as with "
                f"`--config audit=null`; or delete {files['record']} to have it trained again."
            )
