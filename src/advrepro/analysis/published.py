"""The numbers that the papers report."""

from pathlib import Path

import pandas as pd

Published = dict[tuple[str, str, str], float]


def read_published(path: Path) -> Published:
    """By experiment, method and metric. The method is empty for a property of the victim."""
    rows = pd.read_csv(path, keep_default_na=False)
    in_minutes = rows.metric == "minutes"
    values = rows.value.mask(in_minutes, rows.value * 60)
    metrics = rows.metric.mask(in_minutes, "seconds")
    return dict(zip(zip(rows.experiment, rows.method, metrics, strict=True), values, strict=True))
