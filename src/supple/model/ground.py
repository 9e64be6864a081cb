"""Uneven ground, given as a function or as triangles."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError
from supple.maths import vector
from supple.maths.arrays import Floats, Ints, frozen
from supple.model.mesh import Mesh

Terrain: TypeAlias = Callable[[Floats, Floats], ArrayLike] | Mesh | Sequence[Mesh]

_CELLS_A_FACE, _FEWEST_CELLS = 2, 1024
_MOST_LISTINGS = 32  # of a face in the cells, on average; large faces among small ones make the grid coarser
_WALL = 1e-6  # the upward part of a unit normal


class Grid(NamedTuple):
    """Triangles seen from above, listed under each square cell that their boxes touch."""

    corner: Floats  # (2,): the least x and z
    cell: float
    shape: Ints  # (2,)
    starts: Ints  # (cell + 1,) into `listed`
    listed: Ints  # the highest first
    faces: Floats  # (face, 10): a corner; the rates along x and z of two barycentric weights and of y; the greatest y


class Ground:
    """Heights in the world: of a function `f(x, z)` on arrays, or of meshes whose positions are in the world."""

    def __init__(self, terrain: Terrain) -> None:
        meshes = [terrain] if isinstance(terrain, Mesh) else terrain
        self._surface: Callable[[Floats, Floats], ArrayLike] | Grid
        if callable(meshes):
            self._surface = meshes
        elif isinstance(meshes, Sequence) and len(meshes) and all(isinstance(mesh, Mesh) for mesh in meshes):
            self._surface = _gridded(np.concatenate([mesh.positions[mesh.triangles] for mesh in meshes], dtype=float))
        else:
            raise InvalidValueError(
                f"the ground must be a function f(x, z) of arrays, a Mesh or a list of them, not {terrain!r:.80}"
            )

    def heights(self, x: Floats, z: Floats, under: Floats | float = np.inf) -> Floats:
        """Float64 in the shape of `x` and `z`; NaN where there is no ground. A mesh gives its highest face `under`."""
        if not isinstance(self._surface, Grid):
            return _called(self._surface, x, z)
        from supple.model import ground_kernels

        x, z, under = np.broadcast_arrays(x, z, under)
        out = np.empty(x.shape)
        x, z, under = (frozen(values, np.float64).ravel() for values in (x, z, under))
        ground_kernels.heights(self._surface, x, z, under, out.ravel())
        return out


def _called(function: Callable[[Floats, Floats], ArrayLike], x: Floats, z: Floats) -> Floats:
    try:
        given = np.asarray(function(x, z))
        heights = np.broadcast_to(given, np.shape(x)).astype(np.float64, casting="same_kind")
    except (TypeError, ValueError) as error:
        raise InvalidValueError(
            f"the ground's function must take arrays x and z and give a height for each; try numpy.vectorize ({error})"
        ) from error
    heights[np.isinf(heights)] = np.nan
    return heights


def _gridded(corners: Floats) -> Grid:
    """Of triangles (face, 3, 3), wound either way."""
    normals = vector.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    corners = corners[np.abs(normals[:, 1]) > _WALL * vector.length(normals)]
    if not len(corners):
        raise InvalidValueError("the ground's mesh has no face to stand on; +Y must be up")
    corners = corners[np.argsort(-corners[..., 1].max(1))]
    edges, plan = corners[:, 1:] - corners[:, :1], corners[..., ::2]
    weights = np.linalg.inv(edges[..., ::2].swapaxes(1, 2))
    slopes = np.einsum("fe,fea->fa", edges[..., 1], weights)
    faces = np.hstack([corners[:, 0], weights.reshape(-1, 4), slopes, corners[..., 1:2].max(1)])

    low, high = plan.min(1), plan.max(1)
    corner, extent, cells = low.min(0), high.max(0) - low.min(0), max(_CELLS_A_FACE * len(faces), _FEWEST_CELLS)
    cell = float(max(np.sqrt(extent.prod() / cells), extent.max() / cells))
    while ((high - low) / cell + 1).prod(1).sum() > _MOST_LISTINGS * cells:
        cell *= 2
    first, last = (((bound - corner) * (1 / cell)).astype(np.int64) for bound in (low, high))
    shape, spans = last.max(0) + 1, last - first + 1
    counts = spans.prod(1)
    face = np.repeat(np.arange(len(faces)), counts)
    row, column = np.divmod(np.arange(len(face)) - (counts.cumsum() - counts)[face], spans[face, 1])
    homes = (first[face, 0] + row) * shape[1] + first[face, 1] + column
    starts = np.append(0, np.bincount(homes, minlength=shape.prod()).cumsum())
    return Grid(corner, cell, shape, starts, face[homes.argsort(kind="stable")], faces)
