"""URDF's simple shapes as triangles. Each is centred on the origin, and the round ones lie along Z."""

import numpy as np

from supple.maths.arrays import Floats
from supple.model import Mesh

_AROUND, _QUARTER = 32, 8  # edges in a ring, and from a pole to the equator
_ARC = np.linspace(0, np.pi / 2, _QUARTER + 1)


def box(size: tuple[float, ...]) -> Mesh:
    """With sides of this `size` (3,)."""
    normals = np.concatenate([np.eye(3), -np.eye(3)])
    across = np.roll(normals, 1, axis=1)
    along = np.cross(normals, across)
    corners = normals[:, None] + np.stack([-across - along, across - along, across + along, along - across], axis=1)
    triangles = 4 * np.arange(6)[:, None] + (0, 1, 2, 0, 2, 3)
    return Mesh(corners.reshape(-1, 3) * size / 2, triangles.reshape(-1, 3), normals=normals.repeat(4, axis=0))


def cylinder(radius: float, length: float) -> Mesh:
    """With flat ends."""
    radii, heights = radius * np.array([0, 1, 1, 1, 1, 0]), length / 2 * np.repeat([-1, 1], 3)
    return _revolved(radii, heights, np.pi / 2 * np.repeat([-1, 0, 1], 2))


def capsule(radius: float, length: float) -> Mesh:
    """With half a ball beyond each end of its `length`; a sphere, if that is zero."""
    latitudes = np.concatenate([-_ARC[::-1], _ARC])
    heights = radius * np.sin(latitudes) + length / 2 * np.repeat([-1, 1], len(_ARC))
    return _revolved(radius * np.cos(latitudes).round(12), heights, latitudes)


def _revolved(radii: Floats, heights: Floats, latitudes: Floats) -> Mesh:
    """An outline from the bottom up, swept about Z. Its normals point to `latitudes`."""
    longitudes = np.exp(2j * np.pi * np.arange(_AROUND) / _AROUND)

    def swept(out: Floats, up: Floats) -> Floats:
        rings = np.outer(out, longitudes).ravel()
        return np.column_stack([rings.real, rings.imag, up.repeat(_AROUND)])

    positions = swept(radii, heights)
    below = np.arange(len(positions) - _AROUND)
    after = below - below % _AROUND + (below + 1) % _AROUND
    triangles = np.column_stack([below, after, after + _AROUND, below, after + _AROUND, below + _AROUND]).reshape(-1, 3)
    corners = positions[triangles]
    has_area = (corners != np.roll(corners, 1, axis=1)).any(2).all(1)  # poles and creases repeat their points
    return Mesh(positions, triangles[has_area], normals=swept(np.cos(latitudes), np.sin(latitudes)))
