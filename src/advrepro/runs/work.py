"""How much a run computes, roughly, so that its time can be foretold."""

import math
from dataclasses import dataclass

from advrepro.attacks.settings import AttackSettings

BATCH = 256  # about what an attack on a small network takes at once
WEIGHT_STEP = 1.5  # the cost of a pass that also finds the weights' gradients
# Gradients for an image, of the attacks that stop when they will. From docs/performance.md.
USUAL_GRADIENTS = {"deepfool": 35, "sieve": 50, "autoattack": 2500}


@dataclass(frozen=True)
class Work:
    gradients: float = 0.0  # each a forward and a backward pass of one image
    batches: float = 0.0  # in which they are taken, each with an overhead

    @classmethod
    def of(cls, images: float, gradients_each: float, batch: int | None = None) -> "Work":
        return cls(images * gradients_each, math.ceil(images / (batch or BATCH)) * gradients_each)

    def __add__(self, other: "Work") -> "Work":
        return Work(self.gradients + other.gradients, self.batches + other.batches)

    def __mul__(self, times: float) -> "Work":
        return Work(self.gradients * times, self.batches * times)


def attack_work(attack: AttackSettings, images: int, batch: int | None = None) -> Work:
    most: float = attack.steps * attack.gradients_per_step
    if attack.kind == "pgd" and attack.restarts > 1:  # most images fall or cycle early
        most = attack.steps / 2 + most / 3
    usual = USUAL_GRADIENTS.get(attack.kind, most)
    return Work.of(images, min(usual, most) if attack.kind == "deepfool" else usual, batch)
