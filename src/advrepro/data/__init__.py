"""Sources, downloads, stand-ins and prepared arrays. Nothing here imports torch."""
