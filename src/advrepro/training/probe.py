"""Clean and PGD accuracy on a few held-out images. It is logged each epoch, and selects nothing."""

from torch import Tensor, nn

from advrepro.attacks.evaluation import evaluate
from advrepro.attacks.pgd import PGD
from advrepro.attacks.settings import PGDSettings
from advrepro.core.errors import NonFiniteModelError
from advrepro.core.fields import Precision


def accuracies(
    model: nn.Module, images: Tensor, labels: Tensor, settings: PGDSettings, precision: Precision
) -> dict[str, float]:
    attack = PGD(**settings.model_dump() | {"keep": "last", "restarts": 1})
    try:
        outcome = evaluate(model, images, labels, attack, precision=precision)
    except NonFiniteModelError:  # an epoch's last step can ruin the weights and leave a finite loss
        return {}
    return {"clean_accuracy": outcome.clean_accuracy, "robust_accuracy": outcome.accuracy}
