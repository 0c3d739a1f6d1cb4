# A rule for each kind of run: victim, adversarial_training, attack, robustness and the rest.

from advrepro.runs.kinds import OnNetwork

for kind in catalogue.KINDS:

    rule:
        name:
            kind.RULE
        input:
            unpack(partial(PENDING.inputs, kind)),
        output:
            **PENDING.outputs(kind),
        log:
            f"{OUT}/logs/{kind.RULE}/{{name}}.log",
        wildcard_constraints:
            name=PENDING.names(kind),
        priority: lambda w, kind=kind: PIPELINE.priority(PENDING.run(kind, w))
        localrule: not issubclass(kind, OnNetwork)
        conda:
            ENV
        threads: lambda w, kind=kind: needs.threads(CONFIG, PENDING.run(kind, w))
        resources:
            gpu=GPUS if issubclass(kind, OnNetwork) else 0,
            mem_mb=lambda w, attempt, kind=kind: attempt
            * needs.memory_mb(CONFIG, PENDING.run(kind, w)),
            runtime=lambda w, attempt, kind=kind: attempt
            * needs.minutes(CONFIG, PENDING.run(kind, w)),
        params:
            settings=partial(PENDING.settings, kind),
            job=kind.JOB,
            paths=partial(PENDING.paths, kind),
        shell:
            job("{params.job}", "{params.paths}", gpu=True)


if PENDING.restored:

    rule restore:
        input:
            PENDING.restore_inputs,
        output:
            list(PENDING.restored),
        log:
            f"{OUT}/logs/restore.log",
        localrule: True
        conda:
            ENV
        params:
            settings=lambda w: as_json(copies=PENDING.restored),
        shell:
            job("restore", "")


if PENDING.named_and_current:

    rule current:
        input:
            PENDING.forget_history,
        output:
            PENDING.named_and_current,


rule clear_superseded:
    input:
        list(PENDING.restored),  # those that these settings ask for come back first
    log:
        f"{OUT}/logs/clear_superseded.log",
    localrule: True
    conda:
        ENV
    params:
        folder=lambda w: PIPELINE.path(layout.SUPERSEDED),
    shell:
        "rm -rfv -- {params.folder:q} | tee {log:q}"
