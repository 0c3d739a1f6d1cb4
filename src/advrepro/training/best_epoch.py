"""Choose an epoch by PGD on training images that are held out for that, and not on test images."""

from dataclasses import dataclass, field

from torch import Tensor, nn

from advrepro.attacks.settings import PGDSettings
from advrepro.core.fields import Precision
from advrepro.training.probe import accuracies


@dataclass
class BestEpoch:
    images: Tensor
    labels: Tensor
    attack: PGDSettings
    precision: Precision
    accuracy: float = -1.0
    weights: dict[str, Tensor] = field(default_factory=dict)

    def consider(self, model: nn.Module) -> float:
        """The model's robust accuracy. Of two equal epochs, the earlier is kept."""
        found = accuracies(model, self.images, self.labels, self.attack, self.precision)
        accuracy = found.get("robust_accuracy", 0.0)
        if accuracy > self.accuracy:
            self.accuracy = accuracy
            self.weights = {key: x.to("cpu", copy=True) for key, x in model.state_dict().items()}
        return accuracy
