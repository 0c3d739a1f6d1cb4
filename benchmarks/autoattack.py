"""Check the pipeline's AutoAttack job against the figure published for a robust MNIST network."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from safetensors.torch import save_file

from advrepro.analysis.intervals import Estimate, percentage
from advrepro.data.dataset import save_dataset
from advrepro.data.prepare import prepare
from advrepro.data.settings import DataSettings
from advrepro.jobs import autoattack
from advrepro.jobs.command import call
from advrepro.models.settings import Network
from benchmarks.checkpoints import robust_mnist

RADIUS = 0.3
PUBLISHED = 82.93  # by Croce and Hein, on all 10,000 test images


def measure(data_dir: Path, count: int, scratch: Path) -> Estimate:
    images, weights, rows = (scratch / name for name in ("images", "weights", "rows.csv"))
    save_dataset(images, *prepare(DataSettings(source="mnist"), data_dir))
    save_file(robust_mnist(data_dir).state_dict(), weights)
    network = Network(architecture="convnet")
    settings = {"radius": RADIUS, "network": network, "count": count, "seed": 0, "compute": {}}
    call(autoattack.main, images=images, weights=weights, rows=rows, **settings)
    table = pd.read_csv(rows)
    return percentage(table.predicted == table.label)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--images", type=int, default=1000)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        value, low, high, _ = measure(options.data_dir, options.images, Path(scratch))
    print(f"{value:.2f}% [{low:.2f}, {high:.2f}] on {options.images} images; published {PUBLISHED}")
    if not low <= PUBLISHED <= high:
        sys.exit("The published figure lies outside the 95% interval.")


if __name__ == "__main__":
    main()
