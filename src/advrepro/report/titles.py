"""What each item is called and how to read it. The Snakefile imports this."""

from advrepro.analysis.items import AUDIT_ITEMS, CURVES, Item
from advrepro.config.experiments import HELD_OUT, Config

DATASETS = {"pets": "Pets", "mnist": "MNIST", "cifar10": "CIFAR-10", "cifar100": "CIFAR-100"}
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
# By the item's kind: a title, in which {} is the dataset, and a guide.
TEXTS = {
    "fogdm_figure1": ("The rate in gradient descent", DESCENTS),
    "fogdm_figure2": ("The rate in sign descent", DESCENTS),
    "fogdm_figure3": ("The order in fractional descent", DESCENTS),
    "fogdm_figure4": ("The rate at a high order", DESCENTS),
    "fogdm_figure5": ("The rate at a low order", DESCENTS),
    "fogdm_figure6": ("What the attacks do to an image in the {} experiment", GRIDS),
    "fogdm_figure7": ("One image under FOGDM, by order", GRIDS),
    "fogdm_figure8": ("Size of the change, by order", "For the image of FOGDM Figure 7."),
    "fogdm_figure9": ("What the attacks do to an image in the {} experiment", GRIDS),
    "fogdm_table1": ("Attacks in the {} experiment", ATTACKS),
    "fogdm_table2": ("Attacks in the {} experiment", ATTACKS),
    "mirp_table1": ("Adversarial training in the {} experiment", TRAININGS),
    "mirp_table2": ("Adversarial training in the {} experiment", TRAININGS),
    "mirp_table3": ("What is carried between batches", TRAININGS),
    "mirp_table4": ("The decay of the momentum", TRAININGS),
    CURVES: ("Accuracy on the probe after each epoch", "This figure is in neither paper."),
    "budgets": ("Attacks at equal budgets in the {} experiment", EQUAL),
    "distances": (
        "Accuracy against distance in the {} experiment",
        "Of the correctly classified images, the share that an attack has not fooled within each "
        "L2 distance, and then the median distance at each budget. Lower is stronger. A median is "
        "infinite if at least half of the images are never fooled.",
    ),
    "optimisers": (
        "Five optimisers on one objective in the {} experiment",
        f"All begin at the same image and minimise the same function. {EQUAL}",
    ),
    "ways": (
        "The attacks three ways in the {} experiment",
        "Accuracy and arr are over all attacked images, as in the paper, so a failure that leaves "
        "an image unchanged lowers arr. The median is over the correctly classified images, and "
        "counts a failure as infinitely far. The published values, for the authors’ own network "
        "and sample, are repeated beside each way.",
    ),
    "retrained": (
        "The attacks of the {} experiment on retrained networks",
        "Means over the networks, with the lowest and highest accuracy. The published values are "
        "for the authors’ one network.",
    ),
    "training": (
        "Training over seeds in the {} experiment",
        "Means over the seeds, collapsed ones included. PGD is judged by Wong’s rule. A difference "
        "from MIRP is in points and paired by seed: below zero, MIRP is the more robust.",
    ),
    "autoattack": (
        "AutoAttack beside PGD in the {} experiment",
        "Robust accuracy on the same images, as means over the seeds. A difference from MIRP is in "
        "points and paired by seed: below zero, MIRP is the more robust.",
    ),
    "epochs": (
        "Each method, epoch by epoch, in the {} experiment",
        "Accuracy on the probe, with a line for each seed. A cross marks catastrophic overfitting.",
    ),
    "cost": (
        "Robust accuracy against the cost of training in the {} experiment",
        "A solid mark is a method’s mean under PGD, by Wong’s rule, and a hollow one is a single "
        "seed. Passes are per image and epoch. A dagger marks a method that is flagged in the "
        "table of these runs. The vertical axis need not begin at zero.",
    ),
    "duel": (
        "The momentum attack against PGD in the {} experiment",
        "Each row is a network, named by how it was trained. A difference is in points and paired "
        "by image: below zero, the momentum attack is the stronger.",
    ),
}


def title_of(item: Item) -> str:
    return TEXTS[item.kind][0].format(DATASETS[item.experiment] if item.entries else "")


def guide_to(item: Item) -> str:
    return TEXTS[item.kind][1]


def category_of(name: str) -> str:
    return CATEGORIES[name.partition("_")[0]]


def browser_caption(item: Item, config: Config) -> str:
    """For `snakemake --report`, which sees no run. It is markup, so it holds no user's words."""
    names = dict.fromkeys(entry.experiment for entry in item.entries)
    if item.name in ("fogdm_figure7", "fogdm_figure8"):
        names["pets"] = None
    held_out = item.name in AUDIT_ITEMS and "pets" in names
    sentences = [f"**{title_of(item)}.**", guide_to(item), f"Made at the {item.scale} scale."]
    for name in names:
        source = config.experiment(HELD_OUT if held_out else name).data.source
        if source != name:
            sentences.append(f"Other images (``{source}``) stand in for {DATASETS[name]}.")
    return " ".join([*sentences, "The PDF report gives the sizes and settings."])
