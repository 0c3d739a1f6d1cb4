import gzip
import os
from pathlib import Path

import numpy as np
import pytest

if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # workers that share their cores crawl


@pytest.fixture(scope="session")
def real_data():
    if "ADVREPRO_DATA" not in os.environ:
        pytest.skip("set ADVREPRO_DATA to a data_dir that holds the real datasets")
    return Path(os.environ["ADVREPRO_DATA"])


@pytest.fixture(scope="session")
def mnist_test(real_data):
    """All 10,000 test digits in [0, 1], and their labels."""
    import torch

    def read(name, header):
        raw = gzip.decompress((real_data / "MNIST/raw" / name).read_bytes())
        return torch.tensor(np.frombuffer(raw, np.uint8, offset=header))

    images = read("t10k-images-idx3-ubyte.gz", 16).view(-1, 1, 28, 28) / 255
    return images, read("t10k-labels-idx1-ubyte.gz", 8).long()
