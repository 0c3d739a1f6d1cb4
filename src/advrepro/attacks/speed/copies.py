"""Whether a call is worth a faster copy of its model, and in which precision."""

import math

import torch
from torch import nn

from advrepro.attacks.settings import AttackBase, OwnBase
from advrepro.core.fields import Precision
from advrepro.core.hardware import has_bfloat16, uses_half
from advrepro.models.checks import FirstPass

# What making a copy costs, in the bytes of activations on which it would save as much time.
TRIAL_COST = 10  # images' worth
WEIGHT_COST = 8  # for each byte of the weights
LAYER_COST = 2**21
DEEP = 10  # convolutions and wide linear layers
WIDE = 128  # inputs and outputs


def most_gradients(attack: object, images: int) -> float:
    if not isinstance(attack, AttackBase) or isinstance(attack, OwnBase):
        return math.inf
    return images * getattr(attack, "steps", math.inf) * attack.gradients_per_step


def repays(first: FirstPass, gradients: float, rough_steps: float) -> bool:
    """Whether this many gradients save a CPU more than a copy costs, going by their sizes.

    A clock would choose better, but then two equal calls could round differently.
    """
    weights = sum(weight.nbytes for weight in first.network.parameters())
    layers = sum(1 for _ in first.network.modules())
    # Every step also reads the weights, which in bfloat16 are half the size.
    saved = (gradients - TRIAL_COST) * first.bytes_each + rough_steps * 2 * weights
    return saved > WEIGHT_COST * weights + LAYER_COST * layers


def worth_trying(
    first: FirstPass, attack: object, images: int, precision: Precision
) -> list[torch.dtype]:
    """The precisions to make a copy in, until one gives the model's answers."""
    device, full = first.pixels.device, first.pixels.dtype
    if getattr(attack, "runs_model_as_given", False):
        return []
    exact = precision == "auto" and getattr(attack, "needs_float32", False)
    if uses_half(device, precision) and not exact:
        return [torch.float16]
    if device.type != "cpu":
        return [full]
    allowed = precision == "auto" and getattr(attack, "takes_rough_gradients", False)
    rough = allowed and full == torch.float32 and has_bfloat16(device) and _gains_by_bfloat16(first)
    steps = most_gradients(attack, 1)
    rough_steps = {torch.bfloat16: steps, full: 0} if rough else {full: 0}
    return [dtype for dtype, each in rough_steps.items() if repays(first, images * steps, each)]


def _gains_by_bfloat16(first: FirstPass) -> bool:
    """Shallow networks, depthwise convolutions and narrow transformers were no faster in it."""
    layers = list(first.network.modules())
    convolutions = [x for x in layers if isinstance(x, nn.Conv2d)]
    wide = [x for x in layers if isinstance(x, nn.Linear) and min(x.weight.shape) >= WIDE]
    return len(convolutions) + len(wide) >= DEEP and all(x.groups == 1 for x in convolutions)
