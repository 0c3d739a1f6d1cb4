# Run the descents and the attacks. Each job stores rows, from which the report derives all else.

from advrepro.attack_code import attack_code

ATTACK = "--images {input.images:q} --weights {input.weights:q} --rows {output.rows:q}"


rule toy:
    output:
        **run_files(layout.TOY),
    log:
        f"{OUT}/logs/toy.log",
    localrule: True
    conda:
        ENV
    params:
        settings=lambda w: as_json(figures=CONFIG.toy),
        code=code_hash("advrepro.jobs.toy"),
    shell:
        job("toy", "--rows {output.rows:q}")


rule attack:
    input:
        images=IMAGES,
        weights=VICTIM_WEIGHTS,
    output:
        **run_files(layout.ATTACK, pictures=True),
    log:
        f"{OUT}/logs/attack/{{experiment}}_{{attack}}.log",
    conda:
        ENV
    threads: THREADS
    resources:
        gpu=GPUS,
        mem_mb=memory_mb,
        runtime=minutes(at_paper=30),
    params:
        settings=lambda w: attack_settings(experiment_of(w), w.attack),
        code=lambda w: attack_code("advrepro.jobs.attack", [experiment_of(w).attacks[w.attack]]),
    shell:
        job("attack", ATTACK, gpu=True)


rule order_sweep:
    input:
        images=IMAGES.replace("{experiment}", "pets"),
        weights=VICTIM_WEIGHTS.replace("{experiment}", "pets"),
    output:
        **run_files(layout.ORDER_SWEEP, pictures=True),
    log:
        f"{OUT}/logs/attack/order_sweep.log",
    conda:
        ENV
    threads: THREADS
    resources:
        gpu=GPUS,
        mem_mb=memory_mb,
        runtime=minutes(at_paper=15),
    params:
        settings=lambda w: attack_settings(CONFIG.pets, "fogdm", sweep=CONFIG.order_sweep),
        code=code_hash("advrepro.jobs.order_sweep"),
    shell:
        job("order_sweep", ATTACK, gpu=True)


rule robustness:
    input:
        images=IMAGES,
        weights=ROBUST_WEIGHTS,
    output:
        **run_files(layout.ROBUSTNESS),
    log:
        f"{OUT}/logs/robustness/{{experiment}}_{{method}}_seed{{seed}}.log",
    conda:
        ENV
    threads: THREADS
    resources:
        gpu=GPUS,
        mem_mb=memory_mb,
        runtime=minutes(at_paper=30),
    params:
        settings=robustness_settings,
        code=code_hash("advrepro.jobs.robustness"),
    shell:
        job("robustness", ATTACK, gpu=True)


rule autoattack_suite:
    input:
        images=IMAGES,
        weights=ROBUST_WEIGHTS,
    output:
        **run_files(layout.AUTOATTACK),
    log:
        f"{OUT}/logs/autoattack/{{experiment}}_{{method}}_seed{{seed}}.log",
    conda:
        ENV
    threads: THREADS
    resources:
        gpu=GPUS,
        mem_mb=memory_mb,
        runtime=minutes(at_paper=60),
    params:
        settings=autoattack_settings,
        code=code_hash("advrepro.jobs.autoattack"),
    shell:
        job("autoattack", ATTACK, gpu=True)
