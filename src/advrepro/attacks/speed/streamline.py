"""A faster copy of a model for attacks: frozen, folded, channels-last and in fewer bits."""

from collections import Counter
from copy import deepcopy

import torch
from torch import Tensor, fx, nn
from torch.nn.utils import fuse_conv_bn_weights

from advrepro.attacks.speed.first_convolution import NarrowConv, is_narrow
from advrepro.core.progress import log
from advrepro.models.checks import FirstPass
from advrepro.models.logits import ROUNDING_UNITS, as_logits, discrepancy


class Cast(nn.Module):
    """Runs a network in another precision than its caller's."""

    def __init__(self, network: nn.Module, dtype: torch.dtype) -> None:
        super().__init__()
        self.network = network.to(dtype)
        self.dtype = dtype

    def forward(self, images: Tensor) -> Tensor:
        return as_logits(self.network(images.to(self.dtype)), len(images), images.dtype)


class InBfloat16(nn.Module):
    """Under autocast, but for the first convolution: bfloat16 cannot tell grey levels apart."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network
        first = {layer.conv for layer in network.modules() if isinstance(layer, NarrowConv)}
        for layer in set(network.modules()) - first:
            if type(layer) in (nn.Conv2d, nn.Linear):  # or autocast would cast them at every pass
                layer.to(torch.bfloat16)

    def forward(self, images: Tensor) -> Tensor:
        with torch.autocast(images.device.type, torch.bfloat16):
            outputs = self.network(images.clone())
        return as_logits(outputs, len(images), images.dtype)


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
                statistics = norm.running_mean, norm.running_var, norm.eps, norm.weight, norm.bias
                conv.weight, conv.bias = fuse_conv_bn_weights(conv.weight, conv.bias, *statistics)  # type: ignore[arg-type]
                model.set_submodule(str(node.target), nn.Identity())


def _with_frozen_weights(model: nn.Module) -> nn.Module:
    """A copy that shares their memory. Casting or folding one replaces it in the copy alone."""
    frozen = {id(x): nn.Parameter(x.detach(), requires_grad=False) for x in model.parameters()}
    return deepcopy(model, frozen)


def streamline(first: FirstPass, dtype: torch.dtype) -> nn.Module | None:
    """The fast copy of a model that has been tried, or None if it gives other answers."""
    pair = first.pixels[[0, 0]].detach().contiguous(memory_format=torch.channels_last)
    try:
        copy = _with_frozen_weights(first.network.model)
        fold_batch_norms(copy)
        for name, layer in list(copy.named_modules()):
            if name and isinstance(layer, nn.Conv2d) and is_narrow(layer):
                copy.set_submodule(name, NarrowConv(layer))
        fast = InBfloat16(copy) if dtype == torch.bfloat16 else Cast(copy, dtype)
        fast.to(memory_format=torch.channels_last)
        # Two images, then one: each batch size has its own ways to fail.
        torch.autograd.grad(fast(pair.requires_grad_()).sum(), pair)
        with torch.no_grad():
            got = fast(pair[:1].clone())
    except Exception as error:  # such as .view() on a channels-last tensor
        log.info("The model runs as it is, because a faster copy failed: %s", error)
        return None
    eps = torch.finfo(dtype).eps
    allowed = ROUNDING_UNITS[dtype] * eps if dtype == torch.bfloat16 else eps**0.5
    return fast if discrepancy(got, first.logits[:1]) <= allowed else None
