"""Attack many images with FOGDM at every order of Figure 7, and compare each image's results."""

import pandas as pd
import torch

from advrepro.attacks.settings import runnable
from advrepro.core.progress import log
from advrepro.jobs.command import run
from advrepro.papers.audit.optima import settle, share_apart, twins, with_control
from advrepro.papers.audit.quality import examine, in_8_bits
from advrepro.papers.audit.rows import brief
from advrepro.papers.audit.runs import OrderStudy
from advrepro.runs.job import Job, Part
from advrepro.runs.samples import as_tensors, draw


def main(job: Job[OrderStudy]) -> None:
    attack, sweep = job.run.attack, job.run.sweep
    indices, chosen = draw(job.images, job.run.split, job.run.count, job.run.seed)
    sources, labels = as_tensors(chosen)
    # In float16, rounding alone could set two orders' results apart.
    outcomes = [
        job.evaluate(sources, labels, runnable(job.run.at(order)), precision="float32")
        for order in sweep.orders
    ]
    by_order = pd.concat(
        examine(job.model, indices, sources, outcome).assign(order=order)
        for order, outcome in zip(sweep.orders, outcomes, strict=True)
    )

    by_image = []
    for number, (source, label) in enumerate(zip(sources, labels, strict=True)):
        ends = torch.stack([outcome.adversarial[number] for outcome in outcomes])
        settled, norms = settle(job.model, attack, source, label, with_control(ends))
        columns = {
            "twins": twins(in_8_bits(ends)),
            "apart_before": share_apart(source, ends),
            "apart_after": share_apart(source, settled[:-1]),
            "control_apart": share_apart(source, settled[-2:])[0].expand(len(ends)),
            "gradient_norm": norms[:-1],
        }
        by_image.append(by_order.loc[[number]].assign(**{k: x.numpy() for k, x in columns.items()}))
        log.info("%d of %d images settled", number + 1, len(sources))

    facts = {"seconds": sum(outcome.seconds for outcome in outcomes), "passes": sweep.steps}
    job.save(Part(brief(pd.concat(by_image, ignore_index=True)), torch.float32, facts))


if __name__ == "__main__":
    run(main)
