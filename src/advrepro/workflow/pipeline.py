"""A config's runs and items, in the terms that the rules declare."""

import json
import re
import sys
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic_core import to_json
from snakemake.io import IOFile

from advrepro.config.command_line import check_given_once, read_entry
from advrepro.config.files import read_file
from advrepro.config.load import load
from advrepro.config.schema import PAPERS_EXPERIMENTS, Config
from advrepro.core.checksums import digest
from advrepro.core.code_hash import code_hash
from advrepro.core.errors import InputError
from advrepro.core.installation import COMMAND
from advrepro.papers import catalogue
from advrepro.report.browser import browser_caption
from advrepro.report.experiment_items import experiment_items
from advrepro.report.items import Item
from advrepro.runs.kinds import Attack, OnNetwork, Victim
from advrepro.runs.plan import job_paths
from advrepro.runs.run import Run

# What an experiment cannot be called, beside the report's items and the rules that make runs.
TARGETS = """all audit audit_mnist audit_pets audit_training claims claims_of_part clear_superseded
    current download export export_attack figure findings fogdm kept_figure kept_table mirp notebook
    overview paper prepare restore table typeset typeset_experiment""".split()  # noqa: SIM905
BEFORE_THE_AUDIT = 2  # a priority
LAST = ("audit", "overview")  # the overview draws on the audit


def read_config(workflow: Any) -> Config:
    """Snakemake's own `config` no longer shows what was typed, so its sources are read again."""
    try:
        check_given_once(sys.argv[1:])
        return load(
            read_file(Path(workflow.basedir) / "config.yaml"),
            *map(read_file, workflow.overwrite_configfiles),
            *map(read_entry, workflow.config_settings.config_args),
        )
    except InputError as error:
        sys.exit(str(error))


def as_json(**settings: Any) -> str:
    """`snakemake --report` pastes params into a script, which a </script> in a title would end."""
    return to_json(settings).decode().replace("<", r"\u003c")


def one_of(names: Iterable[str]) -> str:
    """As a wildcard's constraint."""
    return "|".join(map(re.escape, names)) or "(?!)"


def job(module: str, options: str, gpu: bool = False) -> str:
    """The shell command for a job, which shows its progress and logs it."""
    python = '"$PYTHON" -m advrepro.core.gpus {resources.gpu}' if gpu else '"$PYTHON"'
    command = f"{python} -m advrepro.jobs.launch {module} --settings - {options}"
    # printf is part of the shell, so no limit on a program's arguments applies to the settings.
    return f"printf %s {{params.settings:q}} | {command} 2>&1 | tee {{log:q}}"


