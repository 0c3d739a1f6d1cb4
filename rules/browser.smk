# How outputs appear in `snakemake --report`.

from advrepro.report.titles import category_of


report: "../paper/captions/workflow.rst"


def as_inert_json(**settings):
    """`snakemake --report` pastes params into a script, which a </script> in a title would end."""
    return as_json(**settings).replace("<", r"\u003c")


def browsable(path, form):
    """An item's file, as `snakemake --report` lists it."""
    return report(
        path,
        caption="../paper/captions/item.rst",
        category=lambda wildcards: category_of(wildcards.item),
        labels={"item": "{item}", "form": form},
    )
