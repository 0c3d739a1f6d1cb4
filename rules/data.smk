# Download into data_dir, and decode each experiment's images once.

from advrepro.data.contents import memory_mb
from advrepro.data.sources import SOURCES
from advrepro.models.sources import DOWNLOADS, origin_of


# The files in data_dir are not outputs, because Snakemake deletes those before a job runs.
rule download:
    output:
        PIPELINE.path(layout.RECEIPT),
    log:
        f"{OUT}/logs/download/{{download}}.log",
    wildcard_constraints:
        download=DOWNLOADS,
    priority: 5  # so that bad data stops a run at once
    localrule: True
    conda:
        ENV
    resources:
        mem_mb=lambda w: 4000 if origin_of(w.download) == "library" else 500,
        runtime=240,
        data_dir=str(CONFIG.data_dir),
    params:
        settings=lambda w: as_json(name=w.download),
    shell:
        job("download", "--data-dir {resources.data_dir:q} --receipt {output:q}")


rule prepare:
    input:
        lambda w: PENDING.images_inputs(w.experiment),
    output:
        PIPELINE.path(layout.IMAGES),
    log:
        f"{OUT}/logs/prepare/{{experiment}}.log",
    wildcard_constraints:
        experiment=one_of(PIPELINE.with_images),
    priority: 5
    conda:
        ENV
    threads: lambda w: 1 if SOURCES[CONFIG.experiment(w.experiment).data.source].sizes else 4
    resources:
        mem_mb=lambda w, attempt: attempt
        * memory_mb(CONFIG.experiment(w.experiment).data, CONFIG.data_dir),
        runtime=lambda w, attempt: attempt * 30,
        data_dir=str(CONFIG.data_dir),
    params:
        settings=lambda w: as_json(data=CONFIG.experiment(w.experiment).data),
    shell:
        job("prepare", "--data-dir {resources.data_dir:q} --images {output:q}")
