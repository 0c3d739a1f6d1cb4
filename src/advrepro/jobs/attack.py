"""Attack a sample of images, and store a row for each."""

from importlib import import_module
from pathlib import Path

from advrepro.config.attacks import IMPLEMENTATIONS, AttackSettings
from advrepro.config.experiments import Compute, Sample
from advrepro.config.training import Network
from advrepro.data.dataset import read_record
from advrepro.evaluation import evaluate
from advrepro.jobs.command import run
from advrepro.jobs.runs import as_tensors, options, save_run
from advrepro.jobs.samples import attack_rows, draw, first_of_each, pictures
from advrepro.models.build import load_trained
from advrepro.progress import log


def main(
    attack: AttackSettings,
    network: Network,
    sample: Sample,
    seed: int,
    compute: Compute,
    images: Path,
    weights: Path,
    rows: Path,
) -> None:
    how = options(compute)
    data = read_record(images)
    model = load_trained(network, data, weights).to(how["device"])
    module, name = IMPLEMENTATIONS[attack.kind]
    runnable = getattr(import_module(module), name)(**attack.model_dump())

    # The images to draw go first, so that a misnamed class fails before the long part.
    shown, labels = as_tensors(first_of_each(images, sample.split, sample.shown, seed)[1])
    drawn = evaluate(model, shown, labels, runnable, seed, precision=compute.precision)

    indices, chosen = draw(images, sample.split, sample.images, seed)
    sources, labels = as_tensors(chosen)
    outcome = evaluate(model, sources, labels, runnable, seed, **how)
    log.info("%s leaves %.1f%% after %.1f s", name, 100 * outcome.accuracy, outcome.seconds)
    save_run(
        rows,
        attack_rows(indices, sources, outcome),
        {"attack": attack, "network": network, "sample": sample, "seed": seed, "compute": compute},
        how["device"],
        outcome.dtype,
        pictures(shown, drawn),
        data=data,
        **outcome.costs(),
    )


if __name__ == "__main__":
    run(main)
