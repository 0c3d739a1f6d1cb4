"""The tables, each as a row per number."""

import math
from pathlib import Path
from pkgutil import resolve_name

import pandas as pd

from advrepro.analysis.published import Published
from advrepro.report.items import Item
from advrepro.report.measures import other_data


def tabulate(item: Item, results: Path, published: Published) -> pd.DataFrame:
    if other_data(item, results) is not None:
        published = {}
    rows = []
    for line in resolve_name(item.measure)(item, results):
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
                    "stand_in": data.source != entry.experiment if item.paper else data.stand_in,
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
    names = dict.fromkeys(["method", "network", "attack"], str)
    return pd.read_csv(path, dtype=names, keep_default_na=False, na_values=numbers)
