"""What a run stores beside its rows: all that says what made them, and whether they are whole."""

import json
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from advrepro.attacks.findings import Challenge, MaskingChecks
from advrepro.core.checksums import digest
from advrepro.core.files import atomically
from advrepro.data.record import DataRecord


class Environment(BaseModel):
    hardware: str  # such as "NVIDIA H100 80GB HBM3" or "AMD EPYC, 2 threads"
    precision: Literal["bfloat16", "float16", "float32", "float64"]  # of the network
    versions: dict[str, str]
    commit: str | None  # ends in "-dirty" if there were uncommitted changes


class Facts(BaseModel):
    """What some work cost, and what it showed about the network."""

    seconds: float = 0.0  # the work that a table reports: no warm-up, probes or loading
    warmup_seconds: float = 0.0  # compilation, autotuning and graph capture
    passes: float = 0.0  # backward passes: per image for an attack, per image and epoch in training
    forward_passes: float = 0.0  # of an attack
    unusable_gradients: float = 0.0  # share of an attack's input gradients that were zero or NaN
    challenge: Challenge | None = None  # if the attack is Sieve
    # Of a robust evaluation, whose other facts are PGD's.
    masking: MaskingChecks | None = None
    sieve: "Facts | None" = None


class Record(Facts):
    format: Literal[1, 2] = 2
    settings: dict[str, Any]  # the run, as `Run.recorded` gives it and `Run.of` reads it
    fingerprints: dict[str, str] = {}  # of the code and files that the run used
    made_from: str | None = None  # `token_of` the trainings whose networks it used
    checksums: dict[str, str] = {}  # of its own rows, pictures and weights
    environment: Environment
    data: DataRecord | None = None
    checkpoint: dict[str, str] = {}  # the file that training started from -> its checksum
    job_seconds: float = 0.0  # all of the job, once its code was imported
    chosen: dict[str, dict[str, float]] = {}  # by tuning, for each budget

    @property
    def token(self) -> str:
        """Tells this making of a run from any other, even with the same settings."""
        return digest([self.environment, self.job_seconds])

    @property
    def device(self) -> str:
        return "cuda" if "cuda" in self.environment.versions else "cpu"


def token_of(trainings: list[Record]) -> str | None:
    return "+".join(record.token for record in trainings) or None


def read_record(rows: Path) -> Record:
    """The record of the run whose rows are in the CSV file `rows`."""
    stored = json.loads(rows.with_suffix(".json").read_bytes())
    record = Record.model_validate(stored)
    return _from_format_1(record) if record.format == 1 else record


def write_record(record: Record, rows: Path) -> None:
    with atomically(rows.with_suffix(".json")) as draft:
        draft.write_text(record.model_dump_json(indent=1), encoding="utf-8")


def _from_format_1(record: Record) -> Record:
    """In today's words. It has no fingerprints or checksums, so its `format` stays as it is."""
    settings = record.settings
    for old, new in (("images", "count"), ("contender", "tuning")):
        if old in settings:
            settings[new] = settings.pop(old)
    record.chosen = settings.pop("chosen", {})
    attacks = [settings["attack"]] if "sample" in settings else []
    attacks += [settings["tuning"]["attack"]] if "tuning" in settings else []
    for attack in [*attacks, *settings.get("study", {}).get("attacks", {}).values()]:
        if "name" in attack:
            attack["code"] = attack.pop("name")
        if attack.get("kind") in ("pgd", "mifgsm") and attack.get("keep", "any") == "any":
            attack["keep"] = "first"  # what both did by default
    return record
