"""Single pictures and contact sheets."""

import io
import math
from collections.abc import Iterable

import numpy as np

from supple.errors import InvalidValueError
from supple.maths.arrays import Floats, Ints

MAX_SHEET_SIDE = 8192

_INK, _RULE = (236, 240, 246), (44, 51, 64)


def png_bytes(pixels: Ints) -> bytes:
    """`pixels` (height, width, 3 or 4) as a file."""
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()


def sheet_grid(count: int, size: tuple[int, int]) -> tuple[int, int]:
    """Columns and rows for `count` cells of `size`: about as wide as a screen, with few cells left empty."""

    def awkwardness(columns: int) -> float:
        rows = math.ceil(count / columns)
        return abs(math.log(columns * size[0] / (rows * size[1]) / 1.7)) + 4 * (columns * rows - count) / count

    columns = min(range(1, count + 1), key=awkwardness)
    return checked_grid(columns, math.ceil(count / columns), size, "fewer cells")


def checked_grid(columns: int, rows: int, size: tuple[int, int], cure: str) -> tuple[int, int]:
    """`columns` and `rows`, refused if so many cells of `size` make too large a picture."""
    if max(columns * size[0], rows * size[1]) > MAX_SHEET_SIDE:
        raise InvalidValueError(
            f"a sheet of {columns * size[0]}x{rows * size[1]} is over the limit of {MAX_SHEET_SIDE} pixels a side; "
            f"ask for a smaller size or {cure}"
        )
    return columns, rows


def contact_sheet(frames: Iterable[Ints], times: Floats, size: tuple[int, int]) -> Ints:
    """(height, width, 3): the `frames` in rows, each labelled with its time."""
    from PIL import Image, ImageDraw, ImageFont

    (width, height), (columns, rows) = size, sheet_grid(len(times), size)
    sheet = Image.new("RGB", (columns * width, rows * height), _RULE)
    pen, type_size = ImageDraw.Draw(sheet), max(9, min(size) // 20)
    font = ImageFont.load_default(type_size)
    for i, (pixels, time) in enumerate(zip(frames, times, strict=True)):
        left, top = i % columns * width, i // columns * height
        sheet.paste(Image.fromarray(pixels), (left, top))
        pen.rectangle((left - 1, top - 1, left + width - 1, top + height - 1), outline=_RULE)
        pen.text((left + type_size // 2, top + type_size // 3), f"{time:.2f} s", _INK, font)
    return np.asarray(sheet)
