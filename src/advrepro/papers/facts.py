"""Everything that the report's text quotes, gathered for Typst, which gets it as plain strings."""

from dataclasses import asdict
from pathlib import Path

import pandas as pd

from advrepro.analysis import flags
from advrepro.analysis.published import read_published
from advrepro.claims.measure import OTHER_DATA, STAND_IN
from advrepro.config.schema import Config
from advrepro.core.installation import COMMAND
from advrepro.core.text import shortened, significant, some_of
from advrepro.data.sources import SOURCES
from advrepro.papers.audit import facts as audit
from advrepro.papers.catalogue import report_runs
from advrepro.papers.departures import DIVERGED, Reference
from advrepro.papers.fogdm.runs import ORDER_SWEEP
from advrepro.papers.mirp.items import CURVES
from advrepro.papers.settings import compare
from advrepro.report import captions
from advrepro.report.items import Item
from advrepro.report.listing import listing
from advrepro.report.measures import first_runs, training_runs
from advrepro.report.provenance import provenance
from advrepro.report.tables import formatted
from advrepro.report.tabulate import read_table
from advrepro.report.typesetting import Facts, item_facts
from advrepro.report.verdicts import arranged
from advrepro.runs import layout
from advrepro.runs.results import Result, victim_run


def gather(
    config: Config, items: dict[str, Item], ledger: pd.DataFrame, results: Path, paper: Path
) -> Facts:
    settings = compare(config, paper / "settings.yaml")
    runs = [Result(results, location) for location in report_runs(config)]
    checks = [run for run in runs if run.location.endswith("/robustness")]
    published = read_published(paper / "published.csv")
    return {
        "scale": config.scale,
        "program": COMMAND,
        "seeds": len(config.training_seeds),
        "ledger": arranged(ledger),
        "audit": {"cuts": audit.cuts(settings), "seeds": len(config.audit.seeds)},
        "items": {name: _item(item, results) for name, item in items.items()},
        "toy": {name: [panel.rule for panel in panels] for name, panels in config.toy.items()},
        "experiments": _experiments(items, results, Reference(paper / "settings.yaml")),
        "sweep": _sweep(Result(results, ORDER_SWEEP).rows),
        "published": {".".join(filter(None, key)): f"{n:g}" for key, n in published.items()},
        "settings": {key: asdict(setting) for key, setting in settings.items()},
        "thresholds": {
            "constant": f"{flags.CONSTANT_SHARE:.0%}",
            "unusable": f"{flags.UNUSABLE_SHARE:.0%}",
            "unbounded": f"{flags.UNBOUNDED_SHARE:.0%}",
            "large_fall": f"{100 * flags.LARGE_FALL:g}",
            "notable_fall": f"{100 * flags.NOTABLE_FALL:g}",
        },
        "unchecked": sum(run.record.masking is None for run in checks),
        "config": listing(config.model_dump(mode="json", exclude_none=True)),
        "provenance": provenance(runs),
    }


def _item(item: Item, results: Path) -> Facts:
    facts = item_facts(item, results) | {"methods": list(item.titles.items())}
    if item.entries:
        facts["experiment"] = item.experiment
    if item.draw:
        return facts
    table = read_table(results / item.files["csv"])
    if "budget" in table:
        facts["tuned"] = audit.tuned(item, results)
        table = table[table.budget == table.budget.max()]
    by_metric = {str(metric): rows for metric, rows in table.groupby("metric")}
    facts["range"] = {metric: _range(item, metric, rows) for metric, rows in by_metric.items()}
    if item.paper == "audit":
        return facts
    gaps = {"largest_gap": _largest_gap(item, by_metric["accuracy"])}
    return facts | gaps | {"rule_gap": _rule_gap(by_metric)}


def _range(item: Item, metric: str, rows: pd.DataFrame) -> list[Facts]:
    """The lowest and highest value, each with the methods that print as it; one if equal."""
    printed = [formatted(metric, value) for value in rows.value]
    ends = dict.fromkeys(formatted(metric, end) for end in (rows.value.min(), rows.value.max()))
    titles = [item.titles[method] for method in rows.method]
    return [
        {
            "value": end,
            "methods": some_of(t for t, p in zip(titles, printed, strict=True) if p == end),
        }
        for end in ends
    ]


def _largest_gap(item: Item, accuracies: pd.DataFrame) -> Facts | None:
    gaps = (accuracies.value - accuracies.published).abs().set_axis(accuracies.method).dropna()
    if gaps.empty:
        return None
    return {"value": f"{gaps.max():.1f}", "method": item.titles[str(gaps.idxmax())]}


def _rule_gap(by_metric: dict[str, pd.DataFrame]) -> str | None:
    """The most that the two rules for restarts disagree, in points."""
    if "accuracy_strict" not in by_metric:
        return None
    wong, strict = (by_metric[name].value.to_numpy() for name in ("accuracy", "accuracy_strict"))
    return f"{abs(wong - strict).max():.2f}"


def _sweep(rows: pd.DataFrame) -> Facts:
    ranked = rows.sort_values("relative", kind="stable")
    return {
        "orders": len(rows),
        "fooled": int((rows.predicted != rows.label).sum()),
        "best_order": f"{ranked.order.iloc[0]:g}",
        "least": significant(rows.relative.min()),
        "most": significant(rows.relative.max()),
    }


def _experiments(items: dict[str, Item], results: Path, reference: Reference) -> Facts:
    """The same departures that keep a run from deciding a claim give each its status."""
    experiments = {}
    for item in (items["fogdm_table1"], items["fogdm_table2"]):
        name, attacks = item.experiment, first_runs(item, results, layout.ATTACK)
        training, found = victim_run(results, name), dict(zip(item.titles, attacks, strict=True))
        departures = reference.victim(training, name)
        for key in reference.tree[name]["attacks"]:
            departures += reference.table(found[key], name, key) if key in found else ["no " + key]
        departures += reference.sweep(Result(results, ORDER_SWEEP)) if name == "pets" else []
        sample = captions.describe_sample(attacks[0])
        experiments[name] = _experiment(name, training, sample, departures)
    curves = items[CURVES]
    for name in dict.fromkeys(entry.experiment for entry in curves.entries):
        item = curves.only(*(entry for entry in curves.entries if entry.experiment == name))
        trainings, checks = (
            first_runs(item, results, x) for x in (layout.TRAINING, layout.ROBUSTNESS)
        )
        departures = reference.victim(trainings[0], name)
        for method, trained, check in zip(item.titles, trainings, checks, strict=True):
            if method in reference.tree["methods"]:
                departures += reference.training(trained, name, method)
                departures += reference.robustness(check, name, method)
        training = captions.longest(training_runs(results, item.entries, item.seeds))
        experiments[name] = _experiment(
            name, training, captions.describe_check(checks[0]), departures
        )
    return experiments


def _experiment(name: str, training: Result, sample: str, departures: list[str]) -> Facts:
    """What was run on one dataset, and how far that is from the published experiment."""
    title, data = SOURCES[name].short_title, captions.data_title(training, name)
    if OTHER_DATA in departures:
        status, title = "other data", shortened(training.data.title, 40)
    elif STAND_IN in departures:
        status, data = "stand-in", training.data.title
    else:  # a network that diverged is a result, and is flagged as one
        status = "altered" if set(departures) - {DIVERGED} else "as published"
    return {
        "title": title,
        "data": data,
        "channels": training.data.shape[0],
        "described": captions.describe_data(training, name),
        "model": captions.describe_model(training),
        "trained": not training.rows.empty,
        "sample": sample,
        "status": status,
    }
