"""Time rivals side by side, and print how they did."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import torch

WEAKER = 2  # points


@dataclass(frozen=True)
class Lap:
    seconds: float
    passes: float  # backward passes per image, and in the race with AutoAttack forward ones too
    result: str  # what was achieved, so that a weaker attack cannot pass for a faster one
    warmup_seconds: float = 0.0  # of training, which a real run pays once for many epochs
    peak_mib: float = 0.0
    left: float = 0.0  # per cent of the images that an attack did not fool


Entrants = dict[str, Callable[[], Lap]]


def with_peak_memory(entrant: Callable[[], Lap], device: torch.device) -> Lap:
    """On a GPU, the peak of its tensors; on a CPU, the peak of the whole process (Linux only)."""
    if device.type == "cuda":
        torch.cuda.reset_peak_memory_stats()
        lap = entrant()
        return replace(lap, peak_mib=torch.cuda.max_memory_allocated() / 2**20)
    Path("/proc/self/clear_refs").write_text("5")
    lap = entrant()
    kib = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return replace(lap, peak_mib=int(kib) / 2**10)


def race(
    title: str, ours: Entrants, peers: Entrants, device: torch.device, rounds: int, passes: int = 0
) -> None:
    """Run everyone in turn, `rounds` times over, and report each one's best lap.

    A peer is shown but not counted if it gives up before `passes`, or leaves clearly more images
    than another peer does, as an attack on the boundary will under autocast.
    """
    laps: dict[str, list[Lap]] = {name: [] for name in ours | peers}
    for _ in range(rounds):
        for name, entrant in (ours | peers).items():
            laps[name].append(with_peak_memory(entrant, device))
    best = {name: min(each, key=lambda lap: lap.seconds) for name, each in laps.items()}
    whole = [best[name] for name in peers if best[name].passes >= passes]
    least = min(lap.left for lap in whole)
    to_beat = min(lap.seconds for lap in whole if lap.left <= least + WEAKER)
    print(f"\n### {title}\n")
    print("| | Seconds | Speed against best peer | First call | Passes | Peak MiB | Result |")
    print("|---|--:|--:|--:|--:|--:|---|")
    for name, lap in best.items():
        first = laps[name][0].seconds + laps[name][0].warmup_seconds
        print(
            f"| {name} | {lap.seconds:.3g} | {to_beat / lap.seconds:.2f} | {first:.3g} "
            f"| {lap.passes:.1f} | {lap.peak_mib:.0f} | {lap.result} |",
            flush=True,
        )
