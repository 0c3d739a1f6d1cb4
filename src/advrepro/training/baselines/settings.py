"""Each baseline's code and published settings. The Snakefile imports this."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from advrepro.core.fields import InRadii, NonNegative, Share, Steps


class Baseline(NamedTuple):
    code: str
    arguments: dict[str, float]  # as published for CIFAR-10 at 8/255. A step is in radii
    replays: int = 1
    rate_factor: float = 1.0  # its published peak rate, over Wong's 0.2


HERE = "advrepro.training.baselines"
BASELINES = {
    "free": Baseline(f"{HERE}.free.Free", {"step": 1}, replays=8, rate_factor=0.2),
    "grad_align": Baseline(
        f"{HERE}.grad_align.GradAlign", {"step": 1, "weight": 0.2}, rate_factor=1.5
    ),
    "atta": Baseline(f"{HERE}.atta.ATTA", {"step": 0.015 * 255 / 8, "reset_every": 10}),
    "fgsm_mep": Baseline(
        f"{HERE}.fgsm_mep.FGSMMEP",
        {"step": 1, "weight": 10, "decay": 0.3, "true_share": 0.6, "reset_every": 40},
    ),
    "nuat": Baseline(f"{HERE}.nuat.NuAT", {"step": 1, "noise": 0.5, "weight": 4}),
    "trades": Baseline(
        f"{HERE}.trades.TRADES", {"steps": 10, "step": 0.007 * 255 / 8, "weight": 6}
    ),
}
ARGUMENT_TYPES: dict[str, Any] = {
    "steps": Steps,
    "reset_every": Steps,
    "true_share": Share,
    "step": InRadii,
}


def with_published(kind: str, values: Mapping[str, Any]) -> Mapping[str, Any]:
    """A baseline's settings, with the published ones where they give none."""
    if kind not in BASELINES:
        raise ValueError(f"kind: {kind!r} is not a baseline. They are: {', '.join(BASELINES)}")
    if not isinstance(given := values.get("arguments", {}), Mapping):
        return values  # which validation then refuses
    arguments = BASELINES[kind].arguments
    if unknown := given.keys() - arguments.keys():
        raise ValueError(
            f"arguments: {kind} has no {min(map(str, unknown))}. It has: {', '.join(arguments)}"
        )
    checked = {}
    for name, value in (arguments | dict(given)).items():
        try:
            checked[name] = TypeAdapter(ARGUMENT_TYPES.get(name, NonNegative)).validate_python(
                value
            )
        except ValidationError as error:
            raise ValueError(f"arguments.{name}: {error.errors()[0]['msg']}") from None
    return {"replays": BASELINES[kind].replays, **values, "arguments": checked}
