"""Materials from the colours and images of mesh files and robots."""

import io
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from supple.errors import FileError
from supple.formats.files import read_bytes
from supple.maths.arrays import Floats
from supple.model import Material

_IMAGES = ("PNG", "JPEG", "BMP", "TIFF", "WEBP", "TGA")
_ROUGHNESS = 0.5  # paint and moulded plastic


def linear(rgba: ArrayLike) -> Floats:
    """(..., 4) linear RGBA from RGB or RGBA as a screen shows it, from 0 to 1."""
    shown = np.clip(np.asarray(rgba, np.float64), 0, 1)
    rgb = np.where(shown <= 0.04045, shown / 12.92, ((shown + 0.055) / 1.055) ** 2.4)[..., :3]
    return np.concatenate([rgb, shown[..., 3:4] if shown.shape[-1] > 3 else np.ones_like(shown[..., :1])], axis=-1)


def material(name: str, rgba: ArrayLike, texture: bytes | None = None) -> Material:
    """From a colour as a screen shows it, from 0 to 1."""
    red, green, blue, alpha = linear(rgba)
    alpha = alpha or 1.0  # exporters disagree on which end is opaque, and nobody means a part to be invisible
    mode: Literal["opaque", "blend"] = "opaque" if alpha == 1 else "blend"
    return Material(name=name, color=(red, green, blue, alpha), texture=texture, roughness=_ROUGHNESS, alpha_mode=mode)


def read_image(file: Path) -> bytes | None:
    """The image in a file, as a file that glTF can hold; None if it is unreadable."""
    try:
        with Image.open(io.BytesIO(data := read_bytes(file)), formats=_IMAGES) as image:
            image.load()
            return data if image.format in ("PNG", "JPEG") else encoded(image)
    except (FileError, OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None


def encoded(image: Image.Image) -> bytes:
    """An image as a file that glTF can hold."""
    stream = io.BytesIO()
    if image.format == "JPEG":
        image.convert("RGB").save(stream, "JPEG", quality=95)
    else:
        image.convert("RGBA").save(stream, "PNG", compress_level=1)
    return stream.getvalue()
