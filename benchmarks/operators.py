"""What a step asks of the host. On a GPU each operator is a launch, and each read a wait."""

from collections.abc import Callable
from functools import partial

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from advrepro import evaluate
from advrepro.attacks import CW, DDN, FMN, MIFGSM, PGD
from advrepro.attacks.settings import AttackSettings
from benchmarks.attacks import Case
from benchmarks.peers import PEERS

ATTACKS = {"PGD": PGD(radius=2 / 255), 'PGD, keep="last"': PGD(radius=2 / 255, keep="last")}
ATTACKS |= {"MI-FGSM": MIFGSM(radius=2 / 255), "CW": CW(), "DDN": DDN(), "FMN": FMN()}
READS = {"_local_scalar_dense", "nonzero", "equal", "masked_select"}
LENGTHS = (20, 24)


class Counter(TorchDispatchMode):
    operators = reads = 0

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        name = function.overloadpacket.__name__
        indices = args[1] if name in ("index", "index_put", "index_put_") else ()
        self.reads += name in READS or any(x is not None and x.dtype == torch.bool for x in indices)
        self.operators += not function.is_view
        return function(*args, **kwargs or {})


def per_step(run: Callable[[AttackSettings], object], attack: AttackSettings) -> str:
    """The difference between a longer attack and a shorter leaves out the set-up."""
    counts = []
    for steps in LENGTHS:
        with Counter() as counter:
            run(attack.changed({"steps": steps}))
        counts.append(torch.tensor([counter.operators, counter.reads]))
    operators, reads = (counts[1] - counts[0]) / (LENGTHS[1] - LENGTHS[0])
    return f"{operators:.0f}; {reads:.2g}" if operators else "stopped early"


def _ours(case: Case, attack: AttackSettings) -> None:
    # A plain function's length is unknown, so it gets the faster copy that a GPU always does.
    evaluate(case.model, case.images, case.labels, attack.__call__, precision="float32")


def _theirs(case: Case, name: str, attack: AttackSettings) -> None:
    PEERS[attack.kind](attack)[name](case.model, case.images, case.labels)


def print_counts(case: Case) -> None:
    print(
        "\n### Operators; reads by the host, for each step\n\n| | advrepro | Peers |\n|---|---|---|"
    )
    for title, attack in ATTACKS.items():
        names = PEERS[attack.kind](attack)
        peers = ", ".join(f"{x} {per_step(partial(_theirs, case, x), attack)}" for x in names)
        print(f"| {title} | {per_step(partial(_ours, case), attack)} | {peers} |")
