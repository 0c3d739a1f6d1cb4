import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file

from advrepro.core.files import atomically

KILLED_WRITER = """
import pathlib, signal, sys
from advrepro.core.files import atomically
with atomically(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("half")
    signal.raise_signal(signal.SIGKILL)
"""


def test_killed_writers_spoil_nothing_and_their_drafts_do_not_pile_up(tmp_path):
    path = tmp_path / "file"
    path.write_text("old")
    for _ in range(2):
        writer = subprocess.run([sys.executable, "-c", KILLED_WRITER, path])
        assert writer.returncode == -signal.SIGKILL
    files = (each for each in tmp_path.rglob("*") if each.is_file())
    assert sorted(each.read_text() for each in files) == ["half", "old"]
    with atomically(path) as draft:
        draft.write_text("new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["new"]


def test_a_failed_write_leaves_nothing(tmp_path):
    with pytest.raises(OSError, match="full"), atomically(tmp_path / "file") as draft:
        draft.write_text("half")
        raise OSError("full")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("umask", "mode"), [(0o002, 0o664), (0o077, 0o600)])
def test_safetensors_files_obey_the_umask(tmp_path, umask, mode):
    usual = os.umask(umask)
    try:
        with atomically(tmp_path / "weights") as draft:
            save_file({"x": np.zeros(1)}, draft)
    finally:
        os.umask(usual)
    assert (tmp_path / "weights").stat().st_mode & 0o777 == mode
