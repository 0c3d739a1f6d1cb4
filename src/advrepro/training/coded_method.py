"""Train by a method that is code, ours or a user's. The protocol is in docs/own-training.md."""

import inspect
import io
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pkgutil import resolve_name
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils._pytree import tree_leaves, tree_map_only

from advrepro.core import user_code
from advrepro.core.errors import InputError
from advrepro.core.progress import log
from advrepro.core.signatures import check_call
from advrepro.training.adversary import ball_for
from advrepro.training.batches import Drawn
from advrepro.training.settings import wanted_extras
from advrepro.training.trainer import Trainer

ROUNDING = 1e-6  # how far float32 arithmetic may push a pixel past a limit


class CodedTrainer(Trainer):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        assert self.threat and self.dtype != torch.float16  # a method's own gradients are unscaled
        method, self.ball = self.threat.method, ball_for(self.threat)
        self.bounded, given = method.project, method.arguments
        self.label = user_code.short_name(method.code) if method.code else str(method.kind)
        self.backward_rows = self.images_seen = 0
        self.seed = self.noise_generator.initial_seed()
        self._seed_other_libraries()

        found: Any = (
            user_code.load(method.code) if method.code else resolve_name(method.baseline.code)
        )
        self.instance: object = None
        if inspect.isclass(found):
            check_call(self.label, found, **given)
            with user_code.blaming(self.label):
                self.instance = found = found(**given)
            if not callable(found):
                raise InputError(f"{self.label} needs __call__(model, images, labels, radius).")
            given = {}
        signed = found.forward if isinstance(found, nn.Module) else found
        self.wanted = wanted_extras(inspect.signature(signed), given)
        called = f"{self.label}, called with (model, images, labels, radius)"
        check_call(called, signed, *[None] * 4, **given | dict.fromkeys(self.wanted))
        self.method = partial(found, **given)

    def warm_up(self) -> None:
        """Code may branch on a tensor, so no CUDA graph is recorded."""

    def epoch(self) -> tuple[float, float]:
        self._seed_other_libraries()
        return super().epoch()

    def _take(self, drawn: Drawn, level: Tensor) -> None:
        images, labels, learnt = self._laid_out(drawn.pixels / 255), drawn.labels, []

        def learn(loss: Tensor) -> None:
            self._check_loss(loss)
            with torch.autocast(self.device.type, enabled=False):
                self.optimiser.step(loss, level)
            learnt.append(loss.detach())

        # Casts of the weights are not kept, because `learn` changes the weights.
        with self._watching() as outputs, user_code.blaming(self.label), self._autocast(False):
            copies = images.clone(), labels.clone()  # the method may change them in place
            result = self.method(
                self.model, *copies, self.ball.radius, **self._extras(drawn, learn)
            )
            self.model.train()
            diverged = bool(outputs) and not outputs[0].isfinite().all()
            adversarial, loss = self._unpacked(result, images)
            if not diverged:  # which ends the run with a flag, as it does for any method
                self._check(adversarial, images)
            if loss is not None:
                learn(loss)
            elif not learnt:
                learn(self.criterion(self.model(self._laid_out(adversarial)), labels))
            whole = [logits for logits in outputs if len(logits) == len(labels)]
            self._tally(drawn, learnt[-1], whole[-1] if whole else self._logits(adversarial))
        self.images_seen += len(labels)

    def passes(self) -> float:
        return self.repeats * self.backward_rows / self.images_seen

    def state(self) -> dict[str, Any]:
        """Empty if the method holds something that could not be loaded safely."""
        attributes = tree_map_only(Tensor, _without_graph, getattr(self.instance, "__dict__", {}))
        buffer = io.BytesIO()
        try:  # with empty tensors, since state for each image can take gigabytes
            torch.save(tree_map_only(Tensor, lambda _: torch.empty(0), attributes), buffer)
            torch.load(io.BytesIO(buffer.getvalue()), weights_only=True)
        except Exception:  # pickling can fail in any number of ways
            log.info("%s holds more than tensors and numbers; a kill would restart it", self.label)
            return {}
        devices = [str(x.device) for x in tree_leaves(attributes) if isinstance(x, Tensor)]
        counts = [self.backward_rows, self.images_seen]
        return super().state() | {"method": attributes, "devices": devices, "counts": counts}

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self.backward_rows, self.images_seen = state["counts"]
        devices = iter(state["devices"])
        attributes = tree_map_only(Tensor, lambda x: x.to(next(devices)), state["method"])
        getattr(self.instance, "__dict__", {}).update(attributes)

    def _extras(self, drawn: Drawn, learn: Callable[[Tensor], None]) -> dict[str, Any]:
        offered = {
            "progress": self.steps_taken / len(self.levels),
            "epoch": self.steps_taken // (len(self.sizes) * self.repeats),
            "indices": drawn.indices,
            "count": len(self.images),
            "crop": drawn.crop,
            "ball": self.ball,
            "criterion": self.criterion,
            "learn": learn,
        }
        return {name: offered[name] for name in self.wanted}

    def _seed_other_libraries(self) -> None:
        """Afresh each epoch, so that their state need not be saved."""
        random.seed(f"{self.seed} {self.steps_taken}")
        np.random.seed(random.getrandbits(32))

    @contextmanager
    def _watching(self) -> Iterator[list[Tensor]]:
        """Collect the model's outputs, and count the images in each backward pass through one."""
        outputs: list[Tensor] = []

        def count(slope: Tensor | None) -> None:
            self.backward_rows += 0 if slope is None else len(slope)

        def watch(model: nn.Module, inputs: object, logits: Tensor) -> Tensor:
            logits = logits.float()  # a method's losses are never in bfloat16
            outputs.append(logits.detach())
            if logits.requires_grad:
                logits.register_hook(count)
            return logits

        with self.model.register_forward_hook(watch):
            yield outputs

    @torch.no_grad()
    def _logits(self, images: Tensor) -> Tensor:
        logits = self.model.eval()(self._laid_out(images))
        self.model.train()
        return logits

    def _unpacked(self, result: Any, images: Tensor) -> tuple[Tensor, Tensor | None]:
        pair = isinstance(result, tuple) and len(result) == 2
        adversarial, loss = result if pair else (result, None)
        if not (isinstance(adversarial, Tensor) and adversarial.shape == images.shape):
            raise InputError(
                f"{self.label} must return the adversarial images, in the shape that it was "
                "given, or the pair (adversarial images, loss)."
            )
        if pair:
            self._check_loss(loss)
        return adversarial.detach().to(images), loss

    def _check_loss(self, loss: object) -> None:
        if not (isinstance(loss, Tensor) and loss.ndim == 0 and loss.requires_grad):
            raise InputError(
                f"The loss from {self.label} must be a tensor of one number, such as a mean, that "
                "is not detached."
            )

    def _check(self, adversarial: Tensor, images: Tensor) -> None:
        change = self.ball.length(adversarial - images).max()
        low, high, furthest = torch.stack([*adversarial.aminmax(), change]).tolist()
        if not -ROUNDING <= low <= high <= 1 + ROUNDING:
            raise InputError(
                f"{self.label} returned pixels from {low:.4g} to {high:.4g}. It must return the "
                "images, not the perturbation, with no NaN and clamped to [0, 1]."
            )
        if self.bounded and furthest > self.ball.radius + ROUNDING * self.ball.whole(images).radius:
            moved = "a pixel" if self.ball.norm == "linf" else "an image"
            raise InputError(
                f"{self.label} moved {moved} by {furthest:.4g}, but the radius is "
                f"{self.ball.radius:.4g}. Clamp the perturbation to that, or set project: "
                "false on the method if it is meant to train beyond the radius."
            )


def _without_graph(tensor: Tensor) -> Tensor:
    return tensor if tensor.is_leaf else tensor.detach()
