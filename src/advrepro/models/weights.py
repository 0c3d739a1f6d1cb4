"""Put weights into a model, and take them out."""

from collections.abc import Collection, Mapping
from pathlib import Path

from safetensors.torch import save_file
from torch import Tensor, nn

from advrepro.errors import InputError
from advrepro.files import atomically
from advrepro.progress import log


def head_of(model: nn.Module) -> nn.Module:
    """The last linear layer or convolution, or else the last layer that has weights."""
    layers = [layer for layer in model.modules() if list(layer.parameters(recurse=False))]
    return ([each for each in layers if isinstance(each, nn.Linear | nn.Conv2d)] or layers)[-1]


def save_weights(model: nn.Module, file: Path, code: str = "") -> None:
    """As copies, because safetensors refuses tensors that are strided or that share memory."""
    tensors = {key: x.to("cpu", copy=True).contiguous() for key, x in model.state_dict().items()}
    with atomically(file) as draft:
        save_file(tensors, draft, metadata={"code": code} if code else None)


def load_weights(
    model: nn.Module, weights: Mapping[str, Tensor], label: str, new_head: bool
) -> None:
    """All must fit, except that with `new_head` a head for other classes is left as it is."""
    wanted = model.state_dict(keep_vars=True)
    weights = _renamed(weights, wanted)
    shared = {id(wanted[key]) for key in weights if key in wanted}  # tied weights are saved once
    missing = [key for key, x in wanted.items() if id(x) not in shared and not _is_counter(key)]
    unknown = [key for key in weights if key not in wanted]
    other = [key for key in wanted if key in weights and weights[key].shape != wanted[key].shape]
    if other and not (missing or unknown) and _only_classes_differ(model, weights, other):
        theirs, ours = len(weights[other[0]]), len(wanted[other[0]])
        if not new_head:
            raise InputError(
                f"network: {label} is for {theirs:,} classes, but the model has {ours:,}. Use the "
                "classes that it was trained on, or set train: true to fine-tune with a new head."
            )
        log.info("%s is for %d classes, so the head starts afresh with %d", label, theirs, ours)
        weights, other = {key: x for key, x in weights.items() if key not in other}, []
    shapes = [f"{k} is {list(weights[k].shape)}, not {list(wanted[k].shape)}" for k in other]
    faults = {"Not in the file": missing, "Not in the model": unknown, "Of another shape": shapes}
    if lines := "".join(f"\n  {fault}: {_some(keys)}" for fault, keys in faults.items() if keys):
        raise InputError(
            f"network: {label} does not fit the model. Check architecture, arguments and "
            f"data.size.{lines}"
        )
    model.load_state_dict(weights, strict=False)


def _renamed(weights: Mapping[str, Tensor], wanted: Collection[str]) -> dict[str, Tensor]:
    """Without the prefixes that torch.compile, DataParallel and other wrappers add."""
    if weights.keys() <= set(wanted):
        return dict(weights)
    choices = [{key.replace("_orig_mod.", ""): x for key, x in weights.items()}]
    while len({key.partition(".")[0] for key in choices[-1]}) == 1 and "" not in choices[-1]:
        choices.append({key.partition(".")[2]: x for key, x in choices[-1].items()})
    return max(choices, key=lambda choice: len(choice.keys() & wanted))


def _is_counter(key: str) -> bool:
    return key.endswith("num_batches_tracked")  # older files have none


def _only_classes_differ(model: nn.Module, weights: Mapping[str, Tensor], keys: list[str]) -> bool:
    wanted, classes = model.state_dict(), next(head_of(model).parameters()).shape[:1]
    return all(wanted[key].shape == classes + weights[key].shape[1:] for key in keys)


def _some(names: list[str]) -> str:
    return "; ".join(names[:3]) + (f"; and {len(names) - 3} more" if len(names) > 3 else "")
