"""Decode an experiment's images once, to uint8 arrays in one safetensors file."""

from pathlib import Path

from advrepro.core.progress import log
from advrepro.data.dataset import save_dataset
from advrepro.data.prepare import prepare
from advrepro.data.settings import DataSettings
from advrepro.jobs.command import run
from advrepro.runs.kinds import seal_of


def main(data: DataSettings, data_dir: Path, images: Path) -> None:
    train, test, record = prepare(data, data_dir)
    save_dataset(images, train, test, record)
    seal, text = seal_of(images, data)
    seal.write_text(text)
    counts = f"{len(train):,} training and {len(test):,} test images"
    log.info("%s: %s in %d classes", record.title, counts, len(record.classes))


if __name__ == "__main__":
    run(main)
