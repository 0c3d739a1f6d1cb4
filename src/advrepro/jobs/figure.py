"""Draw one figure from finished runs, as PDF and PNG."""

from pathlib import Path
from pkgutil import resolve_name

from matplotlib import style as matplotlib_style

from advrepro.jobs.command import run
from advrepro.report import style
from advrepro.report.items import Item


def main(item: Item, results: Path, pdf: Path, png: Path) -> None:
    draw, pages = resolve_name(item.draw), item.pages()
    with matplotlib_style.context(style.RC, after_reset=True):  # a user's matplotlibrc has no say
        style.save((draw(page, results) for page in pages), len(pages), pdf, png)


if __name__ == "__main__":
    run(main)
