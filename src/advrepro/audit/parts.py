"""What the audit's attack jobs share: a victim to attack, and work that resumes part by part."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import torch

from advrepro.attacks.target import Attack
from advrepro.papers.audit.quality import examine
from advrepro.config.schema import Compute
from advrepro.models.settings import Network
from advrepro.data.dataset import read_record
from advrepro.attacks.evaluation import evaluate
from advrepro.jobs.runs import as_tensors, options, save_run
from advrepro.runs.samples import Sampled
from advrepro.runs.saved_state import SAVE_SECONDS, resumable
from advrepro.models.build import load_trained
from advrepro.core.progress import log

Part = tuple[pd.DataFrame, dict[str, float]]  # a row per image, and any settings that tuning chose


class Bench:
    def __init__(
        self, network: Network, compute: Compute, images: Path, weights: Path, seed: int
    ) -> None:
        self.files, self.seed, self.how = [images, weights], seed, options(compute)
        # Left to choose, DeepFool alone would get float32, and with it finer changes and more time.
        self.how["precision"] = compute.precision.replace("auto", "float32")
        self.data = read_record(images)
        self.model = load_trained(network, self.data, weights, self.how["device"]).eval()

    def rows(self, attack: Attack, sample: Sampled, batch_size: int | None = None) -> pd.DataFrame:
        indices, chosen = sample
        sources, labels = as_tensors(chosen)
        how: dict[str, Any] = self.how | {"batch_size": batch_size}
        outcome = evaluate(self.model, sources, labels, attack, self.seed, **how)
        rows = examine(self.model, indices, sources, outcome)
        return rows.assign(unusable=outcome.unusable_gradients, half=outcome.dtype == torch.float16)


def in_parts(
    work: Callable[[Any], Part],
    column: str,
    names: Sequence[str | int],
    bench: Bench,
    rows: Path,
    settings: dict[str, Any],
    code: str,
) -> None:
    """Do the parts that no earlier attempt finished, and save them as a run, named in `column`."""
    device = bench.how["device"]
    with resumable(rows, settings, code, bench.files, device, SAVE_SECONDS) as saved:
        done: dict[Any, Any] = saved.load() or {}
        for name in (name for name in names if name not in done):
            table, chosen = work(name)
            done[name] = {key: torch.tensor(x.to_numpy()) for key, x in table.items()}, chosen
            saved.keep(done)
            accuracy = (table["predicted"] == table["label"]).mean()
            log.info("%s %s leaves %.1f%% %s", column, name, 100 * accuracy, chosen or "")
        table = pd.concat(
            pd.DataFrame({column: name} | {key: x.numpy() for key, x in columns.items()})
            for name, (columns, _) in done.items()
        )
        dtype = torch.float16 if table.pop("half").any() else torch.float32
        tuned = {"chosen": {name: chosen for name, (_, chosen) in done.items()}}
        facts: dict[str, Any] = {
            "seconds": table["seconds"].sum(),
            "passes": table["passes"].mean(),
        }
        facts |= {"unusable_gradients": table["unusable"].max(), "data": bench.data}
        settings = settings | (tuned if column == "budget" else {})
        save_run(rows, brief(table), settings, device, dtype, None, saved.earlier_seconds, **facts)


def brief(table: pd.DataFrame) -> pd.DataFrame:
    """Five digits are plenty, and halve the size of the rows."""
    return table.apply(lambda x: x.map("{:.5g}".format) if x.dtype.kind == "f" else x)
