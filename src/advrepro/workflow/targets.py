"""The list of targets in `advrepro --help`. The names are read from the workflow itself."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import fill

from snakemake.api import SnakemakeApi
from snakemake.rules import Rule
from snakemake.settings.types import OutputSettings, ResourceSettings

from advrepro.core.installation import WORKFLOW

# In the order shown. N stands for a number.
NOTES = {
    "all": "the report, paper.pdf, and all that is in it (the default)",
    "findings": "findings.pdf, from the real runs that are kept; needs no data",
    "overview": "the report's four main figures",
    "fogdm": "Tan and Pu's figures and tables",
    "fogdm_figureN": "one of those figures",
    "fogdm_tableN": "the attacks on Pets, or on MNIST",
    "mirp": "Mohandas et al.'s tables",
    "mirp_tableN": "one of those tables",
    "mirp_curves": "accuracy after each epoch",
    "autoattack": "AutoAttack beside PGD and Sieve",
    "audit": "the comparisons that the papers lack",
    "audit_mnist": "its attacks on MNIST",
    "audit_pets": "its attacks on Pets",
    "audit_training": "its training controls",
    "claims": "claims.csv: a verdict on each of the papers' claims",
    "mnist": "one experiment's table and PDF; yours go by their names too",
    "clear_superseded": "delete the runs that other settings replaced",
    "export": "adversarial images as PNG files, with an index",
    "notebook": "an executed notebook that explores the results",
}


def workflow_rules() -> list[Rule]:
    with TemporaryDirectory() as scratch, SnakemakeApi(OutputSettings(dryrun=True)) as api:
        workflow = api.workflow(
            ResourceSettings(cores=1), snakefile=WORKFLOW / "Snakefile", workdir=Path(scratch)
        )
        return list(workflow._workflow.rules)  # the public API only prints them


def describe_targets() -> str:
    families: dict[str, list[str]] = {}
    for name in (rule.name for rule in workflow_rules() if not rule.has_wildcards()):
        families.setdefault(re.sub(r"\d+$", "N", name), []).append(name)
    labels = {
        family: f"{members[0]}..{len(members)}" if members[1:] else members[0]
        for family, members in families.items()
    }
    lines = [f"  {labels[key]:<21}{note}" for key, note in NOTES.items() if key in labels]
    others = ", ".join(label for family, label in labels.items() if family not in NOTES)
    rest = fill(f"Smaller parts: {others}", 80, initial_indent="  ", subsequent_indent="    ")
    return "\n".join([*lines, rest])
