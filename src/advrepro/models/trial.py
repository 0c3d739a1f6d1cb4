"""Try a user's model on real images, for mistakes that would give wrong numbers and no error."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from advrepro.core.errors import InputError
from advrepro.core.hardware import true_float32
from advrepro.core.progress import log
from advrepro.data.dataset import Split, read_record, read_split
from advrepro.models.checks import FirstPass
from advrepro.models.class_order import NAMED_ORDERS, places_in
from advrepro.models.own import UNCHANGED, Fitted
from advrepro.models.settings import Network, Standardisation
from advrepro.models.standardise import Standardise

IMAGES, BATCH = 512, 32
PER_CLASS = 4  # at the least: two to find an order of classes with, and two to judge it on
OVERRULE = "If it is as you meant, set network.check: false."
Classes = NDArray[np.int64]


@true_float32()
def try_out(
    model: nn.Module, network: Network, images: Path, device: torch.device, as_it_is: bool
) -> None:
    """A model that is about to be trained can learn any order of classes and any normalisation."""
    assert isinstance(model, Fitted)
    names = read_record(images).classes
    count = max(IMAGES, PER_CLASS * len(names)) if as_it_is else 8
    sample = _class_by_class(read_split(images, "train"), count)
    pixels, labels = torch.from_numpy(sample.images).to(device), sample.labels
    FirstPass(model, pixels[:1] / 255, torch.from_numpy(labels)).check_closely()
    if not as_it_is:
        if not any(weight.requires_grad for weight in model.parameters()):
            raise InputError("network: the model has no weight to train; all are frozen.")
        return
    answers = _answers(model, pixels)
    if network.classes is None and network.check is not False:
        answers = _try_numeric_order(model, answers, labels, names)
    accuracy = f"{(answers == labels).mean():.0%} of {len(labels)} training images"
    log.info("the model is right on %s", accuracy)
    if network.check is not False:
        advice = _other_order(model, answers, labels, names)
        advice = advice or _other_inputs(model, pixels[:IMAGES], labels[:IMAGES], answers[:IMAGES])
        if advice:
            raise InputError(f"network: the model is right on {accuracy}, but {advice} {OVERRULE}")


def _turns(labels: Classes) -> Classes:
    """For each image, how many of its class come before it."""
    return np.asarray(pd.Series(labels).groupby(labels).cumcount(), np.int64)


def _class_by_class(split: Split, count: int) -> Split:
    order = split.shuffled(0)
    return split.take(order[_turns(split.labels[order]).argsort(kind="stable")][:count])


@torch.no_grad()
def _answers(model: nn.Module, pixels: Tensor) -> Classes:
    return torch.cat([model(batch / 255).argmax(1) for batch in pixels.split(BATCH)]).cpu().numpy()


def _clearly_better(other: Classes, answers: Classes, labels: Classes) -> bool:
    """It puts right far more images than it spoils, which chance would not."""
    gained = ((other == labels) & (answers != labels)).sum()
    lost = ((other != labels) & (answers == labels)).sum()
    return bool(gained >= 3 * lost + 6)


def _in_named_order(name: str, model: Fitted, answers: Classes, names: list[str]) -> Classes:
    """The answers that the model would give with `network.classes: name`."""
    if len(model.order) > len(names):
        return answers
    return np.argsort(places_in(NAMED_ORDERS[name](names), names))[
        model.order.cpu().numpy()[answers]
    ]


def _try_numeric_order(
    model: Fitted, answers: Classes, labels: Classes, names: list[str]
) -> Classes:
    """ImageFolder puts the folder 10 before 2, and most other code after. Neither is a mistake."""
    numeric = _in_named_order("numeric", model, answers, names)
    if not _clearly_better(numeric, answers, labels):
        return answers
    log.info("the model has its classes in numeric order")
    model.arrange(places_in(NAMED_ORDERS["numeric"](names), names))
    return numeric


def _other_order(model: Fitted, answers: Classes, labels: Classes, names: list[str]) -> str:
    fitting, judging = _turns(labels) % 2 == 0, _turns(labels) % 2 == 1
    fitted = _best_renaming(_votes(model, answers[fitting], labels[fitting]))[answers]
    for name in NAMED_ORDERS:
        named = _in_named_order(name, model, answers, names)
        beaten = _clearly_better(fitted[judging], named[judging], labels[judging])
        if _clearly_better(named, answers, labels) and not beaten:
            return f"on {(named == labels).mean():.0%} with network.classes: {name}."
    if not _clearly_better(fitted[judging], answers[judging], labels[judging]):
        return ""
    advice = (
        f"on {(fitted == labels)[judging].mean():.0%} with its classes in another order. List them "
        "in network.classes, in the order of its outputs"
    )
    # A guess that was wrong in a few places would be accepted, so only a certain one is shown.
    votes = _votes(model, answers, labels)
    best, agreeing = _best_renaming(votes), votes.max(1)
    certain = (best == votes.argmax(1)) & (agreeing >= np.maximum(2, 2 / 3 * votes.sum(1)))
    if not certain.all():
        return f"{advice}."
    order = [names[index] for index in best[model.order.argsort().cpu().numpy()]]
    return f"{advice}, which seems to be {json.dumps(order, ensure_ascii=False)}."


def _votes(model: Fitted, answers: Classes, labels: Classes) -> Classes:
    """For each answer, how often each label went with it."""
    votes = np.zeros((len(model.order),) * 2, np.int64)
    np.add.at(votes, (answers, labels), 1)
    return votes


def _best_renaming(votes: Classes) -> Classes:
    """For each answer, the label that it should mean. A tie keeps the present order."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    return linear_sum_assignment(votes + np.eye(len(votes)) / 2, maximize=True)[1]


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
