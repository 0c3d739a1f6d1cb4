"""What an adversarial image is worth: whether it survives being saved, and how much it shows."""

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, max_pool2d

from advrepro.attacks.evaluation import Outcome
from advrepro.attacks.rows import PIXELS
from advrepro.core.hardware import true_float32
from advrepro.models.logits import AsGiven
from advrepro.runs.samples import attack_rows

WINDOW = 7
STROKE_REACH = 2  # pixels
BATCH_PIXELS = 2**21


def in_8_bits(images: Tensor) -> Tensor:
    return (255 * images.clamp(0, 1)).round() / 255


def psnr(sources: Tensor, images: Tensor) -> Tensor:
    return -10 * (images - sources).square().mean(PIXELS).log10()


def ssim(sources: Tensor, images: Tensor) -> Tensor:
    """Wang et al.'s, with scikit-image's defaults: a flat window and sample covariances."""
    side = min(WINDOW, *sources.shape[2:])
    x, y = sources.double(), images.double()
    mx, my, xx, yy, xy = (avg_pool2d(z, side, stride=1) for z in (x, y, x * x, y * y, x * y))
    unbias = side**2 / max(side**2 - 1, 1)
    spread, shared = unbias * (xx - mx * mx + yy - my * my), unbias * (xy - mx * my)
    brightness = (2 * mx * my + 0.01**2) / (mx * mx + my * my + 0.01**2)
    return (brightness * (2 * shared + 0.03**2) / (spread + 0.03**2)).mean(PIXELS).float()


def on_background(sources: Tensor, images: Tensor) -> Tensor:
    """The share of the squared change that lies beyond the reach of every lit pixel."""
    far = max_pool2d(sources, 2 * STROKE_REACH + 1, stride=1, padding=STROKE_REACH) == 0
    change = (images - sources).square()
    return (change * far).sum(PIXELS) / change.sum(PIXELS)


@torch.no_grad()
def _measures(model: nn.Module, sources: Tensor, images: Tensor) -> pd.DataFrame:
    device = next(model.parameters()).device
    sources, images = sources.to(device), images.to(device)
    with true_float32():  # as `evaluate` judges
        rounded = AsGiven(model).eval()(in_8_bits(images)).argmax(1)
    columns = {
        "rounded": rounded,
        "psnr": psnr(sources, images),
        "ssim": ssim(sources, images),
        "outside": ((images < 0) | (images > 1)).float().mean(PIXELS),
        "background": on_background(sources, images),
    }
    return pd.DataFrame({name: column.cpu().numpy() for name, column in columns.items()})


def examine(
    model: nn.Module, indices: NDArray[np.int64], sources: Tensor, outcome: Outcome
) -> pd.DataFrame:
    """A table's row for each image, with these measures and the attack's mean costs."""
    size = max(1, BATCH_PIXELS // sources[0].numel())
    batches = zip(sources.split(size), outcome.adversarial.split(size), strict=True)
    measures = pd.concat([_measures(model, *batch) for batch in batches], ignore_index=True)
    costs = {"passes": outcome.passes, "seconds": outcome.seconds / len(sources)}
    return attack_rows(indices, sources, outcome).join(measures).assign(**costs)
