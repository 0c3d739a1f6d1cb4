"""Networks, and how they are trained."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from advrepro.config.fields import (
    MOST,
    InRadii,
    NonNegative,
    PixelDistance,
    Positive,
    Real,
    Settings,
    Share,
    Steps,
    Whole,
    check_reach,
)
from advrepro.config.sources import NAMED_WEIGHTS, Architecture, Origin, Weights, origin_of
from advrepro.user_code import Arguments, CodeReference
from advrepro.user_signatures import check_signature

NAMED_STANDARDISATIONS = {
    "none": {"mean": (0.0,), "std": (1.0,)},
    "imagenet": {"mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225)},
}
CLASS_COUNT_NAMES = ("num_classes", "n_classes", "classes")
BATCH = ("model", "images", "labels", "radius")  # what a user's method is called with
NO_INNER_LOOP = {"steps": 0, "step": 1.0, "start": "zero"}
INNER_LOOP = {*NO_INNER_LOOP, "noise", "decay", "carry_momentum"}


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
    architecture: Architecture
    arguments: Arguments = Field(default_factory=dict)  # for a library's model or a factory
    # Channels of the first layer, for convnet and preact_resnet18.
    width: Annotated[Whole, Field(gt=0, le=512)] | None = None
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
        if self.width and self.architecture not in {"convnet", "preact_resnet18"}:
            raise ValueError(f"width cannot be set for {self.architecture}. Set width: null")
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


class Recipe(Settings):
    optimiser: Literal["sgd", "adam"]
    epochs: Steps
    batch_size: Annotated[Whole, Field(ge=2, le=MOST)]
    rate: Positive  # the peak, if there is one
    head_rate: Positive | None = None  # for the last linear layer
    # The share of training after which a triangular schedule peaks; none for a constant rate.
    peak_at: Annotated[Real, Field(gt=0, lt=1)] | None = None
    momentum: Share = 0.9
    momentum_dip: Share = 0.0  # how far momentum has fallen when the rate peaks
    weight_decay: NonNegative = 0.0
    augment: bool = False  # pad by 4, crop and flip
    stop_at_accuracy: Share | None = None  # on the training images
    # Applied in training and then dropped, as happened to the first paper's LeNet.
    standardise_in_training: Standardisation | None = None


class Method(Settings):
    """The inner loop of adversarial training, or a user's `code` in its place."""

    title: str = Field(default="", exclude=True)  # not stored, so renaming retrains nothing
    steps: Annotated[Whole, Field(ge=0, le=1000)]  # with 0 and a zero start, the images are clean
    step: InRadii
    start: Literal["zero", "uniform", "signs", "carried"]  # signs: a random corner of the ball
    noise: Positive = 1.0  # the size of a random start, in radii
    project: bool = True  # clip the perturbation to the ball; N-FGSM does not
    decay: NonNegative = 0.0  # mu; 0 is plain sign ascent
    carry_momentum: bool = False
    radius: PixelDistance | None = None  # in place of the experiment's, to train and to evaluate
    code: CodeReference | None = None
    arguments: Arguments = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _code_replaces_the_inner_loop(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        if values.get("code") is None:
            if values.get("arguments"):
                raise ValueError("arguments are passed to your own method, so it needs code too")
            return values
        if ours := sorted(INNER_LOOP & values.keys()):
            raise ValueError(
                f"{', '.join(ours)} cannot be set beside code. Put what your code takes under "
                "arguments, and give the method a name that no built-in one has"
            )
        return NO_INNER_LOOP | dict(values)

    @model_validator(mode="after")
    def _code_must_take_the_arguments(self) -> Self:
        if self.code:
            check_signature(self.code, self.arguments, BATCH, offered=["progress"])
        elif self.steps:
            check_reach(self.steps, self.step)
        return self

    @model_serializer(mode="wrap")
    def _only_what_acts(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        idle = INNER_LOOP if self.code else {"code", "arguments"}
        return {key: value for key, value in dump(self).items() if key not in idle}


class Threat(Settings):
    """A method together with the radius that it trains against."""

    method: Method
    radius: PixelDistance
