"""The fingerprint of a job that runs some attacks, and does not depend on the others."""

from collections.abc import Iterable

from advrepro.core.code_hash import code_hash
from advrepro.attacks.settings import IMPLEMENTATIONS, AttackSettings, OwnSettings
from advrepro.core.user_code import fingerprint

LISTS_OF_ALL = ["advrepro.attacks.settings.AttackSettings", "advrepro.attacks.settings.IMPLEMENTATIONS"]
ONLY_FOR_THIS_HASH = ["advrepro.attacks.settings.OwnSettings", "advrepro.core.user_code.fingerprint"]


def attack_code(job: str, attacks: Iterable[AttackSettings]) -> str:
    chosen = list(attacks)
    ours = (".".join(IMPLEMENTATIONS[attack.kind]) for attack in chosen)
    theirs = (fingerprint(attack.code) for attack in chosen if isinstance(attack, OwnSettings))
    return "-".join([code_hash(job, *ours, without=LISTS_OF_ALL + ONLY_FOR_THIS_HASH), *theirs])
