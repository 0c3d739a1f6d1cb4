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


def as_number(value: object) -> float | None:
    """The number that was typed, be it 0.5, "1e-3" or "8/255", or None."""
    numerator, slash, denominator = str(value).partition("/")
    with suppress(ValueError, ArithmeticError):
        return float(Fraction(numerator) / Fraction(denominator)) if slash else float(numerator)
    return None


def _read_number(value: object) -> object:
    if isinstance(value, str) and (number := as_number(value)) is not None:
        return number
    return _refuse_boolean(value)


def _number_as_name(value: object) -> object:
    return str(value) if type(value) is int else value  # as in --config results_dir=2025


def _expand_home(path: Path) -> Path:
    try:
        return path.expanduser()
    except RuntimeError:
        raise ValueError("names no user's home; your own is ~/, with the slash") from None


def _check_pixel_scale(value: float) -> float:
    if value > 1:
        raise ValueError(f"pixels lie in [0, 1], so this is too large; did you mean {value:g}/255?")
    return value


Real = Annotated[float, BeforeValidator(_read_number)]
Positive = Annotated[Real, Field(gt=0)]
NonNegative = Annotated[Real, Field(ge=0)]
Share = Annotated[Real, Field(ge=0, le=1)]
PixelDistance = Annotated[Positive, AfterValidator(_check_pixel_scale)]
Order = Annotated[Real, Field(gt=0, lt=2)]

Whole = Annotated[int, BeforeValidator(_read_number)]
Count = Annotated[Whole, Field(gt=0)]
CountOrAll = Annotated[Count | None, BeforeValidator(lambda n: None if n == "all" else n)]
Seed = Annotated[Whole, Field(ge=0, lt=2**32)]

Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_.-]*$")]  # becomes part of a file name
Folder = Annotated[Path, BeforeValidator(_number_as_name), AfterValidator(_expand_home)]

Device = Literal["auto", "cpu", "cuda"]
# Of a network on a GPU. auto is float16, except for an attack whose results that would change.
Precision = Literal["auto", "float16", "float32"]
