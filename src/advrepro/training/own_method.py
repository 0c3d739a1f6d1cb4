"""Train by a user's method, whose protocol is in docs/own-training.md."""

import inspect
import io
import random
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from advrepro.core import user_code
from advrepro.core.errors import InputError
from advrepro.core.progress import log
from advrepro.core.signatures import check_call
from advrepro.training.trainer import Batch, Trainer

ROUNDING = 1e-6  # how far float32 arithmetic may push a pixel past a limit


class OwnTrainer(Trainer):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        assert self.threat and self.threat.method.code and self.plain and not self.half
        code, given = self.threat.method.code, self.threat.method.arguments
        self.radius, self.bounded = self.threat.radius, self.threat.method.project
        self.label = user_code.short_name(code)
        self.backward_rows = self.images_seen = 0
        self.seed = self.noise_generator.initial_seed()
        self._seed_other_libraries()

        found: Any = user_code.load(code)
        self.instance: object = None
        if inspect.isclass(found):
            check_call(self.label, found, **given)
            with user_code.blaming(self.label):
                self.instance = found = found(**given)
            if not callable(found):
                raise InputError(f"{self.label} needs __call__(model, images, labels, radius).")
            given = {}
        signed = found.forward if isinstance(found, nn.Module) else found
        self.wants_progress = "progress" in inspect.signature(signed).parameters
        called = f"{self.label}, called with (model, images, labels, radius)"
        check_call(called, signed, *[None] * 4, **given | self._extras())
        self.method = partial(found, **given)

    def epoch(self) -> tuple[float, float]:
        self._seed_other_libraries()
        return super().epoch()

    def step(self, batch: Batch) -> Batch:
        images, labels = self._laid_out(batch.pixels / 255), batch.labels
        with self._watching() as outputs, user_code.blaming(self.label):
            copies = images.clone(), labels.clone()  # the method may change them in place
            result = self.method(self.model, *copies, self.radius, **self._extras())
            self.model.train()
            diverged = bool(outputs) and not outputs[0].isfinite().all()
            adversarial, loss = self._unpacked(result, images)
            if not diverged:  # which ends the run with a flag, as it does for any method
                self._check(adversarial, images)
            if loss is None:
                loss = cross_entropy(self.model(self._laid_out(adversarial)), labels)
            whole = [logits for logits in outputs if len(logits) == len(labels)]
            self._learn(batch, loss, whole[-1] if whole else self._logits(adversarial))
        self.images_seen += len(labels)
        return batch

    def passes(self) -> float:
        return self.backward_rows / self.images_seen

    def state(self) -> dict[str, Any]:
        """Empty if the method holds something that could not be loaded safely."""
        buffer = io.BytesIO()
        try:
            torch.save(getattr(self.instance, "__dict__", {}), buffer)
            _attributes(buffer.getvalue())
        except Exception:  # pickling can fail in any number of ways
            log.info("%s holds more than tensors and numbers; a kill would restart it", self.label)
            return {}
        counts = [self.backward_rows, self.images_seen]
        return super().state() | {"method": buffer.getvalue(), "counts": counts}

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self.backward_rows, self.images_seen = state["counts"]
        getattr(self.instance, "__dict__", {}).update(_attributes(state["method"]))

    def _extras(self) -> dict[str, float]:
        return {"progress": self.steps_taken / len(self.levels)} if self.wants_progress else {}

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

        def watch(model: nn.Module, inputs: object, logits: Tensor) -> None:
            outputs.append(logits.detach())
            if logits.requires_grad:
                logits.register_hook(count)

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
        if pair and not (isinstance(loss, Tensor) and loss.ndim == 0 and loss.requires_grad):
            raise InputError(
                f"The loss from {self.label} must be a tensor of one number, such as a mean, that "
                "is not detached."
            )
        return adversarial.detach().to(images), loss

    def _check(self, adversarial: Tensor, images: Tensor) -> None:
        change = (adversarial - images).abs().max()
        low, high, furthest = torch.stack([*adversarial.aminmax(), change]).tolist()
        if not -ROUNDING <= low <= high <= 1 + ROUNDING:
            raise InputError(
                f"{self.label} returned pixels from {low:.4g} to {high:.4g}. It must return the "
                "images, not the perturbation, with no NaN and clamped to [0, 1]."
            )
        if self.bounded and furthest > self.radius + ROUNDING:
            raise InputError(
                f"{self.label} moved a pixel by {furthest:.4g}, but the radius is "
                f"{self.radius:.4g}. Clamp the perturbation to that, or set project: false on the "
                "method if it is meant to train beyond the radius."
            )


def _attributes(saved: bytes) -> dict[str, Any]:
    """Each tensor returns to the device that it was on."""
    return torch.load(io.BytesIO(saved), weights_only=True)
