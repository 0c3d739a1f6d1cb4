"""Signs that a number should not be taken at face value."""

import numpy as np
import pandas as pd

from advrepro.analysis.runs import Run

CONSTANT_SHARE = 0.99
UNUSABLE_SHARE = 0.01
# Wong's early stop looks for a fall of 20 points. A model that never reached 20% cannot fall so
# far, so losing half of the accuracy counts too, once the fall is well above the probe's noise.
LARGE_FALL = 0.2
NOTABLE_FALL = 0.1


def training_flags(run: Run) -> list[str]:
    """What went wrong during training, from its row per epoch."""
    epochs = run.rows.astype(float)
    flags = []
    diverged = epochs.epoch[~np.isfinite(epochs.loss)]
    if len(diverged):
        flags.append(f"diverged in epoch {diverged.iloc[0]:.0f}, when the loss was not finite")
    after, before = epochs.robust_accuracy, epochs.robust_accuracy.shift()
    fall = before - after
    collapsed = fall[(fall > LARGE_FALL) | ((fall > NOTABLE_FALL) & (after < before / 2))]
    if len(collapsed):
        worst = collapsed.index[int(collapsed.argmax())]
        flags.append(
            f"collapsed in epoch {epochs.epoch[worst]:.0f}, when robust accuracy on the probe "
            f"fell from {before[worst]:.0%} to {after[worst]:.0%}"
        )
    return flags


def evaluation_flags(run: Run) -> list[str]:
    """What is wrong with an attacked model, from its row per image."""
    flags = []
    if (run.rows.clean < 0).all():
        flags.append("the network gives no answer, so every image counts as wrong")
    elif _commonest(run.rows.clean) >= CONSTANT_SHARE > _commonest(run.rows.label):
        flags.append(f"collapsed to one answer for {_commonest(run.rows.clean):.0%} of the images")
    if (share := run.record.unusable_gradients) > UNUSABLE_SHARE:
        flags.append(f"{share:.1%} of the attack's gradients were zero or not finite")
    return flags


def _commonest(classes: "pd.Series[int]") -> float:
    return float(classes.value_counts(normalize=True).max())
