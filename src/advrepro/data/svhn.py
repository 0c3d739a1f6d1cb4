"""SVHN's cropped digits, without its `extra` split."""

from pathlib import Path

import numpy as np
from scipy.io import loadmat

from advrepro.core.checksums import verify
from advrepro.data.arrays import DIGITS, limited
from advrepro.data.dataset import Loaded, Split
from advrepro.data.downloads import download_file
from advrepro.data.settings import DataSettings

# docs/data.md cites these.
SITES = ["http://ufldl.stanford.edu/housenumbers"]
FILES = {
    "svhn/train_32x32.mat": "md5:e26dedcc434d2e4c54c9b2d4a06d8373",
    "svhn/test_32x32.mat": "md5:eb5a983be6a315427106f1b164d9cef3",
}


def download_svhn(_: str, data_dir: Path) -> dict[str, str]:
    for name, checksum in FILES.items():
        download_file(data_dir, name, checksum, [f"{site}/{Path(name).name}" for site in SITES])
    return FILES


def load_svhn(data: DataSettings, data_dir: Path) -> Loaded:
    verify(data_dir, FILES)
    train, test = (_read(data_dir / name) for name in FILES)
    return Loaded(DIGITS, *limited(data, train, test), FILES, len(train) + len(test))


def _read(path: Path) -> Split:
    with path.open("rb") as file:
        arrays = loadmat(file)
    images = arrays["X"].transpose(3, 2, 0, 1)  # from row, column, channel, image
    return Split(images, arrays["y"].ravel().astype(np.int64) % 10)  # 10 stands for 0
