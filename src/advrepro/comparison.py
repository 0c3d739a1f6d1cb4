"""Several models under several attacks, as the rows that the pipeline writes to its CSV files."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from torch import Tensor, nn

from advrepro.analysis.flags import evaluation_flags
from advrepro.attacks.evaluation import evaluate
from advrepro.attacks.inputs import Images, check_in_order, with_labels
from advrepro.attacks.target import Attack
from advrepro.core.errors import InputError
from advrepro.report.experiment import attack_estimates
from advrepro.report.tabulate import numbers_of
from advrepro.runs.record import Facts
from advrepro.runs.results import Evaluated
from advrepro.runs.samples import attack_rows


def compare(
    models: Mapping[str, nn.Module],
    images: Images,
    labels: Tensor | None = None,
    attacks: Mapping[str, Attack] | None = None,
    seed: int = 0,
    **options: Any,
) -> pd.DataFrame:
    """A row for each model, attack and metric. `options` are those of `evaluate`."""
    if options.get("targets") is not None:
        check_in_order(images)
    images, labels = with_labels(images, labels)
    for name, given in (("models", models), ("attacks", attacks)):
        if not (isinstance(given, Mapping) and given):
            raise InputError(f"{name} must be a dict that gives each a name, and has at least one.")
    assert attacks
    numbers = []
    for network, model in models.items():
        for method, attack in attacks.items():
            outcome = evaluate(model, images, labels, attack, seed, **options)
            rows = attack_rows(np.arange(len(images)), images, outcome)
            run = Evaluated(rows, Facts(**outcome.facts()))
            estimates, flags = attack_estimates(attack, [run]), evaluation_flags(run)
            numbers += numbers_of(
                {"method": method, "network": network}, estimates, len(rows), flags
            )
    return pd.DataFrame(numbers)
