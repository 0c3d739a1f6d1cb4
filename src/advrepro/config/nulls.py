"""What a null may do: remove something that is there, or leave an optional setting unset."""

from collections.abc import Mapping, Sequence
from typing import Any, get_args

from pydantic import BaseModel

from advrepro.config.explain import TOP_KEYS, hint, unknown_key
from advrepro.config.nested import (
    Keys,
    Nested,
    at,
    dotted,
    is_null,
    leaves,
    replaced,
    shipped,
    without_nulls,
)
from advrepro.config.schema import Config, Scale
from advrepro.config.sweeps import RowNames
from advrepro.core.errors import InputError
from advrepro.training.settings import Recipe


def apply_nulls(typed: Nested, layers: Sequence[Nested]) -> Nested:
    """Among the arguments of a user's own code, a null with nothing to remove is Python's None."""
    settings = without_nulls(typed)
    for keys in _nulls(typed):
        if ("arguments" in keys[:-1] and not _was_set(keys, layers)) or _in_own_recipe(keys):
            settings = replaced(settings, keys, None)
    return settings


def check_nulls(typed: Nested, layers: Sequence[Nested], config: Config, swept: RowNames) -> None:
    for keys in _nulls(typed):
        if "arguments" in keys[:-1] or _in_own_recipe(keys):
            continue
        owner = _owner(config, keys, swept)
        if owner is config and keys[0] not in TOP_KEYS and _was_set(keys, layers):
            continue  # an experiment of an earlier file
        if isinstance(owner, BaseModel):
            if keys[-1] not in (
                fields := TOP_KEYS if owner is config else tuple(type(owner).model_fields)
            ):
                raise InputError(unknown_key(keys, fields))
            _check_number(keys, owner)
        elif not _was_set(keys, layers):
            raise InputError(
                f"{dotted(keys)}: there is no such entry for null to remove."
                f"{hint(keys[-1], list(owner or ()))}"
            )


def _check_number(keys: Keys, owner: BaseModel) -> None:
    """Refuse a null that would put a number that nobody chose in place of a published one."""
    value = getattr(owner, keys[-1])
    stated = at(shipped(), keys)
    in_row = keys[0] == "methods" or keys[1:2] == ("attacks",)
    changes_row = in_row and stated not in (None, value) and not getattr(owner, "code", None)
    keeps_momentum = (
        isinstance(owner, Recipe) and keys[-1] == "momentum" and owner.optimiser == "sgd"
    )
    if type(value) in (int, float) and (changes_row or keeps_momentum):
        raise InputError(
            f"{dotted(keys)}: null would set this to {value:g}. Write the number that you mean, "
            "or leave it out to keep the usual one."
        )


def _in_own_recipe(keys: Keys) -> bool:
    """There a null unsets what the experiment's recipe has."""
    return len(keys) == 4 and (keys[0], keys[2]) == ("methods", "recipe")


def _nulls(typed: Nested) -> list[Keys]:
    return [keys for keys, value in leaves(typed) if is_null(value)]


def _was_set(keys: Keys, layers: Sequence[Nested]) -> bool:
    """At any scale, so that one file serves them all."""
    places = [keys, *(("scales", scale, *keys) for scale in get_args(Scale))]
    # An edited config.yaml may hold the null itself, in place of what it removes.
    in_shipped = keys[-1] in (at(shipped(), keys[:-1]) or ())
    return in_shipped or not all(is_null(at(x, place)) for x in layers for place in places)


def _owner(config: Config, keys: Keys, swept: RowNames) -> Any:
    """The validated settings or mapping that the last of `keys` belongs to."""
    parents = keys[:-1]
    if parents[:2] == ("audit", "held_out"):
        parents = ("pets", *parents[2:])
    owner: Any = config
    for depth, key in enumerate(parents, 1):
        name = swept.get(parents[:depth], [key])[0]
        owner = owner.get(name) if isinstance(owner, Mapping) else getattr(owner, name, None)
    return owner
