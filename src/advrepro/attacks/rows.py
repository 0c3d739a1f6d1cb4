"""An attack's state is nested tuples of tensors, each with a row per image."""

from typing import Any, TypeVar

import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves, tree_map

State = TypeVar("State", bound=tuple[Any, ...])
PIXELS = (1, 2, 3)  # the dimensions of one image


def per_image(values: Tensor) -> Tensor:
    """One value per image, shaped to multiply a batch of images."""
    return values[:, None, None, None]


def in_rounds(steps: int, length: int) -> list[int]:
    """The steps of each round. A short one goes first."""
    whole, rest = divmod(steps, length)
    return [rest] * (rest > 0) + [length] * whole


def rows_in(state: State) -> int:
    return len(tree_leaves(state)[0])


def take(state: State, rows: Tensor | slice) -> State:
    return tree_map(lambda tensor: tensor[rows], state)


def put(state: State, rows: Tensor, new: State) -> None:
    tree_map(lambda tensor, values: tensor.index_copy_(0, rows, values), state, new)


def join(parts: list[State]) -> State:
    return parts[0] if len(parts) == 1 else tree_map(lambda *each: torch.cat(each), *parts)
