"""Where the workflow's files are, and what a user types to run them."""

from pathlib import Path

_PARENT = Path(__file__).parents[2]
_IN_CHECKOUT = _PARENT.name == "src"

WORKFLOW = _PARENT.parent if _IN_CHECKOUT else _PARENT / "advrepro_workflow"
COMMAND = "snakemake" if _IN_CHECKOUT else "advrepro"
WARM_PROCESS = "ADVREPRO_WARM_PROCESS"  # the variable that names the socket of jobs/warm.py
