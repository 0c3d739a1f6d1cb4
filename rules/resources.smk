# What each job that runs a network asks for. docs/cluster.md has the reasons.

import subprocess

from advrepro.core import gpus

GPUS = 0 if CONFIG.device == "cpu" else 1

# Small networks run best as many jobs of one thread.
THREADS = 4 if CONFIG.scale == "paper" else 1

# With no total, as on a machine with no GPU, `gpu=1` holds no job back.
if GPUS and "gpu" not in workflow.global_resources and (local_gpus := gpus.visible()):
    workflow.register_resource("gpu", len(local_gpus))


def check_gpu():
    """Name a GPU that cannot be used before any job starts, if the jobs are to run on this one."""
    here = workflow.local_exec and not workflow.touch and not IN_CONDA
    wanted = here and any(job.resources.get("gpu") for job in workflow.dag.needrun_jobs())
    if wanted and (CONFIG.device == "cuda" or gpus.visible()):
        if subprocess.run([sys.executable, "-m", "advrepro.jobs.check_gpu"]).returncode:
            sys.exit(1)


def memory_mb(wildcards, attempt):
    """At full size, Pets and an attack on them should hold 6 GB. The order sweep is on Pets."""
    at_paper = 12_000 if "pets" in "".join(wildcards or ["pets"]) else 8_000
    return attempt * {"demo": 4_000, "small": 6_000, "paper": at_paper}[CONFIG.scale]


def minutes(at_paper):
    """Enough for a slow GPU at the papers' sizes, and for one CPU core at the others."""
    usual = {"demo": 10, "small": 30, "paper": at_paper}[CONFIG.scale]
    return lambda wildcards, attempt: attempt * usual


# These take seconds, so a cluster run keeps them on the login node.
localrules:
    figure,
    table,
    typeset,
    claims,
    claims_of_part,
