# Reproduce both papers. `snakemake --cores all` runs the demo; see README.md for the rest.

from snakemake.utils import min_version

min_version("9.0")


configfile: workflow.source_path("config.yaml")


report: "paper/captions/workflow.rst"


include: "rules/common.smk"
include: "rules/data.smk"
include: "rules/runs.smk"
include: "rules/export.smk"
include: "rules/report.smk"
include: "rules/claims.smk"
include: "rules/findings.smk"
include: "rules/notebook.smk"
include: "rules/targets.smk"


rule all:
    default_target: True
    input:
        PIPELINE.targets["all"],
