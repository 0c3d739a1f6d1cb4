"""Record a step as one CUDA graph, so that repeating it costs the host nothing."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

import torch
from torch.utils._pytree import tree_leaves, tree_map

State = TypeVar("State")  # nested tuples of tensors


def overwrite(state: State, new: State) -> None:
    """Copy `new` into the tensors of `state`, even if it holds some of them in other places."""
    slots = tree_leaves(state)
    changed = [
        (slot, value.clone() if any(value is other for other in slots) else value)
        for slot, value in zip(slots, tree_leaves(new), strict=True)
        if value is not slot
    ]
    for slot, value in changed:
        slot.copy_(value)


@contextmanager
def _recording_conditions() -> Iterator[None]:
    """Waiting for the GPU raises, and nothing is collected: freeing a graph aborts a recording."""
    mode, collecting = torch.cuda.get_sync_debug_mode(), gc.isenabled()
    gc.disable()
    torch.cuda.set_sync_debug_mode("error")
    try:
        yield
    finally:
        torch.cuda.set_sync_debug_mode(mode)
        if collecting:
            gc.enable()


class Replay(Generic[State]):
    """`step` as a graph over states shaped like `example`. Recording calls `step` four times."""

    def __init__(self, step: Callable[[State], State], example: State) -> None:
        self.state = tree_map(torch.clone, example)
        stream = torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            for _ in range(2):  # compilation and autotuning cannot happen while recording
                step(self.state)
            # A step that branches on a tensor raises here, before it can spoil a recording.
            with _recording_conditions():
                step(self.state)
        torch.cuda.current_stream().wait_stream(stream)
        self.graph = torch.cuda.CUDAGraph()
        # The outer context returns to our stream even if the recording fails.
        with torch.cuda.stream(stream), torch.cuda.graph(self.graph, stream=stream):
            self._record(step)

    @_recording_conditions()
    def _record(self, step: Callable[[State], State]) -> None:
        overwrite(self.state, step(self.state))

    def __call__(self, state: State, times: int = 1) -> State:
        overwrite(self.state, state)
        for _ in range(times):
            self.graph.replay()
        return tree_map(torch.clone, self.state)
