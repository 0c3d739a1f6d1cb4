"""The attacks. Each is a frozen value, to be run by `advrepro.evaluate`."""

from advrepro.attacks.deepfool import DeepFool
from advrepro.attacks.minimum_norm import DDN, FMN
from advrepro.attacks.momentum import MIFGSM
from advrepro.attacks.penalty import CW, FOGDM, GSDM, Descent
from advrepro.attacks.pgd import PGD

__all__ = ["CW", "DDN", "FMN", "FOGDM", "GSDM", "MIFGSM", "PGD", "DeepFool", "Descent"]
