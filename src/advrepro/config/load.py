"""Merge a scale with the user's settings, expand sweeps, and validate the result."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import get_args

from pydantic import ValidationError

from advrepro.config import sweeps
from advrepro.config.explain import check_top_level, explain, hint
from advrepro.config.feasible import check_feasible
from advrepro.config.nested import Nested, at, dotted, is_null, leaves, merge, replaced, shipped
from advrepro.config.nulls import apply_nulls, check_nulls
from advrepro.config.own_images import give_way, merge_over_scale, with_defaults
from advrepro.config.schema import Config, Scale
from advrepro.core.errors import InputError

__all__ = ["load", "merge"]


def load(base: Nested, *overrides: Nested) -> Config:
    """Merge `overrides` over `base` in turn, and that over the entry of `scales` that it names."""
    layers = (shipped(), base, *overrides)
    top = merge(base, reduce(merge, overrides, {}))
    _check_scales(top)
    scales = top.pop("scales")
    typed = merge_over_scale(scales[top["scale"]], top, top["scale"])
    config = _validate(typed, layers)
    if (fitted := give_way(typed, top, config)) != typed:
        config = _validate(fitted, layers)
    check_feasible(config)
    return config


def _validate(typed: Nested, layers: Sequence[Nested]) -> Config:
    settings = apply_nulls(typed, layers)
    check_top_level(settings)
    settings, swept = sweeps.expand(with_defaults(settings))
    try:
        config = Config.model_validate(_with_rows_listed(settings, swept, _removed_methods(typed)))
    except ValidationError as error:
        raise InputError(explain(error, swept)) from None
    check_nulls(typed, layers, config, swept)
    return config


def _removed_methods(typed: Nested) -> list[str]:
    methods = typed.get("methods")
    return [k for k in methods if is_null(methods[k])] if isinstance(methods, Mapping) else []


def _with_rows_listed(settings: Nested, swept: sweeps.RowNames, removed: list[str]) -> Nested:
    """Wherever methods are listed, put a swept one's rows, and leave out a removed one."""
    for keys, names in list(leaves(settings)):
        in_audit = keys[:2] == ("audit", "training")
        deeper = keys[0] == "tables" or keys[1:2] == ("repeat",)
        in_table = keys[-1] == "methods" and len(keys) == (3 if deeper else 2)
        if (in_audit or in_table) and isinstance(names, list):
            rows: list[object] = []
            for name in names:
                if name not in removed:
                    rows += [r for r in swept.get(("methods", str(name)), [name]) if r not in rows]
            settings = replaced(settings, keys, rows)
    return settings


def _check_scales(raw: Nested) -> None:
    for name in (raw["scale"], *(raw["scales"] if isinstance(raw["scales"], Mapping) else ())):
        if name not in get_args(Scale):
            raise InputError(f"scale: {name!r} is not a scale.{hint(name, get_args(Scale))}")
    scale = ("scales", raw["scale"])
    if not isinstance(at(raw, scale), Mapping):
        raise InputError(f"{dotted(scale)}: takes `key: value` settings, and cannot be removed.")
    # A setting that a user put under `scales` would be hidden by one at the top level.
    chosen, usual = dict(leaves(at(raw, scale))), dict(leaves(at(shipped(), scale)))
    for keys, value in leaves(raw):
        if keys in chosen and keys not in usual and chosen[keys] != value:
            raise InputError(
                f"{dotted(scale + keys)}: the top level also sets {dotted(keys)}, and wins. "
                "Set it there."
            )
