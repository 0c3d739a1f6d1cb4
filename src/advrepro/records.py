"""What a run stores beside its rows: the settings, data and machine that produced them."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel


class DataRecord(BaseModel):
    title: str  # as the report names it, such as "CIFAR-10"
    source: str  # the `source` of its settings
    stand_in: bool  # not a dataset that either paper used
    complete: bool  # every image of the published dataset, and no subset
    classes: list[str]
    shape: tuple[int, int, int]  # channels, height, width
    train_images: int
    test_images: int
    checksums: dict[str, str]  # what was read -> "algorithm:digest"

    def class_name(self, number: int) -> str:
        """A user's model may have classes that the data lack, which are numbered after theirs."""
        return self.classes[number] if number < len(self.classes) else "another class"


class Environment(BaseModel):
    hardware: str  # such as "NVIDIA H100 80GB HBM3" or "AMD EPYC, 2 threads"
    precision: Literal["float16", "float32", "float64"]  # of the network
    versions: dict[str, str]
    commit: str | None  # ends in "-dirty" if there were uncommitted changes


class MaskingChecks(BaseModel):
    """Signs that an attack fails because gradients mislead it, and not because none exists."""

    images: int
    # Between two passes, as a share of the largest logit. A random model is refused, but stored
    # runs may hold one.
    output_noise: float = 0.0
    radii: list[float]  # rising, from the evaluation's own to 1, which allows any image
    accuracies: list[float]  # the share that PGD leaves at each


class Record(BaseModel):
    format: Literal[1] = 1
    settings: dict[str, Any]  # the job's arguments, other than paths
    environment: Environment
    data: DataRecord | None = None
    checkpoint: dict[str, str] = {}  # the download that training started from -> its checksum
    seconds: float = 0.0  # the work that a table reports: no warm-up, probes or loading
    warmup_seconds: float = 0.0  # compilation, autotuning and graph capture
    job_seconds: float = 0.0  # all of the job
    passes: float = 0.0  # backward passes: per image for an attack, per image and epoch in training
    unusable_gradients: float = 0.0  # share of an attack's input gradients that were zero or NaN
    masking: MaskingChecks | None = None  # of a robust evaluation


def read_record(rows: Path) -> Record:
    """The record of the run whose rows are in the CSV file `rows`."""
    return Record.model_validate_json(rows.with_suffix(".json").read_bytes())
