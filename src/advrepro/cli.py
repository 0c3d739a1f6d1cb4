"""The `advrepro` command: Snakemake on this package's workflow, from any folder."""

import argparse
import io
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from snakemake.cli import main as snakemake

from advrepro.config.command_line import check_given_once, read_entry
from advrepro.config.files import check_readable
from advrepro.core.errors import InputError
from advrepro.core.installation import WORKFLOW
from advrepro.workflow.targets import describe_targets
from advrepro.workflow.watch import Watch

HELP = """\
usage: advrepro [TARGET ...] --cores all [--configfile FILE] [--config KEY=VALUE ...]

Reproduce the FOGDM and MIRP papers, under results/<scale>/ in this folder.

targets:
{targets}

options:
  --cores N            how many CPU cores to use, or all
  --config scale=NAME  demo (the default; no download), small or paper
  --configfile FILE    your settings, merged over the shipped ones
  --write-config FILE  write a commented config to start from
  --estimate           say how long the targets would take on this machine
  --dry-run            list the jobs and run none
  -p                   show all that Snakemake and the jobs print
  --help-snakemake     Snakemake's other options, which all work here

The shipped settings: {workflow}/config.yaml
Examples:             {workflow}/examples"""


def main() -> None:
    parser = argparse.ArgumentParser("advrepro", add_help=False, allow_abbrev=False)
    parser.add_argument("-h", "--help", action="store_true")
    parser.add_argument("--help-snakemake", action="store_true")
    parser.add_argument("--estimate", action="store_true")
    parser.add_argument("--write-config", type=Path, metavar="FILE")
    parser.add_argument("--configfile", "--configfiles", type=Path, nargs="+", default=[])
    parser.add_argument("-C", "--config", nargs="*", default=[])
    options, _ = parser.parse_known_args()
    try:
        if options.help:
            print(HELP.format(targets=describe_targets(), workflow=WORKFLOW))
        elif options.write_config:
            write_config(options.write_config)
        else:
            # Snakemake would stop at some of these faults before the workflow could explain them.
            check_given_once(sys.argv[1:])
            for path in options.configfile:
                check_readable(path)
            for entry in options.config:
                read_entry(entry)
            arguments = ["--help"] if options.help_snakemake else sys.argv[1:]
            arguments = ["--snakefile", str(WORKFLOW / "Snakefile"), *arguments]
            print_estimate(arguments) if options.estimate else snakemake(arguments)
    except InputError as error:
        sys.exit(str(error))


def print_estimate(arguments: list[str]) -> None:
    """A dry run finds the jobs. Its own account is shown only if it fails."""
    from advrepro.estimate import estimate  # which imports PyTorch

    # Given first, all cores are only the default.
    usual = ["--cores", "all", "--dry-run"]
    try:
        with redirect_stdout(said := io.StringIO()), redirect_stderr(said):
            snakemake([*usual, *(each for each in arguments if each != "--estimate")])
    except SystemExit as stop:
        if stop.code:
            print(said.getvalue(), end="", file=sys.stderr)
            raise
    if Watch.latest is None or Watch.latest.workflow.dag is None:
        raise InputError("--estimate is for a command that would run jobs, and this one runs none.")
    print(*estimate(Watch.latest), sep="\n")


def write_config(path: Path) -> None:
    try:
        with path.open("xb") as file:
            file.write((WORKFLOW / "examples/starter.yaml").read_bytes())
    except OSError as error:
        raise InputError(f"{path} was not written: {error.strerror}.") from None
    print(f"Edit it, then run: advrepro --cores all --configfile {shlex.quote(str(path))}")
