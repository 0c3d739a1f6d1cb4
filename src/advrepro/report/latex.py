"""A table as LaTeX, for pasting into a manuscript that loads booktabs."""

from dataclasses import replace
from itertools import accumulate

from advrepro.report.items import Item
from advrepro.report.latex_text import escape
from advrepro.report.tables import Display, Row

# In characters of LaTeX. A caption is first set on one line, and TeX's widths end at 5.7 m.
LONGEST_CAPTION = 2000
LONGEST_TITLE = 30  # of a row, before it wraps
LINE = 60  # characters of caption that take the height of a row
PAGE_LINES = 48  # of rows: a float cannot break, and longtable would be a second package


def to_latex(item: Item, table: Display, title: str, caption: str) -> str:
    flagged = [f"$\\dagger$ {escape(note)}" for note in table.notes]
    redraw = rf"Redraw, adding any options of this run: \texttt{{{escape(item.command)}}}"
    above = [escape(f"{title}. {caption}"), escape(table.intervals), *flagged, redraw]
    below = []
    if len(" ".join(above)) > LONGEST_CAPTION:
        above, below = [escape(f"{title}."), redraw], [escape(caption), *above[1:-1]]
    first, *rest = _pages(table, used=len(" ".join(above)) // LINE)
    lines = _float(first, rf"\caption{{{' '.join(above)}}}", rf"\label{{tab:{item.name}}}")
    for part in rest:
        lines.append(r"\clearpage")  # LaTeX can hold back only so many floats
        lines += _float(part, r"\addtocounter{table}{-1}", r"\caption[]{Continued.}")
    lines += [rf"\par{{\footnotesize\noindent {text}\par}}" for text in below]
    return "\n".join(lines) + "\n"


def _pages(table: Display, used: int) -> list[Display]:
    """The first page's caption takes `used` of its lines."""
    pages: list[list[Row]] = [[]]
    stacked = _stacked(table)
    for row in table.rows:
        height = _height(row) + stacked
        if pages[-1] and used + height > PAGE_LINES:
            pages.append([])
            used = 0
        pages[-1].append(row)
        used += height
    return [replace(table, rows=rows) for rows in pages]


def _float(table: Display, *heading: str) -> list[str]:
    return [
        r"\begin{table}",
        r"\centering\footnotesize\setlength{\tabcolsep}{2pt}",
        *heading,
        rf"\begin{{tabular}}{{@{{}}l{'r' * len(table.columns)}@{{}}}}",
        r"\toprule",
        *_header(table),
        r"\midrule",
        *_body(table),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]


def _width(row: Row) -> int:
    """In characters. One that cannot be set takes eight, as in [U+4E2D]."""
    return len(row.title) + 7 * escape(row.title).count("U+")


def _height(row: Row) -> int:
    """In lines, of which a wrapped title fills about two thirds."""
    return 1 if _width(row) <= LONGEST_TITLE else 1 + 3 * _width(row) // (2 * LONGEST_TITLE)


def _stacked(table: Display) -> bool:
    """Whether intervals need a line of their own to fit."""
    most = max(sum(bool(cell.interval) for cell in row.cells) for row in table.rows)
    return table.subheaded or most > 2


def _row(first: str, cells: list[str]) -> str:
    return " & ".join([first, *cells]) + r" \\"


def _header(table: Display) -> list[str]:
    if not table.subheaded:
        return [_row(table.corner, [escape(name) for name, _ in table.groups])]
    headings = [rf"\multicolumn{{{span}}}{{c}}{{{escape(name)}}}" for name, span in table.groups]
    spans = [span for _, span in table.groups]
    rules = (
        rf"\cmidrule(lr){{{end - span + 2}-{end + 1}}}"
        for span, end in zip(spans, accumulate(spans), strict=True)
    )
    return [
        _row("", headings),
        " ".join(rules),
        _row(table.corner, list(map(escape, table.columns))),
    ]


def _body(table: Display) -> list[str]:
    lines = []
    for band, rows in table.bands:
        if band:
            heading = (
                rf"\multicolumn{{{1 + len(table.columns)}}}{{@{{}}l}}{{\emph{{{escape(band)}}}}}"
            )
            lines.append(_row(heading, []))
        for row in rows:
            lines += _lines(row, _stacked(table))
    return lines


def _lines(row: Row, stacked: bool) -> list[str]:
    title = escape(row.title) + (r"$^\dagger$" if row.flags else "")
    if _width(row) > LONGEST_TITLE:
        title = rf"\parbox[t]{{4cm}}{{\raggedright {title}\strut}}"
    values = [escape(cell.value) for cell in row.cells]
    intervals = [
        cell.interval and rf"{{\scriptsize [{escape(cell.interval[1:-1])}]}}" for cell in row.cells
    ]
    if stacked:
        return [_row(title, values), _row("", intervals)]
    return [_row(title, [" ".join(pair).strip() for pair in zip(values, intervals, strict=True)])]
