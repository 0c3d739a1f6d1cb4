"""Settings as they were typed: nested mappings, before validation."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from advrepro.config.as_typed import parse
from advrepro.core.installation import WORKFLOW

Nested = Mapping[str, Any]
Keys = tuple[str, ...]


@cache
def shipped() -> Nested:
    return parse((WORKFLOW / "config.yaml").read_text(encoding="utf-8-sig"))


def merge(base: Nested, over: Nested) -> dict[str, Any]:
    """Merge nested mappings; anything else in `over` replaces what was there."""
    merged = dict(base)
    for key, value in over.items():
        both_nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge(base[key], value) if both_nested else value
    return merged


def at(tree: Any, keys: Keys) -> Any:
    """The value under `keys`, or None."""
    for key in keys:
        tree = tree.get(key) if isinstance(tree, Mapping) else None
    return tree


def replaced(tree: Nested, keys: Keys, value: object) -> dict[str, Any]:
    """A copy with `value` under `keys`. YAML's anchors share mappings, so none is ever edited."""
    first, rest = keys[0], keys[1:]
    return {**tree, first: replaced(tree[first], rest, value) if rest else value}


def leaves(tree: Nested, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    for key, value in tree.items():
        if isinstance(value, Mapping):
            yield from leaves(value, (*keys, key))
        else:
            yield (*keys, key), value


def dotted(keys: Keys) -> str:
    return ".".join(map(str, keys))


def is_null(value: object) -> bool:
    return value in (None, "null")


def without_nulls(tree: Nested) -> dict[str, Any]:
    return {
        key: without_nulls(value) if isinstance(value, Mapping) else value
        for key, value in tree.items()
        if not is_null(value)
    }
