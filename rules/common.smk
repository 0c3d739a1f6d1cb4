# The config's runs and items, and what every rule file shares.

import sys
from functools import partial

from snakemake.settings.types import DeploymentMethod

from advrepro.core.code_hash import SOURCE, code_hash
from advrepro.papers import catalogue
from advrepro.runs import layout
from advrepro.workflow import resources as needs
from advrepro.workflow.pending import Pending
from advrepro.workflow.pipeline import Pipeline, as_json, job, one_of
from advrepro.workflow.watch import Watch

PIPELINE = Pipeline(workflow)
PENDING = Pending(PIPELINE)
WATCH = Watch(PENDING)
CONFIG = PIPELINE.config
OUT = PIPELINE.results.as_posix()
PAPER = Path(workflow.basedir) / "paper"
ENV = "../envs/environment.yaml"
GPUS = needs.count_gpus(workflow, CONFIG)
IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method

# Snakemake reruns a rule whose command changes, so the interpreter's path is kept out of it.
if IN_CONDA:
    shell.prefix(WATCH.shell_prefix + "PYTHON=python; export PYTHONPATH={SOURCE:q}; ")
else:
    shell.prefix(WATCH.shell_prefix + "PYTHON={sys.executable:q}; ")


onstart:
    if not IN_CONDA:
        needs.check_gpu(workflow, CONFIG)
    PENDING.start()
    WATCH.start(IN_CONDA)


onsuccess:
    PENDING.finish()
    WATCH.finish(PIPELINE.closing_lines())


onerror:
    WATCH.finish()
