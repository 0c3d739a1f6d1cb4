"""Get one file from the first of several sources that delivers it whole."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import sleep

import requests
from urllib3.exceptions import ReadTimeoutError

from advrepro.data.checksums import matches
from advrepro.errors import InputError
from advrepro.progress import Heartbeat

log = logging.getLogger(__name__)

TIMEOUT = 30.0  # seconds of silence that count as a stall
PAUSES = (2.0, 6.0, 18.0)  # seconds before each retry
LONGEST_PAUSE = 120.0  # however long a server asks for


class SourceError(Exception):
    """Why a source failed. Never a library's own words, which can quote a token or a signed URL."""

    def __init__(self, cause: str, transient: bool = False, retry_after: float = 0.0) -> None:
        super().__init__(cause)
        self.transient = transient
        self.retry_after = retry_after


@dataclass(frozen=True)
class Source:
    name: str  # the address that a person would visit
    request: Callable[[], requests.Response]
    checksum: str | None = None


def from_url(url: str, checksum: str) -> Source:
    # Some servers label a .gz file as gzip-encoded unless told not to, and requests would undo it.
    headers = {"Accept-Encoding": "identity"}
    request = partial(requests.get, url, headers=headers, stream=True, timeout=TIMEOUT)
    return Source(url, request, checksum)


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """A hidden folder for unfinished files, from which a rename into `folder` is atomic."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".unfinished-", dir=folder) as scratch:
        yield Path(scratch)


def fetch(sources: Sequence[Source], target: Path, install: Callable[[Path], object]) -> None:
    """Pass a checked download to `install`, which may reject it by raising SourceError.

    `target` is where a user who fetches the file by hand should put it.
    """
    failures = ""
    for source in sources:
        log.info("Downloading %s", source.name)
        try:
            with scratch_in(target.parent) as scratch:
                _receive_with_retries(source, scratch / target.name)
                install(scratch / target.name)
                return
        except SourceError as error:
            log.warning("Giving up on %s: %s", source.name, error)
            failures += f"\n  {source.name}: {error}"
    raise InputError(
        f"Could not download {target.name}:{failures}\n"
        f"Run again later, or fetch {sources[-1].name} by hand and save it as {target}"
    )


def _receive_with_retries(source: Source, draft: Path) -> None:
    for pause in PAUSES:
        try:
            return _receive(source, draft)
        except SourceError as error:
            if not error.transient:
                raise
            seconds = min(max(pause, error.retry_after), LONGEST_PAUSE)
            log.warning("%s: %s. Trying again in %g s.", source.name, error, seconds)
            sleep(seconds)
    return _receive(source, draft)


def _receive(source: Source, draft: Path) -> None:
    try:
        with source.request() as response, draft.open("wb") as file:
            response.raise_for_status()
            if response.headers.get("Content-Type", "").startswith("text/html"):
                raise SourceError("it sent an HTML page in place of the file")
            size = response.headers.get("Content-Length", "")
            of_total = f" of {int(size) / 1e6:,.0f}" if size.isdecimal() else ""
            heartbeat = Heartbeat()
            for chunk in response.iter_content(1 << 16):
                file.write(chunk)
                heartbeat(f"{draft.name}: {file.tell() / 1e6:,.0f}{of_total} MB")
    except requests.RequestException as error:
        raise _explain(error) from None
    if source.checksum and not matches(draft, source.checksum):
        raise SourceError(f"the file that it sent does not have the checksum {source.checksum}")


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
