"""Train a network an epoch at a time, on clean or adversarial batches."""

from copy import deepcopy
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from advrepro.attacks.speed.replay import Replay
from advrepro.core.hardware import has_bfloat16
from advrepro.core.progress import Heartbeat, log_fallback
from advrepro.training.adversary import Carry, ball_for, perturb
from advrepro.training.average import Average
from advrepro.training.batches import Drawn, batch_sizes, shuffled_batches
from advrepro.training.optimiser import Optimiser, schedule
from advrepro.training.settings import Recipe, Threat

SETTLING_BATCHES = 50  # of clean images, which give averaged weights their batch norm's statistics


class Batch(NamedTuple):
    pixels: Tensor  # uint8
    labels: Tensor
    level: Tensor  # the share of the peak rate


class Trainer:
    """`images` are uint8, and they, the labels and the model are on one device.

    `plain` is for code that is not ours, which may view a tensor or branch on one: it keeps the
    usual memory layout, and records no CUDA graph.
    """

    def __init__(
        self,
        model: nn.Module,
        images: Tensor,
        labels: Tensor,
        recipe: Recipe,
        threat: Threat | None = None,
        seed: int = 0,
        half: bool = False,
        plain: bool = False,
    ) -> None:
        self.plain = plain
        self.model = model if plain else model.to(memory_format=torch.channels_last)
        self.images, self.labels, self.recipe = images, labels, recipe
        self.device = device = images.device
        self.dtype = torch.float16 if half else torch.float32
        if recipe.bfloat16 and has_bfloat16(device):
            self.dtype = torch.bfloat16
        self.criterion = partial(cross_entropy, label_smoothing=recipe.label_smoothing)
        self.average = Average(self.model) if recipe.average_weights else None
        self.repeats = threat.method.replays if threat else 1  # of each batch
        self.sizes = batch_sizes(len(images), recipe.batch_size)
        self.levels = schedule(recipe, recipe.epochs * len(self.sizes) * self.repeats).to(device)
        self.steps_taken = 0
        self.optimiser = Optimiser(model, recipe, half=self.dtype == torch.float16)
        self.generator = torch.Generator(device).manual_seed(seed)
        self.totals = torch.zeros(2, device=device)  # loss and right answers, this epoch
        self.threat = threat
        self.replays: dict[int, Replay[Batch]] = {}

        # Noise has its own stream, so that all methods see the same batches under one seed.
        self.noise_generator = torch.Generator(device).manual_seed(seed + 2**31)
        self.noise = torch.zeros_like(images[: self.sizes[0]], dtype=torch.float32).contiguous(
            memory_format=torch.channels_last
        )
        start = ball_for(threat).clip(self._draw_noise()) if threat else self._draw_noise()
        self.carry = Carry(start.clone(), torch.zeros_like(self.noise))

    @property
    def result(self) -> nn.Module:
        """The network that is evaluated and saved."""
        return self.average.model if self.average else self.model

    def warm_up(self) -> None:
        """On a GPU, record a step of each size, then undo what those steps changed."""
        if self.plain or self.device.type != "cuda":
            return
        weights, carry = deepcopy(self.model.state_dict()), deepcopy(self.carry)
        self.model.train()
        try:
            self.replays = {
                size: Replay(self.step, self._example(size)) for size in set(self.sizes)
            }
        except Exception as error:
            log_fallback("Recording a CUDA graph", error)
        self.model.load_state_dict(weights)
        self.optimiser.forget()
        for buffer, saved in zip(self.carry, carry, strict=True):
            buffer.copy_(saved)

    def epoch(self) -> tuple[float, float]:
        """The mean loss and the accuracy, on the images as they were trained on."""
        self.model.train()
        self.totals.zero_()
        heartbeat = Heartbeat()
        data = self.images, self.labels, self.recipe.batch_size, self.recipe.augment
        for number, drawn in enumerate(shuffled_batches(*data, self.generator), 1):
            for _ in range(self.repeats):
                self._take(drawn, self.levels[self.steps_taken])
                if self.average:
                    self.average.update(self.steps_taken)
                self.steps_taken += 1
            heartbeat(f"batch {number} of {len(self.sizes)}")
        if self.average:
            # With a generator of its own, so that averaging changes none of the training's batches.
            fixed = shuffled_batches(*data, torch.Generator(self.device).manual_seed(0))
            self.average.settle(
                self._laid_out(x.pixels / 255) for x in islice(fixed, SETTLING_BATCHES)
            )
        loss, right = (self.totals / self.repeats).tolist()
        return loss / sum(self.sizes), right / sum(self.sizes)

    def step(self, batch: Batch) -> Batch:
        images = batch.pixels / 255
        # One autocast for all of the step's passes, so that the weights are cast only once.
        with self._autocast():
            if self.threat:
                images = images + self._perturbation(self.threat, images, batch.labels)
            logits = self.model(self._laid_out(images))
            loss = self.criterion(logits, batch.labels)
        self.optimiser.step(loss, batch.level)
        self._tally(batch, loss, logits)
        return batch

    def passes(self) -> float:
        """Backward passes for each image in an epoch."""
        return self.repeats * (1 + (self.threat.method.steps if self.threat else 0))

    def state(self) -> dict[str, Any]:
        """All that one epoch leaves to the next. The tensors are the trainer's own, not copies."""
        return {
            "model": self.model.state_dict(),
            "average": self.average and self.average.model.state_dict(),
            "optimiser": self.optimiser.state(),
            "steps_taken": self.steps_taken,
            "carry": list(self.carry),
            "random": [generator.get_state() for generator in self._generators()],
        }

    def restore(self, state: dict[str, Any]) -> None:
        """Call after `warm_up`, whose graphs hold the addresses of the tensors overwritten here."""
        self.model.load_state_dict(state["model"])
        if self.average:
            self.average.model.load_state_dict(state["average"])
        self.optimiser.restore(state["optimiser"])
        self.steps_taken = state["steps_taken"]
        for buffer, saved in zip(self.carry, state["carry"], strict=True):
            buffer.copy_(saved)
        for generator, saved in zip(self._generators(), state["random"], strict=True):
            generator.set_state(saved)

    def _example(self, size: int) -> Batch:
        pixels = self.images[:size].contiguous(memory_format=torch.channels_last)
        return Batch(pixels, self.labels[:size], self.totals.new_zeros(()))

    def _laid_out(self, images: Tensor) -> Tensor:
        # Not .contiguous(), which leaves a single channel's strides as they are.
        return images.clone(memory_format=torch.contiguous_format) if self.plain else images

    def _autocast(self, cache_enabled: bool = True) -> torch.autocast:
        return torch.autocast(
            self.device.type, self.dtype, self.dtype != torch.float32, cache_enabled
        )

    def _take(self, drawn: Drawn, level: Tensor) -> None:
        if self.threat and self.threat.method.start in ("uniform", "signs"):
            self._draw_noise()
        self.replays.get(len(drawn.labels), self.step)(Batch(drawn.pixels, drawn.labels, level))

    def _tally(self, batch: Batch | Drawn, loss: Tensor, logits: Tensor) -> None:
        right = (logits.argmax(1) == batch.labels).sum()
        self.totals += torch.stack([loss.detach() * len(batch.labels), right])

    def _generators(self) -> list[torch.Generator]:
        generators = [self.generator, self.noise_generator, torch.default_generator]
        if self.device.type == "cuda":
            generators.append(torch.cuda.default_generators[self.device.index])
        return generators

    def _perturbation(self, threat: Threat, images: Tensor, labels: Tensor) -> Tensor:
        size = len(images)  # a short batch uses, and updates, only the first slots
        carried = Carry(*(buffer[:size] for buffer in self.carry))
        found = perturb(threat, partial(self._gradient, labels), images, carried, self.noise[:size])
        for buffer, value in zip(carried, found, strict=True):
            buffer.copy_(value)
        return found.delta

    def _gradient(self, labels: Tensor, images: Tensor) -> Tensor:
        """In training mode, as in Wong's code, so batch norm learns from attack passes too."""
        loss = cross_entropy(self.model(self._laid_out(images.requires_grad_())), labels)
        return torch.autograd.grad(self.optimiser.scaler.scale(loss), images)[0]

    def _draw_noise(self) -> Tensor:
        radius = self.threat.radius if self.threat else 0.0
        return self.noise.uniform_(-radius, radius, generator=self.noise_generator)
