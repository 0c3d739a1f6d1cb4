"""Attack many images with FOGDM at every order of Figure 7, and compare each image's results."""

from pathlib import Path
from typing import Any

import pandas as pd
import torch

from advrepro.attacks.penalty import FOGDM
from advrepro.papers.audit.optima import settle, share_apart, twins, with_control
from advrepro.audit.parts import Bench, brief
from advrepro.papers.audit.quality import examine, in_8_bits
from advrepro.attacks.settings import FOGDMSettings
from advrepro.config.schema import Compute, OrderSweep
from advrepro.models.settings import Network
from advrepro.data.dataset import SplitName
from advrepro.attacks.evaluation import evaluate
from advrepro.jobs.command import run
from advrepro.jobs.runs import as_tensors, save_run
from advrepro.runs.samples import draw
from advrepro.core.progress import log


def main(
    attack: FOGDMSettings,
    sweep: OrderSweep,
    network: Network,
    split: SplitName,
    count: int,
    seed: int,
    compute: Compute,
    images: Path,
    weights: Path,
    rows: Path,
) -> None:
    bench = Bench(network, compute, images, weights, seed)
    indices, chosen = draw(images, split, count, seed)
    sources, labels = as_tensors(chosen)
    base = attack.model_dump() | {"steps": sweep.steps}
    attacks = [FOGDM(**base | {"order": order}) for order in sweep.orders]
    # In float16, rounding alone could set two orders' results apart.
    outcomes = [evaluate(bench.model, sources, labels, x, precision="float32") for x in attacks]
    by_order = pd.concat(
        examine(bench.model, indices, sources, outcome).assign(order=order)
        for order, outcome in zip(sweep.orders, outcomes, strict=True)
    )

    by_image = []
    for number, (source, label) in enumerate(zip(sources, labels, strict=True)):
        ends = torch.stack([outcome.adversarial[number] for outcome in outcomes])
        settled, norms = settle(bench.model, attack, source, label, with_control(ends))
        columns = {
            "twins": twins(in_8_bits(ends)),
            "apart_before": share_apart(source, ends),
            "apart_after": share_apart(source, settled[:-1]),
            "control_apart": share_apart(source, settled[-2:])[0].expand(len(ends)),
            "gradient_norm": norms[:-1],
        }
        by_image.append(by_order.loc[[number]].assign(**{k: x.numpy() for k, x in columns.items()}))
        log.info("%d of %d images settled", number + 1, len(sources))

    settings: dict[str, Any] = {"attack": attack, "sweep": sweep, "network": network}
    settings |= {"split": split, "images": count, "seed": seed, "compute": compute}
    save_run(
        rows,
        brief(pd.concat(by_image, ignore_index=True)),
        settings,
        bench.how["device"],
        torch.float32,
        data=bench.data,
        seconds=sum(outcome.seconds for outcome in outcomes),
        passes=sweep.steps,
    )


if __name__ == "__main__":
    run(main)
