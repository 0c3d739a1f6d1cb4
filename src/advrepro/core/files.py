"""Writing a file so that it is either whole or absent."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which becomes `path` only if the block succeeds."""
    discard_drafts(path)
    # A folder, so that it also catches the temporary file that safetensors makes.
    folder = _drafts(path)
    folder.mkdir(parents=True)
    draft = folder / f"{os.getpid()}.{path.name}"
    try:
        yield draft
        # The new folder obeys the umask; safetensors would leave a file that only its owner reads.
        draft.chmod(folder.stat().st_mode & 0o666)
        with draft.open("r+b") as file:
            os.fsync(file)  # or a node that loses power could leave an empty file in its place
        draft.replace(path)
    finally:
        discard_drafts(path)


def discard_drafts(path: Path) -> None:
    """Remove whatever a killed writer of `path` left behind."""
    shutil.rmtree(_drafts(path), ignore_errors=True)


def _drafts(path: Path) -> Path:
    return path.with_name(f".{path.name}.draft")
