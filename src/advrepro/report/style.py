"""One look for every figure, at the size at which the report prints it."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from advrepro.core.text import shortened

WIDTH = 6.5  # inches: the report's text block

# Okabe and Ito's palette, less its yellow, and two for users' lines. Marker and dash vary too.
BLUE, VERMILION = "#0072B2", "#D55E00"
COLOURS = [
    BLUE,
    VERMILION,
    "#009E73",
    "#222222",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
    "#7B3F00",
    "#6A3D9A",
]
MARKERS = ["o", "s", "^", "D", "v", "P"]
DASHES = ["-", "--", "-.", ":"]
GREY, PALE = "#5F6670", "#D5D9DE"

RC: dict[Any, Any] = {
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 9,
    "mathtext.fontset": "stix",
    "text.parse_math": False,  # a user's title may hold dollar signs; our own formulas opt in
    "axes.titlesize": 9.5,
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": PALE,
    "grid.linewidth": 0.4,
    "xtick.labelsize": 8.5,
    "ytick.labelsize": 8.5,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "legend.handlelength": 1.4,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.2,
    "savefig.dpi": 200,
}


def line_style(index: int) -> dict[str, Any]:
    return {
        "color": COLOURS[index % len(COLOURS)],
        "marker": MARKERS[index % len(MARKERS)],
        "linestyle": DASHES[index % len(DASHES)],
    }


def legend_below(figure: Figure, handles: list[Line2D], titles: Iterable[str]) -> None:
    """In as many columns as the longest name allows. The figure grows to make room."""
    labels = [shortened(title, 44) for title in titles]
    columns = min(116 // (max(map(len, labels)) + 9), 7)
    figure.set_figheight(figure.get_figheight() + 0.18 * math.ceil(len(labels) / columns))
    legend = figure.legend(
        handles, ["-"] * len(labels), loc="outside lower center", ncols=columns, handlelength=2.6
    )
    # Set afterwards, since a legend drops a label that begins with an underscore.
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)


def save(pages: Iterable[Figure], count: int, pdf: Path, png: Path) -> None:
    """The PDF has all `count` pages, and the PNG the first."""
    with PdfPages(pdf, metadata={"CreationDate": None}) as document:
        for index, figure in enumerate(pages):
            document.savefig(figure)
            if index == 0:
                _save_png(figure, count, png)


def _save_png(figure: Figure, count: int, png: Path) -> None:
    figure.set_layout_engine("none")  # the PDF has settled the layout
    if count > 1:
        note = f"Page 1 of {count}. The figure’s PDF has the other methods."
        figure.text(0.5, 1.01, note, ha="center", va="bottom", color=VERMILION)
    figure.savefig(png, bbox_inches="tight" if count > 1 else None)
