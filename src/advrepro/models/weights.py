"""Put weights into a model, and take them out."""

from collections.abc import Mapping
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from advrepro.core.errors import InputError
from advrepro.core.files import atomically
from advrepro.core.progress import log
from advrepro.models.matching import some

BEST = "best_epoch."  # before the keys of that epoch's weights, which lie beside the last one's


def head_of(model: nn.Module) -> nn.Module:
    """The last linear layer or convolution, or else the last layer that has weights."""
    layers = [layer for layer in model.modules() if list(layer.parameters(recurse=False))]
    return ([each for each in layers if isinstance(each, nn.Linear | nn.Conv2d)] or layers)[-1]


def save_weights(
    model: nn.Module, file: Path, best: Mapping[str, Tensor] | None = None, **notes: str
) -> None:
    """As copies, because safetensors refuses tensors that are strided or that share memory."""
    tensors = dict(model.state_dict()) | {BEST + key: x for key, x in (best or {}).items()}
    tensors = {key: x.to("cpu", copy=True).contiguous() for key, x in tensors.items()}
    with atomically(file) as draft:
        save_file(tensors, draft, metadata=notes or None)


def read_weights(file: Path, best: bool = False) -> dict[str, Tensor]:
    tensors = load_file(file).items()
    return {key.removeprefix(BEST): x for key, x in tensors if key.startswith(BEST) == best}


def has_best(file: Path) -> bool:
    with safe_open(file, "pt") as opened:
        return any(key.startswith(BEST) for key in opened.keys())  # noqa: SIM118


def other_head(model: nn.Module, weights: Mapping[str, Tensor]) -> int | None:
    """The number of outputs that the weights are for, if that alone is not the model's."""
    wanted, classes = model.state_dict(), next(head_of(model).parameters()).shape[:1]
    other = _of_another_shape(wanted, weights)
    only_head = all(wanted[key].shape == classes + weights[key].shape[1:] for key in other)
    return len(weights[other[0]]) if other and only_head else None


def load_weights(
    model: nn.Module, weights: Mapping[str, Tensor], label: str, new_head: bool
) -> None:
    """All must fit, except that with `new_head` a head for other classes is left as it is."""
    wanted = model.state_dict(keep_vars=True)
    shared = {id(wanted[key]) for key in weights if key in wanted}  # tied weights are saved once
    missing = [key for key, x in wanted.items() if id(x) not in shared and not _is_counter(key)]
    unknown = [key for key in weights if key not in wanted]
    other = _of_another_shape(wanted, weights)
    if other and not (missing or unknown) and (theirs := other_head(model, weights)):
        ours = len(wanted[other[0]])
        if not new_head:
            raise InputError(
                f"network: {label} is for {theirs:,} classes, but the model has {ours:,}. List all "
                "the classes that it was trained on in network.classes, in the order of its "
                "outputs, or set train: true to fine-tune with a new head."
            )
        log.info("%s is for %d classes, so the head starts afresh with %d", label, theirs, ours)
        weights, other = {key: x for key, x in weights.items() if key not in other}, []
    shapes = [f"{k} is {list(weights[k].shape)}, not {list(wanted[k].shape)}" for k in other]
    faults = {"Not in the file": missing, "Not in the model": unknown, "Of another shape": shapes}
    if lines := "".join(f"\n  {fault}: {some(keys)}" for fault, keys in faults.items() if keys):
        raise InputError(
            f"network: {label} does not fit the model. Check architecture, arguments and "
            f"data.size.{lines}"
        )
    model.load_state_dict(weights, strict=False)


def _of_another_shape(wanted: Mapping[str, Tensor], weights: Mapping[str, Tensor]) -> list[str]:
    return [key for key, x in wanted.items() if key in weights and weights[key].shape != x.shape]


def _is_counter(key: str) -> bool:
    return key.endswith("num_batches_tracked")  # older files have none
