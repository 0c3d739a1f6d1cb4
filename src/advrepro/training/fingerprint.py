"""All that a training job depends on besides its settings and inputs. Imports no torch."""

from functools import cache

from advrepro.core import user_code
from advrepro.core.code_hash import code_hash
from advrepro.training.settings import Method
from advrepro.models.settings import Network
from advrepro.core.checksums import checksum_of

ONLY_WITH_A_THREAT = [
    "training.adversary.perturb",
    "training.probe.accuracies",
    "config.experiments.Check",
]
ONLY_WITH_OWN_METHOD = ["training.own_method.OwnTrainer"]
ONLY_WITH_OWN_MODEL = ["models.own.own_model", "models.trial.try_out"]

_checksum = cache(checksum_of)  # each method and seed asks again


def factory_code(network: Network) -> str:
    return user_code.fingerprint(network.architecture) if network.origin == "factory" else ""


def users_code(network: Network, method: Method | None) -> str:
    weights = _checksum(network.weights_file) if network.weights_file else ""
    own_method = user_code.fingerprint(method.code) if method and method.code else ""
    return factory_code(network) + weights + own_method


def training_code(network: Network, method: Method | None = None) -> str:
    """Our code, less what this job does not run, and the user's code and weights."""
    unused = [
        *(ONLY_WITH_A_THREAT if method is None else []),
        *([] if method and method.code else ONLY_WITH_OWN_METHOD),
        *(ONLY_WITH_OWN_MODEL if network.is_shipped else []),
    ]
    ours = code_hash("advrepro.jobs.train", without=[f"advrepro.{name}" for name in unused])
    return ours + users_code(network, method)
