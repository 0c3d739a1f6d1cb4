"""Get one file from the first of several sources that delivers it whole.

A transfer carries on from its last byte, in this run or a later one. That is why this is not left
to pooch or torchvision, which start again.
"""

import fcntl
import logging
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import sleep
from typing import IO

import requests
from urllib3.exceptions import ReadTimeoutError

from advrepro.core.checksums import matches
from advrepro.core.errors import InputError
from advrepro.core.progress import Heartbeat

log = logging.getLogger(__name__)

TIMEOUT = 30.0  # seconds of silence that count as a stall
PAUSES = (2.0, 6.0, 18.0)  # seconds before each retry that follows no progress
LONGEST_PAUSE = 120.0  # however long a server asks for
RANGE_REFUSED = (400, 416, 501)

Headers = dict[str, str]
Install = Callable[[Path], object]


class SourceError(Exception):
    """Why a source failed. Never a library's own words, which can quote a token or a signed URL."""

    def __init__(self, cause: str, transient: bool = False, retry_after: float = 0.0) -> None:
        super().__init__(cause)
        self.transient = transient
        self.retry_after = retry_after


@dataclass(frozen=True)
class Source:
    name: str  # the address that a person would visit
    request: Callable[[Headers], requests.Response]
    checksum: str | None = None


def from_url(url: str, checksum: str) -> Source:
    def request(headers: Headers) -> requests.Response:
        return requests.get(url, headers=headers, stream=True, timeout=TIMEOUT)

    without_password = re.sub(r"//[^/]*@", "//", url)
    return Source(without_password, request, checksum)


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A hidden folder for unfinished files, from which a rename into `folder` is atomic."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".unfinished-", dir=folder) as scratch:
        yield Path(scratch)


def fetch(sources: Sequence[Source], target: Path, install: Install) -> None:
    """Pass a checked download to `install`, which may reject it by raising SourceError.

    `target` is where a user who fetches the file by hand should put it.
    """
    failures = ""
    with _drafts_of(target) as folder:
        for source in sources:
            log.info("Downloading %s", source.name)
            # Mirrors with a checksum hold the same bytes, so each carries on from the last.
            draft = folder / (target.name if source.checksum else f"{target.name}.other")
            try:
                return _get(source, draft, install)
            except SourceError as error:
                log.warning("Giving up on %s: %s", source.name, error)
                failures += f"\n  {source.name}: {error}"
        address = next(source.name for source in sources if source.checksum)
        raise InputError(
            f"Could not download {target.name}:{failures}\n"
            f"Run again later to carry on, or fetch {address} by hand and save it as {target}"
        )


@contextmanager
def _drafts_of(target: Path) -> Iterator[Path]:
    """A hidden folder that outlives a failure if anything has arrived in it."""
    folder = target.with_name(f".unfinished-{target.name}")
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        if _held_by_another_run(lock):
            with scratch_in(target.parent) as scratch:
                yield scratch
            return
        try:
            yield folder
        except BaseException:
            if not any(map(_size, folder.glob("*"))):
                shutil.rmtree(folder, ignore_errors=True)
            raise
    shutil.rmtree(folder, ignore_errors=True)


def _held_by_another_run(lock: IO[str]) -> bool:
    with suppress(OSError):  # some network disks have no locks, and the checks still hold there
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def _size(draft: Path) -> int:
    return draft.stat().st_size if draft.exists() else 0


def _get(source: Source, draft: Path, install: Install, may_start_again: bool = True) -> None:
    resumed = _receive_with_retries(source, draft)
    try:
        if source.checksum and not matches(draft, source.checksum):
            raise SourceError(f"the file that it sent does not have the checksum {source.checksum}")
        install(draft)
    except SourceError:
        draft.unlink()
        if not (resumed and may_start_again):
            raise
        # The earlier part may be damaged, or be part of a file that has since changed.
        log.warning("%s: the resumed file fails its check. Starting again.", source.name)
        _get(source, draft, install, may_start_again=False)


def _receive_with_retries(source: Source, draft: Path) -> bool:
    pauses, furthest = list(PAUSES), _size(draft)
    while True:
        try:
            return _receive(source, draft)
        except SourceError as error:
            if _size(draft) > furthest:
                pauses, furthest = list(PAUSES), _size(draft)
            if not (error.transient and pauses):
                raise
            seconds = min(max(pauses.pop(0), error.retry_after), LONGEST_PAUSE)
            log.warning("%s: %s. Trying again in %g s.", source.name, error, seconds)
            sleep(seconds)


def _receive(source: Source, draft: Path) -> bool:
    """Ask for the rest of `draft`, and return whether any earlier bytes were kept."""
    # Some servers label a .gz file as gzip-encoded unless told not to, and requests would undo it.
    headers = {"Accept-Encoding": "identity"}
    if kept := _size(draft):
        headers["Range"] = f"bytes={kept}-"
    try:
        with source.request(headers) as response:
            response.raise_for_status()
            if response.headers.get("Content-Type", "").startswith("text/html"):
                raise SourceError("it sent an HTML page in place of the file")
            start, total = _extent(response)
            _write(response, draft, min(start, kept), total)
    except requests.RequestException as error:
        if kept and error.response is not None and error.response.status_code in RANGE_REFUSED:
            return True  # the draft may be whole already, which its check will show
        raise _explain(error) from None
    if response.status_code == 206 and _size(draft) < total:
        raise SourceError("it sent only part of the file", transient=True)
    return start > 0


def _extent(response: requests.Response) -> tuple[int, int]:
    """Where in the file the body starts, and the file's size, or 0 if that is unknown."""
    if part := re.match(r"bytes (\d+)-\d+/(\d*)", response.headers.get("Content-Range", "")):
        return int(part[1]), int(part[2] or 0)
    size = response.headers.get("Content-Length", "")
    return 0, int(size) if size.isdecimal() else 0


def _write(response: requests.Response, draft: Path, start: int, total: int) -> None:
    if start:
        log.info("Carrying on from byte %s", f"{start:,}")
    of_total = f" of {total / 1e6:,.0f}" if total else ""
    heartbeat = Heartbeat()
    with draft.open("ab") as file:
        file.truncate(start)
        file.seek(start)
        for chunk in response.iter_content(1 << 16):
            file.write(chunk)
            heartbeat(f"{draft.name}: {file.tell() / 1e6:,.0f}{of_total} MB")


def _explain(error: requests.RequestException) -> SourceError:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status, wait = error.response.status_code, error.response.headers.get("Retry-After", "")
        transient = status in (408, 429) or status >= 500
        cause = f"HTTP {status} {error.response.reason}"
        return SourceError(cause, transient, int(wait) if wait.isdecimal() else 0)
    # A stall in the body arrives as a ConnectionError that wraps the time-out.
    if isinstance(error, requests.Timeout) or isinstance(error.__context__, ReadTimeoutError):
        return SourceError(f"it stalled for {TIMEOUT:g} s", transient=True)
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return SourceError("the connection was cut", transient=True)
    return SourceError(f"no connection ({type(error).__name__})", transient=True)
