"""Take an attack's steps on one batch: plainly, compiled, or as a recorded CUDA graph."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import torch

from advrepro.attacks.rows import State, rows_in, take
from advrepro.attacks.speed import batching
from advrepro.attacks.speed.replay import Replay
from advrepro.core.hardware import Stopwatch
from advrepro.core.progress import log_fallback

REPAYING_STEPS = 12  # recording a step costs about five, so fewer than these are not recorded
BUSY_BYTES = 2**30  # of activations in a batch, from which a GPU no longer waits for the host

Function = TypeVar("Function", bound=Callable[..., Any])
Step = Callable[[Any, State], State]  # of a target and a state


class Stepper:
    """It keeps no target, because a cycle would keep that one's copy of the model alive."""

    def __init__(
        self, warmup: Stopwatch, batch_size: int, bytes_each: int, compiled: bool, recordable: bool
    ) -> None:
        self.warmup, self.device = warmup, warmup.device
        self.batch_size, self.bytes_each = batch_size, bytes_each
        self.compiled = compiled
        self.graphed = self.device.type == "cuda" and (compiled or recordable)
        self._graphs: dict[tuple[object, int], Replay[Any]] = {}
        self._taken: Counter[tuple[object, int]] = Counter()
        self._fused: dict[object, Any] = {}

    def fuse(self, function: Function) -> Function:
        if self.compiled and function not in self._fused:
            self._fused[function] = torch.compile(function, dynamic=False)
        return self._fused.get(function, function)

    def repeat(
        self, step: Step[State], target: object, batch: State, times: int, record: bool
    ) -> State:
        """Only a step that keeps the shapes of its state can be recorded."""
        rows = rows_in(batch)
        size = batching.padded_size(rows, self.batch_size, self.device, self.compiled)
        if size > rows:
            batch = take(batch, torch.arange(size, device=self.device) % rows)
        key, new = (step, size), (step, size) not in self._taken
        self._taken[key] += times
        record = record and key not in self._graphs and self._repays(size, self._taken[key])
        if record or new:
            with self.warmup.running():
                self._prepare(partial(step, target), key, batch, record)
        if graph := self._graphs.get(key):
            return take(graph(batch, times), slice(rows))
        for _ in range(times):
            batch = step(target, batch)
        return take(batch, slice(rows))

    def _repays(self, size: int, steps: int) -> bool:
        waiting = steps >= REPAYING_STEPS and size * self.bytes_each < BUSY_BYTES
        return self.graphed and (self.compiled or waiting)

    def _prepare(
        self, step: Callable[[State], State], key: tuple[object, int], example: State, record: bool
    ) -> None:
        """Compile, record, load kernels and plan convolutions, off the clock."""
        try:
            if record:
                self._graphs[key] = Replay(step, example)
            elif self.compiled or self.device.type == "cuda":
                step(example)
        except Exception as error:  # for want of a C compiler, or from the model's own code
            log_fallback("Compiling or recording the attack", error)
            self.compiled = self.graphed = False
            self._fused.clear()
