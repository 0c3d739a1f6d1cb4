"""Run an attack on any model. Devices, batches, modes, checks and the verdict are handled here."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass
from itertools import chain
from typing import Any, get_args

import torch
from torch import Tensor, nn

from advrepro.attacks.aims import chosen_targets
from advrepro.attacks.checks import check_found, check_inputs, check_targets
from advrepro.attacks.findings import Challenge
from advrepro.attacks.inputs import Images, check_in_order, with_labels
from advrepro.attacks.journal import Journal
from advrepro.attacks.losses import lead
from advrepro.attacks.rows import take
from advrepro.attacks.speed.batching import company_size, is_few, pool_size
from advrepro.attacks.speed.copies import most_gradients, worth_trying
from advrepro.attacks.target import Attack, Sources, Target
from advrepro.core.errors import InputError
from advrepro.core.fields import Precision
from advrepro.core.hardware import Stopwatch, pick_device, true_float32
from advrepro.core.progress import Heartbeat
from advrepro.models.checks import FirstPass, check_finite, check_is_module

UNUSABLE_LIMIT = 0.01  # a larger share of zero or NaN gradients draws a warning
BRIEF = 200  # gradients in all, beside which a close check of the model would be felt


@dataclass(frozen=True)
class Outcome:
    adversarial: Tensor
    labels: Tensor
    clean: Tensor  # the model's class for each source image
    predicted: Tensor  # and for each adversarial image
    passes: float  # backward passes per image
    forward_passes: float
    unusable_gradients: float  # the share that were zero or NaN
    seconds: float  # of the attack alone
    warmup_seconds: float
    dtype: torch.dtype  # in which the attack ran the network
    targets: Tensor | None = None  # of a targeted attack
    challenge: Challenge | None = None  # Sieve's

    @property
    def fooled(self) -> Tensor:
        return self.predicted != self.labels

    @property
    def accuracy(self) -> float:
        return float((~self.fooled).double().mean())

    @property
    def clean_accuracy(self) -> float:
        return float((self.clean == self.labels).double().mean())

    @property
    def on_target(self) -> float:
        """The share that reach their target, of the images whose target is not their label."""
        if self.targets is None:
            raise InputError("This attack was not targeted. Give `evaluate` some targets.")
        return float((self.predicted == self.targets)[self.targets != self.labels].double().mean())

    def facts(self) -> dict[str, Any]:
        """For a run's record."""
        names = ("seconds", "warmup_seconds", "passes", "forward_passes", "unusable_gradients")
        challenge = {"challenge": self.challenge.model_dump()} if self.challenge else {}
        return {name: getattr(self, name) for name in names} | challenge


def evaluate(
    model: nn.Module,
    images: Images,
    labels: Tensor | None = None,
    attack: Attack | None = None,
    seed: int = 0,
    *,
    targets: Tensor | None = None,
    device: str | torch.device | None = None,
    batch_size: int | None = None,
    precision: Precision = "auto",
    compile: bool = False,
    journal: Journal | None = None,
) -> Outcome:
    """Attack float NCHW images in [0, 1], and judge the result on the model as it was given.

    A Dataset or DataLoader of (image, label) pairs can stand in for `images` and `labels`.
    `targets` holds a class for each image to reach, in place of any wrong one.
    The work is done on `device`, by default the model's; the results are on the images' device.
    `precision="float32"` stops a search in float16 or bfloat16. `compile=True` trades a warm-up of
    some tens of seconds for faster steps. The model is left as it was found.
    """
    check_is_module(model, "The model")
    if attack is None:
        raise InputError("Name the attack, as in evaluate(model, loader, attack=PGD(radius=0.03)).")
    if targets is not None:
        check_in_order(images)
    images, labels = with_labels(images, labels)
    check_inputs(images, labels)
    if batch_size is not None and batch_size < 1:
        raise InputError(f"batch_size must be at least 1, not {batch_size}.")
    if precision not in get_args(Precision):
        raise InputError(f"precision must be one of {get_args(Precision)}, not {precision!r}.")
    compile = compile and not getattr(attack, "runs_model_as_given", False)
    home = next(chain(model.parameters(), model.buffers(), [images])).device
    device = pick_device(device or home)
    with _attack_conditions(model, device, compile):
        model = model if device == home else deepcopy(model).to(device)
        images, labels = images.detach(), labels.to(images.device, torch.int64, copy=True)
        gradients = most_gradients(attack, len(images))
        whole = gradients <= BRIEF and is_few(images, batch_size)
        first = FirstPass(model, (images if whole else images[:1]).to(device), labels)
        if targets is not None:
            check_targets(targets, labels, first.classes, attack)
        # A long call is refused at once. A brief one looks closer only if something is amiss.
        if gradients > BRIEF:
            first.check_closely()
        aim = getattr(attack, "target", None) if targets is None else targets.to(labels)
        dtypes = worth_trying(first, attack, len(images), precision)
        target = Target(first, len(images), dtypes, compile, batch_size, aim is not None, journal)
        try:
            outcome = _attack_in_pools(target, first, images, labels, attack, seed, aim)
        except RuntimeError:
            first.check_closely()
            raise
    if outcome.unusable_gradients > UNUSABLE_LIMIT:
        warnings.warn(
            f"{outcome.unusable_gradients:.0%} of the input gradients were zero or NaN, so the "
            "accuracy may overstate the model's robustness. Look for steps in the model that have "
            "no gradient, such as rounding, or that saturate.",
            stacklevel=2,
        )
    return outcome


