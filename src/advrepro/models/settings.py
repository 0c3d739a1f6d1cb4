"""Which network an experiment uses."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from advrepro.core.fields import Positive, Real, Settings, Whole
from advrepro.core.signatures import check_signature
from advrepro.core.user_code import Arguments, short_name
from advrepro.models.sources import (
    NAMED_WEIGHTS,
    PRE_ACTIVATION,
    Architecture,
    Origin,
    Weights,
    origin_of,
)

NAMED_STANDARDISATIONS = {
    "none": {"mean": (0.0,), "std": (1.0,)},
    "imagenet": {"mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225)},
}
CLASS_COUNT_NAMES = ("num_classes", "n_classes", "classes")


class Standardisation(Settings):
    """(x - mean) / std, with one value for all channels or one for each."""

    mean: Annotated[tuple[Real, ...], Field(min_length=1)]
    std: Annotated[tuple[Positive, ...], Field(min_length=1)]

    @model_validator(mode="before")
    @classmethod
    def _may_be_named(cls, value: object) -> object:
        if isinstance(value, str) and value.lower() not in NAMED_STANDARDISATIONS:
            raise ValueError("should be none, imagenet or {mean: [...], std: [...]}")
        return NAMED_STANDARDISATIONS[value.lower()] if isinstance(value, str) else value

    @model_validator(mode="after")
    def _must_be_for_unit_pixels(self) -> Self:
        if max(self.mean) > 1:
            raise ValueError("pixels lie in [0, 1], so divide this mean and std by 255")
        return self


class Network(Settings):
    title: str = Field(default="", exclude=True)  # of its row, among several
    architecture: Architecture
    arguments: Arguments = Field(default_factory=dict)  # for a library's model or a factory
    # Channels of the first stage, for convnet, preact_resnet18 and the WideResNets.
    width: Annotated[Whole, Field(gt=0, le=512)] | None = None
    activation: Literal["relu", "silu"] | None = None  # for the last two; by default relu
    weights: Weights = "random"
    weights_key: str | None = None  # which set of weights to take from a file that has several
    train: bool | None = None  # by default, all but published weights and those of a file
    standardise: Standardisation | None = None
    # The class of each output, if not in the data's order. imagefolder: as torchvision sorts them.
    # numeric: as numbers sort. A list may have classes that the data lack.
    classes: tuple[str, ...] | None = None
    check: bool | None = None  # false: accept a model that seems to have other classes or inputs

    @model_validator(mode="before")
    @classmethod
    def _read_shorthands(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        values = dict(values)
        if isinstance(values.get("classes"), str):
            values["classes"] = [values["classes"]]
        if values.get("activation") == "relu" and values.get("architecture") in PRE_ACTIVATION:
            values["activation"] = None  # so that stating the default reruns nothing
        if origin_of(str(values.get("architecture"))) == "library":
            if "weights" not in values:
                raise ValueError("say which weights to start from: pretrained, random or a file")
            if values["weights"] == "imagenet":
                values["weights"] = "pretrained"
        return values

    @model_validator(mode="after")
    def _choices_must_exist(self) -> Self:
        owners = {
            "published": (self.architecture == "lenet", "lenet"),
            "imagenet": (self.architecture in {"resnet18", "resnet50"}, "resnet18 and resnet50"),
            "pretrained": (self.origin == "library", "timm/NAME and torchvision/NAME"),
        }
        exists, owner = owners.get(self.weights, (True, ""))
        if not exists:
            raise ValueError(
                f"weights: {self.weights} exists only for {owner}. Set weights to random or a file"
            )
        if self.width and self.architecture not in {"convnet", *PRE_ACTIVATION}:
            raise ValueError(f"width cannot be set for {self.architecture}. Set width: null")
        if self.activation and self.architecture not in PRE_ACTIVATION:
            raise ValueError(
                f"activation cannot be set for {self.short_name}. Set activation: null"
            )
        if self.arguments and self.origin == "built_in":
            raise ValueError(f"arguments cannot be set for {self.architecture}")
        if self.origin == "factory":
            check_signature(self.architecture, self.arguments, offered=CLASS_COUNT_NAMES)
        if self.weights_key and not self.weights_file:
            raise ValueError("weights_key picks from a file, so weights must name one")
        if self.is_shipped and (self.classes or self.train == (self.weights == "published")):
            raise ValueError(
                f"classes and train cannot be set for {self.architecture} with {self.weights} "
                "weights, only with a file of weights"
            )
        if self.origin == "library" and self.weights == "random" and not self.trains:
            raise ValueError("train: false would attack random weights")
        if self.weights_file and self.standardise is None:
            raise ValueError(
                "say how the images were normalised when these weights were trained: standardise: "
                "{mean: [...], std: [...]}, or imagenet, or none if they were not or the model "
                "does it itself"
            )
        return self

    @property
    def origin(self) -> Origin:
        return origin_of(self.architecture)

    @property
    def short_name(self) -> str:
        """The architecture, without the folders of a user's file."""
        return short_name(self.architecture) if self.origin == "factory" else self.architecture

    @property
    def weights_file(self) -> Path | None:
        return None if self.weights in NAMED_WEIGHTS else Path(self.weights).expanduser()

    @property
    def is_shipped(self) -> bool:
        """Neither its code nor its weights were chosen from outside this project."""
        return self.origin == "built_in" and self.weights_file is None

    @property
    def trains(self) -> bool:
        """As a victim. Adversarial training trains any network."""
        already_trained = self.weights == "published" or self.weights_file is not None
        return not already_trained if self.train is None else self.train

    @property
    def checkpoint(self) -> str | None:
        """The download that this network starts from."""
        return None if self.weights == "random" or self.weights_file else self.architecture
