"""Tables and the ledger as HTML pages, which `snakemake --report` shows in place."""

from collections.abc import Iterable
from html import escape

from advrepro.core.text import visible
from advrepro.report.tables import Display, Row

STYLE = """
body { font: 15px/1.4 system-ui, sans-serif; margin: 1.5em; color: #222; background: white }
h1, h2 { font-size: 1.25em; color: #0b5a8a }
p { max-width: 60em }
table { border-collapse: collapse; border-block: 2px solid }
th, td { padding: 0.3em 0.7em; text-align: left; vertical-align: top; white-space: pre-line }
thead { border-bottom: 1px solid }
tbody tr { border-top: 1px solid #e3e6e9 }
tbody th { background: #f2f4f5 }
.numbers td + td, .numbers thead th + th { text-align: right; white-space: nowrap }
.numbers thead th[colspan] { text-align: center }
small { color: #5f6670 }
"""


def tag(name: str, text: str, attributes: str = "") -> str:
    return f"<{name}{attributes and ' '}{attributes}>{escape(visible(text))}</{name}>"


def row(cells: Iterable[str]) -> str:
    return f"<tr>{''.join(cells)}</tr>"


def page(title: str, paragraphs: Iterable[str], table: list[str], notes: Iterable[str] = ()) -> str:
    """`table` is markup, and all else is text."""
    head = ["<!DOCTYPE html>", '<html lang="en">', '<meta charset="utf-8">', tag("title", title)]
    above, below = ([tag("p", text) for text in texts] for texts in (paragraphs, notes))
    parts = [*head, f"<style>{STYLE}</style>", tag("h1", title), *above, *table, *below, "</html>"]
    return "\n".join(parts) + "\n"


def to_html(title: str, table: Display, caption: str, command: str) -> str:
    headings = [tag("th", name, f'colspan="{span}"') for name, span in table.groups]
    header = [row([tag("th", table.corner), *headings])]
    if table.subheaded:
        header.append(row(tag("th", name) for name in ["", *table.columns]))
    body = []
    for band, rows in table.bands:
        if band:
            body.append(row([tag("th", band, f'colspan="{1 + len(table.columns)}"')]))
        body += map(_numbers, rows)
    markup = [
        '<table class="numbers"><thead>',
        *header,
        "</thead><tbody>",
        *body,
        "</tbody></table>",
    ]
    notes = [
        *(f"† {note}" for note in table.notes),
        f"Redraw, adding any options of this run: {command}",
    ]
    return page(title, [f"{caption} {table.intervals}"], markup, notes)


def _numbers(line: Row) -> str:
    cells = (f"<td>{escape(cell.value)} {tag('small', cell.interval)}</td>" for cell in line.cells)
    return row([tag("td", f"{line.title}†" if line.flags else line.title), *cells])
