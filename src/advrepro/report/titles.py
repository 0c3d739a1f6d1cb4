"""What each item is called and how to read it. The Snakefile imports this."""

import re

from advrepro.analysis.datasets import DATASETS, is_other_data
from advrepro.report.items import AUDIT_ITEMS, CURVES, Item
from advrepro.data.settings import DataSettings
from advrepro.config.schema import HELD_OUT, Config
from advrepro.core.text import shortened

CATEGORIES = {"fogdm": "FOGDM (Tan and Pu)", "mirp": "MIRP (Mohandas et al.)", "audit": "Our audit"}

DESCENTS = "Above, the path over the contours; below, each coordinate’s distance from zero."
ATTACKS = "Lower accuracy means a stronger attack, and lower arr a smaller change."
GRIDS = "Under each image is the network’s answer, in bold if it is wrong."
TRAININGS = "Accuracy on clean images, and under PGD by Wong’s rule and by the strict rule."
EQUAL = (
    "Only images that the network classifies correctly count. Success is the share that are "
    "fooled, and 8-bit the share after clipping and rounding. The median counts a failure as "
    "infinitely far; arr, PSNR and SSIM are means over the successes."
)
# By the item's kind: a title, in which {} names the data, and a guide.
TEXTS = {
    "fogdm_figure1": ("The rate in gradient descent", DESCENTS),
    "fogdm_figure2": ("The rate in sign descent", DESCENTS),
    "fogdm_figure3": ("The order in fractional descent", DESCENTS),
    "fogdm_figure4": ("The rate at a high order", DESCENTS),
    "fogdm_figure5": ("The rate at a low order", DESCENTS),
    "fogdm_figure6": ("What the attacks do to an image {}", GRIDS),
    "fogdm_figure7": ("One image under FOGDM, by order", GRIDS),
    "fogdm_figure8": ("Size of the change, by order", "For the image of FOGDM Figure 7."),
    "fogdm_figure9": ("What the attacks do to an image {}", GRIDS),
    "fogdm_table1": ("Attacks {}", ATTACKS),
    "fogdm_table2": ("Attacks {}", ATTACKS),
    "mirp_table1": ("Adversarial training {}", TRAININGS),
    "mirp_table2": ("Adversarial training {}", TRAININGS),
    "mirp_table3": ("What is carried between batches", TRAININGS),
    "mirp_table4": ("The decay of the momentum", TRAININGS),
    CURVES: ("Accuracy on the probe after each epoch", "This figure is in neither paper."),
    "budgets": ("Attacks at equal budgets {}", EQUAL),
    "distances": (
        "Accuracy against distance {}",
        "Of the correctly classified images, the share that an attack has not fooled within each "
        "L2 distance, and then the median distance at each budget. Lower is stronger. A median is "
        "infinite if at least half of the images are never fooled.",
    ),
    "optimisers": (
        "Five optimisers on one objective {}",
        f"All begin at the same image and minimise the same function. {EQUAL}",
    ),
    "ways": (
        "The attacks three ways {}",
        "Accuracy and arr are over all attacked images, as in the paper, so a failure that leaves "
        "an image unchanged lowers arr. The median is over the correctly classified images, and "
        "counts a failure as infinitely far.",
    ),
    "retrained": (
        "The attacks on retrained networks {}",
        "Means over the networks, with the lowest and highest accuracy.",
    ),
    "training": (
        "Training over seeds {}",
        "Means over the seeds, collapsed ones included. PGD is judged by Wong’s rule. A difference "
        "from MIRP is in points and paired by seed: below zero, MIRP is the more robust.",
    ),
    "autoattack": (
        "AutoAttack beside PGD {}",
        "Robust accuracy on the same images, as means over the seeds. A difference from MIRP is in "
        "points and paired by seed: below zero, MIRP is the more robust.",
    ),
    "epochs": (
        "Each method, epoch by epoch, {}",
        "Accuracy on the probe, with a line for each seed. A cross marks catastrophic overfitting.",
    ),
    "cost": (
        "Robust accuracy against the cost of training {}",
        "A solid mark is a method’s mean under PGD, by Wong’s rule, and a hollow one is a single "
        "seed. Passes are per image and epoch. A dagger marks a method that is flagged in the "
        "table of these runs. The vertical axis need not begin at zero.",
    ),
    "duel": (
        "The momentum attack against PGD {}",
        "Each row is a network, named by how it was trained. A difference is in points and paired "
        "by image: below zero, the momentum attack is the stronger.",
    ),
}
# Said only where the published values are printed.
ON_PUBLISHED = {
    "ways": "The published values, for the authors’ own network and sample, are repeated beside "
    "each way.",
    "retrained": "The published values are for the authors’ one network.",
}


def title_of(item: Item, other: str | None) -> str:
    """`other` is the title of the images, if they are not the paper's or a stand-in."""
    usual = f"in the {DATASETS[item.experiment]} experiment" if item.entries else ""
    return TEXTS[item.kind][0].format(usual if other is None else f"on {shortened(other, 100)}")


def guide_to(item: Item, other: str | None) -> str:
    guide = TEXTS[item.kind][1]
    return f"{guide} {ON_PUBLISHED.get(item.kind, '')}".strip() if other is None else guide


def category_of(name: str) -> str:
    return CATEGORIES[name.partition("_")[0]]


def browser_caption(item: Item, config: Config) -> str:
    """For `snakemake --report`, which sees no run. It is reStructuredText."""
    names = dict.fromkeys(entry.experiment for entry in item.entries)
    if item.name in ("fogdm_figure7", "fogdm_figure8"):
        names["pets"] = None
    held_out = item.name in AUDIT_ITEMS and "pets" in names
    others, notes = {}, []
    for name in names:
        data = config.experiment(HELD_OUT if held_out else name).data
        if is_other_data(data.source, name):
            others[name] = _title_of_data(data)
            notes.append(f"Data: {_inert(others[name])}.")
        elif data.source != name:
            notes.append(f"Other images (``{data.source}``) stand in for {DATASETS[name]}.")
    other = others.get(item.experiment) if item.entries else None
    opening = f"**{_inert(title_of(item, other))}.** {guide_to(item, other)}"
    closing = "The PDF report gives the sizes and settings."
    return " ".join([opening, f"Made at the {item.scale} scale.", *notes, closing])


def _title_of_data(data: DataSettings) -> str:
    return DATASETS[data.source] if data.path is None else data.title or data.path.resolve().name


def _inert(text: str) -> str:
    """One line, with no sign that could begin markup, a link or a tag."""
    return re.sub(r"[^a-zA-Z0-9 ,.-]", r"\\\g<0>", shortened(text, 200))
