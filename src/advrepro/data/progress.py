"""Progress as whole lines, which read as well in a log file as in a terminal."""

import logging
import time
from collections.abc import Callable

log = logging.getLogger(__name__)
SECONDS_BETWEEN_LINES = 5.0


def reporter(task: str, total: float | None, unit: str) -> Callable[[float], None]:
    """A function to call with the amount done so far, as often as is convenient."""
    last = time.monotonic()
    of_total = f" of {total:,.0f}" if total else ""

    def report(done: float) -> None:
        nonlocal last
        if time.monotonic() - last >= SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            log.info("%s: %s%s %s", task, f"{done:,.0f}", of_total, unit)

    return report
