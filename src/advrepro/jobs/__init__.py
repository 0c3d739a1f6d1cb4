"""One module per job. Each is a plain command: `python -m advrepro.jobs.NAME --help`."""

import time

STARTED = time.perf_counter()  # before any job imports torch, which is part of its cost
