# Train the first paper's victims and the second paper's robust networks.

TRAIN = (
    "--images {input.images:q} --weights {output.weights:q} --rows {output.rows:q} "
    "{resources.checkpoint}"
)


rule victim:
    input:
        checkpoint_receipt,
        images=IMAGES,
    output:
        **run_files(layout.VICTIM),
        weights=VICTIM_WEIGHTS,
    log:
        f"{OUT}/logs/victim/{{experiment}}.log",
    priority: 1  # every attack waits for it, so started late it would leave cores idle
    conda:
        ENV
    threads: THREADS
    resources:
        gpu=GPUS,
        mem_mb=memory_mb,
        runtime=minutes(at_paper=60),
        checkpoint=checkpoint_option,
    params:
        settings=lambda w: training_settings(w, seed=CONFIG.victim_seed(w.experiment)),
        code=victim_code,
    shell:
        job("train", TRAIN, gpu=True)


use rule victim as adversarial_training with:
    output:
        **run_files(layout.TRAINING),
        weights=ROBUST_WEIGHTS,
    log:
        f"{OUT}/logs/training/{{experiment}}_{{method}}_seed{{seed}}.log",
    priority: 0
    resources:
        gpu=GPUS,
        mem_mb=memory_mb,
        runtime=minutes(at_paper=90),
        checkpoint=checkpoint_option,
    params:
        settings=adversarial_training_settings,
        code=adversarial_training_code,
