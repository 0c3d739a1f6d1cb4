"""The base class and the field types that all settings share."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

MOST = 10_000_000  # of anything counted
USUAL_STEP = 0.25  # of PGD, in radii
IN_RADII = "is measured in radii, not pixels: 2/255 at a radius of 8/255 is step: 0.25"
VARIABLE = re.compile(r"\$(?:([A-Za-z_]\w*)|\{([^}]*)\}|(\([^)]*\)))")


class Settings(BaseModel):
    """A frozen value that refuses unknown keys."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )


def models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from models_in(argument)


def unchecked(annotation: Any, value: Any) -> Any:
    """Settings of this type from their stored form, with the defaults of any that are newer."""
    if value is None or not (models := list(models_in(annotation))):
        return value
    if get_origin(annotation) is dict:
        return {key: unchecked(get_args(annotation)[1], each) for key, each in value.items()}
    if isinstance(value, list):
        return tuple(unchecked(models[0], each) for each in value)
    if len(models) > 1:
        models = [each for each in models if each.model_fields["kind"].default == value["kind"]]
    fields = models[0].model_fields
    known = (key for key in value if key in fields)
    return models[0].model_construct(
        **{x: unchecked(fields[x].annotation, value[x]) for x in known}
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
    if value == "000":  # what a list makes of the end of 1,000
        raise ValueError("write 1000, with no comma")
    if isinstance(value, str) and re.fullmatch(r"[0-9.]+(,[0-9.]+)+", value):
        raise ValueError("write 1.25 and 1000 with no comma, and a list as [1, 2]")
    if isinstance(value, str) and (number := as_number(value)) is not None:
        return number
    return _refuse_boolean(value)


def _read_whole(value: object) -> object:
    if isinstance(value, str) and re.fullmatch(r"[0-9]{1,3}([.'’\s][0-9]{3})+", value):
        raise ValueError(f"write {re.sub('[^0-9]', '', value)}, with no thousands separator")
    return _read_number(value)


def _read_images(value: object) -> object:
    if isinstance(value, float) and 0 < value <= 1:
        raise ValueError("is a number of images, not a share; write a whole number, or all")
    return None if value == "all" else value


def expand_path(text: str) -> Path:
    """With ~, $NAME and ${NAME} filled in, unless the name with the $ exists as it is."""
    named = re.match(r".*\$[^/]*", text)
    try:
        if named and not Path(named[0]).expanduser().exists():
            text = VARIABLE.sub(_value_of, text)
        return Path(text).expanduser()
    except RuntimeError:
        raise ValueError("names no user's home; your own is ~/, with the slash") from None


def _value_of(variable: re.Match[str]) -> str:
    if not (value := os.environ.get(variable[1] or variable[2] or "")):
        raise ValueError(
            f"{variable[0]} is not a variable that is set; export it, or write the path out"
        )
    return value


def _read_folder(value: object) -> object:
    if value == "":
        raise ValueError("is blank; name a folder, or write . for this one")
    if isinstance(value, int | float):  # a folder may be called 2025, 1.5 or true
        return str(value).lower()
    return expand_path(value) if isinstance(value, str) else value


def check_pixel_scale(value: float) -> float:
    if value > 1:
        raise ValueError(f"pixels lie in [0, 1], so this is too large; did you mean {value:g}/255?")
    return value


def _refuse_pixels(step: object) -> object:
    if re.search(r"/ *25[56]\b", str(step)):
        raise ValueError(IN_RADII)
    return step


def check_reach(steps: int, step: float) -> None:
    """A few steps of the usual length are a quick check, which is meant to be weak."""
    if step < USUAL_STEP and (reach := round(steps * step, 3)) < 1:
        raise ValueError(
            f"{steps} steps of {step:.3g} cover only {reach:.1%} of the radius. "
            f"Raise steps or step, which {IN_RADII}"
        )


def _refuse_repeats(values: tuple[object, ...]) -> tuple[object, ...]:
    if len(set(values)) < len(values):
        raise ValueError("a value is listed twice")
    return values


Distinct = AfterValidator(_refuse_repeats)
Real = Annotated[float, BeforeValidator(_read_number)]
Positive = Annotated[Real, Field(gt=0)]
NonNegative = Annotated[Real, Field(ge=0)]
Share = Annotated[Real, Field(ge=0, le=1)]
PixelDistance = Annotated[NonNegative, AfterValidator(check_pixel_scale)]
InRadii = Annotated[Positive, BeforeValidator(_refuse_pixels)]
Order = Annotated[Real, Field(gt=0, lt=2)]

Whole = Annotated[int, BeforeValidator(_read_whole)]
Count = Annotated[Whole, Field(gt=0, le=MOST)]
CountOrAll = Annotated[Count | None, BeforeValidator(_read_images)]
# A tighter limit starts from Whole too, or a refusal might state the looser one.
Steps = Annotated[Whole, Field(gt=0, le=100_000)]
Repeats = Annotated[Whole, Field(gt=0, le=1000)]
Seed = Annotated[Whole, Field(ge=0, lt=2**32)]
Seeds = Annotated[tuple[Seed, ...], Field(min_length=1, max_length=100), Distinct]

# Becomes part of a file name.
Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_.-]*$", max_length=200)]
Names = Annotated[tuple[Name, ...], Distinct]
Folder = Annotated[Path, BeforeValidator(_read_folder)]

Norm = Literal["linf", "l2"]
Device = Literal["auto", "cpu", "cuda"]
# Of a network on a GPU. auto is float16, except for an attack whose results that would change.
Precision = Literal["auto", "float16", "float32"]
