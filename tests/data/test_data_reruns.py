"""Images are prepared again when they change, and only then."""

import json
import subprocess
import sys
from pathlib import Path

from PIL import Image

from advrepro.data import published
from advrepro.data.contents import images_checksum
from advrepro.data.dataset import read_record
from advrepro.data.settings import DataSettings

SNAKEFILE = Path(__file__).parents[2] / "Snakefile"
TARGET = "results/demo/images/pets.safetensors"


def add(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (4, 4)).save(path)


def test_a_folders_checksum_follows_its_images(tmp_path):
    data = DataSettings(source="folder", size=8, path=tmp_path)
    add(tmp_path / "a/1.png")
    first = images_checksum(data, Path())
    (tmp_path / "a/.DS_Store").touch()
    assert images_checksum(data, Path()) == first
    (tmp_path / "a").rename(tmp_path / "b")
    assert images_checksum(data, Path()) != first


def test_a_moved_data_dir_prepares_nothing_and_a_new_image_does(tmp_path):
    def snakemake(data_dir: str, *more: str) -> int:
        """When the images were last written."""
        config = {"data_dir": data_dir, "pets": {"data": {"source": "pets", "complete": False}}}
        (tmp_path / "mine.json").write_text(json.dumps(config))
        options = [TARGET, "--snakefile", SNAKEFILE, "--cores", "1", "--configfile", "mine.json"]
        command = [sys.executable, "-m", "snakemake", *options, *more]
        subprocess.run(command, cwd=tmp_path, check=True)
        return (tmp_path / TARGET).stat().st_mtime_ns

    for name in ("pug_1.jpg", "Bengal_1.jpg"):
        add(tmp_path / "my data" / published.PETS_FOLDER / name)
    written = snakemake("my data")
    (tmp_path / "my data").rename(tmp_path / "moved")
    assert snakemake("moved") == written
    add(tmp_path / "moved" / published.PETS_FOLDER / "boxer_1.jpg")
    snakemake("moved")
    assert read_record(tmp_path / TARGET).classes == ["Bengal", "boxer", "pug"]
    written = snakemake("moved")
    Image.new("RGB", (4, 4), "red").save(tmp_path / "moved" / published.PETS_FOLDER / "pug_1.jpg")
    assert snakemake("moved") > written
    whole = (tmp_path / TARGET).read_bytes()
    (tmp_path / TARGET).write_bytes(whole[:-1] + b"x")
    snakemake("moved")
    assert (tmp_path / TARGET).read_bytes() == whole

    # The remedy that the messages give for files that have gone from data_dir.
    (tmp_path / TARGET).unlink()
    assert snakemake("moved", "--forcerun", "download") > written
