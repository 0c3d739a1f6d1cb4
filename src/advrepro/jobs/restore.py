"""Copy the files of runs that were set aside back to their own places."""

import shutil
from pathlib import Path

from advrepro.core.files import atomically
from advrepro.jobs.command import run


def main(copies: dict[Path, Path]) -> None:
    for target, source in copies.items():
        with atomically(target) as draft:
            shutil.copyfile(source, draft)
        print(f"Restored {target}")


if __name__ == "__main__":
    run(main)
