"""Expand a list in an attack's or a training method's settings into a row for each value."""

import math
import re
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from advrepro.attacks.settings import title_of
from advrepro.config.nested import Keys, Nested, at, dotted, leaves, replaced, shipped
from advrepro.core.errors import InputError
from advrepro.core.fields import as_number
from advrepro.core.paths import without_folders

MOST_ROWS = 200  # of one attack or method
DRAWN = ("pets", "attacks", "fogdm")  # Figures 7 and 8 start from this row

RowNames = dict[Keys, list[str]]  # for each swept attack or method


def expand(settings: Nested) -> tuple[Nested, RowNames]:
    names: RowNames = {}
    for section in [*((name, "attacks") for name in settings if name != "methods"), ("methods",)]:
        if not isinstance(entries := at(settings, section), Mapping):
            continue  # validation says what is wrong
        expanded: dict[str, Any] = {}
        for name, entry in entries.items():
            if isinstance(entry, Mapping) and dict(_swept(entry)):
                rows = dict(_rows((*section, name), entry, {**entries, **expanded}))
                names[*section, name] = list(rows)
                expanded |= rows
            else:
                expanded.setdefault(name, entry)
        settings = replaced(settings, section, expanded)
    return settings, names


def _swept(entry: Nested) -> Iterator[tuple[Keys, list[Any]]]:
    for keys, values in leaves(entry):
        if not (isinstance(values, list) and values):
            continue
        if keys[-1] == "sweep" and keys[:-1]:
            yield keys[:-1], values
        # A user's own code may take a real list, so there a sweep has to be marked as one.
        elif {"arguments", "drops_at"}.isdisjoint(keys) and any(
            as_number(value) is not None for value in values
        ):
            yield keys, values


def _rows(where: Keys, entry: Nested, others: Nested) -> Iterator[tuple[str, Nested]]:
    """Each combination, named by its values alone, so that adding a value renames no row."""
    name, lists = where[-1], dict(_swept(entry))
    _check(where, lists)
    usual = {keys: at(shipped(), (*where, *keys)) for keys in lists}
    choices = [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]
    if where == DRAWN and not any(_same(choice, usual) for choice in choices):
        yield name, _with_values(entry, usual)
    for choice in choices:
        labels = [f"{_key_label(keys)} {_label(value)}" for keys, value in choice.items()]
        title = ", ".join([title_of(name, entry.get("title")), *labels])
        row = _with_values(entry, choice) | {"title": title}
        # The papers' own value keeps its name, and with it its runs and its published numbers.
        yield name if _same(choice, usual) else _free_name(name, labels, row, others), row


def _check(where: Keys, lists: dict[Keys, list[Any]]) -> None:
    if (count := math.prod(map(len, lists.values()))) > MOST_ROWS:
        raise InputError(
            f"{dotted(where)}: its lists make {count:,} combinations, and the limit is {MOST_ROWS}."
        )
    for keys, values in lists.items():
        if len(set(map(_meaning, values))) < len(values):
            raise InputError(f"{dotted((*where, *keys))}: a value is listed twice.")


def _with_values(entry: Nested, choice: dict[Keys, Any]) -> dict[str, Any]:
    row = dict(entry)
    for keys, value in choice.items():
        row = replaced(row, keys, value)
    return row


def _free_name(name: str, labels: list[str], row: Nested, others: Nested) -> str:
    """A row may share a name, as with mirp_decay_0.6, only if it has the same settings."""
    free = f"{name}_" + re.sub(r"[^a-z0-9.-]+", "_", " ".join(labels).lower())
    while isinstance(other := others.get(free), Mapping) and not _same(_flat(other), _flat(row)):
        free += "_swept"
    return free


def _flat(entry: Nested) -> dict[Keys, Any]:
    return {keys: value for keys, value in leaves(entry) if keys != ("title",)}


def _same(one: dict[Keys, Any], other: dict[Keys, Any]) -> bool:
    return one.keys() == other.keys() and all(_meaning(one[k]) == _meaning(other[k]) for k in one)


def _meaning(value: object) -> float | str:
    number = as_number(value)
    return str(value) if number is None else number


def _key_label(keys: Keys) -> str:
    return " ".join(str(key) for key in keys if key not in ("arguments", "recipe")).replace(
        "_", " "
    )


def _label(value: object) -> str:
    """A fraction as it was typed; other numbers in one spelling, so that 1e-3 is 0.001."""
    if (number := as_number(value)) is None or "/" in str(value):
        return without_folders(str(value)).replace(" ", "")
    return f"{number:.12g}"
