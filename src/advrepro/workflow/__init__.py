"""What the Snakemake rules ask of the package. Nothing here imports torch."""
