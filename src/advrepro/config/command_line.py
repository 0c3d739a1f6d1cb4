"""Settings on the command line, read as they were typed."""

import re
import shlex
from collections.abc import Sequence

import yaml

from advrepro.config.as_typed import parse
from advrepro.config.nested import Nested
from advrepro.core.errors import InputError

OPTIONS = {
    "--config": (r"--config(=.*)?|-[fFknp]*C.*", "scale=small seed=1"),
    "--configfile": (r"--configfiles?(=.*)?", "first.yaml second.yaml"),
}


def check_given_once(arguments: Sequence[str]) -> None:
    """Snakemake keeps only the last, and passes only that on to a cluster's jobs."""
    for option, (spellings, example) in OPTIONS.items():
        if sum(bool(re.fullmatch(spellings, each, re.DOTALL)) for each in arguments) > 1:
            raise InputError(
                f"{option} is given twice, and the first would be dropped. Give it once, with all "
                f"its values: {option} {example}"
            )


def read_entry(entry: str) -> Nested:
    """One KEY=VALUE of --config. Snakemake's own reading makes 20270102 of 2027_01_02."""
    key, equals, value = entry.partition("=")
    if not equals:
        raise InputError(
            f"--config: {entry!r} is not KEY=VALUE. Put targets before --config, and quotes "
            "around a setting that has spaces."
        )
    first, *inner = key.split(".")
    if inner:
        nested = "".join(f"{{{name}: " for name in inner) + value + "}" * len(inner)
        raise InputError(f"--config: write {key} as {shlex.quote(f'{first}={nested}')}")
    value = value.strip("'\"")  # as Snakemake does; a profile's values come in quotes
    try:
        return {key: value if value and key.endswith("_dir") else parse(value, (key,))}
    except InputError as error:
        raise InputError(f"--config {error}") from None
    except yaml.YAMLError as error:
        raise InputError(
            f"--config {key}: {value!r} is not valid YAML. Close each bracket, and put quotes "
            f"around the whole setting.\n{error}"
        ) from None
