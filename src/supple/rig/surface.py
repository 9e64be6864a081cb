"""A mesh as a shape: its seams closed, and its separate parts known."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from supple.errors import InvalidValueError, require_extra
from supple.maths import vector
from supple.maths.arrays import Floats, Ints
from supple.model import Mesh

_WELD = 1e-6  # of the whole size
_CANDIDATES, _SAMPLES = 8, 50_000  # triangles among which the nearest is sought; points scattered to find them by


@dataclass(frozen=True, eq=False)
class Surface:
    """Triangles over points that all differ.

    Attributes:
        points: (point, 3) float64.
        triangles: (triangle, 3), none of them repeated or with a repeated corner.
        welded: (vertex,) the point of each vertex that it was made from.
    """

    points: Floats
    triangles: Ints
    welded: Ints

    @staticmethod
    def of(positions: Floats, triangles: Ints) -> Surface:
        """From vertices (vertex, 3) that may be split along seams."""
        from scipy.spatial import KDTree

        distinct, same = np.unique(positions.astype(np.float64), axis=0, return_inverse=True)
        pairs = KDTree(distinct).query_pairs(_WELD * np.ptp(distinct, axis=0).max(), output_type="ndarray")
        _, first, group = np.unique(_groups(pairs, len(distinct)), return_index=True, return_inverse=True)
        welded = group[same.ravel()]
        corners = welded[triangles]
        corners = corners[(corners != np.roll(corners, 1, axis=1)).all(1)]
        return Surface(
            distinct[first], corners[np.sort(np.unique(np.sort(corners), axis=0, return_index=True)[1])], welded
        )

    @staticmethod
    def around(meshes: Sequence[Mesh], positions: Sequence[Floats]) -> Surface:
        """From several meshes, whose vertices are at these `positions`; they are numbered one mesh after another."""
        firsts = np.cumsum([0, *map(len, positions)])
        triangles = [mesh.triangles.astype(np.int64) + first for mesh, first in zip(meshes, firsts, strict=False)]
        return Surface.of(np.concatenate(positions), np.concatenate(triangles))

    @cached_property
    def size(self) -> float:
        """The longest side of its box."""
        return float(np.ptp(self.points, axis=0).max()) or 1.0

    @cached_property
    def parts(self) -> Ints:
        """(point,): the number of the connected part that each is in."""
        return _groups(np.concatenate([self.triangles[:, :2], self.triangles[:, 1:]]), len(self.points))

    @cached_property
    def areas(self) -> Floats:
        """(point,): a third of each triangle that meets there."""
        areas: Floats = np.bincount(self.triangles.ravel(), vector.length(self._sides).repeat(3) / 6, len(self.points))
        return areas

    @cached_property
    def normals(self) -> Floats:
        """(point, 3) of unit length, or zero. A part that is inside out has them turned outward."""
        sums = np.zeros_like(self.points)
        np.add.at(sums, self.triangles, self._sides[:, None])
        middles = self.means(self.points)
        volumes = np.bincount(self.parts, vector.dot(sums, self.points - middles[self.parts]))
        return vector.normalize(sums) * np.where(volumes < 0, -1, 1)[self.parts, None]

    def means(self, values: Floats) -> Floats:
        """(part, n): each part's mean of `values` (point, n), by area."""
        from scipy import sparse

        shares = self.areas + 1e-30
        shares /= np.bincount(self.parts, shares)[self.parts]
        means: Floats = sparse.csr_array((shares, (self.parts, np.arange(len(shares))))) @ values
        return means

    def nearest(self, points: Floats) -> tuple[Ints, Floats]:
        """The triangle (n,) that is nearest to each of `points` (n, 3), and the shares (n, 3) of its corners there."""
        from scipy.spatial import KDTree

        require_extra("trimesh", "rig", "finding the nearest point of a mesh")
        from trimesh.triangles import closest_point, points_to_barycentric

        areas = vector.length(self._sides)
        if not len(solid := np.flatnonzero(areas > 1e-14 * self.size**2)):
            raise InvalidValueError("the mesh has no triangle of any size")
        # Large triangles get more samples, so that one is found wherever it is nearest.
        owners = solid.repeat(1 + (_SAMPLES * areas[solid] / areas.sum()).astype(int))
        shares = np.random.default_rng(0).dirichlet(np.ones(3), len(owners))
        shares[np.diff(owners, prepend=-1) > 0] = 1 / 3
        corners = self.points[self.triangles]
        tree, found = KDTree(np.einsum("nc,nci->ni", shares, corners[owners])), []
        for chunk in np.array_split(np.asarray(points, np.float64), 1 + len(points) // 20_000):
            near = owners[tree.query(chunk, list(range(1, min(_CANDIDATES, len(owners)) + 1)))[1]]
            # trimesh's tolerances are absolute, so it is given everything at one size.
            local = (corners[near] - chunk[:, None, None]).reshape(-1, 3, 3) * (1e3 / self.size)
            spots = closest_point(local, np.zeros((len(local), 3)))
            best = vector.length(spots).reshape(near.shape).argmin(1) + np.arange(len(chunk)) * near.shape[1]
            found.append((near.ravel()[best], points_to_barycentric(local[best], spots[best], "cross").clip(0, 1)))
        return np.concatenate([pair[0] for pair in found]), np.concatenate([pair[1] for pair in found])

    @cached_property
    def _sides(self) -> Floats:
        """(triangle, 3): normals, twice as long as the areas."""
        a, b, c = self.points[self.triangles.T]
        return vector.cross(b - a, c - a)


def _groups(pairs: Ints, count: int) -> Ints:
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components

    links = sparse.coo_array((np.ones(len(pairs), bool), (pairs[:, 0], pairs[:, 1])), (count, count))
    groups: Ints = connected_components(links, directed=False)[1]
    return groups
