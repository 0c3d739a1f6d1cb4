"""A table as LaTeX, for pasting into a manuscript that loads booktabs."""

from itertools import accumulate

from advrepro.analysis.items import Item
from advrepro.report.tables import Display

ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # A row that began with [ or * would be read as an argument of the \\ before it.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "×": r"$\times$",
        "–": "--",
        "’": "'",
    }
)


def escape(text: str) -> str:
    return " ".join(text.split()).replace("--", "-\0-").translate(ESCAPES).replace("\0", "{}")


def to_latex(item: Item, table: Display, caption: str) -> str:
    flagged = [f"$\\dagger$ {escape(f'{r.title}: {r.flags}.')}" for r in table.rows if r.flags]
    redraw = rf"Redraw: \texttt{{{escape(item.command)}}}"
    lines = [
        r"\begin{table}",
        r"\centering\footnotesize\setlength{\tabcolsep}{2pt}",
        rf"\caption{{{' '.join([escape(caption), escape(table.intervals), *flagged, redraw])}}}",
        rf"\label{{tab:{item.name}}}",
        rf"\begin{{tabular}}{{@{{}}l{'r' * len(table.columns)}@{{}}}}",
        r"\toprule",
        *_header(table),
        r"\midrule",
        *_body(table),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _row(first: str, cells: list[str]) -> str:
    return " & ".join([first, *cells]) + r" \\"


def _header(table: Display) -> list[str]:
    headings = [rf"\multicolumn{{{span}}}{{c}}{{{escape(name)}}}" for name, span in table.groups]
    spans = [span for _, span in table.groups]
    rules = (
        rf"\cmidrule(lr){{{end - span + 2}-{end + 1}}}"
        for span, end in zip(spans, accumulate(spans), strict=True)
    )
    return [_row("", headings), " ".join(rules), _row("Method", table.columns)]


def _body(table: Display) -> list[str]:
    """Intervals go on a line of their own, or the table would not fit a page."""
    lines = []
    for row in table.rows:
        title = escape(row.title) + (r"$^\dagger$" if row.flags else "")
        lines.append(_row(title, [escape(cell.value) for cell in row.cells]))
        intervals = [cell.interval and rf"{{\scriptsize {cell.interval}}}" for cell in row.cells]
        lines.append(_row("", intervals))
    return lines
