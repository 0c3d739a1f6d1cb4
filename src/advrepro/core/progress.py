"""Progress lines that read as well in a log file as on a terminal."""

import logging
import time

log = logging.getLogger("advrepro")
SECONDS_BETWEEN_LINES = 10.0


def log_fallback(speed_up: str, error: Exception) -> None:
    """Nothing that is merely faster may fail a job."""
    cause = "".join(str(error).strip().splitlines()[:1])
    log.warning(
        "%s failed, so plain steps are taken. %s: %s", speed_up, type(error).__name__, cause
    )


class Heartbeat:
    """Logs a message unless it has logged one in the last few seconds."""

    def __init__(self) -> None:
        self.last = time.monotonic()

    def __call__(self, message: str) -> None:
        if time.monotonic() - self.last >= SECONDS_BETWEEN_LINES:
            self.last = time.monotonic()
            log.info(message)
