"""The fingerprint of a job that runs some attacks, and does not depend on the others."""

from collections.abc import Iterable

from advrepro.code_hash import code_hash
from advrepro.config.attacks import IMPLEMENTATIONS, AttackSettings, OwnSettings
from advrepro.user_code import fingerprint

LISTS_OF_ALL = ["advrepro.config.attacks.AttackSettings", "advrepro.config.attacks.IMPLEMENTATIONS"]
ONLY_FOR_THIS_HASH = ["advrepro.config.attacks.OwnSettings", "advrepro.user_code.fingerprint"]


def attack_code(job: str, attacks: Iterable[AttackSettings]) -> str:
    chosen = list(attacks)
    ours = (".".join(IMPLEMENTATIONS[attack.kind]) for attack in chosen)
    theirs = (fingerprint(attack.code) for attack in chosen if isinstance(attack, OwnSettings))
    return "-".join([code_hash(job, *ours, without=LISTS_OF_ALL + ONLY_FOR_THIS_HASH), *theirs])
