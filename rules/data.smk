# Download into data_dir, and decode each experiment's images once.

from advrepro.data import needs


# The files in data_dir are not outputs, because Snakemake deletes those before a job runs.
rule download:
    output:
        RECEIPT,
    log:
        f"{OUT}/logs/download/{{download}}.log",
    wildcard_constraints:
        download="mnist|cifar10|cifar100|pets|lenet|resnet18|resnet50",
    localrule: True
    conda:
        ENV
    resources:
        mem_mb=500,
        runtime=240,
    params:
        settings=lambda w: as_json(name=w.download),
        code=code_hash("advrepro.jobs.download"),
        data_dir=str(CONFIG.data_dir),
    shell:
        job("download", "--data-dir {params.data_dir:q} --receipt {output:q}")


# `files` notices changed images. So a new receipt or a moved data_dir need not rerun anything.
rule prepare:
    input:
        lambda w: ancient(expand(RECEIPT, download=needs.downloads(experiment_of(w).data))),
    output:
        IMAGES,
    log:
        f"{OUT}/logs/prepare/{{experiment}}.log",
    conda:
        ENV
    threads: lambda w: needs.threads(experiment_of(w).data)
    resources:
        mem_mb=lambda w, attempt: attempt * needs.memory_mb(experiment_of(w).data),
        runtime=lambda w, attempt: attempt * 30,
    params:
        settings=lambda w: as_json(data=experiment_of(w).data),
        code=code_hash("advrepro.jobs.prepare"),
        files=lambda w: needs.fingerprint(experiment_of(w).data, CONFIG.data_dir),
    shell:
        job("prepare", "--data-dir {CONFIG.data_dir:q} --images {output:q}")
