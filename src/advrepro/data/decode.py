"""Decode image files of any common kind to square RGB arrays."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from io import BytesIO
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, PngImagePlugin, UnidentifiedImageError

from advrepro.core.errors import InputError
from advrepro.core.progress import Heartbeat
from advrepro.data.listing import name_some

log = logging.getLogger(__name__)

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "PPM", "AVIF")  # known by content
MOST_PIXELS = 250_000_000
Image.MAX_IMAGE_PIXELS = None  # Pillow's own limit would refuse a 200-megapixel phone's photographs
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY  # editors leave megabytes of notes
UNREADABLE = (OSError, ValueError, SyntaxError, EOFError)  # Pillow raises each of these
JPEG_START, JPEG_END = b"\xff\xd8", b"\xff\xd9"


def decode_all(paths: Sequence[Path], size: int, threads: int, as_shown: bool) -> NDArray[np.uint8]:
    """Decode straight into one NCHW array, so that memory holds little else.

    With `as_shown`, EXIF rotation is applied and transparency becomes white; without, both are
    ignored, as in the first paper's code.
    """
    images = np.empty((len(paths), 3, size, size), np.uint8)

    def fill(index: int) -> str | None:
        try:
            image = _open(paths[index], size)
            images[index] = to_array(_as_shown(image) if as_shown else image, size)
        except UNREADABLE as error:
            return _problem(paths[index], error)
        return None

    problems = []
    heartbeat = Heartbeat()
    with ThreadPool(threads) as pool:
        for done, problem in enumerate(pool.imap(fill, range(len(paths)), chunksize=32), 1):
            heartbeat(f"Decoding: {done:,} of {len(paths):,} images")
            if problem:
                problems.append(problem)
    refuse(problems)
    return images


def unopenable(paths: Iterable[Path]) -> list[str]:
    """What is wrong with these files, as far as their headers show."""
    problems = []
    for path in paths:
        try:
            with path.open("rb") as file:
                _header(file)
        except UNREADABLE as error:
            problems.append(_problem(path, error))
    return problems


def refuse(problems: list[str]) -> None:
    if problems:
        raise InputError(f"Replace or remove these unreadable images:{name_some(problems)}")


def _problem(path: Path, error: Exception) -> str:
    if isinstance(error, UnidentifiedImageError):
        return f"{path}: not an image in one of the formats {', '.join(FORMATS)}"
    return f"{path}: {error}"


def to_array(image: Image.Image, size: int) -> NDArray[np.uint8]:
    """Squeeze an image to `size` by `size`, whatever its aspect ratio, with channels first."""
    square = image.convert("RGB").resize((size, size), Image.Resampling.BILINEAR)
    return np.asarray(square).transpose(2, 0, 1)


def _open(path: Path, size: int) -> Image.Image:
    content = path.read_bytes()
    try:
        return _load(content, size)
    except OSError:
        if not content.startswith(JPEG_START):
            raise
    # Pets has a JPEG that ends early. Given an end marker, the decoder fills the rest with grey.
    image = _load(content + JPEG_END, size)
    log.warning("%s ends early; what it holds is used.", path)
    return image


def _header(file: BinaryIO) -> Image.Image:
    image = Image.open(file, formats=FORMATS)
    if image.width * image.height > MOST_PIXELS:
        raise ValueError(f"{image.width} x {image.height} is over {MOST_PIXELS:,} pixels")
    if image.mode == "F":
        raise ValueError("floating-point pixels have no known range")
    return image


def _load(content: bytes, size: int) -> Image.Image:
    image = _header(BytesIO(content))
    side = max(size, 2048)
    image.draft(None, (side, side))  # a huge JPEG is scaled down while it is decoded
    image.load()
    return image


def _turn_upright(image: Image.Image) -> None:
    with suppress(SyntaxError):  # damaged EXIF states no rotation, and harms no pixel
        exif = image.getexif()
        # Pillow writes the other tags back, and fails on those that a camera filled in wrongly.
        for tag in set(exif) - {ExifTags.Base.Orientation}:
            del exif[tag]
        ImageOps.exif_transpose(image, in_place=True)


def _as_shown(image: Image.Image) -> Image.Image:
    _turn_upright(image)
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
        return Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image
