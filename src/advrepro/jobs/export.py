"""Write an attack's images as PNG, and judge them again as they are read back."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from PIL import Image
from torch import Tensor, nn

from advrepro.attacks.evaluation import Outcome, classify
from advrepro.core.files import atomically
from advrepro.core.progress import log
from advrepro.core.spreadsheets import as_text
from advrepro.jobs.command import run
from advrepro.runs.job import Job
from advrepro.runs.kinds import Attack
from advrepro.runs.samples import as_tensors, attack_rows, draw, runnable_on

CLASS_COLUMNS = ("label", "clean", "predicted")


def write_pngs(images: Tensor, files: list[Path]) -> None:
    levels = (images.clamp(0, 1) * 255).round().to(torch.uint8)
    for pixels, file in zip(levels, files, strict=True):
        file.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels.permute(1, 2, 0).squeeze(2).numpy()).save(file)


def read_pngs(files: list[Path]) -> Tensor:
    arrays = [np.atleast_3d(np.asarray(Image.open(file))) for file in files]
    return torch.from_numpy(np.stack(arrays)).permute(0, 3, 1, 2) / 255


def export(
    model: nn.Module, indices: np.ndarray, sources: Tensor, outcome: Outcome, folder: Path
) -> pd.DataFrame:
    """Write the images, and return rows that describe the files. No class name enters a path."""
    names = {kind: [f"{kind}/{n:05d}.png" for n in indices] for kind in ("adversarial", "source")}
    files = [folder / name for name in names["adversarial"]]
    write_pngs(outcome.adversarial, files)
    write_pngs(sources, [folder / name for name in names["source"]])
    stored = read_pngs(files)
    verdict = replace(outcome, adversarial=stored, predicted=classify(model, stored))
    rows = attack_rows(indices, sources, verdict)
    fooled = {"fooled": verdict.fooled.numpy(), "fooled_in_memory": outcome.fooled.numpy()}
    return pd.DataFrame(names).join(rows).assign(**fooled)


def summary(index: pd.DataFrame) -> pd.DataFrame:
    fooled = {"clean": index["clean"] != index["label"]}
    fooled |= {"in_memory": index["fooled_in_memory"], "png": index["fooled"]}
    rows = [(stage, len(each), each.sum(), 100 * each.mean()) for stage, each in fooled.items()]
    return pd.DataFrame(rows, columns=["stage", "images", "fooled", "per_cent"])


def main(attacked: Attack, images: Path, weights: Path, folder: Path) -> None:
    job, sample = Job(attacked, folder, images, weights), attacked.sample
    indices, chosen = draw(images, sample.split, sample.images, attacked.seed)
    sources, labels = as_tensors(chosen)
    attack, parts = runnable_on(attacked.attack, job.data), []
    # In the attack job's chunks, so that these are the images behind its rows.
    for chunk in job.chunks(sources, attack):
        outcome = job.evaluate(sources[chunk], labels[chunk], attack)
        parts.append(export(job.model, indices[chunk], sources[chunk], outcome, folder))
        log.info("%d of %d images written", chunk.stop, len(sources))

    index = pd.concat(parts, ignore_index=True)
    for column in CLASS_COLUMNS:
        index[f"{column}_name"] = [as_text(job.data.class_name(number)) for number in index[column]]
    for name, table in (("summary.csv", summary(index)), ("index.csv", index)):
        with atomically(folder / name) as draft:
            table.to_csv(draft, index=False)
    shares = 100 * index[["fooled_in_memory", "fooled"]].mean()
    log.info("%s: %.1f%% are misclassified in memory, and %.1f%% as PNG", folder, *shares)


if __name__ == "__main__":
    run(main)
