"""Measure the signs of gradient masking. analysis/flags.py says which values are suspect."""

from torch import Tensor, nn

from advrepro.attacks.ball import ball_of
from advrepro.attacks.evaluation import evaluate
from advrepro.attacks.findings import MaskingChecks
from advrepro.attacks.pgd import PGD
from advrepro.attacks.settings import PGDSettings
from advrepro.core.fields import Precision

IMAGES = 100
STEPS = 50
GROWTH = (1, 2, 4)  # times the evaluation's radius


def check_masking(
    model: nn.Module,
    images: Tensor,
    labels: Tensor,
    attack: PGDSettings,
    seed: int,
    precision: Precision,
) -> MaskingChecks:
    images, labels = images[:IMAGES], labels[:IMAGES]
    most = ball_of(attack).whole(images).radius
    radii = sorted({most, *(min(factor * attack.radius, most) for factor in GROWTH)})
    attacks = [
        PGD(radius=radius, norm=attack.norm, step_size=radius / 10, steps=STEPS, keep="first")
        for radius in radii
    ]
    outcomes = [evaluate(model, images, labels, x, seed, precision=precision) for x in attacks]
    return MaskingChecks(
        images=len(images),
        radii=radii,
        accuracies=[outcome.accuracy for outcome in outcomes],
    )
