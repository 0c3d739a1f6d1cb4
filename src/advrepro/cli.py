"""The `advrepro` command: Snakemake on this package's workflow, from any folder."""

import sys
from pathlib import Path

from snakemake.cli import main as snakemake

PACKAGE = Path(__file__).parent


def main() -> None:
    checkout, installed = PACKAGE.parents[1], PACKAGE.parent / "advrepro_workflow"
    workflow = checkout if PACKAGE.parent.name == "src" else installed
    snakemake(["--snakefile", str(workflow / "Snakefile"), *sys.argv[1:]])
