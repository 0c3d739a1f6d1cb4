# Figures, tables and PDFs. They take seconds, so a cluster run keeps them on the login node.

ITEMS = PIPELINE.items
TYPST = sorted(PAPER.rglob("*.typ"))
AUTOATTACK = [
    pattern.format(experiment=CONFIG.autoattack.experiment, method=method, seed=seed)
    for pattern in (layout.AUTOATTACK, layout.ROBUSTNESS)
    for method in CONFIG.autoattack.methods
    for seed in CONFIG.training_seeds
]
# How an item's file appears in `snakemake --report`.
browsable = lambda path, form: report(
    path,
    caption="../paper/captions/item.rst",
    category=lambda wildcards: PIPELINE.category(wildcards.item),
    labels={"item": "{item}", "form": form},
)


rule figure:
    input:
        lambda w: PIPELINE.item_inputs(w.item),
    output:
        pdf=f"{OUT}/figures/{{item}}.pdf",
        png=browsable(f"{OUT}/figures/{{item}}.png", "figure"),
    log:
        f"{OUT}/logs/figure/{{item}}.log",
    wildcard_constraints:
        item=one_of(name for name in ITEMS if ITEMS[name].draw),
    priority: lambda w: PIPELINE.item_priority(w.item)
    localrule: True
    conda:
        ENV
    resources:
        mem_mb=1000,
    params:
        settings=lambda w: as_json(item=ITEMS[w.item]),
        caption=lambda w: PIPELINE.caption(w.item),
        code=lambda w: PIPELINE.item_code(w.item),
        runs=lambda w: PIPELINE.wanted(ITEMS[w.item].locations),
        results=lambda w, output: Path(output.pdf).parents[1],
    shell:
        job("figure", "--results {params.results:q} --pdf {output.pdf:q} --png {output.png:q}")


rule table:
    input:
        runs=lambda w: PIPELINE.item_inputs(w.item),
        published=PAPER / "published.csv",
    output:
        csv=browsable(f"{OUT}/tables/{{item}}.csv", "CSV"),
        tex=f"{OUT}/tables/{{item}}.tex",
        html=browsable(f"{OUT}/tables/{{item}}.html", "table"),
    log:
        f"{OUT}/logs/table/{{item}}.log",
    wildcard_constraints:
        item=one_of(name for name in ITEMS if not ITEMS[name].draw),
    priority: lambda w: PIPELINE.item_priority(w.item)
    localrule: True
    conda:
        ENV
    resources:
        mem_mb=1000,
    params:
        settings=lambda w: as_json(item=ITEMS[w.item]),
        caption=lambda w: PIPELINE.caption(w.item),
        code=lambda w: PIPELINE.item_code(w.item),
        runs=lambda w: PIPELINE.wanted(ITEMS[w.item].locations),
        results=lambda w, output: Path(output.csv).parents[1],
    shell:
        job(
            "table",
            "--results {params.results:q} --published {input.published:q} "
            "--csv {output.csv:q} --tex {output.tex:q} --html {output.html:q}",
        )


rule autoattack:
    input:
        lambda w: PIPELINE.afresh([f"{OUT}/tables/autoattack.csv"], PIPELINE.stored(AUTOATTACK)),
    output:
        csv=f"{OUT}/tables/autoattack.csv",
    log:
        f"{OUT}/logs/table/autoattack.log",
    localrule: True
    conda:
        ENV
    params:
        settings=lambda w: as_json(table=CONFIG.autoattack, seeds=CONFIG.training_seeds),
        code=lambda w: code_hash("advrepro.jobs.autoattack_table"),
        runs=lambda w: PIPELINE.wanted(AUTOATTACK),
        results=lambda w, output: Path(output.csv).parents[1],
    shell:
        job("autoattack_table", "--results {params.results:q} --csv {output.csv:q}")


rule typeset:
    input:
        shown=lambda w: PIPELINE.report_inputs(),
        ledger=f"{OUT}/claims.csv",
        source=[*TYPST, PAPER / "references.bib", PAPER / "settings.yaml"],
        published=PAPER / "published.csv",
    output:
        pdf=report(
            f"{OUT}/paper.pdf",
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
    localrule: True
    conda:
        ENV
    resources:
        mem_mb=4000,
    params:
        settings=lambda w: as_json(config=CONFIG, items=list(PIPELINE.report.values())),
        code=lambda w: PIPELINE.captions_code("typeset", PIPELINE.report.values()),
        results=lambda w, output: Path(output.pdf).parent,
        paper=lambda w, input: Path(input.published).parent,
    shell:
        job(
            "typeset",
            "--results {params.results:q} --paper {params.paper:q} "
            "--pdf {output.pdf:q} --html {output.html:q}",
        )


rule typeset_experiment:
    input:
        shown=lambda w: PIPELINE.products(PIPELINE.experiments[w.experiment]),
        runs=lambda w: PIPELINE.stored(ITEMS[w.experiment].locations),
        source=TYPST,
        main=PAPER / "experiment.typ",
    output:
        pdf=f"{OUT}/{{experiment}}.pdf",
    log:
        f"{OUT}/logs/typeset_{{experiment}}.log",
    wildcard_constraints:
        experiment=one_of(name for name in PIPELINE.experiments if name in ITEMS),
    localrule: True
    conda:
        ENV
    params:
        settings=lambda w: PIPELINE.experiment_settings(w.experiment),
        code=lambda w: PIPELINE.captions_code(
            "typeset_experiment", PIPELINE.experiments[w.experiment]
        ),
        results=lambda w, output: Path(output.pdf).parent,
        paper=lambda w, input: Path(input.main).parent,
    shell:
        job(
            "typeset_experiment",
            "--results {params.results:q} --paper {params.paper:q} --pdf {output.pdf:q}",
        )
