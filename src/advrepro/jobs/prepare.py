"""Decode an experiment's images once, to uint8 arrays in one safetensors file."""

import logging
import os
from pathlib import Path

from advrepro.data.settings import DataSettings
from advrepro.data.dataset import save_dataset
from advrepro.data.prepare import prepare
from advrepro.jobs.command import run

log = logging.getLogger("advrepro.jobs.prepare")


def main(data: DataSettings, data_dir: Path, images: Path) -> None:
    threads = int(os.environ.get("OMP_NUM_THREADS", 1))  # Snakemake sets it to the rule's threads
    train, test, record = prepare(data, data_dir, threads)
    save_dataset(images, train, test, record)
    counts = f"{len(train):,} training and {len(test):,} test images"
    log.info("%s: %s in %d classes", record.title, counts, len(record.classes))


if __name__ == "__main__":
    run(main)
