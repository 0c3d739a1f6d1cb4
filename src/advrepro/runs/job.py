"""What every job that makes a run shares: its device and model, resuming, and saving."""

import math
import platform
import shutil
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from advrepro.attacks.evaluation import Outcome, evaluate
from advrepro.attacks.findings import Challenge
from advrepro.attacks.journal import Journal
from advrepro.attacks.speed.batching import FAST_BATCH, company_size
from advrepro.core.fields import Precision
from advrepro.core.files import atomically
from advrepro.core.hardware import pick_device
from advrepro.core.installation import WORKFLOW
from advrepro.core.progress import log
from advrepro.data.dataset import read_record as read_data
from advrepro.data.record import DataRecord
from advrepro.models.build import load_trained
from advrepro.models.memory import activation_bytes
from advrepro.runs.currency import checksums_of
from advrepro.runs.kinds import Compute, OnNetwork
from advrepro.runs.record import Environment, Record, read_record, token_of, write_record
from advrepro.runs.run import Run
from advrepro.runs.saved_state import SavedState

CHUNK_BYTES = 2**35  # of activations, summed over a chunk's passes: minutes for one CPU core
CORES_PER_UNIT = 8  # a GPU's multiprocessor counts as this many, so an H100 needs only one chunk

R = TypeVar("R", bound=Run)


class Part(NamedTuple):
    table: pd.DataFrame  # a row per image
    dtype: torch.dtype
    facts: dict[str, Any]  # numbers for the run's record


