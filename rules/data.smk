# Download into data_dir, and decode each experiment's images once.

from advrepro.models.sources import LIBRARY_MODEL, origin_of
from advrepro.data import needs


# The files in data_dir are not outputs, because Snakemake deletes those before a job runs.
rule download:
    output:
        RECEIPT,
    log:
        f"{OUT}/logs/download/{{download}}.log",
    wildcard_constraints:
        download=f"mnist|cifar10|cifar100|pets|lenet|resnet18|resnet50|{LIBRARY_MODEL}",
    localrule: True
    conda:
        ENV
    resources:
        mem_mb=lambda w: 4000 if origin_of(w.download) == "library" else 500,
        runtime=240,
        data_dir=str(CONFIG.data_dir),  # as a param, moving the folder would retrain everything
    params:
        settings=lambda w: as_json(name=w.download),
        # What is fetched, not how: a change to the downloader must not retrain everything.
        code=code_hash("advrepro.data.published", "advrepro.data.checkpoints"),
    shell:
        job("download", "--data-dir {resources.data_dir:q} --receipt {output:q}")


# The receipt must not be `ancient`: when it is remade, Snakemake then skips even a missing output.
rule prepare:
    input:
        lambda w: expand(RECEIPT, download=needs.downloads(experiment_of(w).data)),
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
        data_dir=str(CONFIG.data_dir),
    params:
        settings=lambda w: as_json(data=experiment_of(w).data),
        code=code_hash("advrepro.jobs.prepare"),
        files=lambda w: needs.fingerprint(experiment_of(w).data, CONFIG.data_dir),
    shell:
        job("prepare", "--data-dir {resources.data_dir:q} --images {output:q}")
