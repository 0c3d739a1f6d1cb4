"""A faster copy of a model for attacks: frozen, folded, channels-last and, on a GPU, float16."""

from collections import Counter
from copy import deepcopy

import torch
from torch import Tensor, fx, nn
from torch.nn.utils import fuse_conv_bn_eval

from advrepro.attacks.speed.first_convolution import NarrowConv, is_narrow
from advrepro.core.progress import log
from advrepro.models.logits import AsGiven, as_logits, discrepancy


class Cast(nn.Module):
    """Runs a network in another precision than its caller's."""

    def __init__(self, network: nn.Module, dtype: torch.dtype) -> None:
        super().__init__()
        self.network = network.to(dtype)
        self.dtype = dtype

    def forward(self, images: Tensor) -> Tensor:
        return as_logits(self.network(images.to(self.dtype)), len(images), images.dtype)


def fold_batch_norms(model: nn.Module) -> None:
    """Absorb each batch norm into the convolution that feeds only it."""
    if not any(type(layer) is nn.BatchNorm2d for layer in model.modules()):
        return
    tracer = fx.Tracer()
    try:
        calls = [node for node in tracer.trace(model).nodes if node.op == "call_module"]
    except Exception:  # a model can refuse tracing in any number of ways, and runs without it
        return
    finally:
        vars(tracer).clear()  # it lies on a reference cycle, and would keep the weights alive
    # The trace only finds the pairs. The model keeps its own forward, hooks and custom gradients.
    uses = Counter(node.target for node in calls)
    once = {node: model.get_submodule(str(node.target)) for node in calls if uses[node.target] == 1}
    for node, norm in once.items():
        if type(norm) is nn.BatchNorm2d and norm.track_running_stats:
            (source,) = node.all_input_nodes
            if type(conv := once.get(source)) is nn.Conv2d and len(source.users) == 1:
                model.set_submodule(str(source.target), fuse_conv_bn_eval(conv, norm))
                model.set_submodule(str(node.target), nn.Identity())


def streamline(model: nn.Module, example: Tensor, dtype: torch.dtype) -> nn.Module | None:
    """The fast copy of an eval-mode model, or None if it does not give the model's answers."""
    try:
        copy = deepcopy(model)
        fold_batch_norms(copy)
        for name, layer in list(copy.named_modules()):
            if name and isinstance(layer, nn.Conv2d) and is_narrow(layer):
                copy.set_submodule(name, NarrowConv(layer))
        copy.requires_grad_(False).to(memory_format=torch.channels_last)
        fast = Cast(copy, dtype)
        # Two images, then one: each batch size has its own ways to fail.
        pair = example.repeat(2, 1, 1, 1).contiguous(memory_format=torch.channels_last)
        torch.autograd.grad(fast(pair.requires_grad_()).sum(), pair)
        with torch.no_grad():
            expected, got = AsGiven(model)(example), fast(pair[:1].clone())
    except Exception as error:  # such as .view() on a channels-last tensor
        log.info("The model runs as it is, because a faster copy failed: %s", error)
        return None
    return fast if discrepancy(got, expected) <= torch.finfo(dtype).eps ** 0.5 else None
