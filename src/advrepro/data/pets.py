"""The Oxford-IIIT Pet photographs, labelled by their file names."""

from pathlib import Path

from advrepro.data.settings import DataSettings
from advrepro.data import published
from advrepro.core.checksums import checksum_of_files
from advrepro.data.classes import class_name
from advrepro.data.image_files import read_files
from advrepro.data.listing import pet_photographs
from advrepro.data.loaded import Loaded
from advrepro.core.errors import InputError


def load_pets(data: DataSettings, data_dir: Path, threads: int) -> Loaded:
    folder = data_dir / published.PETS_FOLDER
    paths = pet_photographs(data_dir)
    if not paths:
        raise InputError(f"{folder} holds no photographs. Run again with `--forcerun download`.")
    if data.complete and len(paths) != published.PETS_IMAGES:
        raise InputError(
            f"{folder} holds {len(paths):,} photographs, but the complete Oxford-IIIT Pet dataset "
            f"has {published.PETS_IMAGES:,}. Move that folder away and run again with `--forcerun "
            "download`, or set `complete: false` in the experiment's `data` to use what is there."
        )
    breeds = {path: class_name(path.name.rpartition("_")[0], data) for path in paths}
    classes, train, test = read_files(data, breeds, {}, threads)
    checksums = {published.PETS_FOLDER: checksum_of_files(folder, paths)}
    return Loaded("Oxford-IIIT Pet", classes, train, test, checksums, published.PETS_IMAGES)
