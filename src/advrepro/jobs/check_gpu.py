"""Fail, and say why, unless PyTorch can run a kernel on the GPU."""

from advrepro.core.hardware import pick_device
from advrepro.jobs.command import run


def main() -> None:
    pick_device("cuda")


if __name__ == "__main__":
    run(main)
