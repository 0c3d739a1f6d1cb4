"""What the cluster tests share: calling Snakemake, and waiting for what it starts."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).parents[2]
T = TypeVar("T")


def snakemake(folder: Path, config: dict[str, Any], *arguments: str) -> list[str]:
    """The command that runs the workflow in `folder`."""
    folder.mkdir(exist_ok=True)
    (folder / "mine.json").write_text(json.dumps(config))
    where = ["--snakefile", str(ROOT / "Snakefile"), "--directory", str(folder)]
    settings = ["--configfile", str(folder / "mine.json")]
    return [sys.executable, "-m", "snakemake", *arguments, *where, *settings]


def wait_for(look: Callable[[], T], seconds: float = 240) -> T:
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"nothing after {seconds} s"
        time.sleep(0.1)
    return found
