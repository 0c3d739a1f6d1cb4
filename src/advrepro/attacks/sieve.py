"""Our evaluation: sift the images by gradient searches, and then challenge the survivors."""

from functools import partial
from typing import ClassVar

import torch
from torch import Tensor

from advrepro.attacks.ascent import Ascent
from advrepro.attacks.ball import ball_of
from advrepro.attacks.challenge import Challenger
from advrepro.attacks.findings import Challenge
from advrepro.attacks.settings import SieveSettings
from advrepro.attacks.sift import Round, sift
from advrepro.attacks.target import Sources, Target

ROUNDS = (
    Round(steps=3, step=1.5, restart=False),
    Round(steps=10, step=1, restart=False, needed=0.45),
    Round(steps=30, step=1, restart=True, needed=0.8),
    Round(steps=100, step=1, restart=True, needed=0.93),
    Round(steps=100, step=2, restart=True, needed=0.97),
)


class Sieve(SieveSettings):
    compares_images: ClassVar[bool] = True

    def __call__(self, target: Target, sources: Sources, generator: torch.Generator) -> Tensor:
        target.challenge = target.challenge or Challenge()
        if self.radius == 0:
            return sources.images
        ascent, seed = Ascent(ball_of(self)), generator.initial_seed()
        nearest = target.in_pieces(partial(sift, target, ascent, ROUNDS, seed), sources, self.steps)
        target.challenge += Challenger(target, ascent, sources, nearest, generator).run()
        return nearest.point
