"""The comparisons that the papers lack: what is run, and how it is measured."""

SETTLED = 0.02  # a toy coordinate has settled once it is within this share of its start
