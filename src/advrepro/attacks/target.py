"""The model as an attack sees it: logits, their pullback, and steps run batch by batch."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

import torch
from torch import Tensor, nn

from advrepro.attacks.losses import lead
from advrepro.attacks.rows import PIXELS, State, join, per_image, take
from advrepro.attacks.speed import batching
from advrepro.attacks.speed.replay import Replay
from advrepro.attacks.speed.streamline import streamline
from advrepro.core.hardware import Stopwatch
from advrepro.core.progress import Heartbeat, log_fallback
from advrepro.models.logits import AsGiven, magnitude

Pullback = Callable[[Tensor], Tensor]  # a slope on the logits -> a gradient on the images
Step = Callable[["Target", State], State]
Function = TypeVar("Function", bound=Callable[..., Any])

HALF_SLOPE = 64.0  # each image's slope is scaled to this size, so float16 gradients don't underflow
# How far rounding can move a margin, in units of the largest logit's last place.
ROUNDING_UNITS = {torch.float16: 4, torch.float32: 64, torch.float64: 64}


class Sources(NamedTuple):
    images: Tensor
    labels: Tensor
    logits: Tensor  # the untouched model's, on these images


class Attack(Protocol):
    def __call__(self, target: "Target", sources: Sources, generator: torch.Generator) -> Tensor:
        """The adversarial images. No image's result may depend on the others."""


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
    ) -> None:
        self.model = model  # as it was given
        self.compiled = compile
        self.graphed = compile and device.type == "cuda"
        self.device = device
        self.warmup = Stopwatch(device)
        self.passes = 0  # backward passes, summed over images
        self.gradient_counts = torch.zeros(2, device=device)  # unusable, all
        # Neither may refer to this target, or a cycle would keep its copy of the model alive.
        self._graphs: dict[tuple[object, int], Replay[Any] | None] = {}
        self._fused: dict[object, Any] = {}
        self._heartbeat = Heartbeat()
        with self.warmup.running():
            dtype = torch.float16 if half else images.dtype
            fast = streamline(model, images[:1].to(device), dtype)
            self.dtype = images.dtype if fast is None else dtype
            self.layout = torch.contiguous_format if fast is None else torch.channels_last
            self.network = AsGiven(model) if fast is None else fast
            self.batch_size = batch_size or batching.batch_size(
                self.network, images, device, self.graphed
            )
            # With two classes, both logits can be zero at the boundary. Their rounding is not.
            self.least_magnitude = _usual_magnitude(model, images, device) if classes == 2 else 0.0
        self.rounding = ROUNDING_UNITS[self.dtype] * torch.finfo(self.dtype).eps

    def slack(self, logits: Tensor) -> Tensor:
        """How far a rival must lead for the model to agree in any precision and batch."""
        return self.rounding * magnitude(logits).clamp(min=self.least_magnitude)

    def fooled(self, logits: Tensor, own: Tensor, confidence: float = 0.0) -> Tensor:
        return lead(logits, own) < -(confidence + self.slack(logits))

    def fuse(self, function: Function) -> Function:
        """`function`, compiled to a few kernels if this target compiles."""
        if self.compiled and function not in self._fused:
            self._fused[function] = torch.compile(function, dynamic=False)
        return self._fused.get(function, function)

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

    def logits(self, images: Tensor) -> Tensor:
        blank = images.new_empty(len(images), 0)
        return self.repeat(_classify, (images, blank), times=1, gradients=0)[1]

    def repeat(self, step: Step[State], state: State, times: int, gradients: int = 1) -> State:
        """Take a step, which costs `gradients` backward passes, `times` times on every row."""
        parts = []
        for first in range(0, len(state[0]), self.batch_size):
            batch = take(state, slice(first, first + self.batch_size))
            parts.append(self._repeat_on_batch(step, batch, times))
            self.passes += len(batch[0]) * times * gradients
            self._heartbeat(f"{self.passes:,} gradients taken")
        return join(parts)

    def repeat_until(
        self,
        step: Step[State],
        state: State,
        rounds: Iterable[int],
        finished: Callable[[State, State], Tensor],
        gradients: int = 1,
        fields: int = 1,
    ) -> list[Tensor]:
        """Each row's first fields at its end. Between rounds, finished rows make way for others."""
        results = [field.clone() for field in state[:fields]]
        alive = torch.arange(len(state[0]), device=self.device)
        for times in rounds:
            if len(alive) == 0:
                break
            before, state = state, self.repeat(step, state, times, gradients)
            done = finished(before, state)
            leaving, staying = done.nonzero()[:, 0], (~done).nonzero()[:, 0]
            if len(leaving):
                for result, field in zip(results, state, strict=False):
                    result[alive[leaving]] = field[leaving]
                alive, state = alive[staying], take(state, staying)
        for result, field in zip(results, state, strict=False):
            result[alive] = field
        return results

    def _repeat_on_batch(self, step: Step[State], batch: State, times: int) -> State:
        rows = len(batch[0])
        size = batching.padded_size(rows, self.batch_size, self.device, self.graphed)
        if size > rows:
            batch = take(batch, torch.arange(size, device=self.device) % rows)
        if (step, size) not in self._graphs:
            with self.warmup.running():
                self._graphs[step, size] = self._prepare(step, batch)
        if graph := self._graphs[step, size]:
            return take(graph(batch, times), slice(rows))
        for _ in range(times):
            batch = step(self, batch)
        return take(batch, slice(rows))

    def _prepare(self, step: Step[State], example: State) -> Replay[State] | None:
        """Compile, record, load kernels and plan convolutions, off the clock."""
        if self.compiled and step is not _classify:
            try:
                if self.graphed:
                    return Replay(partial(step, self), example)
                step(self, example)
                return None
            except Exception as error:  # for want of a C compiler, or from the model's own code
                log_fallback("Compiling or recording the attack", error)
                self.compiled = self.graphed = False
                self._fused.clear()
        if self.device.type == "cuda":
            step(self, example)
        return None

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
    with torch.no_grad():
        return state[0][:, :0], target.network(state[0].contiguous(memory_format=target.layout))
