# Stop, rather than print today's settings beside a copied run that was made with others.

from advrepro import copied_runs


onstart:
    kept = [each for each in workflow.dag.jobs if not workflow.dag.needrun(each)]
    stored = [each for each in kept if Path(each.output.get("record", "")).is_file()]
    if problem := copied_runs.complaint((j.output.rows, j.params.settings) for j in stored):
        sys.exit(problem)
