"""What the report says about the audit as a whole: its sizes, and what tuning chose."""

from pathlib import Path
from typing import Any

import numpy as np

from advrepro.core.text import counted
from advrepro.papers.audit.attack_tables import budgets_of, tuned_runs
from advrepro.papers.audit.runs import TuningRun
from advrepro.papers.settings import Setting
from advrepro.report.items import Item

SIZES = ("audit.", "autoattack.")


def cuts(settings: dict[str, Setting]) -> list[tuple[str, str, str]]:
    """Each size that is not the full audit's: its key, this run's value and the full one."""
    return [
        (key, each.value or ("not set" if "held_out" in key else "left out"), each.reference or "")
        for key, each in settings.items()
        if each.origin == "audit" and each.changed and key.startswith(SIZES)
    ]


def _plain(value: float) -> str:
    return np.format_float_positional(value, precision=3, fractional=False, trim="-")


def tuned(item: Item, results: Path) -> dict[str, Any]:
    """A row for each tuned setting: the attack, the setting, its range and each budget's choice."""
    _, runs = tuned_runs(item, results)
    budgets, rows = budgets_of(runs[0]), []
    for entry, run in zip(item.entries, runs, strict=True):
        ranges = TuningRun.of(run.record).tuning.ranges
        for index, (name, (low, high)) in enumerate(ranges.items()):
            chosen = (_plain(run.record.chosen[str(budget)][name]) for budget in budgets)
            rows.append(
                ["" if index else entry.title, name, f"{_plain(low)} to {_plain(high)}", *chosen]
            )
    return {"budgets": [counted(budget, "gradient") for budget in budgets], "rows": rows}
