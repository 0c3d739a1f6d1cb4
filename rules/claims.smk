# The ledger: a verdict on each claim, for the whole run or for one part of the audit.

LEDGERS = PIPELINE.ledgers
EVERY_RUN = sorted({location for part in LEDGERS.values() for location in part})
STATED = [PAPER / name for name in ("claims.yaml", "published.csv", "settings.yaml")]


rule claims:
    input:
        runs=lambda w: PIPELINE.afresh([f"{OUT}/claims.csv"], PIPELINE.stored(EVERY_RUN)),
        stated=STATED,
    output:
        csv=report(
            f"{OUT}/claims.csv",
            "../paper/captions/ledger.rst",
            category="Claims",
            labels={"item": "the ledger, as CSV"},
        ),
    log:
        f"{OUT}/logs/claims/all.log",
    localrule: True
    conda:
        ENV
    resources:
        mem_mb=2000,
    params:
        settings=as_json(locations=EVERY_RUN),
        code=lambda w: code_hash("advrepro.jobs.claims"),
        runs=lambda w: PIPELINE.wanted(EVERY_RUN),
        results=lambda w, output: Path(output.csv).parent,
        paper=lambda w, input: Path(input.stated[0]).parent,
    shell:
        job("claims", "--results {params.results:q} --paper {params.paper:q} --csv {output.csv:q}")


use rule claims as claims_of_part with:
    input:
        runs=lambda w: PIPELINE.afresh(
            [f"{OUT}/claims/{w.part}.csv"], PIPELINE.stored(LEDGERS[w.part])
        ),
        stated=STATED,
    output:
        csv=f"{OUT}/claims/{{part}}.csv",
    log:
        f"{OUT}/logs/claims/{{part}}.log",
    wildcard_constraints:
        part=one_of(LEDGERS),
    params:
        settings=lambda w: as_json(locations=LEDGERS[w.part], part=w.part),
        code=lambda w: code_hash("advrepro.jobs.claims"),
        runs=lambda w: PIPELINE.wanted(LEDGERS[w.part]),
        results=lambda w, output: Path(output.csv).parents[1],
        paper=lambda w, input: Path(input.stated[0]).parent,
