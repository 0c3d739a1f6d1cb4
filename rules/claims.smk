# The ledger: a verdict on each claim, for the whole run or for one part of the audit.

from advrepro.claims.stems import ledger_stems, part_stems

LEDGER = f"{OUT}/claims.csv"
PART_LEDGER = f"{OUT}/claims/{{part}}.csv"
LEDGER_STEMS = ledger_stems(CONFIG)
PART_STEMS = part_stems(CONFIG)
STATED = [PAPER / name for name in ("claims.yaml", "published.csv", "settings.yaml")]


rule claims:
    input:
        runs=stored(LEDGER_STEMS),
        stated=STATED,
    output:
        csv=report(
            LEDGER,
            "../paper/captions/ledger.rst",
            category="Claims",
            labels={"item": "the ledger, as CSV"},
        ),
    log:
        f"{OUT}/logs/claims/all.log",
    conda:
        ENV
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        settings=as_json(stems=LEDGER_STEMS),
        code=code_hash("advrepro.jobs.claims"),
        results=lambda w, output: Path(output.csv).parent,
        paper=lambda w, input: Path(input.stated[0]).parent,
    shell:
        job("claims", "--results {params.results:q} --paper {params.paper:q} --csv {output.csv:q}")


use rule claims as claims_of_part with:
    input:
        runs=lambda w: stored(PART_STEMS[w.part]),
        stated=STATED,
    output:
        csv=PART_LEDGER,
    log:
        f"{OUT}/logs/claims/{{part}}.log",
    wildcard_constraints:
        part="|".join(PART_STEMS),
    params:
        settings=lambda w: as_json(stems=PART_STEMS[w.part], part=w.part),
        code=code_hash("advrepro.jobs.claims"),
        results=lambda w, output: Path(output.csv).parents[1],
        paper=lambda w, input: Path(input.stated[0]).parent,
