# Execute the notebook under paper/ on this scale's results. It is not part of the default target.


rule notebook:
    input:
        **PIPELINE.network_files(PIPELINE.runs[layout.VICTIM.format(experiment="mnist")]),
        source=PAPER / "explore.py",
        table=f"{OUT}/tables/fogdm_table2.csv",
        runs=PIPELINE.stored(PIPELINE.items["fogdm_table2"].locations),
    output:
        notebook=f"{OUT}/notebook/explore.ipynb",
        html=f"{OUT}/notebook/explore.html",
    log:
        f"{OUT}/logs/notebook.log",
    conda:
        ENV
    resources:
        mem_mb=4000,
        runtime=10,
    params:
        settings=as_json(),
        code=lambda w: code_hash("advrepro.jobs.notebook"),
        results=lambda w, output: Path(output.html).parents[1],
    shell:
        job(
            "notebook",
            "--source {input.source:q} --results {params.results:q} "
            "--notebook {output.notebook:q} --html {output.html:q}",
        )
