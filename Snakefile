# Reproduce both papers. `snakemake --cores all` runs the demo; see README.md for the rest.

from snakemake.utils import min_version

min_version("9.0")


configfile: workflow.source_path("config.yaml")


include: "rules/common.smk"
include: "rules/resources.smk"
include: "rules/slices.smk"
include: "rules/data.smk"
include: "rules/train.smk"
include: "rules/attack.smk"
include: "rules/audit_slices.smk"
include: "rules/audit.smk"
include: "rules/export.smk"
include: "rules/report.smk"
include: "rules/claims.smk"
include: "rules/targets.smk"
include: "rules/notebook.smk"
include: "rules/copies.smk"


rule all:
    default_target: True
    input:
        REPORT,
