"""Typed, validated settings. Nothing here imports torch."""
