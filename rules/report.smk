# Figures, tables and the typeset report, and the targets that name them.

import atexit

from advrepro.analysis.items import CURVES, FIGURES, TABLES, files_of, item_of

PAPER = Path(workflow.basedir) / "paper"
REPORT = f"{OUT}/paper.pdf"
PRODUCTS = {name: multiext(f"{OUT}/figures/{name}", ".pdf", ".png") for name in FIGURES}
PRODUCTS |= {name: multiext(f"{OUT}/tables/{name}", ".csv", ".tex") for name in TABLES}
RUN_FILES = {name: [f"{OUT}/{file}" for file in files_of(name, CONFIG)] for name in PRODUCTS}
TARGETS = {name: [name] for name in PRODUCTS}
TARGETS |= {"fogdm": layout.FOGDM_ITEMS, "mirp": [*layout.MIRP_ITEMS, CURVES]}


for target, members in TARGETS.items():

    rule:
        name:
            target
        input:
            [PRODUCTS[member] for member in members],


rule figure:
    input:
        lambda w: RUN_FILES[w.item],
    output:
        pdf=f"{OUT}/figures/{{item}}.pdf",
        png=report(f"{OUT}/figures/{{item}}.png", category="Figures", labels={"item": "{item}"}),
    log:
        f"{OUT}/logs/figure/{{item}}.log",
    wildcard_constraints:
        item="|".join(FIGURES),
    conda:
        ENV
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        settings=lambda w: as_json(item=item_of(w.item, CONFIG)),
        code=code_hash("advrepro.jobs.figure"),
        results=lambda w, output: Path(output.pdf).parents[1],
    shell:
        job("figure", "--results {params.results:q} --pdf {output.pdf:q} --png {output.png:q}")


rule table:
    input:
        runs=lambda w: RUN_FILES[w.item],
        published=PAPER / "published.csv",
    output:
        csv=report(f"{OUT}/tables/{{item}}.csv", category="Tables", labels={"item": "{item}"}),
        tex=f"{OUT}/tables/{{item}}.tex",
    log:
        f"{OUT}/logs/table/{{item}}.log",
    wildcard_constraints:
        item="|".join(TABLES),
    conda:
        ENV
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        settings=lambda w: as_json(item=item_of(w.item, CONFIG)),
        code=code_hash("advrepro.jobs.table"),
        results=lambda w, output: Path(output.csv).parents[1],
    shell:
        job(
            "table",
            "--results {params.results:q} --published {input.published:q} "
            "--csv {output.csv:q} --tex {output.tex:q}",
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
        source=sorted(PAPER.rglob("*.typ")),
        bibliography=PAPER / "references.bib",
        published=PAPER / "published.csv",
        reference=PAPER / "settings.yaml",
    output:
        pdf=report(REPORT, category="Report"),
    log:
        f"{OUT}/logs/typeset.log",
    conda:
        ENV
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        settings=lambda w: as_json(config=CONFIG, items=[item_of(n, CONFIG) for n in PRODUCTS]),
        code=code_hash("advrepro.jobs.typeset"),
        results=lambda w, output: Path(output.pdf).parent,
        paper=lambda w, input: Path(input.published).parent,
    shell:
        job("typeset", "--results {params.results:q} --paper {params.paper:q} --pdf {output.pdf:q}")


onsuccess:
    if any(finished.name == "typeset" for finished in workflow.dag.finished_jobs):
        closing = [f"The report is at {REPORT}"]
        if CONFIG.scale == "demo":
            closing.append(
                "That was the demo. For the real datasets at the papers' sizes, run:"
            )
            closing.append("  uv run snakemake --cores all --config scale=paper")
        # At exit, or Snakemake's own last lines would follow these.
        atexit.register(print, "", *closing, sep="\n", file=sys.stderr)
