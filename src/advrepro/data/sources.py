"""An entry for each source of images. The Snakefile imports this."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from advrepro.data import published


@dataclass(frozen=True)
class LooseFiles:
    """An unsplit download with a file for each image, named like class_1.jpg, and no checksum."""

    folder: str  # in data_dir
    name: re.Pattern[str]
    images: int


@dataclass(frozen=True)
class Source:
    title: str
    loader: str  # a function from (settings, data_dir) to Loaded
    classes: str = ""  # their names, so that settings can be checked before any download
    sizes: tuple[int, int] | None = None  # of the two splits, unless it is a file for each image
    short_title: str = ""  # in a heading, if it is a paper's dataset
    downloader: str = ""  # a function from (its name, data_dir) to the checksums of its files
    loose: LooseFiles | None = None
    stand_in: bool = False  # for the demo
    grey: bool = False
    resized: bool = False  # to `size`
    side: int = 0  # in pixels, if it is not resized

    @property
    def downloaded(self) -> bool:
        return bool(self.downloader)


DIGITS = "0 1 2 3 4 5 6 7 8 9"
CIFAR100 = """
    apple aquarium_fish baby bear beaver bed bee beetle bicycle bottle bowl boy bridge bus
    butterfly camel can castle caterpillar cattle chair chimpanzee clock cloud cockroach
    couch crab crocodile cup dinosaur dolphin elephant flatfish forest fox girl hamster
    house kangaroo keyboard lamp lawn_mower leopard lion lizard lobster man maple_tree
    motorcycle mountain mouse mushroom oak_tree orange orchid otter palm_tree pear
    pickup_truck pine_tree plain plate poppy porcupine possum rabbit raccoon ray road rocket
    rose sea seal shark shrew skunk skyscraper snail snake spider squirrel streetcar
    sunflower sweet_pepper table tank telephone television tiger tractor train trout tulip
    turtle wardrobe whale willow_tree wolf woman worm
"""
BREEDS = """
    Abyssinian american_bulldog american_pit_bull_terrier basset_hound beagle Bengal Birman
    Bombay boxer British_Shorthair chihuahua Egyptian_Mau english_cocker_spaniel
    english_setter german_shorthaired great_pyrenees havanese japanese_chin keeshond
    leonberger Maine_Coon miniature_pinscher newfoundland Persian pomeranian pug Ragdoll
    Russian_Blue saint_bernard samoyed scottish_terrier shiba_inu Siamese Sphynx
    staffordshire_bull_terrier wheaten_terrier yorkshire_terrier
"""
TINY_IMAGENET = """
    n01443537 n01629819 n01641577 n01644900 n01698640 n01742172 n01768244 n01770393 n01774384
    n01774750 n01784675 n01855672 n01882714 n01910747 n01917289 n01944390 n01945685 n01950731
    n01983481 n01984695 n02002724 n02056570 n02058221 n02074367 n02085620 n02094433 n02099601
    n02099712 n02106662 n02113799 n02123045 n02123394 n02124075 n02125311 n02129165 n02132136
    n02165456 n02190166 n02206856 n02226429 n02231487 n02233338 n02236044 n02268443 n02279972
    n02281406 n02321529 n02364673 n02395406 n02403003 n02410509 n02415577 n02423022 n02437312
    n02480495 n02481823 n02486410 n02504458 n02509815 n02666196 n02669723 n02699494 n02730930
    n02769748 n02788148 n02791270 n02793495 n02795169 n02802426 n02808440 n02814533 n02814860
    n02815834 n02823428 n02837789 n02841315 n02843684 n02883205 n02892201 n02906734 n02909870
    n02917067 n02927161 n02948072 n02950826 n02963159 n02977058 n02988304 n02999410 n03014705
    n03026506 n03042490 n03085013 n03089624 n03100240 n03126707 n03160309 n03179701 n03201208
    n03250847 n03255030 n03355925 n03388043 n03393912 n03400231 n03404251 n03424325 n03444034
    n03447447 n03544143 n03584254 n03599486 n03617480 n03637318 n03649909 n03662601 n03670208
    n03706229 n03733131 n03763968 n03770439 n03796401 n03804744 n03814639 n03837869 n03838899
    n03854065 n03891332 n03902125 n03930313 n03937543 n03970156 n03976657 n03977966 n03980874
    n03983396 n03992509 n04008634 n04023962 n04067472 n04070727 n04074963 n04099969 n04118538
    n04133789 n04146614 n04149813 n04179913 n04251144 n04254777 n04259630 n04265275 n04275548
    n04285008 n04311004 n04328186 n04356056 n04366367 n04371430 n04376876 n04398044 n04399382
    n04417672 n04456115 n04465501 n04486054 n04487081 n04501370 n04507155 n04532106 n04532670
    n04540053 n04560804 n04562935 n04596742 n04597913 n06596364 n07579787 n07583066 n07614500
    n07615774 n07695742 n07711569 n07715103 n07720875 n07734744 n07747607 n07749582 n07753592
    n07768694 n07871810 n07873807 n07875152 n07920052 n09193705 n09246464 n09256479 n09332890
    n09428293 n12267677
