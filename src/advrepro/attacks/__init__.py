"""The attacks. Each is a frozen value, to be run by `advrepro.evaluate`."""

from advrepro.attacks.deepfool import DeepFool
from advrepro.attacks.penalty import CW, FOGDM, GSDM
from advrepro.attacks.pgd import PGD

__all__ = ["CW", "FOGDM", "GSDM", "PGD", "DeepFool"]
