"""A network whose code or weights a user chose, fitted to the images and their classes."""

import inspect
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from advrepro.core import user_code
from advrepro.core.errors import InputError
from advrepro.core.progress import log
from advrepro.core.signatures import check_call
from advrepro.data.record import DataRecord
from advrepro.models.built_in import built_in
from advrepro.models.checks import check_is_module
from advrepro.models.class_order import (
    IMAGENET_CLASSES,
    NAMED_ORDERS,
    Places,
    implied_places,
    places_in,
)
from advrepro.models.libraries import library_model, pretrained_standardisation
from advrepro.models.logits import as_logits
from advrepro.models.matching import find_weights
from advrepro.models.saved_files import Saved, read_saved
from advrepro.models.settings import CLASS_COUNT_NAMES, Network, Standardisation
from advrepro.models.standardise import Standardise
from advrepro.models.weights import load_weights, other_head

UNCHANGED = Standardisation.model_validate("none")


class Fitted(nn.Module):
    """Takes the data's pixels, and returns logits for the data's classes, then for any others."""

    order: Tensor

    def __init__(self, model: nn.Module, standardise: Standardisation, head: int) -> None:
        super().__init__()
        self.to_grey = self.to_colour = False
        self.standardise = Standardise(standardise)
        self.model = model
        self.head = head  # the number of classes that the model was built for

    def outputs(self, images: Tensor) -> Tensor:
        if self.to_grey:
            images = images.mean(1, keepdim=True)
        if self.to_colour:
            images = images.repeat(1, 3, 1, 1)
        return as_logits(self.model(self.standardise(images)), len(images), images.dtype)

    def forward(self, images: Tensor) -> Tensor:
        return self.outputs(images).index_select(1, self.order)

    def arrange(self, places: Places) -> None:
        others = sorted(set(range(len(self.order))) - set(places))
        self.order.copy_(torch.tensor(places + others))


def own_architecture(
    network: Network, data: DataRecord, head: int, device: torch.device, start: Path | None = None
) -> Fitted:
    """Built for `head` classes, where it can be told. `start` is a library's download."""
    standardise, label = network.standardise, network.short_name
    if standardise is None and network.weights == "pretrained":
        standardise = pretrained_standardisation(network.architecture)
    with user_code.blaming(f"Building {label}"):
        if network.origin == "factory":
            model = _from_factory(network, head, label)
        elif network.origin == "library":
            model = library_model(network, data.shape[1], head, start)
        else:
            model = built_in(network, data, head)
    fitted = Fitted(model, standardise or UNCHANGED, head).to(device).eval()
    outputs = _fit_to_images(fitted, torch.zeros(2, *data.shape, device=device), label)
    fitted.order = nn.Buffer(torch.arange(outputs, device=device))
    return fitted


def own_model(
    network: Network, data: DataRecord, start: Path | None, device: torch.device
) -> Fitted:
    """`start` is the user's file of weights, or the library's download."""
    saved = read_saved(start) if start and network.weights_file else None
    listed = _listed_classes(network, data, saved)
    head = len(listed or data.classes)
    if network.weights == "pretrained" and not (network.trains or listed):
        head = IMAGENET_CLASSES if implied_places(data, IMAGENET_CLASSES) else head
    fitted = own_architecture(network, data, head, device, None if saved else start)
    if saved:
        weights = find_weights(saved, fitted.model.state_dict(), network.weights_key)
        theirs = None if network.trains else other_head(fitted.model, weights)
        if theirs and ((theirs, head) == (1, 2) or (not listed and implied_places(data, theirs))):
            fitted = own_architecture(network, data, theirs, device)
        load_weights(fitted.model, weights, saved.name, new_head=network.trains)
    fitted.arrange(_places(network, data, listed, outputs=len(fitted.order)))
    return fitted


def _from_factory(network: Network, classes: int, label: str) -> nn.Module:
    factory = user_code.load(network.architecture)
    takes = inspect.signature(factory).parameters
    arguments = {name: classes for name in CLASS_COUNT_NAMES if name in takes} | network.arguments
    check_call(label, factory, **arguments)
    model = factory(**arguments)
    check_is_module(model, f"What {label} returns")
    # The job chooses the device, and a wrapper would add its prefix to the weights' names.
    model = getattr(model, "_orig_mod", model)
    return model.module if isinstance(model, nn.DataParallel) else model


@torch.no_grad()
def _fit_to_images(fitted: Fitted, blank: Tensor, label: str) -> int:
    """Convert between grey and colour if the model takes only the other, and count its outputs."""
    grey = blank.shape[1] == 1
    try:
        with user_code.blaming(f"On images of shape {tuple(blank.shape[1:])}, {label}"):
            return fitted.outputs(blank).shape[1]
    except InputError as error:
        if error.__cause__ is None:  # it ran, and what it returned is at fault
            raise
        fitted.to_colour, fitted.to_grey = grey, not grey
        try:
            outputs = fitted.outputs(blank)
        except Exception:
            raise InputError(
                f"{error}\nIt must take a batch of images, with channels first (NCHW). If it "
                "takes images of one size only, set data.size to that."
            ) from None
    log.info("%s is given the images in %s", label, "3 equal channels" if grey else "grey")
    return outputs.shape[1]


def _listed_classes(network: Network, data: DataRecord, saved: Saved | None) -> Sequence[str]:
    """The class of each output, as the settings or else the file list them."""
    if network.classes and len(network.classes) == 1 and network.classes[0] in NAMED_ORDERS:
        return NAMED_ORDERS[network.classes[0]](data.classes)
    in_file = (saved and saved.classes) or []
    other_task = network.trains and sorted(in_file) != sorted(data.classes)
    return network.classes or ([] if other_task else in_file)


def _places(network: Network, data: DataRecord, listed: Sequence[str], outputs: int) -> Places:
    places = places_in(listed or data.classes, data.classes)
    if outputs == len(listed or data.classes):
        return places
    if not (listed or network.trains) and (implied := implied_places(data, outputs)):
        return implied
    owner = "network.classes" if listed else data.title
    raise InputError(
        f"{owner} has {len(listed or data.classes):,} classes, but {network.short_name} has "
        f"{outputs:,} outputs. If the images have only some of its classes, list them all in "
        "network.classes, in the order of its outputs. A factory that takes num_classes is told "
        "how many there are."
    )
