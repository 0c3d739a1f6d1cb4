# The audit's own runs. Its victims and robust networks come from the rules of the tables.


rule toy_study:
    output:
        **run_files(layout.TOY_STUDY),
    log:
        f"{OUT}/logs/audit/toy.log",
    localrule: True
    conda:
        ENV
    params:
        settings=lambda w: as_json(),
        code=code_hash("advrepro.jobs.toy_study"),
    shell:
        job("toy_study", "--rows {output.rows:q}")


rule study:
    input:
        unpack(lambda w: victim_files(STUDIES[w.study].experiment)),
    output:
        **run_files(layout.STUDY),
    log:
        f"{OUT}/logs/audit/{{study}}.log",
    conda:
        ENV
    threads: THREADS
    resources:
        gpu=GPUS,
        mem_mb=memory_mb,
        runtime=minutes(at_paper=60),
    params:
        settings=lambda w: study_settings(STUDIES[w.study]),
        code=lambda w: attack_code("advrepro.jobs.study", STUDIES[w.study].attacks.values()),
    shell:
        job("study", ATTACK, gpu=True)


use rule study as duel with:
    input:
        images=IMAGES,
        weights=ROBUST_WEIGHTS,
    output:
        **run_files(layout.DUEL),
    log:
        f"{OUT}/logs/audit/duel_{{experiment}}_{{method}}_seed{{seed}}.log",
    params:
        settings=lambda w: study_settings(plan.duel(CONFIG, w.method)),
        code=lambda w: attack_code(
            "advrepro.jobs.study", plan.duel(CONFIG, w.method).attacks.values()
        ),


rule contender:
    input:
        unpack(lambda w: victim_files(plan.HELD_OUT_OF[w.dataset])),
    output:
        **run_files(layout.CONTENDER),
    log:
        f"{OUT}/logs/audit/{{dataset}}_{{contest}}_{{attack}}.log",
    wildcard_constraints:
        dataset="mnist|pets",
        contest="budgets|optimisers",
    conda:
        ENV
    threads: THREADS
    resources:
        gpu=GPUS,
        mem_mb=memory_mb,
        runtime=minutes(at_paper=480),
    params:
        settings=contender_settings,
        code=lambda w: attack_code("advrepro.jobs.contender", [contender_of(w).attack]),
    shell:
        job("contender", ATTACK, gpu=True)


rule order_study:
    input:
        **victim_files("pets"),
    output:
        **run_files(layout.ORDER_STUDY),
    log:
        f"{OUT}/logs/audit/orders.log",
    conda:
        ENV
    threads: THREADS
    resources:
        gpu=GPUS,
        mem_mb=memory_mb,
        runtime=minutes(at_paper=60),
    params:
        settings=order_study_settings,
        code=code_hash("advrepro.jobs.order_study"),
    shell:
        job("order_study", ATTACK, gpu=True)