"""
SOURCES = {
    "mnist": Source(
        "MNIST",
        "advrepro.data.arrays.load_mnist",
        DIGITS,
        (60_000, 10_000),
        "MNIST",
        downloader="advrepro.data.downloads.download_mnist",
        grey=True,
        side=28,
    ),
    "cifar10": Source(
        "CIFAR-10",
        "advrepro.data.arrays.load_cifar",
        "airplane automobile bird cat deer dog frog horse ship truck",
        (50_000, 10_000),
        "CIFAR-10",
        downloader="advrepro.data.downloads.download_cifar",
        side=32,
    ),
    "cifar100": Source(
        "CIFAR-100",
        "advrepro.data.arrays.load_cifar",
        CIFAR100,
        (50_000, 10_000),
        "CIFAR-100",
        downloader="advrepro.data.downloads.download_cifar",
        side=32,
    ),
    "svhn": Source(
        "SVHN",
        "advrepro.data.svhn.load_svhn",
        DIGITS,
        (73_257, 26_032),
        downloader="advrepro.data.svhn.download_svhn",
        side=32,
    ),
    "tiny_imagenet": Source(
        "Tiny ImageNet",
        "advrepro.data.tiny_imagenet.load_tiny_imagenet",
        TINY_IMAGENET,
        (100_000, 10_000),
        downloader="advrepro.data.tiny_imagenet.download_tiny_imagenet",
        side=64,
    ),
    "pets": Source(
        "Oxford-IIIT Pet",
        "advrepro.data.pets.load_pets",
        BREEDS,
        short_title="Pets",
        downloader="advrepro.data.downloads.download_pets",
        loose=LooseFiles(published.PETS_FOLDER, published.PETS_NAME, published.PETS_IMAGES),
        resized=True,
    ),
    "digits": Source(
        "digits from mlxtend",
        "advrepro.data.stand_ins.load_digits",
        DIGITS,
        (4000, 1000),
        stand_in=True,
        grey=True,
        side=28,
    ),
    "photos": Source(
        "crops of scikit-image's photographs",
        "advrepro.data.stand_ins.load_photos",
        "astronaut cat coffee galaxies motorcycle retina rocket tissue",
        (2000, 500),
        stand_in=True,
        resized=True,
    ),
    "folder": Source("", "advrepro.data.folder.load_folder", resized=True),
}


def is_other_data(source: str, dataset: str, copies: Collection[str] = ()) -> bool:
    """Neither a paper's `dataset`, nor a stand-in that the demo ships and marks as one.

    `copies` are the datasets of which a kept set declares its folder to be a copy.
    """
    copied = source == "folder" and dataset in copies
    return not (copied or source == dataset or SOURCES[source].stand_in)
