# Stop, rather than print today's settings beside a copied run that was made with others, or
# replace a copied run only because its weights were left behind.

import atexit
import os

from advrepro import copied_runs


include: "lineage.smk"


def copied_runs_complaint():
    kept = [each for each in workflow.dag.jobs if not workflow.dag.needrun(each)]
    stored = [each for each in kept if Path(each.output.get("record", "")).is_file()]
    return copied_runs.complaint((each.output.rows, each.params.settings) for each in stored)


def overwriting_complaint():
    trainings = [each for each in workflow.dag.needrun_jobs() if each.output.get("weights")]
    return copied_runs.without_weights(
        each.output.rows
        for each in trainings
        if Path(each.output.record).is_file()
        and not Path(each.output.weights).is_file()
        and workflow.persistence.metadata(each.output.record) is None
        and not workflow.dag.reason(each).forced
    )


@atexit.register
def check_when_idle():
    """With nothing to do Snakemake calls no handler, and would call stale results up to date."""
    idle = workflow.dag is not None and not any(workflow.dag.needrun_jobs(exclude_finished=False))
    if idle and (problem := copied_runs_complaint()):
        print(problem, file=sys.stderr, flush=True)
        os._exit(1)


onstart:
    if problem := copied_runs_complaint() or overwriting_complaint():
        sys.exit(problem)
    check_gpu()
