"""A short job of every kind that uses a GPU, with users' code, and one that is stopped."""

import logging
import signal
from importlib import import_module
from pathlib import Path

import pytest
import torch

from advrepro.config.load import load
from advrepro.config.nested import shipped
from advrepro.core.progress import log
from advrepro.jobs import command, export, prepare
from advrepro.papers import catalogue
from advrepro.runs.kinds import OnNetwork, Victim
from advrepro.runs.plan import job_paths
from advrepro.runs.results import Result
from advrepro.training.baselines.settings import BASELINES

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")

DEVICE = "cuda"
EXAMPLES = Path(__file__).parents[2] / "examples"
SIZES = {"images": 12, "budgets": [10], "tuning_images": 4, "trials": 2, "study_images": 12}
SETTINGS = {
    "device": DEVICE,
    "autoattack": {"images": 4},
    "audit": {"mnist": SIZES, "pets": SIZES, "order_images": 2},
    "methods": {
        "trades": {"code": f"{EXAMPLES}/own_training.py:trades", "arguments": {"steps": 2}}
    },
    "mine": {
        "data": {"source": "digits"},
        "networks": {
            "own": {"architecture": f"{EXAMPLES}/own_model.py:DigitNet"},
            "library": {"architecture": "timm/resnet10t", "weights": "random"},
        },
        "recipe": {"optimiser": "adam", "epochs": 4, "batch_size": 100, "rate": 0.003},
        "radius": 0.1,
        "methods": ["fgsm", "trades"],
        "sample": {"images": 50},
        "evaluation": {"steps": 10},
        "attacks": {
            "own": {"kind": "own", "code": f"{EXAMPLES}/own_attack.py:mi_fgsm", "radius": 0.1},
            "aimed": {"kind": "pgd", "radius": 0.2, "steps": 20, "target": "3"},
            "sieve": {"kind": "sieve", "radius": 1.5, "norm": "l2"},
        },
        "transfer": "aimed",
    },
}
BASELINE = {"radius": 0.1, "methods": list(BASELINES), "evaluation": {"images": 50, "steps": 10}}
OPTIONS = {"average_weights": True, "best_epoch_on": 100, "bfloat16": True, "epochs": 2}
SETTINGS["later"] = BASELINE | {
    "data": {"source": "digits"},
    "network": {"architecture": "convnet"},
    "recipe": SETTINGS["mine"]["recipe"] | OPTIONS,
}
OWN = ["own/trades/seed0/robustness", "own/fgsm/seed0/attacks/own", "own/fgsm/seed0/attacks/sieve"]


class Bench:
    def __init__(self, results):
        self.results, self.config = results, load(shipped(), SETTINGS)
        self.runs = catalogue.plan(self.config)

    def make(self, run, **options):
        for training in getattr(run, "trainings", ()):
            if not training.files(self.results)["record"].exists():
                self.make(training)
        paths = job_paths(run, self.results, self.results)
        if not paths["images"].exists():
            prepare.main(self.config.experiment(run.experiment).data, self.results, paths["images"])
        main = import_module(f"advrepro.jobs.{run.JOB}").main
        command.call(main, **run.model_dump(mode="json") | paths | options)
        return Result(self.results, run.location)


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    return Bench(tmp_path_factory.mktemp("results"))


@pytest.mark.parametrize("kind", [x for x in catalogue.KINDS if issubclass(x, OnNetwork)])
def test_each_kind_of_job(bench, kind, caplog):
    made = bench.make(next(run for run in bench.runs.values() if type(run) is kind))
    assert made.record.device == DEVICE
    assert len(made.rows) > 0
    assert "plain steps" not in caplog.text or kind.RULE == "transfer"  # that has a user's model


@pytest.mark.parametrize("name", OWN)
def test_a_users_model_method_and_attack(bench, name):
    rows = bench.make(bench.runs[f"runs/mine/{name}"]).rows
    attacked = rows["sieve" if "sieve" in rows else "predicted"]
    assert (rows.clean == rows.label).mean() > max(0.5, (attacked == rows.label).mean())


@pytest.mark.parametrize("kind", BASELINES)
def test_a_baseline_learns_with_the_recipes_options(bench, kind):
    rows = bench.make(bench.runs[f"runs/later/{kind}/seed0/robustness"]).rows
    assert (rows.best_clean == rows.label).mean() > 0.5


def test_export(bench, tmp_path):
    run = bench.runs["runs/mnist/attacks/pgd"]
    bench.make(run)
    paths = job_paths(run, bench.results, bench.results)
    export.main(run, paths["images"], paths["weights"], tmp_path)
    assert len(list(tmp_path.glob("adversarial/*.png"))) == run.sample.images


@pytest.mark.parametrize(
    ("location", "line", "options"),
    [
        ("runs/cifar10/mirp/seed0/training", "epoch 2 of", {}),
        ("runs/cifar10/mirp/seed0/robustness", "128 of 300 images under", {"chunk": 128}),
    ],
)
def test_a_stopped_job_resumes(bench, location, line, options, caplog):
    def stop(record):
        if line in record.getMessage():
            signal.raise_signal(signal.SIGTERM)
        return True

    run = bench.runs[location]
    caplog.set_level(logging.INFO, log.name)
    with torch.backends.cudnn.flags(enabled=True, deterministic=True):
        unbroken = bench.make(run, **options).rows
        log.addFilter(stop)
        try:
            with pytest.raises(SystemExit):
                bench.make(run, **options)
        finally:
            log.removeFilter(stop)
        resumed = bench.make(run, **options).rows
    assert "resuming after" in caplog.text
    times = ["seconds"] if isinstance(run, Victim) else []
    assert resumed.drop(columns=times).equals(unbroken.drop(columns=times))