def classify(model: nn.Module, images: Tensor) -> Tensor:
    """The class of each image, as the verdict on an attack would give it."""
    labels = torch.zeros(len(images), dtype=torch.int64, device=images.device)
    return evaluate(model, images.clamp(0, 1), labels, _LeaveAlone()).predicted


class _LeaveAlone:
    runs_model_as_given = True

    def __call__(self, target: Target, sources: Sources, generator: torch.Generator) -> Tensor:
        return sources.images


def _attack_in_pools(
    target: Target,
    tried: FirstPass,
    images: Tensor,
    labels: Tensor,
    attack: Attack,
    seed: int,
    aim: Tensor | str | None,
) -> Outcome:
    adversarial = torch.empty_like(images)
    clean, predicted = torch.empty_like(labels), torch.empty_like(labels)
    classes = (aim if isinstance(aim, Tensor) else labels).clone()  # to leave, or to reach
    clock, heartbeat = Stopwatch(target.device), Heartbeat()
    setup_seconds = target.warmup.seconds

    def attacked(sources: Sources) -> Tensor:
        generator = torch.Generator().manual_seed(seed)  # afresh, so that pooling changes nothing
        with clock.running():
            found = attack(target, sources, generator)
        check_found(found, sources.images)
        return found.detach()

    pool = pool_size(images, target.batch_size, target.device)
    pool = company_size(images) if getattr(attack, "compares_images", False) else pool
    for first in range(0, len(images), pool):
        rows = slice(first, first + pool)
        pixels = images[rows].to(target.device, memory_format=target.layout, copy=True)
        known = len(tried.logits) == len(images)
        logits = tried.logits[rows] if known else target.judge(pixels)
        check_finite(logits, first)
        clean[rows] = logits.argmax(1)
        sources = Sources(pixels, classes[rows].to(target.device), logits)
        if isinstance(aim, str):
            sources = sources._replace(labels=chosen_targets(aim, sources, seed))
            classes[rows] = sources.labels
        found = attacked(sources)
        verdict = _verdict(target, tried, found)
        if target.rough and (close := _narrowly_stand(target, verdict, sources.labels)).any():
            with target.in_full_precision():
                found[close] = attacked(take(sources, close))
            verdict[close] = target.judge(found[close])
        adversarial[rows], predicted[rows] = found, verdict.argmax(1)
        heartbeat(f"{first + len(found):,} of {len(images):,} images attacked")
    unusable, gradients = target.gradient_counts.tolist()
    return Outcome(
        adversarial,
        labels,
        clean,
        predicted,
        passes=target.passes / len(images),
        forward_passes=target.forward_passes / len(images),
        unusable_gradients=unusable / max(gradients, 1),
        seconds=clock.seconds + target.recalled_seconds - (target.warmup.seconds - setup_seconds),
        warmup_seconds=target.warmup.seconds,
        dtype=target.dtype,
        targets=classes if target.targeted else None,
        challenge=target.challenge,
    )


def _verdict(target: Target, tried: FirstPass, found: Tensor) -> Tensor:
    """Unless the model was checked closely, it answers the first image again: alone if that was
    among others, and else among others.
    """
    if tried.checked_closely or len(tried.pixels) > 1:
        verdict = target.judge(found)
        if not tried.checked_closely:
            tried.compare(target.judge(tried.pixels[:1]))
        return verdict
    *batches, last = found.split(target.batch_size)
    with torch.no_grad():
        logits = [target.given(x) for x in (*batches, torch.cat([last, tried.pixels[:1]]))]
    tried.compare(logits[-1][-1:])
    return torch.cat(logits)[:-1]


def _narrowly_stand(target: Target, logits: Tensor, classes: Tensor) -> Tensor:
    """Those that a search in bfloat16 may have missed, being too close for it to tell."""
    near = lead(logits, classes).abs() < target.slack(logits, in_step=True)
    return near & ~target.fooled(logits, classes)


@contextmanager
def _attack_conditions(model: nn.Module, device: torch.device, compile: bool) -> Iterator[None]:
    """Eval mode, gradients on and true float32, whatever the caller had; all undone afterwards."""
    with ExitStack() as stack:
        for module in model.modules():
            if hasattr(module, "training"):  # a frozen TorchScript module has no mode
                stack.callback(setattr, module, "training", module.training)
        with suppress(NotImplementedError):  # nor can an exported one change its mode
            model.eval()
        stack.enter_context(torch.inference_mode(False))
        stack.enter_context(torch.enable_grad())
        stack.enter_context(torch.autocast(device.type, enabled=False))
        stack.enter_context(true_float32())
        if device.type == "cuda":
            stack.enter_context(torch.cuda.device(device))
        if compile:
            from torch._dynamo import config as dynamo
            from torch._functorch import config as functorch

            stack.enter_context(functorch.patch(donated_buffer=False))  # pullbacks reuse buffers
            stack.enter_context(dynamo.patch(recompile_limit=256))  # each setting compiles anew
        yield
