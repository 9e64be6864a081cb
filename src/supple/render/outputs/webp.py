"""Looping WebP. Pillow would hold the whole animation in memory, so it encodes single frames, which are joined here."""

import io
import struct
from collections.abc import Iterable
from pathlib import Path

from supple.errors import file_error
from supple.formats.files import replacing
from supple.maths.arrays import Ints
from supple.render.outputs.delays import delays

MAX_FPS = 90  # browsers slow down a frame of ten milliseconds or less

_QUALITY = 88
_ANIMATED, _NO_BLENDING = 0x02, 0x02
_RIFF_HEADER = 12
_MAX_BYTES = 2**32 - 2


def write_webp(path: Path, frames: Iterable[Ints], size: tuple[int, int], step: float) -> None:
    """Write `frames` (height, width, 4), `step` seconds apart."""
    canvas = _uint24(size[0] - 1, size[1] - 1)
    with replacing(path) as stream:
        stream.write(b"RIFF\0\0\0\0WEBP" + _chunk(b"VP8X", bytes([_ANIMATED, 0, 0, 0]) + canvas))
        stream.write(_chunk(b"ANIM", b"\xff\xff\xff\xff\0\0"))  # on white, for ever
        for pixels, delay in zip(frames, delays(step, 1000), strict=False):
            header = _uint24(0, 0) + canvas + _uint24(delay) + bytes([_NO_BLENDING])
            stream.write(_chunk(b"ANMF", header + _encoded(pixels)))
            if stream.tell() > _MAX_BYTES:
                raise file_error(path, "a WebP file cannot be over 4 GB; write an .mp4")
        length = stream.tell() - 8
        stream.seek(4)
        stream.write(struct.pack("<I", length))


def _encoded(pixels: Ints) -> bytes:
    """The one chunk of a still, opaque picture."""
    from PIL import Image

    still = io.BytesIO()
    Image.fromarray(pixels).convert("RGB").save(still, "WEBP", quality=_QUALITY)
    return still.getvalue()[_RIFF_HEADER:]


def _chunk(name: bytes, body: bytes) -> bytes:
    return name + struct.pack("<I", len(body)) + body + b"\0" * (len(body) % 2)


def _uint24(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)
