# Write the attacks' images as PNG. Runs keep only rows, so each attack is run again for this.

EXPORT = f"{OUT}/export/{{experiment}}/{{attack}}"


rule export:
    input:
        expand(EXPORT, experiment="pets", attack=CONFIG.pets.attacks),
        expand(EXPORT, experiment="mnist", attack=CONFIG.mnist.attacks),


rule export_attack:
    input:
        images=IMAGES,
        weights=VICTIM_WEIGHTS,
    output:
        folder=directory(EXPORT),
    log:
        f"{OUT}/logs/export/{{experiment}}_{{attack}}.log",
    conda:
        ENV
    threads: THREADS
    resources:
        gpu=GPUS,
        mem_mb=memory_mb,
        runtime=minutes(at_paper=30),
    params:
        settings=lambda w: attack_settings(experiment_of(w), w.attack),
        code=lambda w: attack_code("advrepro.jobs.export", [experiment_of(w).attacks[w.attack]]),
    shell:
        job(
            "export",
            "--images {input.images:q} --weights {input.weights:q} --folder {output.folder:q}",
            gpu=True,
        )
