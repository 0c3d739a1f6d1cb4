"""Check a dataset or checkpoint in data_dir, download what is missing, and write a receipt."""

import json
from pathlib import Path
from typing import Annotated

from pydantic import Field

from advrepro.core.files import atomically
from advrepro.core.progress import log
from advrepro.data.downloads import download
from advrepro.jobs.command import run
from advrepro.models.sources import DOWNLOADS


def from_library(name: str, target: Path) -> None:
    from advrepro.models.libraries import download_pretrained  # only this needs torch

    download_pretrained(name, target)


def main(
    name: Annotated[str, Field(pattern=f"^({DOWNLOADS})$")], data_dir: Path, receipt: Path
) -> None:
    checksums = download(name, data_dir, from_library)
    with atomically(receipt) as draft:
        draft.write_text(json.dumps(checksums, indent=2) + "\n")
    log.info("%s is in %s", name, data_dir)


if __name__ == "__main__":
    run(main)
