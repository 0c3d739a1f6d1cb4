# Write the attacks' images as PNG. Runs keep only rows, so each attack is run again for this.

ATTACKS = PIPELINE.exported


rule export:
    input:
        [PIPELINE.path(f"export/{name}") for name in ATTACKS],


rule export_attack:
    input:
        unpack(lambda w: PIPELINE.network_files(ATTACKS[w.name])),
    output:
        folder=directory(f"{OUT}/export/{{name}}"),
    log:
        f"{OUT}/logs/export/{{name}}.log",
    wildcard_constraints:
        name=one_of(ATTACKS),
    conda:
        ENV
    threads: lambda w: needs.threads(CONFIG, ATTACKS[w.name])
    resources:
        gpu=GPUS,
        mem_mb=lambda w, attempt: attempt * needs.memory_mb(CONFIG, ATTACKS[w.name]),
        runtime=lambda w, attempt: attempt * needs.minutes(CONFIG, ATTACKS[w.name]),
    params:
        settings=lambda w: as_json(attacked=ATTACKS[w.name]),
        code=lambda w: [code_hash("advrepro.jobs.export"), ATTACKS[w.name].fingerprints()],
    shell:
        job(
            "export",
            "--images {input.images:q} --weights {input.weights:q} --folder {output.folder:q}",
            gpu=True,
        )
