"""An attack race: advrepro against each peer at that peer's best batch size and precision."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import torch
from torch import Tensor, nn

from advrepro import evaluate
from advrepro.attacks.evaluation import classify
from advrepro.attacks.settings import AttackSettings
from advrepro.attacks.target import Attack
from advrepro.core.hardware import Stopwatch, has_bfloat16
from benchmarks.measure import Entrants, Lap
from benchmarks.peers import PEERS, Peer

HOPELESS = 1.5  # a peer this many times slower than the best in the trials sits the race out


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
        with torch.autocast(images.device.type, enabled=self.autocast):
            logits = self.model(images).float()
        self.forward_passes += len(images)
        if logits.requires_grad:
            logits.register_hook(self._count)
        return logits

    def _count(self, slope: Tensor) -> None:
        self.passes += len(slope)


def judged(case: Case, adversarial: Tensor, seconds: float, passes: float) -> Lap:
    """Everyone's images are judged as ours are: in true float32."""
    fooled = classify(case.model, adversarial) != case.labels
    change, left = (adversarial - case.images).flatten(1), 100 - 100 * float(fooled.double().mean())
    l2, linf = change.norm(dim=1)[fooled].mean(), 255 * change.abs().max()
    return Lap(seconds, passes, f"{left:.1f}% left; L2 {l2:.4g}; L∞ {linf:.1f}/255", left=left)


def our_lap(case: Case, attack: Attack, **options: object) -> Lap:
    """The whole call, with its checks, set-up and verdict."""
    clock = Stopwatch(case.images.device)
    with clock.running():
        outcome = evaluate(case.model, case.images, case.labels, attack, **options)
    lap = judged(case, outcome.adversarial, clock.seconds, outcome.passes)
    return replace(lap, result=f"{lap.result}; {str(outcome.dtype).removeprefix('torch.')}")


def peer_lap(case: Case, peer: Peer, batch_size: int, autocast: bool) -> Lap:
    """The attack, and the one pass that tells its user what it achieved."""
    model, clock = Counted(case.model, autocast).eval(), Stopwatch(case.images.device)
    batches = zip(case.images.split(batch_size), case.labels.split(batch_size), strict=True)
    with clock.running():
        found = [peer(model, *batch).detach() for batch in batches]
        with torch.no_grad():
            for batch in found:
                case.model(batch)
    return judged(case, torch.cat(found), clock.seconds, model.passes / len(case.images))


def peer_entrants(case: Case, attack: AttackSettings, trial_steps: int) -> Entrants:
    """Each peer, with and without autocast, as it ran fastest in trials that also warm it up."""
    short = PEERS[attack.kind](attack.model_copy(update={"steps": trial_steps, "restarts": 1}))
    device, trials = case.images.device, {}
    precisions = (False, True) if device.type == "cuda" or has_bfloat16(device) else (False,)
    for (name, peer), autocast, size in product(short.items(), precisions, case.batch_sizes):
        # torchattacks' DeepFool takes one image at a time, whatever the batch.
        count = 1 if (name, attack.kind) == ("torchattacks", "deepfool") else size
        one_batch = replace(case, images=case.images[:count], labels=case.labels[:count])
        repeats = 2 if case.images.is_cuda else 1  # a GPU's first call plans its kernels
        seconds = min(peer_lap(one_batch, peer, size, autocast).seconds for _ in range(repeats))
        trials[name, autocast, size] = seconds / len(one_batch.images)
    entrants = {}
    for (name, peer), autocast in product(PEERS[attack.kind](attack).items(), precisions):
        best = min((key for key in trials if key[:2] == (name, autocast)), key=trials.__getitem__)
        if trials[best] < HOPELESS * min(x for key, x in trials.items() if key[1] == autocast):
            label = f"{name}, batch {best[2]}" + (", autocast" if autocast else "")
            entrants[label] = partial(peer_lap, case, peer, best[2], autocast)
    return entrants
