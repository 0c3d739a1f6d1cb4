"""The tables, each as a row per number."""

import math
from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd

from advrepro.analysis.intervals import Estimate
from advrepro.analysis.published import Published
from advrepro.report.items import Item
from advrepro.report.measures import other_data


def tabulate(item: Item, results: Path, published: Published) -> pd.DataFrame:
    if other_data(item, results) is not None:
        published = {}
    rows = []
    for line in resolve_name(item.measure)(item, results):
        entry, data = line.entry, line.run.data
        about = {
            "seeds": len(item.seeds) or 1,
            "data": data.source,
            "stand_in": data.source != entry.experiment if item.paper else data.stand_in,
            "scale": item.scale,
        }
        key = {"method": entry.method, **line.key}
        for number in numbers_of(key, line.estimates, line.images, line.flags):
            metric = number["metric"]
            of_victim = published.get((entry.experiment, "", metric), math.nan)
            number["published"] = published.get((entry.experiment, entry.method, metric), of_victim)
            rows.append(number | about | {"seeds": line.seeds.get(metric, about["seeds"])})
    return pd.DataFrame(rows)


def numbers_of(
    key: Mapping[str, Any], estimates: dict[str, Estimate], images: int, flags: list[str]
) -> list[dict[str, Any]]:
    """One line's rows, in the columns of every CSV file."""
    about = {"images": images, "seeds": 1, "data": "", "stand_in": False, "scale": ""}
    return [
        {**key, "metric": metric, "published": math.nan, **estimate._asdict(), **about}
        | {"flags": "; ".join(flags)}
        for metric, estimate in estimates.items()
    ]


def write_table(table: pd.DataFrame, path: Path) -> None:
    table.to_csv(path, index=False, float_format="%.10g", lineterminator="\n")


def read_table(path: Path) -> pd.DataFrame:
    """A table as `tabulate` made it, even if a method is called "nan" or "7"."""
    numbers = {column: ["", "nan"] for column in ("published", "value", "low", "high")}
    names = dict.fromkeys(["method", "network", "attack", "source"], str)
    return pd.read_csv(path, dtype=names, keep_default_na=False, na_values=numbers)
