"""Progress lines that read as well in a log file as on a terminal."""

import logging
import time

log = logging.getLogger("advrepro")
SECONDS_BETWEEN_LINES = 10.0


class Heartbeat:
    """Logs a message unless it has logged one in the last few seconds."""

    def __init__(self) -> None:
        self.last = time.monotonic()

    def __call__(self, message: str) -> None:
        if time.monotonic() - self.last >= SECONDS_BETWEEN_LINES:
            self.last = time.monotonic()
            log.info(message)
