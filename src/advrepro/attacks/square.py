"""A random search by square patches, after Andriushchenko et al. It takes no gradient."""

import math
from typing import NamedTuple

import torch
from torch import Tensor

from advrepro.attacks.ascent import standing
from advrepro.attacks.ball import Ball, Fence
from advrepro.attacks.closest import Closest, nearer
from advrepro.attacks.rows import in_rounds, put, take
from advrepro.attacks.target import Sources, Target

MOST_QUERIES = 5000
FIRST_STAGE = 250  # queries; each later stage is as long as all before it
HOPE = 3  # an image goes on if it would fall at this many times its last stage's progress
FIRST_SHARE = 0.8  # of the image that a patch covers
HALVINGS = (10, 50, 200, 500, 1000, 2000, 4000)  # the queries after which that share halves
ROUND = 50  # queries between looks for images that are fooled


class Search(NamedTuple):
    best: Closest
    fence: Fence
    labels: Tensor
    query: Tensor  # the next patch's number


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

    def __call__(self, target: Target, sources: Sources, start: Tensor, queries: range) -> Closest:
        """The later the first of `queries`, the smaller the patches that it begins with."""
        images, labels, _ = sources
        fence = self.ball.around(images)
        start = self.ball.project(start, fence)
        best = standing(target, start, target.logits(start), labels)
        rows, done = best.distance.isfinite().nonzero()[:, 0], 0
        while len(rows) and done < len(queries):
            stage = min(max(done, FIRST_STAGE), len(queries) - done)
            search = take(Search(best, fence, labels, torch.full_like(labels, queries[done])), rows)
            rounds = in_rounds(stage, ROUND)
            (found,) = target.repeat_until(self._step, search, rounds, _fooled, gradients=0)
            put(best, rows, found)
            done += stage
            reach = HOPE * (search.best.distance - found.distance) * math.log2(len(queries) / done)
            rows = rows[found.distance.isfinite() & (found.distance < reach)]
        return best

    def _step(self, target: Target, search: Search) -> Search:
        best, fence, labels, query = search
        number = query[:1]
        patch = (self.rows[number] * self.columns[number]).expand_as(best.point[:1])
        change = self.strides[number] * self.ball.steepest(patch)
        point = self.ball.project(best.point + change, fence)
        best = nearer(best, standing(target, point, target.query(point), labels))
        return Search(best, fence, labels, query + 1)


def _fooled(before: Search, now: Search) -> Tensor:
    return now.best.distance == -torch.inf


def _spans(sides: Tensor, size: int, generator: torch.Generator) -> Tensor:
    """For each side, a mask of that many neighbouring places out of `size`."""
    sides = sides.clamp(max=size)[:, None]
    firsts = (torch.rand(sides.shape, generator=generator) * (size - sides + 1)).floor()
    places = torch.arange(size)
    return (firsts <= places) & (places < firsts + sides)
