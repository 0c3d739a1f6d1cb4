"""Figures, typeset tables and the paper. Nothing here imports torch."""
