"""Test Sieve's survivors with attacks of other kinds, for as long as those find anything.

A first wave of the nearest survivors, and a few others, meets three: a long climb against all
rivals at once, a walk along the class boundary, and a random search. On most networks they find
nothing. If they show that gradients are a poor guide, every survivor meets all three at length.
"""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from advrepro.attacks.ascent import Ascent, Tries
from advrepro.attacks.closest import Closest, nearer
from advrepro.attacks.findings import Challenge
from advrepro.attacks.losses import lead, one_hot
from advrepro.attacks.reference import boundary_points
from advrepro.attacks.rows import put, take
from advrepro.attacks.sift import RIVALS, Round, sift
from advrepro.attacks.square import MOST_QUERIES, Square
from advrepro.attacks.target import Sources, Target

STEPS, LEAST_STEPS = 100, 15  # of a long search, and of a climb on the largest waves
FIRST_BOUNDARY_STEPS, FIRST_QUERIES = 20, 500
PATIENT_ROUNDS = (Round(20, 2, restart=True), Round(STEPS, 2, restart=True, needed=0.5))
LEAST_WAVE = 8  # the first is the square root of the number of images, if that is more
GROWTH = 3  # of each wave over the last
NEAREST_PER_RANDOM = 3
RETRIES = 2
# Gradients are a poor guide if, in shares of an image's clean margin,
SAFE = 0.25  # images fall to the climb though the sieve had left them this much, or
OUTDONE = 0.02  # one of the other two makes it fall, or gets this much nearer than that climb.
CHANCE = 0.05  # of a wave: on any network, a few images in a thousand fall unforeseen

Search = Callable[[Sources, Tensor], Closest]  # is given each image's best point so far


class Challenger:
    def __init__(
        self,
        target: Target,
        ascent: Ascent,
        sources: Sources,
        nearest: Closest,
        generator: torch.Generator,
    ) -> None:
        self.target, self.ascent, self.sources = target, ascent, sources
        self.nearest, self.generator = nearest, generator
        self.clean = lead(sources.logits, sources.labels).abs()
        self.met = torch.zeros_like(sources.labels, dtype=torch.bool)
        self.first_wave = max(LEAST_WAVE, math.isqrt(len(self.met)))

    def run(self) -> Challenge:
        """Improves `nearest` in place."""
        survivors = self._survivors()
        queue = self._with_some_at_random(survivors)
        misled = self._safe_images_fall(queue) or self._gradients_are_outdone(queue)
        if misled:
            self._everything()
        images, fooled = int(self.met.sum()), len(survivors) - len(self._survivors())
        widened = misled or images > self.first_wave
        return Challenge(images=images, fooled=fooled, widened=widened, misled=misled)

    def _safe_images_fall(self, queue: Tensor) -> bool:
        size = self.first_wave
        while len(queue):
            wave, queue = queue[:size], queue[size:]
            left = self._share_left(wave)
            # A larger wave gets a shorter climb, so that none costs much more than the first.
            steps = min(max(2 * STEPS * self.first_wave // size, LEAST_STEPS), STEPS)
            fell = self._by_climbing(wave, steps)
            if not fell.any():
                break
            if (fell & (left > SAFE)).double().mean() > CHANCE:
                return True
            size *= GROWTH
        return False

    def _gradients_are_outdone(self, queue: Tensor) -> bool:
        wave = self._standing(queue[: self.first_wave])
        left = self._share_left(wave)
        self._by_boundary(wave, rivals=1, steps=FIRST_BOUNDARY_STEPS)
        self._by_squares(self._standing(wave), FIRST_QUERIES)
        rounding = 2 * self.target.slack(self.sources.logits[wave]) / self.clean[wave]
        gain, fell = left - self._share_left(wave) - rounding, self.nearest.distance[wave].isinf()
        return bool((gain > OUTDONE * ~fell).any())

    def _everything(self) -> None:
        self._by_climbing(self._survivors(), STEPS)
        self._by_sifting(self._survivors())
        self._with_retries(lambda rows, retry: self._by_boundary(rows, RIVALS, STEPS, retry > 0))
        self._with_retries(lambda rows, retry: self._by_squares(rows, MOST_QUERIES, retry != 1))

    def _with_retries(self, attack: Callable[[Tensor, int], Tensor]) -> None:
        """These two succeed partly by luck, so the more that fall, the more are tried again."""
        fallen = int(attack(self._survivors(), 0).sum())
        for retry in range(1, RETRIES + 1):
            attack(self._survivors()[: GROWTH * fallen], retry)

    def _by_climbing(self, rows: Tensor, steps: int) -> Tensor:
        seed = self._seed()

        def search(sources: Sources, _: Tensor) -> Closest:
            return self._climb(sources, self.ascent.random_start(sources.images, seed), steps, 2)

        return self._attack(rows, search, 2 * steps)

    def _by_sifting(self, rows: Tensor) -> Tensor:
        seed = self._seed()

        def search(sources: Sources, _: Tensor) -> Closest:
            return sift(self.target, self.ascent, PATIENT_ROUNDS, seed, sources)

        return self._attack(rows, search, RIVALS * STEPS)

    def _by_boundary(self, rows: Tensor, rivals: int, steps: int, restart: bool = False) -> Tensor:
        seed = self._seed() if restart else None

        def search(sources: Sources, _: Tensor) -> Closest:
            points = boundary_points(self.target, self.ascent.ball, sources, rivals, steps, seed)
            # Short steps take a point clear of rounding, or mend one that was just outside.
            return self._climb(sources, points, steps // 5, step=0.1)

        return self._attack(rows, search, 3 * rivals * steps)

    def _by_squares(self, rows: Tensor, queries: int, afresh: bool = True) -> Tensor:
        square, seed = Square(self.ascent.ball, self.sources.images, self.generator), self._seed()

        def search(sources: Sources, best: Tensor) -> Closest:
            start = square.stripes(sources.images, seed) if afresh else best
            return square(self.target, sources, start, queries)

        return self._attack(rows, search, queries)

    def _climb(self, sources: Sources, start: Tensor, steps: int, step: float) -> Closest:
        every = torch.arange(len(start), device=start.device)
        tries = Tries(every, ~one_hot(sources.labels, sources.logits))
        return self.ascent(self.target, sources, tries, start, steps, step)

    def _attack(self, rows: Tensor, search: Search, passes: int) -> Tensor:
        """Whether each of these images fell. `passes` is about what one costs."""
        if len(rows):
            known = take(self.nearest, rows)
            given = take(self.sources, rows), known.point
            found = self.target.in_pieces(lambda piece: search(*piece), given, passes)
            put(self.nearest, rows, nearer(known, found))
            self.met[rows] = True
        return self.nearest.distance[rows].isinf()

    def _survivors(self) -> Tensor:
        """The nearest first."""
        return self._standing(self.nearest.distance.argsort(stable=True))

    def _standing(self, rows: Tensor) -> Tensor:
        return rows[self.nearest.distance[rows].isfinite()]

    def _share_left(self, rows: Tensor) -> Tensor:
        return (self.nearest.distance[rows] / self.clean[rows]).clamp(min=0)

    def _with_some_at_random(self, nearest_first: Tensor) -> Tensor:
        draws = torch.randperm(len(nearest_first), generator=self.generator)
        places = torch.minimum(torch.arange(len(draws)), NEAREST_PER_RANDOM * draws)
        return nearest_first[places.argsort(stable=True).to(nearest_first.device)]

    def _seed(self) -> int:
        return int(torch.randint(2**31, (), generator=self.generator))
