"""Evaluate a trained network under PGD with restarts, by the strict rule and by Wong's."""

from pathlib import Path
from typing import Any

import pandas as pd
import torch
from torch import Tensor, nn

from advrepro.attacks.pgd import PGD
from advrepro.attacks.masking import check_masking
from advrepro.core.code_hash import code_hash
from advrepro.attacks.settings import PGDSettings
from advrepro.config.schema import Compute
from advrepro.core.fields import Count
from advrepro.models.settings import Network
from advrepro.data.dataset import read_record
from advrepro.core.errors import NonFiniteModelError
from advrepro.attacks.evaluation import evaluate
from advrepro.jobs.chunks import Result, chunk_size, in_chunks
from advrepro.jobs.command import run
from advrepro.jobs.runs import NO_ANSWER, as_tensors, options, save_run
from advrepro.runs.samples import draw
from advrepro.runs.saved_state import SAVE_SECONDS, resumable
from advrepro.models.build import load_trained
from advrepro.core.progress import log

RULES = ["clean", "wong", "strict"]


def under_both_rules(
    model: nn.Module,
    images: Tensor,
    labels: Tensor,
    attack: PGDSettings,
    seed: int,
    how: dict[str, Any],
) -> Result:
    first = PGD(**attack.model_dump() | {"keep": "first"})
    strict = evaluate(model, images, labels, first, seed, **how)
    wong, costs = strict.predicted.clone(), strict.costs()
    # Both rules start from the same points, so an image never fooled stands under both.
    if (fooled := strict.fooled).any():
        by_loss = PGD(**attack.model_dump() | {"keep": "highest_loss"})
        again = evaluate(model, images[fooled], labels[fooled], by_loss, seed, **how)
        wong[fooled] = again.predicted
        costs["seconds"] += again.seconds
        costs["warmup_seconds"] += again.warmup_seconds
        costs["passes"] += again.passes * (1 - strict.accuracy)
    table = pd.DataFrame({"clean": strict.clean, "wong": wong, "strict": strict.predicted})
    return Result(table, strict.dtype, costs)


def main(
    attack: PGDSettings,
    network: Network,
    count: int | None,
    seed: int,
    compute: Compute,
    images: Path,
    weights: Path,
    rows: Path,
    chunk: Count | None = None,
    save_seconds: float = SAVE_SECONDS,
) -> None:
    how = options(compute)
    device, data = how["device"], read_record(images)
    model = load_trained(network, data, weights, device)
    indices, sample = draw(images, "test", count, seed)
    sources, labels = as_tensors(sample)

    def work(part: slice) -> Result:
        return under_both_rules(model, sources[part], labels[part], attack, seed, how)

    settings: dict[str, Any] = {"attack": attack, "network": network, "images": count}
    settings |= {"seed": seed, "compute": compute}
    code = code_hash("advrepro.jobs.robustness")
    size = chunk or chunk_size(model, sources, attack.steps * attack.restarts, device)
    with resumable(rows, settings, code, [images, weights], device, save_seconds) as saved:
        table = pd.DataFrame({"image": indices, "label": sample.labels})
        try:
            table[RULES], dtype, costs = in_chunks(work, len(sources), size, saved)
            masking = check_masking(model, sources, labels, attack, seed, compute.precision)
        except NonFiniteModelError:
            log.info("training diverged, so the network has no answer for any image")
            table[RULES], dtype, costs, masking = NO_ANSWER, torch.float32, {}, None
        for rule in RULES:
            log.info("%s: %.2f%%", rule, 100 * (table[rule] == table["label"]).mean())
        facts = costs | {"data": data, "masking": masking}
        save_run(rows, table, settings, device, dtype, None, saved.earlier_seconds, **facts)


if __name__ == "__main__":
    run(main)