@dataclass
class Job(Generic[R]):
    run: R
    rows: Path
    images: Path = Path()
    weights: Path = Path()
    training: Path | None = None  # the record of the run that made the weights
    checkpoint: Path | None = None  # a download to start training from
    results: Path = Path()  # of this scale, if it reads other networks too
    chunk: int | None = None
    journal: Journal | None = field(default=None, init=False)  # of the part in hand
    saved: SavedState = field(init=False)

    @cached_property
    def fingerprints(self) -> dict[str, str]:
        return self.run.fingerprints()

    @property
    def trainings(self) -> list[Path]:
        """The records of the runs that made the weights that it reads."""
        judges = getattr(self.run, "judges", {}).values()
        own = [self.training] if self.training else []
        return own + [self.results / judge.record for judge in judges]

    @cached_property
    def compute(self) -> Compute:
        return self.run.compute if isinstance(self.run, OnNetwork) else Compute(device="cpu")

    @cached_property
    def device(self) -> torch.device:
        return pick_device(self.compute.device)

    @property
    def precision(self) -> Precision:
        """For attacks. On a CPU, the papers' experiments keep to float32."""
        free = self.device.type == "cuda" or self.compute.bfloat16
        return self.compute.precision if free else "float32"

    @cached_property
    def data(self) -> DataRecord:
        return read_data(self.images)

    @cached_property
    def model(self) -> nn.Module:
        assert isinstance(self.run, OnNetwork)
        return load_trained(self.run.network, self.data, self.weights, self.device).eval()

    def evaluate(
        self,
        images: Tensor,
        labels: Tensor,
        attack: Any,
        model: nn.Module | None = None,
        **options: Any,
    ) -> Outcome:
        assert isinstance(self.run, OnNetwork)
        compile = self.compute.compile and self.device.type == "cuda"
        usual = {"device": self.device, "precision": self.precision, "compile": compile}
        options = usual | {"journal": self.journal} | options
        return evaluate(
            self.model if model is None else model, images, labels, attack, self.run.seed, **options
        )

    def chunks(self, images: Tensor, attack: Any) -> list[slice]:
        """Sized by the work and not by the clock, so that every run rounds in the same batches."""
        cores = 1
        if self.device.type == "cuda":
            units = torch.cuda.get_device_properties(self.device).multi_processor_count
            cores = CORES_PER_UNIT * units
        passes = max(1, attack.steps * attack.gradients_per_step)
        each = passes * activation_bytes(self.model, images[0].to(self.device))
        # A power of two, as batches are, so that it splits none.
        size = 2 ** int(math.log2(max(FAST_BATCH, cores * CHUNK_BYTES // each)))
        if getattr(attack, "compares_images", False):  # it keeps a journal instead
            size = company_size(images)
        size = self.chunk or size
        return [
            slice(first, min(first + size, len(images))) for first in range(0, len(images), size)
        ]

    def in_parts(
        self, work: Callable[[Any], Part], names: Iterable[Any], label: Callable[[Any], str]
    ) -> list[Part]:
        """Do the parts that no earlier attempt finished. `label` names one for the log."""
        done, labels = self._progress["done"], {label(name): name for name in names}
        for each in (each for each in labels if each not in done):
            self.journal = Journal(
                self._progress["journal"], partial(self.saved.keep, self._progress)
            )
            table, dtype, facts = work(labels[each])
            columns = {key: torch.tensor(column.to_numpy()) for key, column in table.items()}
            done[each], self._progress["journal"], self.journal = (columns, dtype, facts), [], None
            self.saved.keep(self._progress)
            log.info("%s done", each)
        return [
            Part(pd.DataFrame({key: x.numpy() for key, x in columns.items()}), dtype, facts)
            for columns, dtype, facts in map(done.get, labels)
        ]

    def in_chunks(
        self, work: Callable[[slice], Part], images: Tensor, attack: Any, noun: str = "images"
    ) -> Part:
        """A few minutes' worth of images at a time, so that a killed job loses no more."""
        chunks, count = self.chunks(images, attack), len(images)
        parts = self.in_parts(work, chunks, lambda chunk: f"{chunk.stop} of {count} {noun}")

        def total(fact: str) -> Any:
            """Times and challenges add up. The other facts are means."""
            if fact == "challenge":
                return sum((Challenge(**part.facts[fact]) for part in parts), Challenge())
            shares = (1 if fact.endswith("seconds") else len(x.table) / count for x in parts)
            return sum(share * part.facts[fact] for share, part in zip(shares, parts, strict=True))

        table = pd.concat((part.table for part in parts), ignore_index=True)
        return Part(table, parts[0].dtype, {fact: total(fact) for fact in parts[0].facts})

    @cached_property
    def _progress(self) -> dict[str, Any]:
        if progress := self.saved.load():
            log.info(
                "resuming after %s", [*progress["done"]][-1] if progress["done"] else "a start"
            )
        return progress or {"done": {}, "journal": []}

    def save(self, part: Part, pictures: dict[str, Tensor] | None = None) -> None:
        """Write the rows and any pictures, and last the record, which vouches for them."""
        files = {"rows": self.rows} | (
            {"weights": self.weights} if "weights" in self.run.FILES else {}
        )
        with atomically(self.rows) as draft:
            part.table.to_csv(draft, index=False)
        if pictures is not None:
            files["pictures"] = self.rows.with_suffix(".npz")
            with atomically(files["pictures"]) as draft:
                arrays = {name: x.numpy() for name, x in pictures.items()}
                np.savez_compressed(draft, allow_pickle=False, **arrays)
        record = Record(
            settings=self.run.recorded(),
            fingerprints=self.fingerprints,
            made_from=token_of([read_record(x) for x in self.trainings]),
            checksums=checksums_of(files),
            environment=describe_environment(self.device, part.dtype),
            data=self.data if isinstance(self.run, OnNetwork) else None,
            job_seconds=self.saved.seconds,
            **part.facts,
        )
        write_record(record, self.rows)


def describe_environment(device: torch.device, dtype: torch.dtype) -> Environment:
    versions = {"python": platform.python_version(), "torch": torch.__version__}
    versions["numpy"] = np.__version__
    if device.type == "cuda":
        hardware = torch.cuda.get_device_name(device)
        versions |= {"cuda": str(torch.version.cuda), "cudnn": str(torch.backends.cudnn.version())}
    else:
        name = torch.cpu.get_capabilities()["cpu_name"]
        hardware = f"{name}, {torch.get_num_threads()} of its threads"
    precision = str(dtype).removeprefix("torch.")
    return Environment.model_validate(
        {"hardware": hardware, "precision": precision, "versions": versions, "commit": _commit()}
    )


def _commit() -> str | None:
    """The commit of the checkout that this code lies in, if it lies in one."""
    if not ((WORKFLOW / ".git").exists() and shutil.which("git")):
        return None
    describe = ["git", "-C", str(WORKFLOW), "describe", "--always", "--dirty", "--abbrev=12"]
    return subprocess.run(describe, capture_output=True, text=True).stdout.strip() or None
