"""What one MD2 or MD3 file holds, in metres with Y up and facing +Z, and the limits on it."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from supple.maths.arrays import Floats, Ints

UNIT = 1 / 32  # metres; it makes the games' players, who are 56 units tall, 1.75 m
AXES = [1, 2, 0]  # the files have X forward, Y to the left and Z up

MAX_BYTES = 128 * 1024**2
MAX_FRAMES = 2_048
MAX_POINTS = 10_000_000  # vertices times frames


class Surface(NamedTuple):
    """Triangles of one skin.

    Attributes:
        skins: the names of the images that the file suggests for it.
        positions: (frame, vertex, 3), as are `normals`.
        uvs: (vertex, 2).
        triangles: (triangle, 3), anticlockwise from outside.
    """

    name: str
    skins: list[str]
    positions: Floats
    normals: Floats
    uvs: Floats
    triangles: Ints


class Tag(NamedTuple):
    """Where another model is attached: `translations` (frame, 3) and `rotations` (frame, 4) in this one's space."""

    name: str
    translations: Floats
    rotations: Floats


@dataclass(frozen=True, eq=False)
class Part:
    """One file's model. `skin_size` is the width and height in pixels that an MD2 file expects of its image."""

    path: Path
    frame_names: list[str]
    surfaces: list[Surface]
    tags: list[Tag]
    skin_size: tuple[int, int] | None = None


def in_metres(points: Floats) -> Floats:
    """A file's points (..., 3) in Supple's unit and axes."""
    return (points[..., AXES] * UNIT).astype(np.float32)