class Pipeline:
    def __init__(self, workflow: Any) -> None:
        self.workflow, self.config = workflow, read_config(workflow)
        config = self.config
        self.results = config.results_dir / config.scale
        self.runs = catalogue.plan(config)
        self.with_images = {x.experiment for x in self.runs.values() if isinstance(x, Victim)}
        self.report = catalogue.report_items(config)
        self.experiments = {x: list(experiment_items(config, x)) for x in config.experiments}
        own = [item for items in self.experiments.values() for item in items]
        papers = catalogue.papers_items(config)
        names = [*TARGETS, *papers, *(kind.RULE for kind in catalogue.KINDS)]
        for item in own:
            if item.name in names:
                sys.exit(f"{item.name}: is the name of another target. Rename the experiment.")
            names.append(item.name)
        self.items = papers | {item.name: item for item in own}

    def path(self, pattern: str, **fields: str) -> str:
        return (self.results / (pattern.format(**fields) if fields else pattern)).as_posix()

    def files(self, run: Run) -> dict[str, str]:
        return {role: file.as_posix() for role, file in run.files(self.results).items()}

    def stored(self, locations: Iterable[str]) -> list[str]:
        """The rows and records of these runs."""
        return [self.path(f"{each}.{suffix}") for each in locations for suffix in ("csv", "json")]

    def products(self, items: Iterable[Item]) -> list[str]:
        return [self.path(file) for item in items for file in item.files.values()]

    def network_files(self, run: OnNetwork) -> dict[str, str]:
        """What a job needs to attack the network of this run."""
        paths = job_paths(run, self.results, self.config.data_dir)
        return {role: paths[role].as_posix() for role in ("images", "weights")}

    @cached_property
    def targets(self) -> dict[str, list[str]]:
        """The files of each target that is only a name for others."""
        targets = {name: self.products([item]) for name, item in self.items.items()}
        targets |= {
            name: [self.path(f"{name}.pdf")] for name, items in self.experiments.items() if items
        }
        for paper in catalogue.PAPERS:
            targets[paper] = self.products(x for x in self.report.values() if x.paper == paper)
        targets["audit"].append(self.path("claims.csv"))
        for part in self.ledgers:
            starts = "audit_cifar" if part == "training" else f"audit_{part}"
            audited = self.products(x for x in self.report.values() if x.name.startswith(starts))
            targets[f"audit_{part}"] = [*audited, self.path(f"claims/{part}.csv")]
        own = self.experiments.keys() - PAPERS_EXPERIMENTS.keys()
        return targets | {"all": [self.path(f"{name}.pdf") for name in ("paper", *sorted(own))]}

    @cached_property
    def exported(self) -> dict[str, Attack]:
        return {run.export_name: run for run in self.runs.values() if type(run) is Attack}

    def priority(self, run: Run) -> int:
        """The audit goes last, so that a run that is stopped early has the papers' own items.

        Every attack waits for a training, which would leave cores idle if it came late.
        """
        return BEFORE_THE_AUDIT * (run.location in self._shown_first) + isinstance(run, Victim)

    def item_priority(self, name: str) -> int:
        return 0 if self.items[name].paper in LAST else 2 * BEFORE_THE_AUDIT

    @cached_property
    def _shown_first(self) -> set[str]:
        items = (item for item in self.items.values() if item.paper not in LAST)
        return {location for item in items for location in item.locations}

    @cached_property
    def ledgers(self) -> dict[str, list[str]]:
        return {str(part): runs for part, runs in catalogue.ledger_runs(self.config).items()}

    def item_inputs(self, name: str) -> list[str]:
        item = self.items[name]
        pictures = [self.path(f"{each}.npz") for each in item.filled(item.pictures)]
        return self.afresh(self.products([item]), self.stored(item.locations) + pictures)

    def afresh(self, outputs: list[str], inputs: list[str]) -> list[str]:
        """`inputs`. The outputs are made again if one was copied here, or is an edited CSV file."""
        for file in map(Path, outputs):
            history = self.workflow.persistence.metadata(IOFile(file.as_posix()))
            is_data = file.suffix == ".csv" and file.exists()
            if not history or (is_data and file.stat().st_mtime != history.endtime):
                self.workflow.dag.forcefiles.update(outputs)
        return inputs

    def report_inputs(self) -> list[str]:
        if removed := [name for name in catalogue.REQUIRED if name not in self.report]:
            sys.exit(
                f"{removed[0]} was removed from the config. Restore it, or name other targets."
            )
        runs = self.stored(catalogue.report_runs(self.config))
        return self.afresh([self.path("paper.pdf")], self.products(self.report.values()) + runs)

    def item_code(self, name: str) -> str:
        item = self.items[name]
        return code_hash(f"advrepro.jobs.{'figure' if item.draw else 'table'}", *item.functions)

    def findings_code(self) -> str:
        functions = {
            name for item in self.report.values() for name in (*item.functions, item.caption)
        }
        return code_hash("advrepro.jobs.findings", *functions)

    def kept_files(self, paper: Path) -> list[Path]:
        """All that the findings are made from."""
        suffixes = {".typ", ".bib", ".yaml", ".json", ".csv"}
        return sorted(file for file in paper.rglob("*") if file.suffix in suffixes)

    def captions_code(self, job: str, items: Iterable[Item]) -> str:
        return code_hash(f"advrepro.jobs.{job}", *{item.caption for item in items})

    def wanted(self, locations: Iterable[str]) -> str:
        """Stands for these runs, so that what shows them follows a change of settings or title."""
        runs = [self.runs[each] for each in locations]
        return digest(
            [[run, isinstance(run, Victim) and run.data and run.data.folder_title] for run in runs]
        )

    def caption(self, name: str) -> str:
        return browser_caption(self.items[name], self.config, self.runs)

    def category(self, name: str) -> str:
        return catalogue.PAPERS.get(self.items[name].paper, "Experiments")

    def experiment_settings(self, name: str) -> str:
        experiment, config = self.config.experiment(name), self.config
        methods = {key: config.methods[key] for key, _ in config.trainings_of(name)}
        shown = {
            name: experiment,
            "methods": methods,
            "seed": config.seed,
            "precision": config.precision,
        }
        # The caption gives the probe that was run, which may not be the config's.
        shown = json.loads(to_json(shown, exclude={name: {"probe"}}, exclude_none=True))
        return as_json(shown=shown, items=self.experiments[name])

    def closing_lines(self) -> str:
        made = [each for each in self.workflow.dag.finished_jobs if each.name.startswith("typeset")]
        lines = [f"The report is at {each.output.pdf}" for each in made]
        kept = (each for each in self.workflow.dag.finished_jobs if each.name == "findings")
        lines += [f"The findings are at {each.output[0]}" for each in kept]
        if self.config.scale == "demo" and any(each.name == "typeset" for each in made):
            lines.append("That was the demo. For the real datasets at the papers' sizes, run:")
            lines.append(f"  {COMMAND} --cores all --config scale=paper")
        return "\n".join(["", *lines, ""]) if lines else ""
