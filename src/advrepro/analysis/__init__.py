"""From the rows of runs to numbers with intervals. Nothing here imports torch."""
