"""What every other part needs. Only `hardware` imports torch."""
