# Figures, tables and the typeset report, and the targets that name them.

import atexit

from advrepro.report.items import AUDIT_ITEMS, CURVES, FIGURES, TABLES, files_of, items_of
from advrepro.audit.stems import audit_stems
from advrepro.core.installation import COMMAND
from advrepro.report.titles import browser_caption

PAPER = Path(workflow.basedir) / "paper"
REPORT = f"{OUT}/paper.pdf"
ITEMS = items_of(CONFIG)
PRODUCTS = {
    name: (
        multiext(f"{OUT}/figures/{name}", ".pdf", ".png")
        if name in FIGURES
        else multiext(f"{OUT}/tables/{name}", ".csv", ".tex", ".html")
    )
    for name in ITEMS
}
AUDIT_PRODUCTS = {
    part: [
        file
        for name, (dataset, _) in AUDIT_ITEMS.items()
        if dataset in datasets
        for file in PRODUCTS.get(name, [])
    ]
    for part, datasets in dict(
        mnist=["mnist"], pets=["pets"], training=["cifar10", "cifar100"]
    ).items()
}
RUN_FILES = {name: [f"{OUT}/{file}" for file in files_of(name, CONFIG)] for name in PRODUCTS}
TARGETS = {name: [name] for name in PRODUCTS}
TARGETS |= {"fogdm": layout.FOGDM_ITEMS, "mirp": [*layout.MIRP_ITEMS, CURVES]}


include: "browser.smk"


for target, members in TARGETS.items():

    rule:
        name:
            target
        input:
            [PRODUCTS[member] for member in members],


rule figure:
    input:
        lambda w: runs_shown(w.item, RUN_FILES[w.item]),
    output:
        pdf=f"{OUT}/figures/{{item}}.pdf",
        png=browsable(f"{OUT}/figures/{{item}}.png", "figure"),
    log:
        f"{OUT}/logs/figure/{{item}}.log",
    wildcard_constraints:
        item="|".join(name for name in ITEMS if name in FIGURES),
    conda:
        ENV
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        settings=lambda w: as_inert_json(item=ITEMS[w.item]),
        caption=lambda w: browser_caption(ITEMS[w.item], CONFIG),
        code=code_hash("advrepro.jobs.figure"),
        results=lambda w, output: Path(output.pdf).parents[1],
    shell:
        job("figure", "--results {params.results:q} --pdf {output.pdf:q} --png {output.png:q}")


rule table:
    input:
        runs=lambda w: runs_shown(w.item, RUN_FILES[w.item]),
        published=PAPER / "published.csv",
    output:
        csv=browsable(f"{OUT}/tables/{{item}}.csv", "CSV"),
        tex=f"{OUT}/tables/{{item}}.tex",
        html=browsable(f"{OUT}/tables/{{item}}.html", "table"),
    log:
        f"{OUT}/logs/table/{{item}}.log",
    wildcard_constraints:
        item="|".join(name for name in ITEMS if name in TABLES),
    conda:
        ENV
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        settings=lambda w: as_inert_json(item=ITEMS[w.item]),
        caption=lambda w: browser_caption(ITEMS[w.item], CONFIG),
        code=code_hash("advrepro.jobs.table"),
        results=lambda w, output: Path(output.csv).parents[1],
    shell:
        job(
            "table",
            "--results {params.results:q} --published {input.published:q} "
            "--csv {output.csv:q} --tex {output.tex:q} --html {output.html:q}",
        )


rule autoattack:
    input:
        expand(
            f"{OUT}/{{stem}}.csv",
            stem=expand(
                [layout.AUTOATTACK, layout.ROBUSTNESS],
                experiment=CONFIG.autoattack.experiment,
                method=CONFIG.autoattack.methods,
                seed=CONFIG.training_seeds,
            ),
        ),
    output:
        csv=f"{OUT}/tables/autoattack.csv",
    log:
        f"{OUT}/logs/table/autoattack.log",
    localrule: True
    conda:
        ENV
    params:
        settings=lambda w: as_json(table=CONFIG.autoattack, seeds=CONFIG.training_seeds),
        code=code_hash("advrepro.jobs.autoattack_table"),
        results=lambda w, output: Path(output.csv).parents[1],
    shell:
        job("autoattack_table", "--results {params.results:q} --csv {output.csv:q}")


rule typeset:
    input:
        products=list(PRODUCTS.values()),
        runs=sorted({file for files in RUN_FILES.values() for file in files}),
        records=[f"{OUT}/{stem}.json" for part in audit_stems(CONFIG).values() for stem in part],
        ledger=f"{OUT}/claims.csv",
        source=sorted(PAPER.rglob("*.typ")),
        bibliography=PAPER / "references.bib",
        published=PAPER / "published.csv",
        reference=PAPER / "settings.yaml",
    output:
        pdf=report(
            REPORT,
            "../paper/captions/report.rst",
            category="Claims",
            labels={"item": "the report"},
        ),
        html=report(
            f"{OUT}/claims.html",
            "../paper/captions/ledger.rst",
            category="Claims",
            labels={"item": "the ledger"},
        ),
    log:
        f"{OUT}/logs/typeset.log",
    conda:
        ENV
    resources:
        mem_mb=4000,
        runtime=5,
    params:
        settings=lambda w: as_inert_json(config=CONFIG, items=list(ITEMS.values())),
        code=code_hash("advrepro.jobs.typeset"),
        results=lambda w, output: Path(output.pdf).parent,
        paper=lambda w, input: Path(input.published).parent,
    shell:
        job(
            "typeset",
            "--results {params.results:q} --paper {params.paper:q} "
            "--pdf {output.pdf:q} --html {output.html:q}",
        )


onsuccess:
    if any(finished.name == "typeset" for finished in workflow.dag.finished_jobs):
        closing = [f"The report is at {REPORT}"]
        if CONFIG.scale == "demo":
            closing.append(
                "That was the demo. For the real datasets at the papers' sizes, run:"
            )
            closing.append(f"  {COMMAND} --cores all --config scale=paper")
        # At exit, or Snakemake's own last lines would follow these.
        atexit.register(print, "", *closing, sep="\n", file=sys.stderr)
