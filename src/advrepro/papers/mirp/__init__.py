"""Mohandas et al.: MIRP adversarial training."""
