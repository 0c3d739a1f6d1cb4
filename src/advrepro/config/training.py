"""Networks, and how they are trained."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from advrepro.config.fields import (
    Count,
    NonNegative,
    PixelDistance,
    Positive,
    Real,
    Settings,
    Share,
    Whole,
)


class Standardisation(Settings):
    """(x - mean) / std, with one value for all channels or one for each."""

    mean: Annotated[tuple[Real, ...], Field(min_length=1)]
    std: Annotated[tuple[Positive, ...], Field(min_length=1)]


class Network(Settings):
    architecture: Literal["lenet", "convnet", "preact_resnet18", "resnet18", "resnet50"]
    # Channels of the first layer, for convnet and preact_resnet18. Below 8, torch's channels-last
    # CPU kernel for a strided 1x1 convolution corrupts memory as it finds weight gradients.
    width: Annotated[Count, Field(ge=8)] | None = None
    # published: the first paper's LeNet, used as it is. imagenet: fine-tuned. random: from scratch.
    weights: Literal["published", "imagenet", "random"] = "random"
    standardise: Standardisation | None = None

    @model_validator(mode="after")
    def _choices_must_exist(self) -> Self:
        if self.weights == "published" and self.architecture != "lenet":
            raise ValueError("weights: published exists only for lenet")
        if self.weights == "imagenet" and self.architecture not in {"resnet18", "resnet50"}:
            raise ValueError("weights: imagenet exists only for resnet18 and resnet50")
        if self.width and self.architecture not in {"convnet", "preact_resnet18"}:
            raise ValueError(f"width cannot be set for {self.architecture}")
        return self

    @property
    def checkpoint(self) -> str | None:
        """The download that this network starts from."""
        return None if self.weights == "random" else self.architecture


class Recipe(Settings):
    optimiser: Literal["sgd", "adam"]
    epochs: Count
    batch_size: Annotated[Count, Field(ge=2)]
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
    """The inner loop of adversarial training."""

    title: str = Field(default="", exclude=True)  # not stored, so renaming retrains nothing
    steps: Annotated[Whole, Field(ge=0)]  # with none, and a zero start, training is on clean images
    step: Positive  # in radii
    start: Literal["zero", "uniform", "signs", "carried"]  # signs: a random corner of the ball
    noise: Positive = 1.0  # the size of a random start, in radii
    project: bool = True  # clip the perturbation to the ball; N-FGSM does not
    decay: NonNegative = 0.0  # mu; 0 is plain sign ascent
    carry_momentum: bool = False
    radius: PixelDistance | None = None  # in place of the experiment's, to train and to evaluate


class Threat(Settings):
    """A method together with the radius that it trains against."""

    method: Method
    radius: PixelDistance
