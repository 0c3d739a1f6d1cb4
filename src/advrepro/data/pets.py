"""The Oxford-IIIT Pet photographs, labelled by their file names."""

from pathlib import Path

from advrepro.core.checksums import checksum_of_files
from advrepro.core.errors import InputError
from advrepro.data import published
from advrepro.data.contents import loose_files
from advrepro.data.dataset import Loaded
from advrepro.data.image_files import read_files
from advrepro.data.settings import DataSettings


def load_pets(data: DataSettings, data_dir: Path) -> Loaded:
    folder = data_dir / published.PETS_FOLDER
    breeds, _ = loose_files(data, data_dir)
    paths = list(breeds)
    if not paths:
        raise InputError(f"{folder} holds no photographs. Run again with `--forcerun download`.")
    if data.complete and len(paths) != published.PETS_IMAGES:
        raise InputError(
            f"{folder} holds {len(paths):,} photographs, but the complete Oxford-IIIT Pet dataset "
            f"has {published.PETS_IMAGES:,}. Move that folder away and run again with `--forcerun "
            "download`, or set `complete: false` in the experiment's `data` to use what is there."
        )
    classes, train, test = read_files(data, breeds, {})
    checksums = {published.PETS_FOLDER: checksum_of_files(folder, paths)}
    return Loaded(classes, train, test, checksums, published.PETS_IMAGES)
