"""Looping GIF, written a frame at a time with one palette."""

import struct
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from supple.formats.files import replacing
from supple.maths.arrays import Ints
from supple.render.outputs.delays import delays

MAX_FPS = 50  # browsers slow down a frame that is shorter than two hundredths

_CLEAR = 255  # the index for a pixel that stays as it was
_KEEP = 1  # the disposal method that leaves a frame under the next
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"


def write_gif(path: Path, frames: Iterable[Ints], size: tuple[int, int], step: float, samples: Iterable[Ints]) -> None:
    """Write `frames` (height, width, 4), `step` seconds apart, in the colours of a few `samples` of them."""
    palette = _Palette(samples)
    with replacing(path) as stream:
        stream.write(b"GIF89a" + struct.pack("<HHBBB", *size, 0xF7, 0, 0) + palette.table() + _LOOP_FOR_EVER)
        shown = np.full(size[::-1], _CLEAR, np.uint8)
        for pixels, delay in zip(frames, delays(step, 100), strict=False):
            indices = palette.indices(pixels)
            stream.write(_changes(shown, indices, max(delay, 2)))
            shown = indices
        stream.write(b";")


class _Palette:
    """Up to 255 colours. Nothing is dithered: noise would crawl from frame to frame, and treble the file."""

    def __init__(self, samples: Iterable[Ints]) -> None:
        from PIL import Image

        found = [np.unique(_codes(pixels), return_counts=True) for pixels in samples]
        codes, counts = np.concatenate(found, axis=1)
        # By the root of its count, the backdrop gets enough shades and still leaves most to the figure.
        votes = _colors(np.repeat(codes, np.sqrt(counts).astype(int)))
        reduced = Image.fromarray(votes[None, :: 1 + len(votes) // 200_000]).quantize(_CLEAR - 1, kmeans=1)
        chosen = np.reshape(reduced.getpalette() or (), (-1, 3))[: _CLEAR - 1]
        self._colors = np.concatenate([_colors(codes[[counts.argmax()]]), chosen]).astype(np.float32)
        self._nearest = np.full(1 << 24, _CLEAR, np.uint8)  # for every colour, filled in as each is met

    def table(self) -> bytes:
        return self._colors.astype(np.uint8).tobytes().ljust(3 * 256, b"\0")

    def indices(self, pixels: Ints) -> Ints:
        codes = _codes(pixels)
        new = np.unique(codes[self._nearest[codes] == _CLEAR])
        for some in np.array_split(new, 1 + len(new) // 8192):
            self._nearest[some] = ((self._colors**2).sum(1) - _colors(some) @ (2 * self._colors.T)).argmin(1)
        indices: Ints = self._nearest[codes]
        return indices


def _codes(pixels: Ints) -> Ints:
    codes: Ints = pixels.view("<u4")[..., 0] & 0xFFFFFF
    return codes


def _colors(codes: Ints) -> Ints:
    return codes.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]


def _changes(before: Ints, after: Ints, delay: int) -> bytes:
    """A frame that covers only what differs."""
    from PIL import GifImagePlugin, Image

    changed = before != after
    box = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
    # Clear pixels pay where little moves; where the ground does, they only break up the runs.
    choices = (Image.fromarray(indices).crop(box) for indices in (after, np.where(changed, after, np.uint8(_CLEAR))))
    encodings = []
    for image in choices:
        parts = GifImagePlugin.getdata(image, box[:2], duration=10 * delay, disposal=_KEEP, transparency=_CLEAR)
        encodings.append(b"".join(parts))
        parts.clear()  # Pillow's list is in a reference cycle, and would pile up until the collector runs
    return min(encodings, key=len)
