"""Skin weights by heat diffusion: each point is warmed by the nearest bone that it can see from inside, and the
warmth spreads along the surface. The method is Baran and Popovic's.

Meshes that people really have need three things more. Only a point's own part can block its view, so clothes and
armour do not hide the bones. A part that sees no bone is warmed by the skin nearest to it. And the Laplacian is
Sharp and Crane's, which no degenerate or non-manifold triangle upsets.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from supple.maths import vector
from supple.maths.arrays import Bools, Floats, Ints
from supple.rig.rays import Rays
from supple.rig.surface import Surface
from supple.rig.weighting.bones import Bones

if TYPE_CHECKING:
    from scipy import sparse

_HEAT = 2.0  # the more, the narrower the blend at a joint
_SHARPNESS = 1.6  # the power to which warmth is raised, since it trails far along a limb
_LIT = 0.15  # the share of a part that must see bones
_CANDIDATES = 8  # bones that a point tries to see
_TIE = 1e-3
_CHUNK = 2_000_000  # pairs of a point and a bone


def diffuse(surface: Surface, bones: Bones, rays: Rays, count: int, progress: Callable[[str], object]) -> Floats:
    """(point, count): each point's share of each of the joints that own `bones`."""
    from scipy.spatial import KDTree

    progress("finding the bones that each vertex sees")
    sources, distances = _sources(surface, bones, rays, count)
    lit = surface.means(sources.sum(1, keepdims=True))[surface.parts, 0] >= _LIT
    if not lit.any():  # then the bones lie outside, and nearness must do
        lit[:], sources[:] = True, _nearest(surface.points, bones, count)
    progress("spreading the weights")
    laplacian, masses = _laplacian(surface)
    heat = _HEAT * masses / np.maximum(distances, 1e-3 * surface.size) ** 2
    weights = np.zeros((len(lit), count), np.float32)
    weights[lit] = _steady(laplacian[lit][:, lit], (heat * sources.any(1))[lit], sources[lit])
    if not lit.all():
        beside = KDTree(surface.points[lit]).query(surface.points[~lit])[1]
        weights[~lit] = _steady(laplacian[~lit][:, ~lit], heat[~lit], weights[lit][beside])
    weights **= _SHARPNESS
    if len(cold := np.flatnonzero(~(weights.sum(1) > 1e-6))):  # a solve that went wrong must leave no vertex behind
        weights[cold] = _nearest(surface.points[cold], bones, count)
    weights /= weights.sum(1, keepdims=True)
    return weights


def filled_in(surface: Surface, weights: Floats, trusted: Bools) -> Floats:
    """`weights` (point, joint), with those not `trusted` made smooth. A part that has none keeps its own, blurred."""
    laplacian, masses = _laplacian(surface)
    has_some = (np.bincount(surface.parts, trusted) > 0)[surface.parts]
    blur = np.where(trusted, 0.002, np.where(has_some, 100, 0.02)) * surface.size
    return _steady(laplacian, masses / blur**2, weights)


def _sources(surface: Surface, bones: Bones, rays: Rays, count: int) -> tuple[Floats, Floats]:
    """Each point's shares (point, count) of the nearest bones that it sees, and how far those are, or any is."""
    sources, distances = np.zeros((len(surface.points), count), np.float32), np.empty(len(surface.points))
    for rows in np.array_split(np.arange(len(distances)), 1 + len(distances) * len(bones.owners) // _CHUNK):
        points = surface.points[rows]
        ways = bones.nearest(points[:, None])
        spans = vector.length(ways)
        distances[rows] = spans.min(1)
        inward = -vector.dot(ways, surface.normals[rows, None]) / np.maximum(spans, 1e-300)
        spans = np.where(inward >= 0, 2 * spans / (1 + np.abs(inward)), np.inf)  # nearer, if squarely under the skin
        left = np.arange(len(rows))
        for segments in np.argsort(spans)[:, :_CANDIDATES].T:
            left = left[np.isfinite(spans[left, segments[left]])]
            hidden = rays.crosses(points[left], ways[left, segments[left]], surface.parts[rows[left]])
            found, left = left[~hidden], left[hidden]
            distances[rows[found]] = nearest = spans[found, segments[found]]
            point, segment = np.nonzero(np.abs(spans[found] / np.maximum(nearest, 1e-300)[:, None] - 1) < _TIE)
            sources[rows[found[point]], bones.owners[segment]] = 1
    return sources / np.maximum(sources.sum(1, keepdims=True), 1), distances


def _nearest(points: Floats, bones: Bones, count: int) -> Floats:
    chunks = np.array_split(points, 1 + len(points) * len(bones.owners) // _CHUNK)
    segments: Ints = np.concatenate([vector.length(bones.nearest(chunk[:, None])).argmin(1) for chunk in chunks])
    return np.eye(count, dtype=np.float32)[bones.owners[segments]]


def _laplacian(surface: Surface) -> tuple[sparse.csr_array, Floats]:
    """And each point's area; a point in no triangle gets a little."""
    import robust_laplacian
    from scipy import sparse

    count, least = len(surface.points), 1e-12 * surface.size**2
    used, corners = np.unique(surface.triangles, return_inverse=True)
    if not len(used):
        return sparse.csr_array((count, count)), np.full(count, least)
    laplacian, masses = robust_laplacian.mesh_laplacian(surface.points[used], corners.reshape(-1, 3))
    spread = sparse.csr_array((np.ones(len(used)), (used, np.arange(len(used)))), (count, len(used)))
    return sparse.csr_array(spread @ laplacian @ spread.T), spread @ masses.diagonal() + least


def _steady(laplacian: sparse.csr_array, heat: Floats, sources: Floats) -> Floats:
    """(point, joint): the warmth at which what flows in from the `sources` and what spreads are in balance."""
    from scipy import sparse
    from scipy.sparse.linalg import splu

    system = sparse.csc_array(laplacian + sparse.diags_array(heat + 1e-13))
    solver = splu(system, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    warmth = np.zeros(sources.shape, np.float32)
    for column in np.flatnonzero(sources.any(0)):
        warmth[:, column] = solver.solve(heat * sources[:, column])
    return np.maximum(warmth, 0)
