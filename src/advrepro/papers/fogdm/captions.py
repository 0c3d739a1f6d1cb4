"""The data and sizes behind the first paper's own figures."""

from pathlib import Path

from advrepro.core.text import counted
from advrepro.papers.fogdm.runs import ORDER_SWEEP, OrderSweepRun
from advrepro.report.captions import SPLITS, describe_data
from advrepro.report.items import Item
from advrepro.runs.results import Result


def toy(item: Item, results: Path) -> str:
    return "The toy problem needs no data."


def sweep(item: Item, results: Path) -> str:
    result = Result(results, ORDER_SWEEP)
    run = OrderSweepRun.of(result.record)
    return (
        f"Data: {describe_data(result, 'pets')}. One {SPLITS[run.sample.split]} of class "
        f"“{result.data.classes[result.rows.label.iloc[0]]}”, attacked for "
        f"{counted(run.sweep.steps, 'step')} with c = {run.attack.c:g}."
    )
