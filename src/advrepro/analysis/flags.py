"""Signs that a number should not be taken at face value."""

import numpy as np
import pandas as pd

from advrepro.attacks.findings import MaskingChecks
from advrepro.runs.results import Evaluated, Result

CONSTANT_SHARE = 0.99
UNUSABLE_SHARE = 0.01
NOISE_SHARE = 1e-4  # of the largest logit: more than rounding moves it
UNBOUNDED_SHARE = 0.05  # of the images: a short attack can miss a few on a sound network
# Wong's early stop looks for a fall of 20 points. A model that never reached 20% cannot fall so
# far, so losing half of the accuracy counts too, once the fall is well above the probe's noise.
LARGE_FALL = 0.2
NOTABLE_FALL = 0.1


def training_flags(run: Result) -> list[str]:
    """What went wrong during training, from its row per epoch."""
    epochs = run.rows.astype(float)
    flags = []
    diverged = epochs.epoch[~np.isfinite(epochs.loss)]
    if len(diverged):
        flags.append(f"diverged in epoch {diverged.iloc[0]:.0f}, when the loss was not finite")
    if epoch := collapse_epoch(run):
        before, after = epochs.robust_accuracy[epochs.epoch.between(epoch - 1, epoch)]
        flags.append(
            f"collapsed in epoch {epoch}, when robust accuracy on the probe "
            f"fell from {before:.0%} to {after:.0%}"
        )
    return flags


def collapse_epoch(run: Result) -> int | None:
    """The epoch of the worst catastrophic overfitting, if there was any."""
    after = run.rows.set_index("epoch").robust_accuracy.astype(float)
    before = after.shift()
    fall = before - after
    collapsed = fall[(fall > LARGE_FALL) | ((fall > NOTABLE_FALL) & (after < before / 2))]
    return int(collapsed.index[int(collapsed.argmax())]) if len(collapsed) else None


def evaluation_flags(run: Result | Evaluated) -> list[str]:
    """What is wrong with an attacked model, from its row per image."""
    flags = []
    if (run.rows.clean < 0).all():
        flags.append("the network gives no answer, so every image counts as wrong")
    elif _commonest(run.rows.clean) >= CONSTANT_SHARE > _commonest(run.rows.label):
        flags.append(f"collapsed to one answer for {_commonest(run.rows.clean):.0%} of the images")
    if (share := run.record.unusable_gradients) > UNUSABLE_SHARE:
        flags.append(f"{share:.1%} of the attack's gradients were zero or not finite")
    if (
        (challenge := (run.record.sieve or run.record).challenge)
        and challenge.misled
        and challenge.fooled
    ):
        flags.append(
            "gradients were a poor guide, so Sieve widened its challenge to every survivor, and "
            f"{challenge.fooled:,} more fell"
        )
    return flags + (masking_flags(run.record.masking) if run.record.masking else [])


def masking_flags(checks: MaskingChecks) -> list[str]:
    """Signs of gradient masking (Athalye et al.), under which PGD overstates robustness."""
    flags = []
    if checks.output_noise > NOISE_SHARE:
        flags.append("its outputs are random, and the attack does not average over them")
    *_, unbounded = accuracies = checks.accuracies
    if unbounded > UNBOUNDED_SHARE:
        flags.append(f"{unbounded:.0%} of the images withstand an attack with no bound")
    elif np.diff(accuracies).max(initial=0) > UNBOUNDED_SHARE:
        flags.append("its accuracy rises as the attack's radius grows")
    return flags


def _commonest(classes: "pd.Series[int]") -> float:
    return float(classes.value_counts(normalize=True).max())
