"""The comparisons that the papers lack: what is run, and how it is measured."""
