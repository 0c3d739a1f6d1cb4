"""Test Sieve's survivors with attacks of other kinds, for as long as those find anything.

A first wave of the nearest survivors, and a few others, meets three: a long climb against all
rivals at once, a random search from where gradients ended, and a walk along the class boundary.
On most networks they find nothing. If they show that gradients are a poor guide, the survivors
meet them all at length.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial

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

STEPS = 100  # of a long search
LEAST_EFFORT = 0.15  # the share of a search that the largest waves get
FIRST_BOUNDARY_STEPS = 20
NUDGES, LONG_NUDGES = range(2000, 2500), range(2000, MOST_QUERIES)  # queries, by small patches
PATIENT_ROUNDS = (Round(20, 2, restart=True), Round(STEPS, 2, restart=True, needed=0.5))
LEAST_WAVE = 8  # the first is the square root of the number of images, if that is more
GROWTH = 3  # of each wave over the last
NEAREST_PER_RANDOM = 3
# Signs that gradients are a poor guide. Progress is in shares of an image's clean margin.
SAFE, CHANCE = 0.25, 0.05  # more than chance fall to the climb, though this much was left
NUDGED, MANY = 0.005, 1 / 3  # small patches gain this much on many, where gradients had stopped
OUTDONE = 0.1  # the boundary is this much nearer than gradients got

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
        misled = (
            self._safe_images_fall(queue)
            or self._nudges_gain(queue)
            or self._boundary_is_nearer(queue)
        )
        if misled:
            self._everything()
        images, fooled = int(self.met.sum()), len(survivors) - len(self._survivors())
        widened = misled or images > self.first_wave
        return Challenge(images=images, fooled=fooled, widened=widened, misled=misled)

    def _waves(self, queue: Tensor, size: int) -> Iterator[Tensor]:
        """Ever larger ones, until one loses no image while it is yielded."""
        while len(wave := self._standing(queue[:size])) or len(queue[size:]):
            queue, size = queue[size:], GROWTH * size
            if len(wave) == 0:
                continue
            yield wave
            if len(self._standing(wave)) == len(wave):
                return

    def _effort(self, wave: Tensor, full: int) -> int:
        """A larger wave gets a shorter search, so that none costs much more than the first."""
        return round(full * min(max(2 * self.first_wave / len(wave), LEAST_EFFORT), 1))

    def _safe_images_fall(self, queue: Tensor) -> bool:
        for wave in self._waves(queue, self.first_wave):
            left = self._share_left(wave)
            fell = self._by_climbing(wave, self._effort(wave, STEPS))
            if (fell & (left > SAFE)).double().mean() > CHANCE:
                return True
        return False

    def _nudges_gain(self, queue: Tensor) -> bool:
        for number, wave in enumerate(self._waves(queue, self.first_wave)):
            queries = NUDGES[: self._effort(wave, len(NUDGES))]
            gains, fell = self._gains(wave, partial(self._by_squares, queries=queries))
            # Only the first wave is sure to have had the long climb.
            if number == 0 and ((gains > NUDGED) | fell).double().mean() > MANY:
                return True
        return False

    def _boundary_is_nearer(self, queue: Tensor) -> bool:
        walk = partial(self._by_boundary, rivals=1, steps=FIRST_BOUNDARY_STEPS)
        for number, wave in enumerate(self._waves(queue, self.first_wave)):
            gains, _ = self._gains(wave, walk)
            if number == 0 and (gains > OUTDONE).any():
                return True
        return False

    def _gains(self, rows: Tensor, attack: Callable[[Tensor], Tensor]) -> tuple[Tensor, Tensor]:
        """And which fell, of the images that are far enough from falling for rounding not to."""
        rounding = 2 * self.target.slack(self.sources.logits[rows]) / self.clean[rows]
        left = self._share_left(rows) - rounding
        fell = attack(rows)
        return (left - self._share_left(rows))[left > 0], fell[left > 0]

    def _everything(self) -> None:
        self._by_climbing(self._survivors(), STEPS)
        self._by_squares(self._survivors(), NUDGES)
        self._by_sifting(self._survivors())
        fallen, queue = 0, self._with_some_at_random(self._survivors())
        for wave in self._waves(queue, GROWTH * self.first_wave):
            fallen += int(self._by_boundary(wave, RIVALS, STEPS).sum())
        # It succeeds partly by luck, so the more that fell, the more are tried again.
        self._by_boundary(self._survivors()[:fallen], RIVALS, STEPS, restart=True)
        self._by_squares(self._survivors(), range(MOST_QUERIES))
        self._by_squares(self._survivors(), LONG_NUDGES)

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

    def _by_squares(self, rows: Tensor, queries: range) -> Tensor:
        """From stripes if the queries are the first, and otherwise from the best point so far."""
        square, seed = Square(self.ascent.ball, self.sources.images, self.generator), self._seed()

        def search(sources: Sources, best: Tensor) -> Closest:
            start = best if queries.start else square.stripes(sources.images, seed)
            return square(self.target, sources, start, queries)

        return self._attack(rows, search, len(queries))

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
