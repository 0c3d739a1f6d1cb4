"""Turn a job's typed `main` function into a command."""

import argparse
import inspect
import json
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

from pydantic import ValidationError, validate_call

from advrepro.core.errors import InputError

JOB_PATHS = ("rows", "images", "weights", "training", "checkpoint", "results")


def run(main: Callable[..., None]) -> None:
    """Call `main` with an option for each path that it takes, and the rest from `--settings`."""
    parameters = inspect.signature(main).parameters
    paths = [name for name, each in parameters.items() if each.annotation in (Path, Path | None)]
    required = [name for name in paths if parameters[name].annotation is Path]
    others = [name for name in parameters if name not in paths]
    if "job" in parameters:
        fields = _kind_of(main).model_fields
        paths, required = [*JOB_PATHS], ["rows"]
        others = [*(name for name in fields if not fields[name].exclude), "chunk", "save_seconds"]

    parser = argparse.ArgumentParser(description=sys.modules[main.__module__].__doc__)
    usage = f"JSON, or - to read it from standard input, with: {', '.join(others)}"
    parser.add_argument("--settings", type=_read, default={}, help=usage)
    for name in paths:
        parser.add_argument(f"--{name.replace('_', '-')}", type=Path, required=name in required)
    options = {key: x for key, x in vars(parser.parse_args()).items() if x is not None}

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("advrepro").setLevel(logging.INFO)
    try:
        call(main, **options.pop("settings"), **options)
    except (InputError, ValidationError) as error:
        sys.exit(f"Error: {error}")


def call(main: Callable[..., None], **given: Any) -> None:
    """A `main` that takes a `job` makes a run, and is given the fields of both."""
    if "job" not in inspect.signature(main).parameters:
        return validate_call(main)(**given)
    from advrepro.runs.job import Job  # only these jobs need torch
    from advrepro.runs.saved_state import SAVE_SECONDS, resumable

    paths = {name: Path(path) for name in JOB_PATHS if (path := given.pop(name, None))}
    chunk, save_seconds = given.pop("chunk", None), given.pop("save_seconds", SAVE_SECONDS)
    job = Job(_kind_of(main).model_validate(given), chunk=chunk, **paths)
    inputs = [paths[name] for name in {*paths} & {"images", "weights"} - {*job.run.FILES}]
    inputs += job.trainings[1:]
    identity = [job.run, job.fingerprints, job.device.type]
    with resumable(job.rows, identity, sorted(inputs), save_seconds) as job.saved:
        return main(job)


def _kind_of(main: Callable[..., None]) -> Any:
    return get_args(inspect.signature(main).parameters["job"].annotation)[0]


def _read(settings: str) -> Any:
    return json.loads(sys.stdin.buffer.read() if settings == "-" else settings)
