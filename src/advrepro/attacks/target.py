"""The model as an attack sees it: logits, their pullback, and steps run batch by batch."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor, nn
from torch.utils._pytree import tree_leaves, tree_map

from advrepro.attacks.closest import Closest
from advrepro.attacks.findings import Challenge
from advrepro.attacks.journal import Journal
from advrepro.attacks.losses import lead
from advrepro.attacks.rows import PIXELS, State, join, per_image, put, rows_in, take
from advrepro.attacks.speed import batching
from advrepro.attacks.speed.stepper import Function, Step, Stepper
from advrepro.attacks.speed.streamline import streamline
from advrepro.core.hardware import Stopwatch
from advrepro.core.progress import Heartbeat
from advrepro.models.logits import AsGiven, magnitude

Pullback = Callable[[Tensor], Tensor]  # a slope on the logits -> a gradient on the images

HALF_SLOPE = 64.0  # each image's slope is scaled to this size, so float16 gradients don't underflow
# How far rounding can move a margin, in units of the largest logit's last place.
ROUNDING_UNITS = {torch.float16: 4, torch.float32: 64, torch.float64: 64}


class Sources(NamedTuple):
    images: Tensor
    labels: Tensor  # the classes to leave or, if the attack is targeted, to reach
    logits: Tensor  # the untouched model's, on these images


class Attack(Protocol):
    def __call__(self, target: "Target", sources: Sources, generator: torch.Generator) -> Tensor:
        """The adversarial images. Unless it `compares_images`, none depends on the others."""


class Target:
    def __init__(
        self,
        model: nn.Module,
        images: Tensor,
        classes: int,
        device: torch.device,
        half: bool = False,
        compile: bool = False,
        batch_size: int | None = None,
        targeted: bool = False,
        journal: Journal | None = None,
    ) -> None:
        self.model = model  # as it was given
        self.device, self.targeted, self.journal = device, targeted, journal
        self.warmup = Stopwatch(device)
        self.passes = self.forward_passes = 0  # backward and forward, summed over images
        self.recalled_seconds = 0.0  # that the journal's pieces took
        self.challenge: Challenge | None = None
        self.gradient_counts = torch.zeros(2, device=device)  # unusable, all
        self._heartbeat = Heartbeat()
        with self.warmup.running():
            dtype = torch.float16 if half else images.dtype
            fast = streamline(model, images[:1].to(device), dtype)
            self.dtype = images.dtype if fast is None else dtype
            self.layout = torch.contiguous_format if fast is None else torch.channels_last
            self.network = AsGiven(model) if fast is None else fast
            each = batching.activation_bytes(self.network, images[0].to(device))
            self.batch_size = batch_size or batching.batch_size(each, len(images), device, compile)
            self._stepper = Stepper(self.warmup, self.batch_size, each, compile, fast is not None)
            # With two classes, both logits can be zero at the boundary. Their rounding is not.
            self.least_magnitude = _usual_magnitude(model, images, device) if classes == 2 else 0.0
        self.rounding = ROUNDING_UNITS[self.dtype] * torch.finfo(self.dtype).eps

    def slack(self, logits: Tensor) -> Tensor:
        """How far a rival must lead for the model to agree in any precision and batch."""
        return self.rounding * magnitude(logits).clamp(min=self.least_magnitude)

    def fooled(self, logits: Tensor, own: Tensor, confidence: float = 0.0) -> Tensor:
        ahead = lead(logits, own)
        return (-ahead if self.targeted else ahead) < -(confidence + self.slack(logits))

    def aimed(self, loss: Tensor, slope: Tensor) -> tuple[Tensor, Tensor]:
        """What to lower, given a loss that falls as an image leaves its class."""
        return (-loss, -slope) if self.targeted else (loss, slope)

    def fuse(self, function: Function) -> Function:
        """`function`, compiled to a few kernels if this target compiles."""
        return self._stepper.fuse(function)

    def linearise(self, batch: Tensor) -> tuple[Tensor, Pullback]:
        """One forward pass, shared by any number of backward passes. For use inside a step."""
        batch = batch.detach().contiguous(memory_format=self.layout).requires_grad_()
        logits = self.fuse(self.network)(batch)

        def pullback(slope: Tensor) -> Tensor:
            scaled, unit = self.fuse(Target._scale)(self, slope)
            (gradient,) = torch.autograd.grad(logits, batch, scaled, retain_graph=True)
            return self.fuse(Target._unscale)(self, gradient, slope, unit)

        return logits.detach(), pullback

    def count_unusable(self, gradient: Tensor, slope: Tensor) -> None:
        size = gradient.abs().sum(PIXELS)
        unusable = ~size.isfinite() | ((size == 0) & slope.any(1))
        self.gradient_counts += torch.stack([unusable, torch.ones_like(unusable)]).sum(1)

    def count(self, forward: int = 0, backward: int = 0) -> None:
        self.forward_passes += forward
        self.passes += backward
        self._heartbeat(f"{self.forward_passes + self.passes:,} passes taken")

    def query(self, batch: Tensor) -> Tensor:
        """One forward pass. For use inside a step."""
        with torch.no_grad():
            return self.network(batch.contiguous(memory_format=self.layout))

    def logits(self, images: Tensor) -> Tensor:
        blank = images.new_empty(len(images), 0)
        return self.repeat(_classify, (images, blank), times=1, gradients=0)[1]

    def repeat(self, step: Step[State], state: State, times: int, gradients: int = 1) -> State:
        """Take a step, which costs `gradients` backward passes, `times` times on every row."""
        parts = []
        for first in range(0, rows_in(state), self.batch_size):
            batch = take(state, slice(first, first + self.batch_size))
            parts.append(self._stepper.repeat(step, self, batch, times, step is not _classify))
            self.count(rows_in(batch) * times, rows_in(batch) * times * gradients)
        return join(parts)

    def repeat_until(
        self,
        step: Step[State],
        state: State,
        rounds: Iterable[int],
        finished: Callable[[State, State], Tensor],
        gradients: int = 1,
        fields: int = 1,
    ) -> Any:
        """Each row's first fields at its end. Between rounds, finished rows make way for others."""
        results = tree_map(torch.clone, state[:fields])
        alive = torch.arange(rows_in(state), device=self.device)
        for times in rounds:
            if len(alive) == 0:
                break
            before, state = state, self.repeat(step, state, times, gradients)
            done = finished(before, state)
            leaving, staying = done.nonzero()[:, 0], (~done).nonzero()[:, 0]
            if len(leaving):
                put(results, alive[leaving], take(state[:fields], leaving))
                alive, state = alive[staying], take(state, staying)
        put(results, alive, state[:fields])
        return results

    def in_pieces(self, work: Callable[[State], Closest], state: State, passes: int) -> Closest:
        """Work that costs this many passes an image, in pieces that a journal can keep."""
        images = tree_leaves(state)[0]
        size = batching.piece_size(images, self.batch_size, self.device, passes)
        pieces = (take(state, slice(x, x + size)) for x in range(0, len(images), size))
        return join([self._once(partial(work, piece)) for piece in pieces])

    def _once(self, work: Callable[[], Closest]) -> Closest:
        if self.journal is None:
            return work()
        if entry := self.journal.recall():
            self.forward_passes, self.passes = entry["passes"]
            self.gradient_counts.copy_(entry["gradients"])
            self.recalled_seconds += entry["seconds"]
            return Closest(*(each.to(self.device, copy=True) for each in entry["found"]))
        clock, warmup = Stopwatch(self.device), self.warmup.seconds
        with clock.running():
            found = work()
        self.journal.add(
            {
                "found": [each.to("cpu", copy=True) for each in found],
                "passes": [self.forward_passes, self.passes],
                "gradients": self.gradient_counts.to("cpu", copy=True),
                "seconds": clock.seconds - (self.warmup.seconds - warmup),
            }
        )
        return found

    def _scale(self, slope: Tensor) -> tuple[Tensor, Tensor | None]:
        if self.dtype != torch.float16:
            return slope, None
        unit = slope.abs().amax(1).clamp(min=1e-30) / HALF_SLOPE
        return slope / unit[:, None], per_image(unit)

    def _unscale(self, gradient: Tensor, slope: Tensor, unit: Tensor | None) -> Tensor:
        self.count_unusable(gradient, slope)
        gradient = gradient.nan_to_num(0.0, 0.0, 0.0)
        return gradient if unit is None else gradient * unit


@torch.no_grad()
def _usual_magnitude(model: nn.Module, like: Tensor, device: torch.device) -> float:
    """Of the logits for some fixed noise, so that no image's result depends on another image."""
    noise = torch.rand((4, *like.shape[1:]), generator=torch.Generator().manual_seed(0))
    return float(magnitude(AsGiven(model)(noise.to(device, like.dtype))).nan_to_num(0, 0).mean())


def _classify(target: Target, state: tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor]:
    return state[0][:, :0], target.query(state[0])
