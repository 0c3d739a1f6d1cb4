"""Checksums, written as "algorithm:digest"."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from advrepro.core.errors import InputError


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
