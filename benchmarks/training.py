"""A training race: advrepro against Wong's recipe in plain eager PyTorch."""

from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from advrepro.config.experiment import Experiment
from advrepro.core.hardware import Stopwatch
from advrepro.models.build import standardised
from advrepro.models.preact import preact_resnet18
from advrepro.training.batches import shuffled_batches
from advrepro.training.coded_method import CodedTrainer
from advrepro.training.settings import Threat
from advrepro.training.trainer import Trainer
from benchmarks.measure import Entrants, Lap


class Baseline:
    """The recipe as it is usually written, with autocast if ours has it, and the data in place."""

    def __init__(self, model: nn.Module, experiment: Experiment, threat: Threat) -> None:
        self.model, self.recipe, self.threat = model, experiment.recipe, threat
        self.device = next(model.parameters()).device
        self.sgd = torch.optim.SGD(
            model.parameters(), 0, self.recipe.momentum, weight_decay=self.recipe.weight_decay
        )
        self.scaler = torch.amp.GradScaler(enabled=self.device.type == "cuda", init_scale=2.0**10)
        shape = (self.recipe.batch_size, 3, 32, 32)
        self.delta = torch.empty(shape, device=self.device).uniform_(-threat.radius, threat.radius)
        self.momentum = torch.zeros_like(self.delta)

    def loss(self, images: Tensor, labels: Tensor) -> Tensor:
        with torch.autocast(
            self.device.type, enabled=self.scaler.is_enabled() or self.recipe.bfloat16
        ):
            return cross_entropy(self.model(images), labels)

    def perturbation(self, images: Tensor, labels: Tensor) -> Tensor:
        method, radius, size = self.threat.method, self.threat.radius, len(images)
        delta, momentum = self.delta[:size], self.momentum[:size]
        if method.start == "uniform":
            delta.uniform_(-radius, radius).mul_(method.noise).clamp_(-images, 1 - images)
        for _ in range(method.steps):
            point = (images + delta).requires_grad_()
            self.scaler.scale(self.loss(point, labels)).backward()
            direction = point.grad
            if method.decay:
                direction = direction / (direction.abs().sum((1, 2, 3), keepdim=True) + 1e-12)
                direction = momentum.mul_(method.decay).add_(direction)
            delta.add_(method.step * radius * direction.sign())
            if method.project:
                delta.clamp_(-radius, radius)
            delta.clamp_(-images, 1 - images)
        return delta

    def epoch(self, pixels: Tensor, labels: Tensor) -> float:
        size = self.recipe.batch_size
        half_way = self.recipe.epochs * -(-len(pixels) // size) // 2
        cycle = torch.optim.lr_scheduler.CyclicLR(self.sgd, 0, self.recipe.rate, half_way)
        total = torch.zeros((), device=self.device)
        generator = torch.Generator(self.device).manual_seed(0)
        for batch, classes, *_ in shuffled_batches(pixels, labels, size, True, generator):
            images = batch.contiguous() / 255
            loss = self.loss(images + self.perturbation(images, classes), classes)
            self.sgd.zero_grad()
            self.scaler.scale(loss).backward()
            self.scaler.step(self.sgd)
            self.scaler.update()
            cycle.step()
            total += loss.detach() * len(images)
        return float(total) / len(pixels)


def _model(experiment: Experiment, device: torch.device) -> nn.Module:
    torch.manual_seed(0)
    return standardised(preact_resnet18(), experiment.network.standardise).to(device)


def our_lap(
    experiment: Experiment, threat: Threat, pixels: Tensor, labels: Tensor, plain: bool = False
) -> Lap:
    warmup, clock, gpu = Stopwatch(pixels.device), Stopwatch(pixels.device), pixels.is_cuda
    model = _model(experiment, pixels.device)
    with warmup.running():
        kind, half = (CodedTrainer, False) if threat.method.is_coded else (Trainer, gpu)
        trainer = kind(model, pixels, labels, experiment.recipe, threat, 0, half, plain)
        trainer.warm_up()
    with clock.running():
        loss, _ = trainer.epoch()
    return Lap(clock.seconds, trainer.passes(), f"loss {loss:.3f}", warmup.seconds)


def peer_lap(experiment: Experiment, threat: Threat, pixels: Tensor, labels: Tensor) -> Lap:
    if pixels.is_cuda:  # load and plan the kernels, off the clock
        few = experiment.recipe.batch_size * 2 + len(pixels) % experiment.recipe.batch_size
        Baseline(_model(experiment, pixels.device), experiment, threat).epoch(
            pixels[:few], labels[:few]
        )
    baseline = Baseline(_model(experiment, pixels.device), experiment, threat)
    clock = Stopwatch(pixels.device)
    with clock.running():
        loss = baseline.epoch(pixels, labels)
    return Lap(clock.seconds, threat.method.steps + 1, f"loss {loss:.3f}")


def entrants(
    experiment: Experiment, threat: Threat, pixels: Tensor, labels: Tensor
) -> tuple[Entrants, Entrants]:
    case = (experiment, threat, pixels, labels)
    ours = {"advrepro": partial(our_lap, *case)}
    if threat.method.is_coded:  # none of the three libraries trains by these methods
        return ours, {"the same code, in the usual layout": partial(our_lap, *case, plain=True)}
    return ours, {"plain PyTorch": partial(peer_lap, *case)}
