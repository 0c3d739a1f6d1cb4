"""Try a user's model on real images, for mistakes that would give wrong numbers and no error."""

import json
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from advrepro.checks import check_model
from advrepro.config.training import Network, Standardisation
from advrepro.data.dataset import read_record, read_split
from advrepro.errors import InputError
from advrepro.models.own import UNCHANGED, Fitted
from advrepro.models.standardise import Standardise
from advrepro.progress import log

IMAGES, BATCH = 512, 32
OVERRULE = "If it is as you meant, set network.check: false."
Classes = NDArray[np.int64]


def try_out(
    model: nn.Module, network: Network, images: Path, device: torch.device, as_it_is: bool
) -> None:
    """A model that is about to be trained can learn any order of classes and any normalisation."""
    assert isinstance(model, Fitted)
    split = read_split(images, "train")
    sample = split.take(split.shuffled(0)[: IMAGES if as_it_is else 8])
    pixels, labels = torch.from_numpy(sample.images).to(device), sample.labels
    check_model(model, pixels[:8] / 255, torch.from_numpy(labels))
    if not as_it_is:
        if not any(weight.requires_grad for weight in model.parameters()):
            raise InputError("network: the model has no weight to train; all are frozen.")
        return
    answers = _answers(model, pixels)
    accuracy = f"{(answers == labels).mean():.0%} of {len(labels)} training images"
    log.info("the model is right on %s", accuracy)
    if network.check is not False:
        names = read_record(images).classes
        advice = _other_order(model, answers, labels, names)
        if advice := advice or _other_inputs(model, pixels, labels, answers):
            raise InputError(f"network: the model is right on {accuracy}, but {advice} {OVERRULE}")


@torch.no_grad()
def _answers(model: nn.Module, pixels: Tensor) -> Classes:
    return torch.cat([model(batch / 255).argmax(1) for batch in pixels.split(BATCH)]).cpu().numpy()


def _clearly_better(other: Classes, answers: Classes, labels: Classes) -> bool:
    """It puts right far more images than it spoils, which chance would not."""
    gained = ((other == labels) & (answers != labels)).sum()
    lost = ((other != labels) & (answers == labels)).sum()
    return bool(gained >= 3 * lost + 6)


def _other_order(model: Fitted, answers: Classes, labels: Classes, names: list[str]) -> str:
    from scipy.optimize import linear_sum_assignment  # slow to import

    outputs = model.order.cpu().numpy()[answers]
    # Fitted to half of the images and judged on the rest. A tie keeps the present order.
    counts = np.eye(len(names))[model.order.argsort().cpu().numpy()] / 2
    np.add.at(counts, (outputs[::2], labels[::2]), 1)
    best = linear_sum_assignment(counts, maximize=True)[1]
    fitted, truth = best[outputs][1::2], labels[1::2]
    as_torchvision = np.array([names.index(name) for name in sorted(names)])[outputs]
    if _clearly_better(as_torchvision, answers, labels) and not _clearly_better(
        fitted, as_torchvision[1::2], truth
    ):
        return (
            f"on {(as_torchvision == labels).mean():.0%} if its classes are sorted with capitals "
            "first, as ImageFolder sorts them. Set network.classes: imagefolder."
        )
    if _clearly_better(fitted, answers[1::2], truth):
        order = json.dumps([names[index] for index in best], ensure_ascii=False)
        return (
            f"on {(best[outputs] == labels).mean():.0%} with its classes in another order. List "
            f"them in network.classes, in the order of its outputs, which seems to be {order}."
        )
    return ""


def _other_inputs(model: Fitted, pixels: Tensor, labels: Classes, answers: Classes) -> str:
    choices = {
        "none": UNCHANGED,
        "{mean: [0.5], std: [0.5]}": Standardisation(mean=(0.5,), std=(0.5,)),
    }
    if model.to_colour or (pixels.shape[1] == 3 and not model.to_grey):
        choices["imagenet"] = Standardisation.model_validate("imagenet")
    std, mean = (round(float(x), 3) for x in torch.std_mean(pixels[:BATCH] / 255))
    if std > 0:
        choices[f"{{mean: [{mean}], std: [{std}]}}"] = Standardisation(mean=(mean,), std=(std,))
    stated, others = model.standardise, {}
    for name, choice in choices.items():
        model.standardise = Standardise(choice).to(pixels.device)
        others[name] = _answers(model, pixels)
    model.standardise = stated
    name, best = max(others.items(), key=lambda item: (item[1] == labels).sum())
    accuracy = (best == labels).mean()
    if accuracy < (answers == labels).mean() + 0.05 or not _clearly_better(best, answers, labels):
        return ""
    return (
        f"on {accuracy:.0%} with standardise: {name}. It is given pixels in [0, 1], so set "
        "network.standardise to the normalisation that it was trained with, or to none if it "
        "normalises its own input."
    )
