"""Do FOGDM's orders reach different optima, or stop at different points on the way to one?"""

import torch
from torch import Tensor, nn

from advrepro.attacks.evaluation import evaluate
from advrepro.attacks.penalty import CW, Search
from advrepro.attacks.settings import FOGDMSettings
from advrepro.attacks.target import Sources, Target
from advrepro.papers.audit.runs import SETTLING_STEPS

OBJECTIVE = {"c", "confidence", "loss", "away_from", "zero_mask", "scores"}
SETTLING = {"steps": SETTLING_STEPS, "rate": 0.1, "anneal": True, "keep": "last"}
APART = 0.1  # of a perturbation's norm
NUDGE = 1e-6  # to each pixel of the control


class _Continued(CW):
    def from_points(self, target: Target, sources: Sources, points: Tensor) -> Search:
        return self._start(target, sources, torch.logit(points, eps=1e-6) / 2)

    def gradient_norms(self, target: Target, search: Search) -> Tensor:
        logits, pullback = target.linearise(search.point)
        gradient = self._gradient(search, pullback(self._loss(target, search, logits)[1]))
        return gradient.flatten(1).norm(dim=1)

    def settle(self, target: Target, search: Search) -> Tensor:
        return target.repeat(self._step, search, self.steps).point


def settle(
    model: nn.Module, attack: FOGDMSettings, source: Tensor, label: Tensor, ends: Tensor
) -> tuple[Tensor, Tensor]:
    """Where Adam takes each of one image's `ends`, and the norm of the gradient at that end."""
    adam = _Continued.model_validate(attack.model_dump(include=OBJECTIVE) | SETTLING)
    norms: list[Tensor] = []

    def continued(target: Target, sources: Sources, generator: torch.Generator) -> Tensor:
        done = sum(map(len, norms))  # `evaluate` may hand over the images in several pools
        points = ends[done : done + len(sources.images)].to(sources.images)
        search = adam.from_points(target, sources, points)
        norms.append(adam.gradient_norms(target, search).cpu())
        return adam.settle(target, search)

    sources, labels = source.expand_as(ends).contiguous(), label.expand(len(ends))
    outcome = evaluate(model, sources, labels, continued, precision="float32")
    return outcome.adversarial, torch.cat(norms)


def with_control(ends: Tensor) -> Tensor:
    """And a nudged copy of the last. On a deep network, Adam alone may set those two apart."""
    noise = torch.randn(ends[-1:].shape, generator=torch.Generator().manual_seed(0))
    return torch.cat([ends, (ends[-1:] + NUDGE * noise).clamp(0, 1)])


def share_apart(source: Tensor, points: Tensor) -> Tensor:
    """For each point, the share of the others that lie clearly elsewhere."""
    changes = (points - source).flatten(1)
    gaps = torch.stack([(changes - change).norm(dim=1) for change in changes])
    apart = gaps > APART * changes.norm(dim=1, keepdim=True)
    return apart.sum(1) / max(len(points) - 1, 1)


def twins(points: Tensor) -> Tensor:
    """For each point, how many of the others equal it."""
    return torch.stack([(points == point).flatten(1).all(1).sum() - 1 for point in points])
