"""The rows that the audit's attack jobs store."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import torch

from advrepro.attacks.target import Attack
from advrepro.papers.audit.quality import examine
from advrepro.runs.job import Job, Part
from advrepro.runs.samples import Sampled, as_tensors


def precision_of(job: Job[Any]) -> str:
    """Left to choose, DeepFool alone would get float32, and with it finer changes and more time."""
    return job.compute.precision.replace("auto", "float32")


def audited(job: Job[Any], attack: Attack, sample: Sampled, **options: Any) -> Part:
    indices, chosen = sample
    sources, labels = as_tensors(chosen)
    outcome = job.evaluate(sources, labels, attack, precision=precision_of(job), **options)
    rows = examine(job.model, indices, sources, outcome)
    return Part(rows.assign(unusable=outcome.unusable_gradients), outcome.dtype, {})


def joined(column: str, names: Iterable[str | int], parts: list[Part]) -> Part:
    """One table, in which `column` names each part."""
    named = zip(names, parts, strict=True)
    table = pd.concat(pd.DataFrame({column: name, **dict(x.table.items())}) for name, x in named)
    half = any(part.dtype == torch.float16 for part in parts)
    facts = {"seconds": table["seconds"].sum(), "passes": table["passes"].mean()}
    facts["unusable_gradients"] = table["unusable"].max()
    return Part(brief(table), torch.float16 if half else torch.float32, facts)


def brief(table: pd.DataFrame) -> pd.DataFrame:
    """Five digits are plenty, and halve the size of the rows."""
    return table.apply(lambda x: x.map("{:.5g}".format) if x.dtype.kind == "f" else x)
