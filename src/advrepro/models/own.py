"""A network whose code or weights a user chose, fitted to the images and their classes."""

import inspect
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from advrepro import user_code
from advrepro.config.training import Network, Standardisation
from advrepro.errors import InputError
from advrepro.models.built_in import built_in
from advrepro.models.libraries import library_model, pretrained_standardisation
from advrepro.models.saved_files import read_saved
from advrepro.models.standardise import Standardise
from advrepro.models.weights import load_weights
from advrepro.progress import log
from advrepro.records import DataRecord

CLASS_COUNT_NAMES = ("num_classes", "n_classes", "classes")
UNCHANGED = Standardisation.model_validate("none")


class Fitted(nn.Module):
    """Takes the data's pixels, and returns logits in the order of the data's classes."""

    def __init__(self, model: nn.Module, standardise: Standardisation, classes: int) -> None:
        super().__init__()
        self.to_grey = self.to_colour = False
        self.standardise = Standardise(standardise)
        self.model = model
        self.order = nn.Buffer(torch.arange(classes))  # each class's place among the outputs

    def outputs(self, images: Tensor) -> Tensor:
        if self.to_grey:
            images = images.mean(1, keepdim=True)
        if self.to_colour:
            images = images.repeat(1, 3, 1, 1)
        outputs = self.model(self.standardise(images))
        # Inception in training, and Hugging Face's models, return more than the logits.
        return getattr(outputs, "logits", outputs)

    def forward(self, images: Tensor) -> Tensor:
        return self.outputs(images).index_select(-1, self.order)


def own_model(network: Network, data: DataRecord, start: Path | None) -> Fitted:
    """`start` is the user's file of weights, or the library's download."""
    factory = network.origin == "factory"
    label = user_code.short_name(network.architecture) if factory else network.architecture
    standardise = network.standardise
    if standardise is None and network.weights == "pretrained":
        standardise = pretrained_standardisation(network.architecture)
    with user_code.blaming(f"Building {label}"):
        if factory:
            model = _from_factory(network, len(data.classes), label)
        elif network.origin == "library":
            model = library_model(network, data, None if network.weights_file else start)
        else:
            model = built_in(network, data)
    fitted = Fitted(model, standardise or UNCHANGED, len(data.classes)).eval()
    _fit_to_images(fitted, data, label)
    classes = _stated_classes(network, data)
    if start and network.weights_file:
        saved = read_saved(start)
        load_weights(model, saved.weights, start.name, new_head=network.trains)
        other_task = network.trains and sorted(saved.classes or []) != sorted(data.classes)
        classes = classes or (None if other_task else saved.classes)
    if classes:
        fitted.order.copy_(torch.tensor(_places(data.classes, classes)))
    return fitted


def _from_factory(network: Network, classes: int, label: str) -> nn.Module:
    factory = user_code.load(network.architecture)
    takes = inspect.signature(factory).parameters
    arguments = {name: classes for name in CLASS_COUNT_NAMES if name in takes} | network.arguments
    user_code.check_call(label, factory, **arguments)
    model = factory(**arguments)
    if not isinstance(model, nn.Module):
        raise InputError(f"{label} must return a torch.nn.Module, not {type(model).__name__}.")
    # The job chooses the device, and a wrapper would add its prefix to the weights' names.
    model = getattr(model, "_orig_mod", model)
    return (model.module if isinstance(model, nn.DataParallel) else model).cpu()


@torch.no_grad()
def _fit_to_images(fitted: Fitted, data: DataRecord, label: str) -> None:
    """Convert between grey and colour if the model takes only the other, and count its outputs."""
    blank, grey = torch.zeros(2, *data.shape), data.shape[0] == 1
    try:
        with user_code.blaming(f"On images of shape {data.shape}, {label}"):
            outputs = fitted.outputs(blank)
    except InputError as error:
        fitted.to_colour, fitted.to_grey = grey, not grey
        try:
            outputs = fitted.outputs(blank)
        except Exception:
            raise InputError(
                f"{error}\nIt must take a batch of images and return one tensor of logits. If it "
                "takes images of one size only, set data.size to that."
            ) from None
        log.info("%s is given the images in %s", label, "3 equal channels" if grey else "grey")
    if not isinstance(outputs, Tensor) or outputs.shape != (2, len(data.classes)):
        got = f"shape {tuple(outputs.shape)}" if isinstance(outputs, Tensor) else type(outputs)
        raise InputError(
            f"{data.title} has {len(data.classes):,} classes, but for 2 images {label} returns "
            f"{got}. It needs a logit for each class; a factory that takes num_classes is told "
            "how many there are."
        )


def _stated_classes(network: Network, data: DataRecord) -> Sequence[str] | None:
    return sorted(data.classes) if network.classes == ("imagefolder",) else network.classes


def _places(classes: list[str], outputs: Sequence[str]) -> list[int]:
    if sorted(classes) != sorted(outputs):
        only_model, only_data = set(outputs) - set(classes), set(classes) - set(outputs)
        raise InputError(
            "The model's classes are not the data's. "
            f"Only in the model: {sorted(only_model)[:5]}. Only in the data: "
            f"{sorted(only_data)[:5]}. In network.classes, list each of the data's "
            f"{len(classes):,} classes once, in the order of the model's outputs."
        )
    return [outputs.index(name) for name in classes]
