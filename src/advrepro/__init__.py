"""A reproduction of the FOGDM and GSDM attacks and of MIRP adversarial training."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from advrepro.attacks.evaluation import Outcome, evaluate
    from advrepro.comparison import compare
    from advrepro.runs.trained import load_model

__all__ = ["Outcome", "compare", "evaluate", "load_model"]
_HOMES = {"compare": "comparison", "load_model": "runs.trained"}


def __getattr__(name: str) -> object:
    # Imported on first use, so that the Snakefile and the report never pay for torch.
    if name in __all__:
        return getattr(import_module(f"advrepro.{_HOMES.get(name, 'attacks.evaluation')}"), name)
    raise AttributeError(f"module 'advrepro' has no attribute {name!r}")
