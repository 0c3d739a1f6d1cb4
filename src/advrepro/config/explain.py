"""Say what is wrong with a configuration, by the keys that the user typed."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from advrepro.config.experiment import Experiment
from advrepro.config.nested import Keys, dotted
from advrepro.config.schema import PAPERS_EXPERIMENTS, Config
from advrepro.config.sweeps import RowNames
from advrepro.core.errors import InputError
from advrepro.core.fields import models_in

MOST_CHOICES = 40
TOP_KEYS = (*Config.model_fields, *PAPERS_EXPERIMENTS)


def explain(error: ValidationError, swept: RowNames) -> str:
    # A list whose only entry is refused is also called too short, which would mislead.
    problems = [p for p in error.errors() if not (p["type"] == "too_short" and p["input"])]
    lines = dict.fromkeys(f"\n  {_explain(problem, swept)}" for problem in problems)
    return f"The configuration is not valid:{''.join(lines)}"


def hint(typed: object, valid: Sequence[str]) -> str:
    if not valid:
        return ""
    nearest = get_close_matches(str(typed).lower(), valid, n=1, cutoff=0)[0]
    choices = f" The choices are: {', '.join(valid)}." if len(valid) <= MOST_CHOICES else ""
    return f" Did you mean {nearest!r}?{choices}"


def unknown_key(keys: Keys, siblings: Sequence[str]) -> str:
    if len(keys) == 1 and (owners := _sections_with(keys[0])):
        own = ", or an experiment of your own" if keys[0] in Experiment.model_fields else ""
        return f"{keys[0]}: belongs under {' or '.join(owners)}{own}."
    return f"{dotted(keys)}: unknown key.{hint(keys[-1], siblings)}"


def check_top_level(settings: Mapping[str, object]) -> None:
    """Any other entry with `data` is an experiment, unless its name is a slip for a known one."""
    for key in (key for key in settings if key not in TOP_KEYS):
        entry = settings[key]
        parts = set(entry) if isinstance(entry, Mapping) else set()
        near = get_close_matches(key.lower(), TOP_KEYS, n=1, cutoff=0.8)
        whole = parts & {"network", "networks"} and parts & {"attacks", "methods"}
        if near and not (whole and "data" in parts and near[0] in key):  # fmnist, but not mnsit
            raise InputError(unknown_key((key,), TOP_KEYS))
        if "data" not in parts:
            needs = " An experiment of your own needs `data`." if whole else ""
            raise InputError(unknown_key((key,), TOP_KEYS) + needs)


def _explain(problem: ErrorDetails, swept: RowNames) -> str:
    keys, siblings = _follow(problem["loc"])
    where, typed = dotted(_before_sweeps(tuple(keys), swept)), problem["input"]
    match problem["type"]:
        case "extra_forbidden":
            return unknown_key(_before_sweeps(tuple(keys), swept), siblings)
        case "less_than_equal" if (most := problem["ctx"]["le"]) > 1:
            return f"{where}: the limit is {most:,} (got {typed!r})"
        case "too_long":
            return f"{where}: the limit is {problem['ctx']['max_length']:,} entries."
        case "string_type" if isinstance(typed, bool):
            return f"{where}: takes text, so put quotes around {str(typed).lower()}."
        case "literal_error" if isinstance(typed, list):
            return f"{where}: takes one word. An attack or method sweeps words as {{sweep: [...]}}."
        case "string_pattern_mismatch" if keys[-1] == typed:
            return (
                f"{where}: becomes a file's name, so should follow the pattern of my_name-0.5, in "
                "lower case. Any text can go in its `title`."
            )
        case "literal_error":
            choices = problem["ctx"]["expected"].split("'")[1::2]
            return f"{where}: {typed!r} is not allowed.{hint(typed, choices)}"
        case "missing":
            return f"{where}: is needed, but is missing or was set to nothing"
        case "union_tag_invalid":
            kind, kinds = problem["ctx"]["tag"], problem["ctx"]["expected_tags"].split("'")[1::2]
            return f"{where}.kind: {kind!r} is not known.{hint(kind, kinds)}"
        case "union_tag_not_found" if isinstance(typed, Mapping) and "code" in typed:
            return f"{where}: needs `kind: own` beside its code."
        case "union_tag_not_found":
            return f"{where}.kind: is needed, to say which attack this is"
        case "float_type" | "int_type" if isinstance(typed, list) and typed:
            return f"{where}: takes one number. {_how_to_sweep(keys, typed)}"
        case "tuple_type" if not isinstance(typed, Mapping):
            return f"{where}: should be a list, such as [{typed}]"
        case "too_short" if problem["ctx"]["min_length"] == 1:
            return f"{where}: needs at least one entry, but has none left."
        case "model_type" | "dict_type":
            inner = _follow((*problem["loc"], ""))[1] if problem["type"] == "model_type" else ()
            choices = f" Its keys are: {', '.join(inner)}." if inner else ""
            return f"{where}: takes `key: value` settings, not {typed!r}.{choices}"
    message = problem["msg"].removeprefix("Value error, ")
    got = "" if isinstance(typed, Mapping) else f" (got {typed!r})"
    return f"{where}: {message}{got}" if where else message


def _sections_with(key: str) -> list[str]:
    return [name for name in TOP_KEYS if key in _follow((name, ""))[1]]


def _how_to_sweep(keys: list[str], values: list[object]) -> str:
    listed = f"[{', '.join(map(str, values))}]"
    match keys:
        case ["seed"]:
            return (
                f"To repeat adversarial training, write `training_seeds: {listed}`. To repeat the "
                f"attacks, run once for each, as with `--config seed={values[-1]} "
                f"results_dir=seed{values[-1]}`."
            )
        case [_, "radius"]:
            return (
                "To sweep it, give the list to each method that you want to compare, as in "
                f"`methods: {{mirp: {{radius: {listed}}}}}`."
            )
    return "Only the settings of an attack or of a training method can be swept."


def _before_sweeps(keys: Keys, swept: RowNames) -> Keys:
    for entry, rows in swept.items():
        if any(keys[: len(entry)] == (*entry[:-1], row) for row in rows):
            return (*entry, *keys[len(entry) :])
    return keys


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
            if models == [Config] and annotation is None:
                annotation = Experiment
            in_mapping = getattr(annotation, "__origin__", None) is dict
            models = list(models_in(annotation))
    return keys, siblings
