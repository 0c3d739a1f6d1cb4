"""A random search by square patches, after Andriushchenko et al. It takes no gradient."""

from typing import NamedTuple

import torch
from torch import Tensor

from advrepro.attacks.ascent import standing
from advrepro.attacks.ball import Ball, Fence
from advrepro.attacks.closest import Closest, nearer
from advrepro.attacks.losses import lead
from advrepro.attacks.rows import in_rounds
from advrepro.attacks.target import Sources, Target

MOST_QUERIES = 5000
TRIAL_QUERIES, HOPELESS = 1000, 0.6  # an image stops there if it keeps this share of its margin
FIRST_SHARE = 0.8  # of the image that a patch covers
HALVINGS = (10, 50, 200, 500, 1000, 2000, 4000)  # the queries after which that share halves
ROUND = 50  # queries between looks for images that are fooled


class Search(NamedTuple):
    best: Closest
    fence: Fence
    labels: Tensor
    query: Tensor  # the next patch's number
    clean: Tensor  # the source image's margin


class Square:
    """Every image meets the same patches, which are drawn once."""

    def __init__(self, ball: Ball, like: Tensor, generator: torch.Generator) -> None:
        self.ball = ball
        _, channels, height, width = like.shape
        halved = torch.bucketize(torch.arange(MOST_QUERIES), torch.tensor(HALVINGS))
        shares = FIRST_SHARE / 2**halved
        sides = (shares * height * width).sqrt().round().clamp(min=1)
        self.rows = _spans(sides, height, generator).to(like)[:, None, :, None]
        self.columns = _spans(sides, width, generator).to(like)[:, None, None, :]
        signs = 2 * torch.randint(2, (MOST_QUERIES, channels, 1, 1), generator=generator) - 1
        # In L-infinity a patch crosses the ball. In L2 it gets its share of the squared radius.
        lengths = 2 * ball.radius * (shares.sqrt() if ball.norm == "l2" else shares**0)
        self.strides = (lengths[:, None, None, None] * signs).to(like)

    def stripes(self, images: Tensor, seed: int) -> Tensor:
        """The usual start: a random sign for each column of pixels."""
        noise = self.ball.noise(images, torch.Generator().manual_seed(seed))
        signs = noise[:, :, :1].sign().expand_as(images)
        return images + self.ball.radius * self.ball.steepest(signs)

    def __call__(self, target: Target, sources: Sources, start: Tensor, queries: int) -> Closest:
        images, labels, logits = sources
        fence = self.ball.around(images)
        start = self.ball.project(start, fence)
        best = standing(target, start, target.logits(start), labels)
        search = Search(best, fence, labels, torch.zeros_like(labels), lead(logits, labels))
        rounds = in_rounds(queries, ROUND)
        return target.repeat_until(self._step, search, rounds, _finished, gradients=0)[0]

    def _step(self, target: Target, search: Search) -> Search:
        best, fence, labels, query, clean = search
        number = query[:1]
        patch = (self.rows[number] * self.columns[number]).expand_as(best.point[:1])
        point = self.ball.project(
            best.point + self.strides[number] * self.ball.steepest(patch), fence
        )
        best = nearer(best, standing(target, point, target.query(point), labels))
        return Search(best, fence, labels, query + 1, clean)


def _finished(before: Search, now: Search) -> Tensor:
    hopeless = (now.query >= TRIAL_QUERIES) & (now.best.distance > HOPELESS * now.clean)
    return hopeless | (now.best.distance == -torch.inf)


def _spans(sides: Tensor, size: int, generator: torch.Generator) -> Tensor:
    """For each side, a mask of that many neighbouring places out of `size`."""
    sides = sides.clamp(max=size)[:, None]
    firsts = (torch.rand(sides.shape, generator=generator) * (size - sides + 1)).floor()
    places = torch.arange(size)
    return (firsts <= places) & (places < firsts + sides)
