"""The fingerprint of a job that runs some attacks, and does not depend on the others."""

from collections.abc import Iterable

from advrepro.code_hash import code_hash
from advrepro.config.attacks import IMPLEMENTATIONS, AttackSettings

LISTS_OF_ALL = ["advrepro.config.attacks.AttackSettings", "advrepro.config.attacks.IMPLEMENTATIONS"]


def attack_code(job: str, attacks: Iterable[AttackSettings]) -> str:
    own = (".".join(IMPLEMENTATIONS[attack.kind]) for attack in attacks)
    return code_hash(job, *own, without=LISTS_OF_ALL)
