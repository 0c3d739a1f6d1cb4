"""Turn a job's typed `main` function into a command."""

import argparse
import inspect
import json
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import ValidationError, validate_call

from advrepro.core.errors import InputError


def _read(settings: str) -> Any:
    return json.loads(sys.stdin.buffer.read() if settings == "-" else settings)


def run(main: Callable[..., None]) -> None:
    """Call `main` with an option for each path that it takes, and the rest from `--settings`."""
    parameters = inspect.signature(main).parameters
    paths = [name for name, each in parameters.items() if each.annotation in (Path, Path | None)]
    others = ", ".join(name for name in parameters if name not in paths)

    parser = argparse.ArgumentParser(description=sys.modules[main.__module__].__doc__)
    parser.add_argument(
        "--settings",
        type=_read,
        default={},
        help=f"JSON, or - to read it from standard input: {others}",
    )
    for name in paths:
        required = parameters[name].annotation is Path
        parser.add_argument(f"--{name.replace('_', '-')}", type=Path, required=required)
    options = vars(parser.parse_args())

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("advrepro").setLevel(logging.INFO)
    try:
        validate_call(main)(**options.pop("settings"), **options)
    except (InputError, ValidationError) as error:
        sys.exit(f"Error: {error}")
