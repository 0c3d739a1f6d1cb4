"""The base class and the field types that all settings share."""

from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field


class Settings(BaseModel):
    """A frozen value that refuses unknown keys."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )


def _refuse_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false")
    return value


def _read_fraction(value: object) -> object:
    if isinstance(value, str) and "/" in value:
        with suppress(ValueError, ZeroDivisionError):
            numerator, denominator = value.split("/")
            return float(Fraction(numerator) / Fraction(denominator))
    return _refuse_boolean(value)


def _check_pixel_scale(value: float) -> float:
    if value > 1:
        raise ValueError(f"pixels lie in [0, 1], so this is too large; did you mean {value:g}/255?")
    return value


Real = Annotated[float, BeforeValidator(_read_fraction)]
Positive = Annotated[Real, Field(gt=0)]
NonNegative = Annotated[Real, Field(ge=0)]
Share = Annotated[Real, Field(ge=0, le=1)]
PixelDistance = Annotated[Positive, AfterValidator(_check_pixel_scale)]
Order = Annotated[Real, Field(gt=0, lt=2)]

Whole = Annotated[int, BeforeValidator(_refuse_boolean)]
Count = Annotated[Whole, Field(gt=0)]
CountOrAll = Annotated[Count | None, BeforeValidator(lambda n: None if n == "all" else n)]
Seed = Annotated[Whole, Field(ge=0, lt=2**32)]

Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_.-]*$")]  # becomes part of a file name
Folder = Annotated[Path, AfterValidator(Path.expanduser)]

Device = Literal["auto", "cpu", "cuda"]
# Of a network on a GPU. auto is float16, except for an attack whose results that would change.
Precision = Literal["auto", "float16", "float32"]
