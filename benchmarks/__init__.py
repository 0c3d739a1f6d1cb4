"""Race advrepro against other attack libraries and plain PyTorch: `python -m benchmarks`."""
