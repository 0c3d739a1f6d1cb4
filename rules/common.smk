# The validated settings, and the helpers that every rule file shares.

import sys

from pydantic_core import to_json
from snakemake.settings.types import DeploymentMethod

from advrepro.runs import layout
from advrepro.core.code_hash import SOURCE, code_hash
from advrepro.config.command_line import check_given_once, read_entry
from advrepro.config.schema import HELD_OUT, RETRAINED
from advrepro.config.files import read_file
from advrepro.config.load import load
from advrepro.core.errors import InputError

try:
    # Snakemake's own `config` no longer shows what was typed, so its sources are read again.
    check_given_once(sys.argv[1:])
    CONFIG = load(
        read_file(Path(workflow.basedir) / "config.yaml"),
        *map(read_file, workflow.overwrite_configfiles),
        *map(read_entry, workflow.config_settings.config_args),
    )
except InputError as error:
    sys.exit(str(error))

OUT = (CONFIG.results_dir / CONFIG.scale).as_posix()
ENV = "../envs/environment.yaml"

# Each experiment's prepared images, and the receipt for each download into data_dir.
IMAGES = f"{OUT}/images/{{experiment}}.safetensors"
RECEIPT = f"{OUT}/downloads/{{download}}.json"

# Snakemake reruns a rule whose command changes, so the interpreter's path is kept out of it.
IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
if IN_CONDA:
    shell.prefix("set -euo pipefail; PYTHON=python; export PYTHONPATH={SOURCE:q}; ")
else:
    shell.prefix("set -euo pipefail; PYTHON={sys.executable:q}; ")


wildcard_constraints:
    experiment=f"pets|mnist|cifar10|cifar100|{HELD_OUT}|{RETRAINED}[0-9]+",
    attack="[^/]+",
    method="[^/]+",
    seed="[0-9]+",


def experiment_of(wildcards):
    return CONFIG.experiment(wildcards.experiment)


def as_json(**settings):
    """A job's own slice of the config. As a param, a change to it reruns the job."""
    return to_json(settings).decode()


def run_files(stem, pictures=False):
    """The named outputs of a run."""
    files = {"rows": f"{OUT}/{stem}.csv", "record": f"{OUT}/{stem}.json"}
    return files | ({"pictures": f"{OUT}/{stem}.npz"} if pictures else {})


def runs_shown(item, files):
    if not files:
        sys.exit(f"{item} was removed from the config. Restore it, or name other targets.")
    return files


def stored(stems):
    """The rows and records of these runs."""
    return [path for stem in stems for path in run_files(stem).values()]


def job(module, options, gpu=False):
    """The shell command for a job, which shows its progress and logs it."""
    python = '"$PYTHON" -m advrepro.core.gpus {resources.gpu}' if gpu else '"$PYTHON"'
    command = f"{python} -m advrepro.jobs.{module}"
    # printf is part of the shell, so no limit on a program's arguments applies to the settings.
    return (
        f"printf %s {{params.settings:q}} | {command} --settings - {options} 2>&1 | tee {{log:q}}"
    )
