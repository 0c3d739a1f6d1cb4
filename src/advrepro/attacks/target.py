"""The model as an attack sees it: logits, their pullback, and steps run batch by batch."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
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
from advrepro.models.checks import FirstPass
from advrepro.models.logits import ROUNDING_UNITS, magnitude
from advrepro.models.memory import activation_bytes

Pullback = Callable[[Tensor], Tensor]  # a slope on the logits -> a gradient on the images

HALF_SLOPE = 64.0  # each image's slope is scaled to this size, so float16 gradients don't underflow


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
        first: FirstPass,
        count: int,
        dtypes: Iterable[torch.dtype],
        compile: bool = False,
        batch_size: int | None = None,
        targeted: bool = False,
        journal: Journal | None = None,
    ) -> None:
        """`dtypes` are those in which to try a faster copy of the model, for `count` images."""
        image, device = first.pixels[0].detach(), first.pixels.device
        self.given, self.model = first.network, first.network.model
        self.device, self.targeted, self.journal = device, targeted, journal
        self.warmup = Stopwatch(device)
        self.passes = self.forward_passes = 0  # backward and forward, summed over images
        self.recalled_seconds = 0.0  # that the journal's pieces took
        self.challenge: Challenge | None = None
        self.gradient_counts = torch.zeros(2, device=device)  # unusable, all
        self._heartbeat = Heartbeat()
        self._last_look: tuple[Tensor, Tensor] | None = None
        self.network: nn.Module = self.given
        self.dtype, self.layout, each = image.dtype, torch.contiguous_format, first.bytes_each
        with self.warmup.running():
            for dtype in dtypes:
                if (fast := streamline(first, dtype)) is not None:
                    self.network, self.dtype, self.layout = fast, dtype, torch.channels_last
                    each = activation_bytes(fast, image)
                    break
            usual = max(batching.batch_size(each, count, device, compile), len(first.pixels))
            self.batch_size = batch_size or usual
            copied = self.network is not self.given
            self._stepper = Stepper(self.warmup, self.batch_size, each, compile, copied)
            # With two classes, both logits can be zero at the boundary. Their rounding is not.
            self.least_magnitude = _usual_magnitude(self.given, image) if first.classes == 2 else 0
        # Most attacks begin at the images, where a small call's first pass has already been.
        reusable = len(first.pixels) == count and not (copied or compile) and device.type == "cpu"
        self._first_pass = (first.pixels, first.graph) if reusable else None
        del first.graph
        # bfloat16 is good for a direction, but an answer that counts is then the model's own.
        self._exact_dtype = image.dtype if self.rough else self.dtype

    @property
    def rough(self) -> bool:
        return self.dtype == torch.bfloat16

    @contextmanager
    def in_full_precision(self) -> Iterator[None]:
        usual = self.network, self.dtype, self.layout
        self.network, self.dtype, self.layout = (
            self.given,
            self._exact_dtype,
            torch.contiguous_format,
        )
        yield
        self.network, self.dtype, self.layout = usual

    def slack(self, logits: Tensor, in_step: bool = False) -> Tensor:
        """How far a rival must lead for the model to agree in any precision and batch.

        `in_step` is for the logits of `linearise`, in an attack that takes rough gradients.
        """
        dtype = self.dtype if in_step else self._exact_dtype
        rounding = ROUNDING_UNITS[dtype] * torch.finfo(dtype).eps
        return rounding * magnitude(logits).clamp(min=self.least_magnitude)

    def fooled(
        self, logits: Tensor, own: Tensor, confidence: float = 0.0, in_step: bool = False
    ) -> Tensor:
        ahead = lead(logits, own)
        return (-ahead if self.targeted else ahead) < -(confidence + self.slack(logits, in_step))

    @torch.no_grad()
    def judge(self, images: Tensor) -> Tensor:
        """The untouched model's logits."""
        look, self._last_look = self._last_look, None
        if look is None or look[0].shape != images.shape:
            return torch.cat([self.given(batch) for batch in images.split(self.batch_size)])
        seen, logits = look
        if (changed := (images != seen).any(PIXELS)).any():
            logits[changed] = self.judge(images[changed])
        return logits

    def last_look(self, images: Tensor) -> Tensor:
        """The logits of what an attack expects to return, which then serve as the verdict too."""
        logits = self.judge(images)
        self.count(forward=len(images))
        self._last_look = images.clone(), logits.clone()
        return logits

    def aimed(self, loss: Tensor, slope: Tensor) -> tuple[Tensor, Tensor]:
        """What to lower, given a loss that falls as an image leaves its class."""
        return (-loss, -slope) if self.targeted else (loss, slope)

    def fuse(self, function: Function) -> Function:
        """`function`, compiled to a few kernels if this target compiles."""
        return self._stepper.fuse(function)

    def linearise(self, batch: Tensor, reused: bool = False) -> tuple[Tensor, Pullback]:
        """A forward pass, for one backward pass or, if `reused`, for any number. For use in a step.

        One alone frees each activation as it goes, and later gradients reuse that memory.
        """
        kept, self._first_pass = self._first_pass, None
        batch, logits = kept if kept and torch.equal(kept[0], batch) else self._forward(batch)

        def pullback(slope: Tensor) -> Tensor:
            scaled, unit = self.fuse(Target._scale)(self, slope)
            # Given the slope itself, autograd would first spend a second on importing sympy.
            (gradient,) = torch.autograd.grad((logits * scaled).sum(), batch, retain_graph=reused)
            return self.fuse(Target._unscale)(self, gradient, slope, unit)

        return logits.detach(), pullback

    def _forward(self, batch: Tensor) -> tuple[Tensor, Tensor]:
        batch = batch.detach().contiguous(memory_format=self.layout).requires_grad_()
        return batch, self.fuse(self.network)(batch)

    def count_unusable(self, gradient: Tensor, slope: Tensor) -> None:
        useless = gradient.abs().sum(PIXELS).nan_to_num(0.0, 0.0) == 0
        unusable, every = self.gradient_counts.unbind()
        unusable.add_((useless & slope.any(1)).sum())
        every.add_(len(slope))

    def count(self, forward: int = 0, backward: int = 0) -> None:
        self.forward_passes += forward
        self.passes += backward
        self._heartbeat(f"{self.forward_passes + self.passes:,} passes taken")

    def query(self, batch: Tensor) -> Tensor:
        """One forward pass. For use inside a step."""
        with torch.no_grad():
            network = self.given if self.rough else self.network
            return network(batch.contiguous(memory_format=self.layout))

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
def _usual_magnitude(network: nn.Module, image: Tensor) -> float:
    """Of the logits for some fixed noise, so that no image's result depends on another image."""
    noise = torch.rand((4, *image.shape), generator=torch.Generator().manual_seed(0))
    return float(magnitude(network(noise.to(image))).nan_to_num(0, 0).mean())


def _classify(target: Target, state: tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor]:
    return state[0][:, :0], target.query(state[0])
