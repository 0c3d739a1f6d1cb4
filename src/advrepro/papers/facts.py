"""Everything that the report's text quotes, gathered for Typst, which gets it as plain strings."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from advrepro.runs import layout
from advrepro.analysis import flags
from advrepro.analysis.datasets import DATASETS, is_other_data
from advrepro.report.items import AUDIT_ITEMS, CURVES, TABLES, Item
from advrepro.analysis.published import read_published
from advrepro.runs.results import Run, attack_run, other_data, seed_runs, training_runs, victim_run
from advrepro.report.tabulate import read_table
from advrepro.audit.stems import audit_stems
from advrepro.config.schema import Config
from advrepro.core.installation import COMMAND
from advrepro.papers.audit import facts as audit
from advrepro.report import captions
from advrepro.papers.audit.captions import describe
from advrepro.report.pages import pages_of
from advrepro.report.provenance import provenance
from advrepro.papers.settings import Setting, compare, listing
from advrepro.report.tables import display, formatted
from advrepro.core.text import shortened, significant, some_of
from advrepro.report.titles import guide_to, title_of
from advrepro.report.verdicts import arranged

Facts = dict[str, Any]


def gather(
    config: Config, items: dict[str, Item], ledger: pd.DataFrame, results: Path, paper: Path
) -> Facts:
    settings = compare(config, paper / "settings.yaml")
    stems = [stem for name in layout.ITEMS for stem in layout.runs_of(name, config)]
    stems += [stem for part in audit_stems(config).values() for stem in part]
    runs = [Run(results, stem) for stem in dict.fromkeys(stems)]
    checks = [run for run in runs if run.stem.endswith("/robustness")]
    published = read_published(paper / "published.csv")
    return {
        "scale": config.scale,
        "program": COMMAND,
        "seeds": len(config.training_seeds),
        "ledger": arranged(ledger),
        "audit": {"cuts": audit.cuts(settings), "seeds": len(config.audit.seeds)},
        "items": {name: _item(item, results) for name, item in items.items()},
        "toy": {name: [panel.rule for panel in panels] for name, panels in config.toy.items()},
        "experiments": _experiments(items, results, settings),
        "sweep": _sweep(Run(results, layout.ORDER_SWEEP).rows),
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
        "config": listing(config),
        "provenance": provenance(runs),
    }


def _item(item: Item, results: Path) -> Facts:
    other = other_data(item, results)
    facts: Facts = {
        "title": title_of(item, other),
        "guide": guide_to(item, other),
        "caption": describe(item, results),
        "command": item.command,
        "methods": list(item.titles.items()),
    }
    if item.entries:
        facts["experiment"] = item.experiment
    if item.name not in TABLES:
        return facts | {"pages": len(pages_of(item))}
    table = read_table(results / "tables" / f"{item.name}.csv")
    shown = display(item, table)
    facts["table"] = asdict(shown) | {"notes": shown.notes}
    if "budget" in table:
        facts["tuned"] = audit.tuned(item, results)
        table = table[table.budget == table.budget.max()]
    by_metric = {str(metric): rows for metric, rows in table.groupby("metric")}
    facts["range"] = {metric: _range(item, metric, rows) for metric, rows in by_metric.items()}
    if item.name in AUDIT_ITEMS:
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


def _experiments(items: dict[str, Item], results: Path, settings: dict[str, Setting]) -> Facts:
    experiments = {}
    for item in (items["fogdm_table1"], items["fogdm_table2"]):
        training = victim_run(results, item.experiment)
        sample = captions.describe_sample(attack_run(results, item.entries[0]))
        sweep = ["order_sweep"] if item.experiment == "pets" else []
        experiments[item.experiment] = _experiment(
            item.experiment, training, sample, sweep, settings
        )
    curves = items[CURVES]
    for name in dict.fromkeys(entry.experiment for entry in curves.entries):
        entries = [entry for entry in curves.entries if entry.experiment == name]
        training = captions.longest(training_runs(results, entries, curves.seeds))
        check = seed_runs(results, layout.ROBUSTNESS, entries[0], curves.seeds)[0]
        methods = [f"methods.{entry.method}" for entry in entries]
        sample = captions.describe_check(check)
        experiments[name] = _experiment(name, training, sample, methods, settings)
    return experiments


def _experiment(
    name: str, training: Run, sample: str, sections: list[str], settings: dict[str, Setting]
) -> Facts:
    """What was run on one dataset, and how far that is from the published experiment.

    `sections` are the keys of the config, other than `name`, that the experiment depends on.
    """
    prefixes = tuple(f"{prefix}." for prefix in (name, *sections))
    changed = any(
        each.changed and each.origin != "audit"
        for key, each in settings.items()
        if key.startswith(prefixes)
    )
    title = DATASETS[name]
    if is_other_data(training.data.source, name):
        status, title = "other data", shortened(training.data.title, 40)
    elif training.data.source != name:
        status = "stand-in"
    else:
        status = "as published" if training.data.complete and not changed else "altered"
    return {
        "title": title,
        "data": training.data.title
        if status == "stand-in"
        else captions.data_title(training, name),
        "channels": training.data.shape[0],
        "described": captions.describe_data(training, name),
        "model": captions.describe_model(training),
        "trained": not training.rows.empty,
        "sample": sample,
        "status": status,
    }
