"""The attacks. Each is a frozen value, to be run by `advrepro.evaluate`."""

from typing import TYPE_CHECKING

from advrepro.attacks.settings import IMPLEMENTATIONS, implementation

if TYPE_CHECKING:
    from advrepro.attacks.deepfool import DeepFool
    from advrepro.attacks.minimum_norm import DDN, FMN
    from advrepro.attacks.momentum import MIFGSM
    from advrepro.attacks.penalty import CW, FOGDM, GSDM, Descent
    from advrepro.attacks.pgd import FGSM, PGD
    from advrepro.attacks.reference import AutoAttack
    from advrepro.attacks.sieve import Sieve

__all__ = [
    "CW",
    "DDN",
    "FGSM",
    "FMN",
    "FOGDM",
    "GSDM",
    "MIFGSM",
    "PGD",
    "AutoAttack",
    "DeepFool",
    "Descent",
    "Sieve",
]


def __getattr__(name: str) -> object:
    # Imported on first use, so that reading an attack's settings never costs torch's import.
    if name[0].isupper() and name.lower() in IMPLEMENTATIONS:
        return implementation(name.lower())
    raise AttributeError(f"module 'advrepro.attacks' has no attribute {name!r}")
