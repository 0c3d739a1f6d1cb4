"""An experiment: images, one or more networks, how they are trained and how they are attacked."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from advrepro.attacks.settings import AttackSettings
from advrepro.core.fields import (
    CountOrAll,
    Name,
    Names,
    NonNegative,
    Norm,
    Seeds,
    Settings,
    check_pixel_scale,
)
from advrepro.data.settings import ANY_CLASS, DataSettings
from advrepro.models.settings import Network
from advrepro.training.settings import Check, Recipe


class Sample(Settings):
    """The images to attack: the first of a seeded shuffle."""

    split: Literal["train", "test"] = "test"
    images: CountOrAll = None
    # The classes whose first image is drawn.
    shown: Annotated[tuple[str, ...], Field(min_length=1, max_length=100)] = (ANY_CLASS,)


class Repeat(Settings):
    """The few methods that are worth more seeds than the rest."""

    methods: Annotated[Names, Field(min_length=1)]
    seeds: Seeds

    @field_validator("seeds", mode="before")
    @classmethod
    def _must_be_several(cls, seeds: object) -> object:
        if not isinstance(seeds, list | tuple) or len(seeds) < 2:
            raise ValueError("takes a list of two or more, such as [0, 1, 2]")
        return seeds


class Experiment(Settings):
    title: str = Field(default="", exclude=True)
    data: DataSettings
    network: Network | None = None
    networks: dict[Name, Network] = Field(default_factory=dict)  # in place of one, a row each
    recipe: Recipe | None = None
    sample: Sample = Sample()
    attacks: dict[Name, AttackSettings] = Field(default_factory=dict)
    transfer: Name | None = None  # the attack whose images every network is shown
    # Adversarial training.
    methods: Names = ()
    repeat: Repeat | None = None
    norm: Norm = "linf"
    radius: NonNegative | None = None
    probe: Check | None = None  # after each epoch; logged, and never used to choose anything
    evaluation: Check | None = None
    compile: bool = False

    @property
    def each_network(self) -> dict[str, Network]:
        """By key. A lone `network` has none."""
        return {"": self.network} if self.network else self.networks

    @property
    def is_robust(self) -> bool:
        """Whether its networks are trained adversarially."""
        return self.radius is not None

    @property
    def trains(self) -> bool:
        return self.is_robust or any(each.trains for each in self.each_network.values())

    def changed(self, parts: dict[str, Any]) -> Self:
        """With some settings of `data`, `network`, `recipe` or `sample` replaced."""
        now = dict(self)
        for name, values in parts.items():
            nested = isinstance(values, dict) and isinstance(now.get(name), Settings)
            now[name] = dict(now[name]) | values if nested else values
        return self.model_validate(now)

    @field_validator("radius")
    @classmethod
    def _must_suit_pixels(cls, radius: float | None, others: ValidationInfo) -> float | None:
        return check_pixel_scale(radius) if radius and others.data.get("norm") == "linf" else radius

    @model_validator(mode="after")
    def _must_be_complete(self) -> Self:
        if bool(self.network) == bool(self.networks):
            raise ValueError("needs either `network` or, for a row each, `networks`")
        if not self.is_robust and (self.methods or self.repeat or self.probe or self.evaluation):
            raise ValueError("methods, repeat, probe and evaluation need a radius, such as 8/255")
        if not (self.is_robust or self.attacks):
            raise ValueError("attacks: needs at least one entry, or give methods and a radius")
        if self.trains and self.data.test_share == 1:
            raise ValueError("data.test_share: 1 would test a network on its training images")
        if self.trains and self.recipe is None:
            raise ValueError(
                "recipe: is needed to train a network, as in {optimiser: adam, epochs: 10, "
                "batch_size: 64, rate: 0.001}. To attack one as it is, give it a file of weights"
            )
        return self

    @model_validator(mode="after")
    def _all_settings_must_act(self) -> Self:
        if not self.is_robust and self.norm != "linf":
            raise ValueError("norm: is that of adversarial training. Give each attack its own")
        if not self.is_robust and self.recipe and self.recipe.best_epoch_on:
            raise ValueError("recipe.best_epoch_on: chooses by robustness, so it needs a radius")
        if self.transfer and self.transfer not in self.attacks:
            raise ValueError(f"transfer: must name one of the attacks ({', '.join(self.attacks)})")
        if self.transfer and len(self.networks) < 2 and len(self.methods) < 2:
            raise ValueError("transfer: needs two or more networks, or two or more methods")
        if self.probe and self.probe.restarts > 1:
            raise ValueError("probe.restarts must be 1: the probe judges one last iterate")
        for network in self.each_network.values() if self.is_robust else ():
            if network.weights == "published":
                raise ValueError("network.weights: published is never trained; use random")
            if network.train is False:
                raise ValueError(
                    "network.train: false would leave every training method nothing to do. Remove "
                    "it, or attack the network as it is, in an experiment with no radius"
                )
        return self
