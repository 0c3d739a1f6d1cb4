"""The tables, each as a row per number."""

import math
from pathlib import Path

import pandas as pd

from advrepro.papers.audit import attack_tables as audit_attacks
from advrepro.papers.audit import training_tables as audit_training
from advrepro.report import measures
from advrepro.report.items import PAPER_TABLES, Item
from advrepro.analysis.published import Published
from advrepro.runs.results import other_data

MEASURES = {
    **dict.fromkeys(PAPER_TABLES, measures.trainings),
    "fogdm_table1": measures.attacks,
    "fogdm_table2": measures.attacks,
    "budgets": audit_attacks.at_equal_budgets,
    "optimisers": audit_attacks.at_equal_budgets,
    "ways": audit_attacks.three_ways,
    "retrained": audit_attacks.over_lenets,
    "training": audit_training.over_audit_seeds,
    "autoattack": audit_training.under_autoattack,
    "duel": audit_training.duels,
}


def tabulate(item: Item, results: Path, published: Published) -> pd.DataFrame:
    if other_data(item, results) is not None:
        published = {}
    rows = []
    for line in MEASURES[item.kind](item, results):
        entry, data = line.entry, line.run.data
        for metric, estimate in line.estimates.items():
            of_victim = published.get((entry.experiment, "", metric), math.nan)
            rows.append(
                {
                    "method": entry.method,
                    **line.key,
                    "metric": metric,
                    "published": published.get((entry.experiment, entry.method, metric), of_victim),
                    **estimate._asdict(),
                    "images": line.images,
                    "seeds": len(item.seeds) or 1,
                    "data": data.source,
                    "stand_in": data.source != entry.experiment,
                    "scale": item.scale,
                    "flags": "; ".join(line.flags),
                }
            )
    return pd.DataFrame(rows)


def write_table(table: pd.DataFrame, path: Path) -> None:
    table.to_csv(path, index=False, float_format="%.10g", lineterminator="\n")


def read_table(path: Path) -> pd.DataFrame:
    """A table as `tabulate` made it, even if a method is called "nan" or "7"."""
    numbers = {column: ["", "nan"] for column in ("published", "value", "low", "high")}
    return pd.read_csv(path, dtype={"method": str}, keep_default_na=False, na_values=numbers)
