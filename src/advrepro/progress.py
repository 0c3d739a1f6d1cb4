"""Progress lines that read as well in a log file as on a terminal."""

import logging
import time

log = logging.getLogger("advrepro")


class Heartbeat:
    """Logs a message unless it has logged one in the last few seconds."""

    def __init__(self, seconds: float = 10.0) -> None:
        self.seconds = seconds
        self.last = time.monotonic()

    def __call__(self, message: str) -> None:
        if time.monotonic() - self.last >= self.seconds:
            self.last = time.monotonic()
            log.info(message)
