"""A job's progress, kept beside its rows so that the job can be killed and take up its work again.

The file is not among a rule's outputs, because Snakemake deletes those before it reruns a job.
"""

import io
import signal
import time
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from types import FrameType
from typing import Any

import torch

from advrepro.core.checksums import digest
from advrepro.core.files import atomically, discard_drafts
from advrepro.core.progress import log

SAVE_SECONDS = 30.0


class SavedState:
    """Progress is tensors, numbers and strings, nested in dicts and lists."""

    def __init__(self, path: Path, tag: str, save_seconds: float) -> None:
        self.path, self.tag, self.save_seconds = path, tag, save_seconds
        self.earlier_seconds = 0.0  # that earlier attempts took to get this far
        self._unwritten: dict[str, Any] | None = None
        self._began = self._written_at = time.monotonic()

    @property
    def seconds(self) -> float:
        """Of this job so far, in all its attempts."""
        return self.earlier_seconds + time.monotonic() - self._began

    def load(self) -> Any:
        """What an earlier attempt at this very job kept, or None."""
        if not self.path.exists():
            return None
        try:
            with zipfile.ZipFile(self.path) as archive:
                if archive.testzip():  # torch.load checks no checksum
                    raise zipfile.BadZipFile
            saved = torch.load(self.path, map_location="cpu", weights_only=True)
        except Exception:  # a damaged file can fail in any number of ways
            log.warning("ignoring %s, which is damaged", self.path)
            return None
        if saved["tag"] != self.tag:
            log.info("ignoring %s, which is from other settings, code or inputs", self.path)
            return None
        self.earlier_seconds = saved["seconds"]
        return saved["progress"]

    def keep(self, progress: Any) -> None:
        """Copy it now, which is cheap, and write it if the last write was long enough ago."""
        self._unwritten = {"tag": self.tag, "seconds": self.seconds, "progress": deepcopy(progress)}
        if time.monotonic() - self._written_at >= self.save_seconds:
            self.write()

    def write(self) -> None:
        if self._unwritten is None:
            return
        buffer = io.BytesIO()  # given a path, torch reports a full disk as an "unexpected pos"
        torch.save(self._unwritten, buffer)
        with atomically(self.path) as draft:
            draft.write_bytes(buffer.getbuffer())
        self._unwritten, self._written_at = None, time.monotonic()


@contextmanager
def resumable(
    rows: Path, identity: object, inputs: Sequence[Path], save_seconds: float
) -> Iterator[SavedState]:
    """The state of the job that writes `rows`: saved on SIGTERM or Ctrl-C, deleted on success."""
    files = [(path.stat().st_size, path.stat().st_mtime_ns) for path in inputs]
    tag = digest([identity, files, torch.__version__])
    state = SavedState(rows.with_suffix(".resume"), tag, save_seconds)
    usual = signal.signal(signal.SIGTERM, _stop)
    try:
        yield state
    except (SystemExit, KeyboardInterrupt):
        state.write()
        raise
    finally:
        signal.signal(signal.SIGTERM, usual)
    state.path.unlink(missing_ok=True)
    discard_drafts(state.path)


def _stop(number: int, frame: FrameType | None) -> None:
    signal.signal(number, signal.SIG_IGN)  # a second signal must not cut the last write short
    raise SystemExit(128 + number)
