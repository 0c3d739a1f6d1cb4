# Stop, rather than print today's settings beside a copied run that was made with others.

import atexit
import os

from advrepro import copied_runs


def copied_runs_complaint():
    kept = [each for each in workflow.dag.jobs if not workflow.dag.needrun(each)]
    stored = [each for each in kept if Path(each.output.get("record", "")).is_file()]
    return copied_runs.complaint((each.output.rows, each.params.settings) for each in stored)


@atexit.register
def check_when_idle():
    """With nothing to do Snakemake calls no handler, and would call stale results up to date."""
    idle = workflow.dag is not None and not any(workflow.dag.needrun_jobs(exclude_finished=False))
    if idle and (problem := copied_runs_complaint()):
        print(problem, file=sys.stderr, flush=True)
        os._exit(1)


onstart:
    if problem := copied_runs_complaint():
        sys.exit(problem)
