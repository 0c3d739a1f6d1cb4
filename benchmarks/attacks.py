"""An attack race: advrepro against each peer at that peer's best batch size and precision."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import torch
from torch import Tensor, nn

from advrepro import evaluate
from advrepro.attacks import CW, PGD, DeepFool
from advrepro.attacks.target import Attack, Sources, Target
from advrepro.core.hardware import Stopwatch
from benchmarks.measure import Entrants, Lap
from benchmarks.peers import PEERS, Peer

HOPELESS = 2  # a peer this many times slower than the best in the trials sits the race out


@dataclass(frozen=True)
class Case:
    model: nn.Module  # frozen, in eval mode, and on the images' device
    images: Tensor
    labels: Tensor
    batch_sizes: tuple[int, ...]  # for the peers to choose from


class Counted(nn.Module):
    """Counts a peer's backward passes, and gives it float32 logits under autocast."""

    def __init__(self, model: nn.Module, autocast: bool) -> None:
        super().__init__()
        self.model, self.autocast, self.passes = model, autocast, 0
        self.forward_passes = 0

    def forward(self, images: Tensor) -> Tensor:
        with torch.autocast(images.device.type, torch.float16, self.autocast):
            logits = self.model(images).float()
        self.forward_passes += len(images)
        if logits.requires_grad:
            logits.register_hook(self._count)
        return logits

    def _count(self, slope: Tensor) -> None:
        self.passes += len(slope)


def _leave_alone(target: Target, sources: Sources, generator: torch.Generator) -> Tensor:
    return sources.images


def describe(case: Case, adversarial: Tensor) -> str:
    """Everyone's images are judged as ours are: in true float32."""
    verdict = evaluate(case.model, adversarial, case.labels, _leave_alone, precision="float32")
    fooled = verdict.fooled
    change = (adversarial - case.images).flatten(1)
    l2, linf = change.norm(dim=1)[fooled].mean(), 255 * change.abs().max()
    return f"{100 - 100 * fooled.double().mean():.1f}% left; L2 {l2:.3f}; L∞ {linf:.1f}/255"


def our_lap(case: Case, attack: Attack, **options: object) -> Lap:
    """The whole call, with its checks, set-up and verdict."""
    clock = Stopwatch(case.images.device)
    with clock.running():
        outcome = evaluate(case.model, case.images, case.labels, attack, **options)
    return Lap(clock.seconds, outcome.passes, describe(case, outcome.adversarial))


def peer_lap(case: Case, peer: Peer, batch_size: int, autocast: bool) -> Lap:
    model, clock = Counted(case.model, autocast).eval(), Stopwatch(case.images.device)
    batches = zip(case.images.split(batch_size), case.labels.split(batch_size), strict=True)
    with clock.running():
        adversarial = torch.cat([peer(model, *batch).detach() for batch in batches])
    return Lap(clock.seconds, model.passes / len(case.images), describe(case, adversarial))


def peer_entrants(case: Case, attack: PGD | CW | DeepFool, trial_steps: int) -> Entrants:
    """Each peer as it ran fastest in short trials, which also warm it up."""
    short = PEERS[attack.kind](attack.model_copy(update={"steps": trial_steps, "restarts": 1}))
    precisions = (False, True) if case.images.is_cuda else (False,)
    trials = {}
    for name, peer in short.items():
        for size, autocast in product(case.batch_sizes, precisions):
            # torchattacks' DeepFool takes one image at a time, whatever the batch.
            count = 1 if (name, attack.kind) == ("torchattacks", "deepfool") else size
            one_batch = replace(case, images=case.images[:count], labels=case.labels[:count])
            repeats = 2 if case.images.is_cuda else 1  # a GPU's first call plans its kernels
            seconds = min(peer_lap(one_batch, peer, size, autocast).seconds for _ in range(repeats))
            trials[name, size, autocast] = seconds / len(one_batch.images)
    entrants = {}
    for name, peer in PEERS[attack.kind](attack).items():
        best = min((key for key in trials if key[0] == name), key=trials.__getitem__)
        if trials[best] < HOPELESS * min(trials.values()):
            label = f"{name}, batch {best[1]}" + ", autocast" * best[2]
            entrants[label] = partial(peer_lap, case, peer, *best[1:])
    return entrants
