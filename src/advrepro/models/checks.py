"""Refuse a model on which an attack would give a wrong number. `evaluate` and the jobs ask here."""

import pickle
import random
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from advrepro.core.errors import InputError, NonFiniteModelError
from advrepro.core.user_code import blaming
from advrepro.models.logits import MASKED, AsGiven, discrepancy
from advrepro.models.memory import kept_for_backward

NOISE = 1e-4  # of the logits' size: more than rounding moves them between two equal passes
COUPLING = 0.02  # and more than it moves them between two batches, even in bfloat16
DRAWS = 24  # passes for a model that draws random numbers, since a coin can fall the same way

# Autograd's names for steps that rescale, rearrange or average scores, and for those that squash.
PASSIVE = re.compile(
    "Add|Sub|Rsub|Mul|Div|Neg|Reciprocal|Mean|Sum|Cat|Stack|Clone|ToCopy|Alias|NanToNum|MaskedFill"
    "|View|UnsafeView|ReshapeAlias|Squeeze|Unsqueeze|Expand|Slice|Select|Index|IndexSelect|Clamp"
)
SQUASHING = {"Softmax": "softmax", "Sigmoid": "sigmoid", "Exp": "softmax or sigmoid"}


def check_is_module(model: object, label: str) -> None:
    if not isinstance(model, nn.Module):
        raise InputError(
            f"{label} must be a torch.nn.Module, not a {type(model).__name__}, so that it can be "
            "put in eval mode and on a device. Wrap it in one, with its networks as attributes."
        )


class FirstPass:
    """A model in eval mode, tried on a few of the images.

    It refuses what that one pass shows. The rest takes several more, which `check_closely` makes.
    """

    def __init__(self, model: nn.Module, images: Tensor, labels: Tensor) -> None:
        _check_layers(model, images)
        self.network = AsGiven(model)
        self.pixels = images.clone().requires_grad_()
        self._blamed = partial(blaming, f"On images of shape {tuple(images.shape[1:])}, the model")
        self.checked_closely, before = False, _generator_states(images.device)
        with self._blamed(), kept_for_backward() as kept:
            self.graph = self.network(self.pixels)  # the logits, until an attack takes or drops it
        self.logits = self.graph.detach()
        self.bytes_each = sum(kept.values()) // len(images) + 4 * images[0].nbytes
        self.classes = self.logits.shape[1]
        check_finite(self.logits)
        _check_labels(labels, self.classes)
        _check_not_squashed(self.graph)
        drew = _generator_states(images.device) != before
        if drew or not self.graph.requires_grad or (self.logits == MASKED).any():
            self.check_closely()

    def compare(self, logits: Tensor) -> None:
        """With the logits that the first image got later, and in other company."""
        if discrepancy(logits, self.logits[:1]) > NOISE:
            self.check_closely()

    def check_closely(self) -> None:
        if self.checked_closely:
            return
        self.checked_closely = True
        with self._blamed():
            first = self.pixels[:1]
            _check_gradient(self.network(first), first)
            with torch.no_grad():
                _check_not_random(self.network, self.pixels, self.logits)
                _check_batch_plays_no_part(self.network, first)


def check_finite(logits: Tensor, first: int = 0) -> None:
    if len(broken := (~logits.isfinite().all(1) | (logits == MASKED).all(1)).nonzero()):
        raise NonFiniteModelError(
            f"The model returns NaN or infinite logits on clean image {first + int(broken[0])}."
        )


def _check_labels(labels: Tensor, classes: int) -> None:
    if labels.min() < 0 or labels.max() >= classes:
        raise InputError(
            f"labels run from {labels.min()} to {labels.max()}, but the model's classes run from 0 "
            f"to {classes - 1}."
        )


