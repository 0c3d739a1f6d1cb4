"""One module per job. Each is a plain command: `python -m advrepro.jobs.NAME --help`."""

import advrepro.core.progress  # noqa: F401  (it starts the clock, before torch's slow import)
