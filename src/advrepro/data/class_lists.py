"""Each source's classes, known before it is downloaded or decoded. The Snakefile imports this."""

import os
from contextlib import suppress
from pathlib import Path

from advrepro.data.settings import DataSettings
from advrepro.data import published
from advrepro.data.classes import class_name, class_names

NAMES = {
    "mnist": "0 1 2 3 4 5 6 7 8 9",
    "digits": "0 1 2 3 4 5 6 7 8 9",
    "photos": "astronaut cat coffee galaxies motorcycle retina rocket tissue",
    "cifar10": "airplane automobile bird cat deer dog frog horse ship truck",
    "cifar100": """
        apple aquarium_fish baby bear beaver bed bee beetle bicycle bottle bowl boy bridge bus
        butterfly camel can castle caterpillar cattle chair chimpanzee clock cloud cockroach
        couch crab crocodile cup dinosaur dolphin elephant flatfish forest fox girl hamster
        house kangaroo keyboard lamp lawn_mower leopard lion lizard lobster man maple_tree
        motorcycle mountain mouse mushroom oak_tree orange orchid otter palm_tree pear
        pickup_truck pine_tree plain plate poppy porcupine possum rabbit raccoon ray road rocket
        rose sea seal shark shrew skunk skyscraper snail snake spider squirrel streetcar
        sunflower sweet_pepper table tank telephone television tiger tractor train trout tulip
        turtle wardrobe whale willow_tree wolf woman worm
    """,
    "pets": """
        Abyssinian american_bulldog american_pit_bull_terrier basset_hound beagle Bengal Birman
        Bombay boxer British_Shorthair chihuahua Egyptian_Mau english_cocker_spaniel
        english_setter german_shorthaired great_pyrenees havanese japanese_chin keeshond
        leonberger Maine_Coon miniature_pinscher newfoundland Persian pomeranian pug Ragdoll
        Russian_Blue saint_bernard samoyed scottish_terrier shiba_inu Siamese Sphynx
        staffordshire_bull_terrier wheaten_terrier yorkshire_terrier
    """,
}


def known_classes(data: DataSettings, data_dir: Path) -> list[str]:
    """A folder that is not there has none: results are redrawn without their images."""
    if data.source == "folder":
        with suppress(OSError):
            return class_names(data)
        return []
    names = NAMES[data.source].split()
    if data.source != "pets":
        return names
    breeds = names if data.complete else _breeds_in(data_dir) or names
    return list(dict.fromkeys(class_name(breed, data) for breed in breeds))


def _breeds_in(data_dir: Path) -> list[str]:
    """From the names alone, which is several times faster than listing paths."""
    files = (
        name
        for _, _, names in os.walk(data_dir / published.PETS_FOLDER, followlinks=True)
        for name in names
    )
    return sorted({x.rpartition("_")[0] for x in files if published.PETS_NAME.fullmatch(x)})
