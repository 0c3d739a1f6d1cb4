"""Find a model's weights in a saved file by the model's own keys, whatever wrappers added."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import torch
from torch import Tensor

from advrepro.core.errors import InputError
from advrepro.core.progress import log
from advrepro.models.saved_files import Saved

WRAPPERS = {"_orig_mod", "module"}  # torch.compile's and DataParallel's, which may lie at any depth
AVERAGE = re.compile(r"(?<![a-z])(ema|swa|shadow|averaged)(?![a-z])", re.IGNORECASE)
LAYER = re.compile(r"(weight|bias|running_|gamma|beta|scale|embed|token)[^.]*$")
NO_LAYER = re.compile(r"loss|criterion|metric|mask[^.]*$")

TOP = "."  # as a `weights_key`: the tensors that lie under no other key

Weights = dict[str, Tensor]


class Match(NamedTuple):
    """The tensors of one dict that begin with one prefix."""

    where: str  # the dict, as Saved names it
    prefix: str
    keys: dict[str, str]  # the file's key for each of the model's that is there
    weights: Weights  # by the model's keys

    @property
    def name(self) -> str:
        """As `weights_key` takes it."""
        return _joined(self.where, self.prefix)


def find_weights(saved: Saved, wanted: Mapping[str, Tensor], key: str | None) -> Weights:
    """The file's tensors under the model's keys, and under their own any layers that it lacks."""
    dicts = saved.dicts if key in (None, TOP) else _under(saved, str(key))
    matches = [match for where in dicts for match in _matches(where, dicts[where], wanted)]
    if key == TOP:
        matches = [match for match in matches if not match.name]
    if not matches:
        return {f"{saved.name}'s {key}": x for key, x in max(dicts.values(), key=len).items()}
    most = max(_fit(match, wanted) for match in matches)
    first, *others = best = [match for match in matches if _fit(match, wanted) == most]
    if not all(_equal(first.weights, other.weights) for other in others):
        raise _which(saved, list(dict.fromkeys(match.name for match in best)))
    used = {(match.where, key) for match in best for key in match.keys.values()}
    left = {(w, k): x for w in dicts for k, x in dicts[w].items() if (w, k) not in used}
    averages = [w for (w, k), x in left.items() if AVERAGE.search(f"{w}.{k}") and x.ndim > 1]
    if averages and not (key or AVERAGE.search(first.name)):
        raise _which(saved, [first.name, f"an average in {averages[0] or 'the same dict'}"])
    beside = {key: x for (where, key), x in left.items() if where == first.where}
    layers = {
        k: x for k, x in beside.items() if _looks_like_a_layer(k, x) and not AVERAGE.search(k)
    }
    log.info("%s: using the weights %s", saved.name, _place(first.name))
    if unused := [*(beside.keys() - layers), *{w for w, _ in left} - {first.where}]:
        log.info("%s: left over, and not used: %s", saved.name, some(sorted(unused), most=12))
    # The file's name in front, so that none can pass for one of the model's keys.
    return first.weights | {f"{saved.name}'s {key}": x for key, x in layers.items()}


def some(names: list[str], most: int = 3) -> str:
    return "; ".join(names[:most]) + (f"; and {len(names) - most} more" if names[most:] else "")


def _under(saved: Saved, key: str) -> dict[str, Weights]:
    dicts = {
        where: {k: x for k, x in tensors.items() if _joined(where, k).startswith(f"{key}.")}
        for where, tensors in saved.dicts.items()
    }
    if not any(dicts.values()):
        tops = {_joined(w, k).partition(".")[0] for w in saved.dicts for k in saved.dicts[w]}
        raise InputError(
            f"network.weights_key: {saved.name} has no tensors under {key!r}. "
            f"It has them under: {some(sorted(tops), most=12)}."
        )
    return {where: tensors for where, tensors in dicts.items() if tensors}


def _matches(where: str, tensors: Weights, wanted: Mapping[str, Tensor]) -> Iterator[Match]:
    for ours in _spellings(list(wanted)):
        found: dict[str, dict[str, str]] = {}
        for key in tensors:
            parts = key.split(".")
            for cut in range(len(parts)):
                if parts[cut] not in WRAPPERS and (name := _bare(parts[cut:])) in ours:
                    found.setdefault(".".join(parts[:cut]), {})[ours[name]] = key
        for prefix, keys in found.items():
            yield Match(where, prefix, keys, {name: tensors[key] for name, key in keys.items()})


def _spellings(keys: list[str]) -> Iterator[dict[str, str]]:
    """The model's keys, and then less each wrapper of its own around the network that was saved."""
    parts = [key.split(".") for key in keys]
    for cut in range(max(1, min(map(len, parts), default=0) - 1)):
        if len({tuple(each[:cut]) for each in parts}) == 1:
            yield {_bare(each[cut:]): key for each, key in zip(parts, keys, strict=True)}


def _bare(parts: list[str]) -> str:
    return ".".join(part for part in parts if part not in WRAPPERS)


def _joined(*names: str) -> str:
    return ".".join(filter(None, names))


def _fit(match: Match, wanted: Mapping[str, Tensor]) -> tuple[int, int]:
    return len(match.weights), sum(x.shape == wanted[k].shape for k, x in match.weights.items())


def _equal(one: Weights, other: Weights) -> bool:
    return one.keys() == other.keys() and all(torch.equal(x, other[k]) for k, x in one.items())


def _looks_like_a_layer(key: str, tensor: Tensor) -> bool:
    """As against a counter, a score, or the three numbers of a normalisation."""
    if NO_LAYER.search(key) or not tensor.is_floating_point():
        return False
    return bool(LAYER.search(key)) or (tensor.ndim > 1 and tensor.numel() > 4)


def _place(name: str) -> str:
    return f"under {name}" if name else "at its top level"


def _which(saved: Saved, names: list[str]) -> InputError:
    return InputError(
        f"network.weights: {saved.name} holds several sets of weights, which differ: "
        f"{some([name or TOP for name in names], most=6)}. Say which to use, as in "
        f"`weights_key: {names[0] or TOP}`."
    )
