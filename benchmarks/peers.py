"""Our attacks' settings, as each other library takes them."""

from collections.abc import Callable
from functools import partial

import foolbox
import torchattacks
from adv_lib import attacks as adv_lib
from torch import Tensor, nn

from advrepro.attacks import CW, DDN, FGSM, FMN, MIFGSM, PGD, DeepFool

Peer = Callable[[nn.Module, Tensor, Tensor], Tensor]


def _foolbox(attack: foolbox.Attack, radius: float | None = None) -> Peer:
    def run(model: nn.Module, images: Tensor, labels: Tensor) -> Tensor:
        wrapped = foolbox.PyTorchModel(model, bounds=(0, 1), device=images.device)
        return attack(wrapped, images, labels, epsilons=radius)[1]

    return run


def _torchattacks(kind: type, **settings: object) -> Peer:
    return lambda model, images, labels: kind(model, **settings)(images, labels)


def fgsm_peers(ours: FGSM) -> dict[str, Peer]:
    return {
        "torchattacks": _torchattacks(torchattacks.FGSM, eps=ours.radius),
        "foolbox": _foolbox(foolbox.attacks.FGSM(), ours.radius),
    }


def mifgsm_peers(ours: MIFGSM) -> dict[str, Peer]:
    steps = {"alpha": ours.step_size, "steps": ours.steps, "decay": ours.decay}
    return {"torchattacks": _torchattacks(torchattacks.MIFGSM, eps=ours.radius, **steps)}


def ddn_peers(ours: DDN) -> dict[str, Peer]:
    return {
        "adv-lib": partial(adv_lib.ddn, steps=ours.steps, levels=None),
        "foolbox": _foolbox(foolbox.attacks.DDNAttack(steps=ours.steps)),
    }


def fmn_peers(ours: FMN) -> dict[str, Peer]:
    return {
        "adv-lib": partial(adv_lib.fmn, norm=2, steps=ours.steps),
        "foolbox": _foolbox(foolbox.attacks.L2FMNAttack(steps=ours.steps)),
    }


def l2_pgd_peers(ours: PGD) -> dict[str, Peer]:
    steps = {"alpha": ours.step_size, "steps": ours.steps}
    in_foolbox = foolbox.attacks.L2PGD(abs_stepsize=ours.step_size, steps=ours.steps)
    return {
        "torchattacks": _torchattacks(torchattacks.PGDL2, eps=ours.radius, **steps),
        "foolbox": _foolbox(in_foolbox, ours.radius),
    }


def pgd_peers(ours: PGD) -> dict[str, Peer]:
    if ours.norm == "l2":
        return l2_pgd_peers(ours)

    def with_torchattacks(model: nn.Module, images: Tensor, labels: Tensor) -> Tensor:
        once = torchattacks.PGD(model, ours.radius, ours.step_size, ours.steps)
        attack = torchattacks.MultiAttack([once] * ours.restarts) if ours.restarts > 1 else once
        return attack(images, labels)

    def with_adv_lib(model: nn.Module, images: Tensor, labels: Tensor) -> Tensor:
        settings = {"restarts": ours.restarts, "absolute_step_size": ours.step_size}
        return adv_lib.pgd_linf(model, images, labels, ours.radius, steps=ours.steps, **settings)

    once = foolbox.attacks.LinfPGD(abs_stepsize=ours.step_size, steps=ours.steps)
    return {
        "torchattacks": with_torchattacks,
        "adv-lib": with_adv_lib,
        "foolbox": _foolbox(once.repeat(ours.restarts) if ours.restarts > 1 else once, ours.radius),
    }


def cw_peers(ours: CW) -> dict[str, Peer]:
    shared = {"initial_const": ours.c, "binary_search_steps": 1, "abort_early": False}
    in_foolbox = _foolbox(
        foolbox.attacks.L2CarliniWagnerAttack(steps=ours.steps, stepsize=ours.rate, **shared)
    )

    def with_foolbox(model: nn.Module, images: Tensor, labels: Tensor) -> Tensor:
        found = in_foolbox(model, images, labels)
        return found.where(found.any((1, 2, 3), keepdim=True), images)  # it fails with black

    return {
        "torchattacks": _torchattacks(torchattacks.CW, c=ours.c, steps=ours.steps, lr=ours.rate),
        "adv-lib": lambda *case: adv_lib.carlini_wagner_l2(
            *case, max_iterations=ours.steps, learning_rate=ours.rate, **shared
        ),
        "foolbox": with_foolbox,
    }


def deepfool_peers(ours: DeepFool) -> dict[str, Peer]:
    """Only foolbox can limit the rivals; the others take a gradient for every class."""
    attack = foolbox.attacks.L2DeepFoolAttack(steps=ours.steps, candidates=ours.rivals + 1)
    return {
        "torchattacks": _torchattacks(torchattacks.DeepFool, steps=ours.steps),
        "adv-lib": lambda *case: adv_lib.df(*case, steps=ours.steps),
        "foolbox": _foolbox(attack),
    }


PEERS = {"pgd": pgd_peers, "cw": cw_peers, "deepfool": deepfool_peers}
PEERS |= {"fgsm": fgsm_peers, "mifgsm": mifgsm_peers, "ddn": ddn_peers, "fmn": fmn_peers}
