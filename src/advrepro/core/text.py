"""Numbers and lists as the report prints them."""

import math
import re
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal, localcontext

MISSING = "–"


def fixed(value: float, decimals: int) -> str:
    """A half rounds up, alike before and after a number has been through a CSV file."""
    if not math.isfinite(value):
        return MISSING
    with localcontext(rounding=ROUND_HALF_UP):
        return f"{Decimal(f'{value:.10g}'):,.{decimals}f}"


def significant(value: float, digits: int = 3) -> str:
    """A real minus sign, and a power of ten only for the very large or very small."""
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    power = str(int(exponent or 0)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return mantissa.replace("-", "−") + (f"×10{power}" if exponent else "")


def pixels(distance: float) -> str:
    """A distance between pixel values, in 255ths if it is a whole number of them."""
    levels = distance * 255
    return f"{levels:.0f}/255" if math.isclose(levels, round(levels)) else f"{distance:.4g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str]) -> str:
    *first, last = names
    separator = "; " if any("," in name for name in first) else ", "
    return f"{separator.join(first)} and {last}" if first else last


def some_of(names: Iterable[str], most: int = 8) -> str:
    """For a sentence, which a sweep's hundreds of names would swamp."""
    found = list(names)
    return listed(found if len(found) <= most + 1 else [*found[:most], f"{len(found) - most} more"])


def visible(text: str) -> str:
    """A mark for each control character: one that turns text around would turn numbers too."""
    return re.sub(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", "\ufffd", text)


def one_line(text: str) -> str:
    return visible(" ".join(text.split()))


def shortened(name: str, most: int) -> str:
    """A name on one line of at most `most` characters."""
    line = one_line(name)
    return line if len(line) <= most else f"{line[: most - 1]}…"
