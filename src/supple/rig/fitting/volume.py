"""A heap of triangles as filled voxels, in which shells, seams and holes no longer show."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from supple.maths import vector
from supple.maths.arrays import Floats, Ints

Mask = NDArray[np.bool_]

_VOXELS = 175  # along the longest side
_SAMPLES_A_VOXEL = 5
_MOST_SAMPLES = 3_000_000
_EVEN_STEPS = np.array([0.7548776662, 0.5698402910])  # powers of the plastic number, which cover a square evenly


@dataclass(frozen=True, eq=False)
class Volume:
    """A grid whose middle voxel lies at the middle of a mesh's box.

    Attributes:
        solid: (x, y, z) whether each voxel is on or inside the mesh.
        core: (x, y, z) up to 1 deep inside, and near 0 in a cape, a blade or a strand of hair.
        middle: (3,) in model space.
        step: the side of a voxel.
    """

    solid: Mask
    core: Floats
    middle: Floats
    step: float

    @staticmethod
    def of(positions: Floats, triangles: Ints) -> Volume:
        """From vertices (vertex, 3), which all belong to triangles and do not all coincide."""
        low, high = positions.min(0), positions.max(0)
        middle, step = (low + high) / 2, float((high - low).max()) / (_VOXELS - 0.5)
        reach = np.rint((high - middle) / step).astype(int)
        samples = _scatter(((positions - middle) / step + reach).astype(np.float32)[triangles])
        shell = np.zeros(2 * reach + 1, bool)
        shell[tuple(np.rint(samples).astype(np.int32).clip(0, 2 * reach).T)] = True
        solid = _filled(shell)
        return Volume(solid, ndimage.uniform_filter(solid.astype(np.float32), 7, mode="constant"), middle, step)


def _scatter(corners: Floats) -> Floats:
    """Points (point, 3) all over triangles (triangle, 3, 3), so close that they miss hardly a voxel."""
    a, ab, ac = corners[:, 0], corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    wanted = _SAMPLES_A_VOXEL * vector.length(vector.cross(ab, ac)) / 2 + vector.length(ab) + vector.length(ac)
    counts = np.ceil(wanted * min(1, _MOST_SAMPLES / (wanted.sum() + 1))).astype(int)
    shares = (np.arange(counts.sum())[:, None] * _EVEN_STEPS % 1).astype(np.float32)
    u, v = np.where(shares[:, :1] + shares[:, 1:] > 1, 1 - shares, shares).T[..., None]
    inner = a.repeat(counts, 0) + u * ab.repeat(counts, 0) + v * ac.repeat(counts, 0)
    return np.concatenate([corners.reshape(-1, 3), inner])


def _filled(shell: Mask) -> Mask:
    """What the shell hides from all sides, and encloses along two axes: the third may run out through a hole."""
    enclosed, hidden = np.zeros(shell.shape, np.uint8), np.ones_like(shell)
    for axis in range(3):
        before = np.logical_or.accumulate(shell, axis)
        enclosed += before & np.flip(np.logical_or.accumulate(np.flip(shell, axis), axis), axis)
        hidden &= before.take([-1], axis)
    return hidden & (enclosed >= 2)
