"""timm's and torchvision's models, named as timm/NAME or torchvision/NAME. Both import slowly."""

from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from safetensors.torch import load_file
from torch import nn

from advrepro.core.errors import InputError
from advrepro.models.settings import Network, Standardisation
from advrepro.models.weights import load_weights, save_weights

# torchvision builds these two differently when it loads their weights.
INCEPTION = {"transform_input": True, "aux_logits": False, "init_weights": True}
WHEN_PRETRAINED = {"googlenet": INCEPTION, "inception_v3": INCEPTION}


def library_model(network: Network, side: int, classes: int, pretrained: Path | None) -> nn.Module:
    """Pretrained weights get a new head if the classes are not as many as theirs."""
    library, name = _checked(network.architecture)
    arguments = {"num_classes": classes} | network.arguments
    if library == "timm":
        return _from_timm(name, arguments, side, pretrained, network.trains)
    from torchvision.models import get_model

    name, _, tag = name.partition(".")
    usual: dict[str, Any] = {}
    if network.weights == "pretrained":
        usual |= WHEN_PRETRAINED.get(name, {})
    if name.startswith("vit_") and (tag or network.weights == "pretrained"):
        usual["image_size"] = _pretrained_source(network.architecture).meta["min_size"][0]
    model = get_model(name, **usual | arguments)
    if pretrained:
        wanted = model.state_dict()  # which has no auxiliary heads
        weights = {key: x for key, x in load_file(pretrained).items() if key in wanted}
        load_weights(model, weights, pretrained.name, new_head=network.trains)
    return model


def pretrained_standardisation(architecture: str) -> Standardisation:
    source = _pretrained_source(architecture)
    if architecture.startswith("torchvision/"):
        source = source.transforms()
    return Standardisation(mean=source.mean, std=source.std)


def imagenet_classes() -> list[str]:
    """The WordNet IDs, in the order of every pretrained network's outputs."""
    from timm.data.imagenet_info import ImageNetInfo

    return ImageNetInfo().label_names()


def download_pretrained(architecture: str, target: Path) -> None:
    """Through the library's own client and cache, so that its settings and mirrors apply."""
    import timm
    from torchvision.models import get_model

    source, (library, name) = _pretrained_source(architecture), _checked(architecture)
    try:
        if library == "timm":
            model = timm.create_model(name, pretrained=True)
        else:
            model = get_model(name.partition(".")[0], weights=source)
    except Exception as error:  # only its type is shown: its words can quote a signed address
        raise InputError(
            f"Could not download {architecture} ({type(error).__name__}). Run again later, or run "
            f"on a machine with a connection and copy its file to {target}"
        ) from None
    save_weights(model, target)


def _from_timm(
    name: str, arguments: dict[str, Any], side: int, pretrained: Path | None, trains: bool
) -> nn.Module:
    import timm

    source = timm.get_pretrained_cfg(name)
    if source and source.fixed_input_size:  # timm then resamples the position embeddings
        arguments = {"img_size": side} | arguments
    if pretrained is None:
        return timm.create_model(name, **arguments)
    assert source
    if not trains and source.num_classes - (source.label_offset or 0) != arguments["num_classes"]:
        raise InputError(
            f"network: {name} was trained on {source.num_classes:,} classes, but the data have "
            f"{arguments['num_classes']:,}. Remove train: false, to fine-tune it with a new head."
        )
    # The download has already dropped any background class.
    stored = {"state_dict": load_file(pretrained), "label_offset": 0}
    return timm.create_model(name, pretrained=True, pretrained_cfg_overlay=stored, **arguments)


def _pretrained_source(architecture: str) -> Any:
    """timm's configuration of the weights, or torchvision's entry for them."""
    library, name = _checked(architecture)
    if library == "timm":
        import timm

        source = timm.get_pretrained_cfg(name)
        if not (source and source.has_weights):
            raise InputError(f"network: timm has no pretrained {name}. Set weights: random.")
        return source
    from torchvision.models import get_model_weights

    model, _, tag = name.partition(".")
    choices = get_model_weights(model).__members__
    _check_known(f"{model}.{tag or 'DEFAULT'}", library, [f"{model}.{each}" for each in choices])
    return choices[tag or "DEFAULT"]


def _checked(architecture: str) -> tuple[str, str]:
    library, _, name = architecture.partition("/")
    if library == "timm":
        import timm

        _check_known(name, library, [*timm.list_models(), *timm.list_models(include_tags=True)])
    else:
        from torchvision import models

        _check_known(name.partition(".")[0], library, models.list_models(models))
    return library, name


def _check_known(name: str, library: str, names: Collection[str]) -> None:
    if name not in names:
        nearest = ", ".join(get_close_matches(name, set(names), cutoff=0))
        raise InputError(f"network: {library} has no {name}. The nearest are: {nearest}.")
