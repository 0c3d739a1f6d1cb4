"""Open a network that the pipeline trained, for use outside it."""

from pathlib import Path

from safetensors import SafetensorError
from torch import nn

from advrepro.core.errors import InputError
from advrepro.core.hardware import pick_device
from advrepro.models.blueprint import Blueprint, read_blueprint
from advrepro.models.build import load_trained
from advrepro.models.weights import has_best
from advrepro.runs.kinds import AdversarialTraining, Victim
from advrepro.runs.record import read_record


def load_model(path: str | Path, device: str = "cpu", best: bool = False) -> nn.Module:
    """In eval mode, taking pixels in [0, 1]. `class_names` names its outputs. No code is run.

    `best` takes the best epoch in place of the last, if the recipe chose one.
    """
    file = Path(path).expanduser()
    try:
        blueprint = read_blueprint(file) or _from_its_run(file)
    except (OSError, SafetensorError, ValueError) as error:
        raise InputError(f"{file} cannot be read as the pipeline's weights: {error}") from None
    if blueprint is None:
        raise InputError(
            f"{file} does not say what network it is for. It must be from the weights/ folder of "
            "a run; one written by version 0.2 must also stay beside that run's runs/ folder."
        )
    if blueprint.network.origin == "factory":
        raise InputError(
            f"{file} is for {blueprint.network.short_name}, and a file of weights may not run "
            "code. Build that model yourself, and load the file's keys that begin with `model.`."
        )
    if best and not has_best(file):
        raise InputError(
            f"{file} has only its last epoch. recipe.best_epoch_on keeps the best too."
        )
    model = load_trained(blueprint.network, blueprint.data, file, pick_device(device), best).eval()
    vars(model)["class_names"] = blueprint.data.classes
    return model


def _from_its_run(weights: Path) -> Blueprint | None:
    """Weights of format 1 have no blueprint, but their run's record says the same."""
    weights = weights.resolve()
    for folder in (x for x in weights.parents if x.name == "weights"):
        name = weights.relative_to(folder).as_posix().removesuffix(weights.suffix)
        for kind in (Victim, AdversarialTraining):
            rows = folder.parent / kind.FILES["rows"].format(name=name)
            if rows.exists() and (record := read_record(rows)).data:
                return Blueprint(kind.of(record).network, record.data)
    return None