def _check_layers(model: nn.Module, images: Tensor) -> None:
    types = {weight.dtype for weight in model.parameters() if weight.is_floating_point()}
    if types and images.dtype not in types:
        raise InputError(
            f"The images are {images.dtype} but the model's weights are {types.pop()}. "
            "Call .float() on both."
        )
    for name, layer in model.named_modules():
        if isinstance(layer, nn.modules.batchnorm._BatchNorm) and layer.running_mean is None:
            raise InputError(
                f"The batch norm {name!r} has no running statistics, so an image's class depends "
                "on the others in its batch. Train it with track_running_stats=True."
            )


def _check_not_squashed(logits: Tensor) -> None:
    steps = set(_last_steps(logits.grad_fn, seen=set()))
    # Compiled code hides its steps, but not that its outputs add up to one.
    if (logits >= 0).all() and torch.allclose(logits.sum(1), logits.new_ones(()), atol=1e-5):
        steps = {"softmax"}
    if steps and None not in steps:
        raise InputError(
            "The model returns probabilities or other squashed scores, whose gradients vanish and "
            f"would make it look robust. Remove its last {min(map(str, steps))}, so that it "
            "returns logits."
        )


def _last_steps(node: Any, seen: set[Any]) -> Iterator[str | None]:
    """For each path back from the outputs, the squashing function that it ends in, or None."""
    if node is None or node in seen:
        return
    seen.add(node)
    step = node.name().partition("Backward")[0]
    if PASSIVE.fullmatch(step):
        for earlier, _ in node.next_functions:
            yield from _last_steps(earlier, seen)
    elif step == "Tanh":  # which some models use only as a distant cap
        yield "tanh" if node._saved_result.abs().max() > 0.99 else None
    elif step != "torch::autograd::AccumulateGrad" or node.variable.ndim == 4:
        yield SQUASHING.get(step)  # a learnt scale or bias is no path from the images


def _check_gradient(logits: Tensor, pixels: Tensor) -> None:
    gradient = None
    if logits.requires_grad:
        (gradient,) = torch.autograd.grad(logits.sum(), pixels, allow_unused=True)
    if gradient is None:
        raise InputError(
            "No gradient reaches the model's input. Look for .detach(), torch.no_grad() or a "
            "conversion to NumPy in its forward."
        )
    if (logits == MASKED).any() and not gradient.isfinite().all():
        raise InputError(
            "The model returns infinite logits, with NaN gradients. If it takes the log of a "
            "softmax, return the logits instead."
        )


def _check_not_random(network: nn.Module, pixels: Tensor, logits: Tensor) -> None:
    before = _generator_states(pixels.device)
    noise = discrepancy(network(pixels), logits)
    if _generator_states(pixels.device) != before:
        noise = max(noise, *(discrepancy(network(pixels), logits) for _ in range(DRAWS)))
    if noise > NOISE:
        raise InputError(
            "The model is random: two passes over the same images give different logits, even in "
            "eval mode. An attack would stop at a lucky draw, so no accuracy could be trusted. "
            "Switch off its noise or dropout (F.dropout needs training=self.training), or have it "
            "average over a fixed set of draws."
        )


def _generator_states(device: torch.device) -> bytes:
    states = [torch.get_rng_state()]
    if device.type == "cuda":
        states.append(torch.cuda.get_rng_state(device))
    return pickle.dumps([[x.numpy() for x in states], random.getstate(), np.random.get_state()])


def _check_batch_plays_no_part(network: nn.Module, image: Tensor) -> None:
    """A dull copy is joined by a dark and a bright one, which move the batch's every statistic."""
    dull = image / 2 + 1 / 4
    among_others = network(torch.cat([dull, image / 4, 1 - image / 8]))[:1]
    if discrepancy(among_others, network(dull)) > COUPLING:
        raise InputError(
            "The model's answer for an image depends on the others in its batch, so its accuracy "
            "would depend on the batch size. Look for a mean, a maximum or a batch norm in "
            "training mode that is taken over the whole batch, or for randomness."
        )
