"""Run a user's attack: a plain function, a class like torchattacks', or one of foolbox's."""

import inspect
from collections.abc import Callable
from copy import deepcopy
from typing import Any, ClassVar, Literal

import torch
from torch import Tensor, nn

from advrepro.attacks.ball import Ball
from advrepro.attacks.checks import check_radius, check_returned
from advrepro.attacks.counted import Counted, seeded
from advrepro.attacks.settings import RADIUS_NAMES, OwnBase
from advrepro.attacks.target import Sources, Target
from advrepro.core.signatures import check_call
from advrepro.core.user_code import blaming, load, short_name


class Own(OwnBase):
    """`code(model, images, labels, **arguments)` returns the adversarial images of one batch."""

    kind: Literal["own"] = "own"
    code: str | Callable[..., Any]
    runs_model_as_given: ClassVar[bool] = True

    def __init__(self, code: str | Callable[..., Any], **fields: Any) -> None:
        super().__init__(**fields | {"code": code})

    def __call__(self, target: Target, sources: Sources, generator: torch.Generator) -> Tensor:
        with target.warmup.running():
            code = load(self.code) if isinstance(self.code, str) else self.code
            with blaming(f"Copying the model for {self._name}"):
                model = Counted(target, deepcopy(target.model))
        found = []
        images, labels = (each.split(target.batch_size) for each in sources[:2])
        for batch, classes in zip(images, labels, strict=True):
            given = batch.clone(memory_format=torch.contiguous_format), classes.clone()
            with seeded(generator, target.device), torch.enable_grad(), blaming(self._name):
                returned = self._run(code, model, *given)
            found.append(self._checked(returned, batch))
        return torch.cat(found)

    @property
    def _name(self) -> str:
        if isinstance(self.code, str):
            return f"The attack {short_name(self.code)}"
        return f"The attack {getattr(self.code, '__name__', type(self.code).__name__)}"

    def _run(self, code: Any, model: nn.Module, images: Tensor, labels: Tensor) -> object:
        if not isinstance(code, type):
            return self._call(code, model, images, labels)
        if not any(base.__module__.startswith("foolbox.") for base in code.__mro__):
            return self._call(code, model)(images, labels)
        from foolbox.models.pytorch import PyTorchModel

        check_call(self._name, code, **self.arguments)
        wrapped = PyTorchModel(model, bounds=(0, 1), device=images.device)
        _, clipped, _ = code(**self.arguments)(wrapped, images, labels, epsilons=self.radius)
        return clipped

    def _call(self, code: Callable[..., Any], *given: object) -> Any:
        """Pass the radius too, under the name that the code has for it."""
        arguments = self.arguments
        if self.radius is not None and arguments.keys().isdisjoint(RADIUS_NAMES):
            taken = [name for name in RADIUS_NAMES if name in inspect.signature(code).parameters]
            arguments = arguments | dict.fromkeys(taken[:1], self.radius)
        check_call(self._name, code, *given, **arguments)
        return code(*given, **arguments)

    def _checked(self, returned: object, sources: Tensor) -> Tensor:
        found = check_returned(self._name, returned, sources)
        if self.bound is not None:
            check_radius(self._name, found - sources, Ball(self.bound, self.norm))
        return found
