"""Keep users' text from being run as a formula when a CSV file is opened."""

import re

FORMULA = r"'*\s*[=+\-@]"  # leading quotes too, so that the guard can be undone


def as_text(cell: str) -> str:
    return re.sub(f"^(?={FORMULA})", "'", cell)


def as_typed(cell: str) -> str:
    return re.sub(f"^'(?={FORMULA})", "", cell)
