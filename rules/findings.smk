# The findings of the runs that are kept in paper/results. No dataset, weights or network is needed.

FINDINGS = f"{CONFIG.results_dir.as_posix()}/findings"


rule findings:
    input:
        sources=lambda w: PIPELINE.kept_files(PAPER),
        published=PAPER / "published.csv",
    output:
        f"{FINDINGS}.pdf",
    log:
        f"{FINDINGS}/logs/findings.log",
    localrule: True
    conda:
        ENV
    resources:
        mem_mb=2000,
    params:
        settings=as_json(),
        code=lambda w: PIPELINE.findings_code(),
        paper=lambda w, input: Path(input.published).parent,
        folder=lambda w, output: Path(output[0]).with_suffix(""),
    shell:
        job("findings", "--paper {params.paper:q} --folder {params.folder:q}")


for name, kind, suffixes in (
    ("kept_figure", "figures", (".pdf", ".png")),
    ("kept_table", "tables", (".csv", ".tex", ".html")),
):

    rule:
        name:
            name
        input:
            sources=lambda w: PIPELINE.kept_files(PAPER),
            published=PAPER / "published.csv",
        output:
            multiext(f"{FINDINGS}/{kind}/{{item}}", *suffixes),
        log:
            f"{FINDINGS}/logs/{kind}/{{item}}.log",
        localrule: True
        conda:
            ENV
        params:
            settings=lambda w: as_json(name=w.item),
            code=lambda w: PIPELINE.findings_code(),
            paper=lambda w, input: Path(input.published).parent,
            folder=lambda w, output: Path(output[0]).parents[1],
        shell:
            job("findings", "--paper {params.paper:q} --folder {params.folder:q}")
