"""Where a network's code and its starting weights come from."""

import re
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, TypeAdapter, ValidationError

from advrepro.core.fields import expand_path
from advrepro.core.user_code import CodeReference
from advrepro.data.checkpoints import CHECKPOINTS
from advrepro.data.sources import SOURCES

PRE_ACTIVATION = ("preact_resnet18", "wide_resnet28", "wide_resnet34")
BUILT_IN = ("lenet", "convnet", *PRE_ACTIVATION, "resnet18", "resnet50")
LIBRARY_MODEL = r"(?:timm|torchvision)/\w[\w.-]*"
# published: the first paper's LeNet. imagenet: for our ResNets. pretrained: a library's.
NAMED_WEIGHTS = ("random", "pretrained", "imagenet", "published")
DOWNLOADS = "|".join(
    [*(name for name, each in SOURCES.items() if each.downloaded), *CHECKPOINTS, LIBRARY_MODEL]
)

Origin = Literal["built_in", "library", "factory"]


def origin_of(architecture: str) -> Origin:
    if ":" in architecture:
        return "factory"
    return "library" if re.fullmatch(LIBRARY_MODEL, architecture) else "built_in"


def _nearest(typed: str, choices: tuple[str, ...]) -> str:
    return "".join(f" Did you mean {each!r}?" for each in get_close_matches(typed, choices, n=1))


def _check_architecture(name: str) -> str:
    if origin_of(name) == "factory":
        try:
            return TypeAdapter[str](CodeReference).validate_python(name)
        except ValidationError as error:
            raise error.errors()[0]["ctx"]["error"] from None
    if origin_of(name) == "built_in" and name not in BUILT_IN:
        raise ValueError(
            f"is not known.{_nearest(name, BUILT_IN)} The choices are: {', '.join(BUILT_IN)}, "
            "timm/NAME, torchvision/NAME and path/to/file.py:name"
        )
    return name


def _check_weights(name: str) -> str:
    if name in NAMED_WEIGHTS:
        return name
    file = expand_path(name).absolute()
    if not file.is_file():
        raise ValueError(
            f"there is no file {file}.{_nearest(name, NAMED_WEIGHTS)} The choices are: "
            f"{', '.join(NAMED_WEIGHTS)} and a file of weights"
        )
    # Records hold this, so it names no home or checkout.
    for folder, prefix in ((Path.cwd(), "."), (Path.home(), "~")):
        if file.is_relative_to(folder):
            return f"{prefix}/{file.relative_to(folder)}"
    return str(file)


Architecture = Annotated[str, AfterValidator(_check_architecture)]
Weights = Annotated[str, AfterValidator(_check_weights)]
