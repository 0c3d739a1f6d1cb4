"""Merge a scale with the user's settings, expand sweeps, and validate the result."""

from collections.abc import Mapping
from typing import get_args

from pydantic import ValidationError

from advrepro.config import sweeps
from advrepro.config.experiments import Config, Scale
from advrepro.config.explain import explain, hint
from advrepro.config.own_images import check_shown, merge_over_scale
from advrepro.config.trees import Tree, at, dotted, is_null, leaves, merge, replaced, without_nulls
from advrepro.errors import InputError

__all__ = ["check_scales_are_not_hidden", "load", "merge"]


def load(raw: Tree) -> Config:
    """Validate the top level of `raw`, merged over the entry of `scales` that `scale` names."""
    top = dict(raw)
    scales = top.pop("scales")
    for name in (top["scale"], *scales):
        if name not in get_args(Scale):
            raise InputError(f"scale: {name!r} is not a scale.{hint(name, get_args(Scale))}")
    typed = merge_over_scale(scales[top["scale"]], top, top["scale"])
    _check_punctuation(typed)
    settings, swept = sweeps.expand(without_nulls(typed))
    try:
        config = Config.model_validate(_with_rows_listed(settings, swept, _removed_methods(typed)))
    except ValidationError as error:
        raise InputError(explain(error, swept)) from None
    check_shown(config)
    return config


def _check_punctuation(typed: Tree) -> None:
    """Between braces, YAML reads `steps:3`, and the 25 of `1,25`, as keys that are set to null."""
    for (*parents, key), value in leaves(typed):
        if is_null(value) or value == "":
            where = dotted((*parents, key))
            if set(str(key)) & set(":= "):
                raise InputError(f"{where}: write `key: value`, with a space after the colon.")
            if str(key).isdigit():
                raise InputError(f"{where}: has no value. Write 1.25 and 1000, with no comma.")


def _removed_methods(typed: Tree) -> list[str]:
    methods = typed.get("methods")
    return [k for k in methods if is_null(methods[k])] if isinstance(methods, Mapping) else []


def _with_rows_listed(settings: Tree, swept: sweeps.RowNames, removed: list[str]) -> Tree:
    """Wherever methods are listed, put a swept one's rows, and leave out a removed one."""
    for keys, names in list(leaves(settings)):
        in_audit = keys[:2] == ("audit", "training")
        in_table = keys[0] in ("tables", "autoattack") and keys[-1] == "methods"
        if (in_audit or in_table) and isinstance(names, list):
            rows: list[object] = []
            for name in names:
                if name not in removed:
                    rows += [r for r in swept.get(("methods", str(name)), [name]) if r not in rows]
            settings = replaced(settings, keys, rows)
    return settings


def check_scales_are_not_hidden(raw: Tree, shipped: Tree) -> None:
    """Refuse a setting that a user put under `scales`, but that the top level would override."""
    scale = ("scales", raw["scale"])
    chosen, usual = dict(leaves(at(raw, scale))), dict(leaves(at(shipped, scale)))
    for keys, value in leaves(raw):
        if keys in chosen and keys not in usual and chosen[keys] != value:
            raise InputError(
                f"{dotted(scale + keys)}: the top level also sets {dotted(keys)}, and wins. "
                "Set it there."
            )
