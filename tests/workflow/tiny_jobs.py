"""The jobs that run a network, at sizes that take a second, called as their commands call them."""

from importlib import import_module

from advrepro.jobs import command

NETWORK = {"architecture": "lenet"}  # it has dropout
RECIPE = {"optimiser": "sgd", "epochs": 4, "batch_size": 30, "rate": 0.05, "peak_at": 0.4}
MIRP = {"steps": 2, "step": 1.25, "decay": 0.1, "start": "carried", "carry_momentum": True}
PGD = {"kind": "pgd", "radius": 0.03, "step_size": 0.01, "steps": 4, "restarts": 2}
COMMON = {"network": NETWORK, "seed": 0, "compute": {"device": "cpu"}}
SETTINGS = {
    "train": {
        "recipe": RECIPE,
        "threat": {"method": MIRP, "radius": 0.03},
        "probe": {"images": 20, "steps": 2},
    },
    "attack": {"attack": PGD, "sample": {"images": 20, "shown": ["3"]}, "chunk": 8},
    "robustness": {"attack": PGD, "count": 20, "chunk": 8},
    "autoattack": {"radius": 0.5, "count": 6, "chunk": 2},  # so wide that its first attack wins
}


def call(job, **arguments):
    main = import_module(f"advrepro.jobs.{job}").main
    command.call(main, **COMMON | SETTINGS[job] | arguments)
