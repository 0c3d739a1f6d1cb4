"""Run several attacks on the same images, and store a row for each attack and image."""

from pathlib import Path
from typing import Any

from advrepro.attack_code import attack_code
from advrepro.attacks.settings import runnable
from advrepro.audit.parts import Bench, in_parts
from advrepro.papers.audit.plan import Study
from advrepro.config.schema import Compute
from advrepro.models.settings import Network
from advrepro.data.dataset import SplitName
from advrepro.jobs.command import run
from advrepro.runs.samples import draw


def main(
    study: Study,
    network: Network,
    split: SplitName,
    seed: int,
    compute: Compute,
    images: Path,
    weights: Path,
    rows: Path,
) -> None:
    bench = Bench(network, compute, images, weights, seed)
    sample = draw(images, split, study.images, seed)
    settings: dict[str, Any] = {"study": study, "network": network, "split": split}
    in_parts(
        lambda name: (bench.rows(runnable(study.attacks[name]), sample, study.batch_size), {}),
        "variant",
        list(study.attacks),
        bench,
        rows,
        settings | {"seed": seed, "compute": compute},
        attack_code("advrepro.jobs.study", study.attacks.values()),
    )


if __name__ == "__main__":
    run(main)
