"""A table as LaTeX, for pasting into a manuscript that loads booktabs."""

from itertools import accumulate

from advrepro.analysis.items import Item
from advrepro.report.tables import Display, Row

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
        "−": "$-$",
        "∞": r"$\infty$",
        "’": "'",
    }
)


def escape(text: str) -> str:
    return " ".join(text.split()).replace("--", "-\0-").translate(ESCAPES).replace("\0", "{}")


def to_latex(item: Item, table: Display, caption: str) -> str:
    flagged = [f"$\\dagger$ {escape(note)}" for note in table.notes]
    redraw = rf"Redraw, adding any options of this run: \texttt{{{escape(item.command)}}}"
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
    if not table.compared:
        return [_row("Method", [escape(name) for name, _ in table.groups])]
    headings = [rf"\multicolumn{{{span}}}{{c}}{{{escape(name)}}}" for name, span in table.groups]
    spans = [span for _, span in table.groups]
    rules = (
        rf"\cmidrule(lr){{{end - span + 2}-{end + 1}}}"
        for span, end in zip(spans, accumulate(spans), strict=True)
    )
    return [_row("", headings), " ".join(rules), _row("Method", table.columns)]


def _body(table: Display) -> list[str]:
    lines = []
    for band, rows in table.bands:
        if band:
            heading = (
                rf"\multicolumn{{{1 + len(table.columns)}}}{{@{{}}l}}{{\emph{{{escape(band)}}}}}"
            )
            lines.append(_row(heading, []))
        for row in rows:
            lines += _lines(row, stacked=table.compared)
    return lines


def _lines(row: Row, stacked: bool) -> list[str]:
    """With published columns, intervals go on a line of their own, or they would not fit."""
    title = escape(row.title) + (r"$^\dagger$" if row.flags else "")
    values = [escape(cell.value) for cell in row.cells]
    intervals = [
        cell.interval and rf"{{\scriptsize [{escape(cell.interval[1:-1])}]}}" for cell in row.cells
    ]
    if stacked:
        return [_row(title, values), _row("", intervals)]
    return [_row(title, [" ".join(pair).strip() for pair in zip(values, intervals, strict=True)])]
