"""Check a dataset or checkpoint in data_dir, download what is missing, and write a receipt."""

import json
import logging
from pathlib import Path
from typing import Annotated

from pydantic import Field

from advrepro.config.sources import LIBRARY_MODEL
from advrepro.data.downloads import download
from advrepro.files import atomically
from advrepro.jobs.command import run

log = logging.getLogger("advrepro.jobs.download")

NAMES = f"mnist|cifar10|cifar100|pets|lenet|resnet18|resnet50|{LIBRARY_MODEL}"
Name = Annotated[str, Field(pattern=f"^({NAMES})$")]


def main(name: Name, data_dir: Path, receipt: Path) -> None:
    checksums = download(name, data_dir)
    with atomically(receipt) as draft:
        draft.write_text(json.dumps(checksums, indent=2) + "\n")
    log.info("%s is in %s", name, data_dir)


if __name__ == "__main__":
    run(main)
