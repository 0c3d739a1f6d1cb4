"""Merge a scale with the user's settings, and explain what is wrong with the result."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from advrepro.config.attacks import IMPLEMENTATIONS
from advrepro.config.experiments import Config, Scale
from advrepro.errors import InputError


def merge(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Merge nested mappings; anything else in `over` replaces what was there."""
    merged = dict(base)
    for key, value in over.items():
        both_nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge(base[key], value) if both_nested else value
    return merged


def load(raw: Mapping[str, Any]) -> Config:
    """Validate the top level of `raw`, merged over the entry of `scales` that `scale` names."""
    top = dict(raw)
    scales = top.pop("scales")
    for name in (top["scale"], *scales):
        if name not in get_args(Scale):
            raise InputError(f"scale: {name!r} is not a scale.{_hint(name, get_args(Scale))}")
    try:
        return Config.model_validate(_without_nulls(merge(scales[top["scale"]], top)))
    except ValidationError as error:
        # A list whose only entry is refused is also called too short, which would mislead.
        problems = [p for p in error.errors() if not (p["type"] == "too_short" and p["input"])]
        lines = "".join(f"\n  {_explain(problem)}" for problem in problems)
        raise InputError(f"The configuration is not valid:{lines}") from None


def _without_nulls(settings: Mapping[str, Any]) -> dict[str, Any]:
    """null removes a key, which then has its default. Through --config it arrives as a string."""
    return {
        key: _without_nulls(value) if isinstance(value, Mapping) else value
        for key, value in settings.items()
        if value not in (None, "null")
    }


def check_scales_are_not_hidden(raw: Mapping[str, Any], shipped: Mapping[str, Any]) -> None:
    """Refuse a setting that a user put under `scales`, but that the top level would override."""
    scale = raw["scale"]
    chosen, usual = dict(_leaves(raw["scales"][scale])), dict(_leaves(shipped["scales"][scale]))
    for key, value in _leaves(raw):
        if key in chosen and key not in usual and chosen[key] != value:
            raise InputError(
                f"scales.{scale}.{key}: the top level also sets {key}, and wins. Set it there."
            )


def _leaves(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _hint(typed: object, valid: tuple[str, ...]) -> str:
    nearest = get_close_matches(str(typed).lower(), valid, n=1, cutoff=0)[0]
    return f" Did you mean {nearest!r}? The choices are: {', '.join(valid)}."


def _explain(problem: ErrorDetails) -> str:
    keys, siblings = _follow(problem["loc"])
    where = ".".join(keys)
    if problem["type"] == "extra_forbidden":
        return f"{where}: unknown key.{_hint(keys[-1], siblings)}"
    if problem["type"] == "literal_error":
        choices = tuple(problem["ctx"]["expected"].split("'")[1::2])
        return f"{where}: {problem['input']!r} is not allowed.{_hint(problem['input'], choices)}"
    if problem["type"] == "missing":
        return f"{where}: is needed, but is missing or was set to nothing"
    if problem["type"] == "union_tag_invalid":
        kind, kinds = problem["ctx"]["tag"], tuple(IMPLEMENTATIONS)
        return f"{where}.kind: {kind!r} is not an attack.{_hint(kind, kinds)}"
    message = problem["msg"].removeprefix("Value error, ")
    got = "" if isinstance(problem["input"], Mapping) else f" (got {problem['input']!r})"
    return f"{where}: {message}{got}" if where else message


def _follow(location: tuple[int | str, ...]) -> tuple[list[str], tuple[str, ...]]:
    """The keys of an error's location as the user typed them, and those valid at its last level."""
    keys: list[str] = []
    models: list[type[BaseModel]] = [Config]
    siblings: tuple[str, ...] = ()
    in_mapping = False
    for part in (part for part in location if part != "[key]"):
        if in_mapping or isinstance(part, int):
            keys.append(str(part))
            in_mapping = False
        elif len(models) > 1:  # pydantic inserts the `kind` that picked a member of a union
            models = [model for model in models if model.model_fields["kind"].default == part]
        else:
            keys.append(part)
            fields = models[0].model_fields if models else {}
            siblings = tuple(fields)
            annotation = fields[part].annotation if part in fields else None
            in_mapping = getattr(annotation, "__origin__", None) is dict
            models = list(_models_in(annotation))
    return keys, siblings


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
