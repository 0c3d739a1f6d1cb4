"""Checksums, written as "algorithm:digest"."""

import hashlib
import os
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic_core import to_json

from advrepro.core.errors import InputError

MEMORY = Path(".snakemake/checksums")
SMALL = 2**20  # bytes that are read sooner than remembered


def checksum_of(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.new(algorithm, usedforsecurity=False))
    return f"{algorithm}:{digest.hexdigest()}"


def matches(path: Path, checksum: str) -> bool:
    return checksum_of(path, checksum.partition(":")[0]) == checksum


def verify(folder: Path, checksums: Mapping[str, str]) -> None:
    """Refuse unless each file, named relative to `folder`, is there and is the published one."""
    for name, checksum in checksums.items():
        path = folder / name
        if not path.is_file():
            raise InputError(f"{path} is missing. Run again with `--forcerun download`.")
        if not matches(path, checksum):
            raise InputError(
                f"{path} is not the published file: its checksum should be {checksum}. "
                "Replace it, or move it away to have it downloaded."
            )


def checksum_of_files(folder: Path, paths: Iterable[Path]) -> str:
    """One checksum for the files' contents and their names within `folder`."""
    digest = hashlib.sha256()
    for path in paths:
        digest.update(os.fsencode("/".join(path.parts[len(folder.parts) :])) + b"\0")
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return f"sha256:{digest.hexdigest()}"


def digest(value: object) -> str:
    """A short name for any settings."""
    return hashlib.sha256(to_json(value)).hexdigest()[:16]


def remembered_checksum(path: Path, files: Sequence[Path] = ()) -> str:
    """Of a file, or of `files` in a folder. A workflow reads them again only once they change."""
    stats = [(os.fspath(each), each.stat()) for each in files or [path]]
    stamps = repr([(name, x.st_ino, x.st_size, x.st_mtime_ns, x.st_ctime_ns) for name, x in stats])
    note = MEMORY / hashlib.sha256(os.fsencode(stamps)).hexdigest()
    with suppress(OSError):
        if len(known := note.read_text()) == len("sha256:") + 64:
            return known
    checksum = checksum_of_files(path, files) if files else checksum_of(path)
    # A file that was written this instant could change again and keep its times.
    settled = max(x.st_ctime for _, x in stats) < time.time() - 2
    if settled and (files or stats[0][1].st_size > SMALL):
        with suppress(OSError):
            MEMORY.mkdir(exist_ok=True)
            note.write_text(checksum)
    return checksum
