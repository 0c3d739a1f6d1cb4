"""Take chosen files out of a zip or tar archive."""

import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from gzip import BadGzipFile
from pathlib import Path, PurePosixPath
from typing import IO

from advrepro.data.fetch import SourceError

# zipfile raises the last two for a garbled name, and for garbled flags.
DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    BadGzipFile,
    zlib.error,
    EOFError,
    UnicodeDecodeError,
    RuntimeError,
)


def unpack(archive: Path, folder: Path, wanted: Callable[[str], object]) -> None:
    """Write each wanted file straight into `folder`.

    Only base names are used and links are left out, so nothing can land anywhere else.
    """
    folder.mkdir(exist_ok=True)
    try:
        for member, content in _members(archive):
            if wanted(name := PurePosixPath(member).name):
                with (folder / name).open("wb") as file:
                    shutil.copyfileobj(content, file)
    except DAMAGE:
        raise SourceError("it is not a whole zip or tar archive") from None


def _members(archive: Path) -> Iterator[tuple[str, IO[bytes]]]:
    if zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            for entry in zipped.infolist():
                if not entry.is_dir():
                    with zipped.open(entry) as stream:
                        yield entry.filename, stream
    else:
        with tarfile.open(archive) as tar:
            for member in tar:
                if member.isfile() and (content := tar.extractfile(member)):
                    yield member.name, content
