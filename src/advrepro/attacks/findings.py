"""What an evaluation learns about a network, beside its accuracy. It imports no torch."""

from pydantic import BaseModel


class MaskingChecks(BaseModel):
    """Signs that an attack fails because gradients mislead it, and not because none exists."""

    images: int
    # Between two passes, as a share of the largest logit.
    output_noise: float = 0.0  # only in records of format 1: a random model is now refused
    radii: list[float]  # rising, from the evaluation's own to one that allows any image
    accuracies: list[float]  # the share that PGD leaves at each


class Challenge(BaseModel, frozen=True):
    """How Sieve's survivors fared under attacks of other kinds."""

    images: int = 0  # that were challenged
    fooled: int = 0  # by the challenge, and not by the sieve
    widened: bool = False  # beyond the first few, because it found something
    misled: bool = False  # gradients proved a poor guide, so every survivor met every attack

    def __add__(self, other: "Challenge") -> "Challenge":
        return Challenge(
            images=self.images + other.images,
            fooled=self.fooled + other.fooled,
            widened=self.widened or other.widened,
            misled=self.misled or other.misled,
        )
