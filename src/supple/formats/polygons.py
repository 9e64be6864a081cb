"""Triangles from polygons, which may be concave and need not be flat."""

import numpy as np

from supple.errors import InvalidValueError
from supple.maths import vector
from supple.maths.arrays import Floats, Ints

MAX_CORNERS = 20_000  # of one polygon

_TRIES_PER_CORNER = 20


def triangulate(points: Floats, starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """(triangle, 3) corners, wound as the polygons are, and (triangle,) the polygon that each is from.

    Args:
        points: (corner, 3) each polygon's corners in turn.
        starts: (polygon,) the first corner of each.
        sizes: (polygon,) how many it has. Points and lines give no triangles.
    """
    if (largest := sizes.max(initial=0)) > MAX_CORNERS:
        raise InvalidValueError(f"a polygon with {largest:,} corners is over the limit of {MAX_CORNERS:,}")
    counts = np.maximum(sizes - 2, 0)
    firsts, triangles = np.cumsum(counts) - counts, np.empty((counts.sum(), 3), np.intp)
    for size in np.unique(sizes[sizes > 2]).tolist():
        chosen = np.flatnonzero(sizes == size)
        own = _split(points[starts[chosen, None] + np.arange(size)])
        triangles[firsts[chosen, None] + np.arange(size - 2)] = starts[chosen, None, None] + own
    return triangles, np.repeat(np.arange(len(sizes)), counts)


def smooth_normals(positions: Floats, triangles: Ints) -> Floats:
    """(vertex, 3) averaged by area, and the same for vertices in the same place, so that no seam shows."""
    _, places = np.unique(positions, axis=0, return_inverse=True)
    a, b, c = positions.astype(np.float64)[triangles.T]
    sums = np.zeros((len(positions), 3))
    np.add.at(sums, places.ravel()[triangles], vector.cross(b - a, c - a)[:, None])
    return vector.normalize(sums[places.ravel()])


def _split(polygons: Floats) -> Ints:
    """(polygon, size - 2, 3) for polygons (polygon, size, 3)."""
    size = polygons.shape[1]
    steps = np.arange(1, size - 1)
    fans = np.tile(np.column_stack([0 * steps, steps, steps + 1]), (len(polygons), 1, 1))
    if size == 3:
        return fans
    polygons = polygons - polygons[:, :1]
    after, before = np.roll(polygons, -1, axis=1), np.roll(polygons, 1, axis=1)
    normals = vector.normalize(vector.cross(polygons, after).sum(1))
    turns = vector.dot(vector.cross(polygons - before, after - polygons), normals[:, None])
    if size == 4:  # the cut must pass through a corner that turns inwards
        crosswise = np.minimum(turns[:, 1], turns[:, 3]) <= np.minimum(np.minimum(turns[:, 0], turns[:, 2]), 0)
        fans[crosswise] = (fans[crosswise] + 1) % 4
        return fans
    for i in np.flatnonzero((turns <= 0).any(1) & normals.any(1)):
        across = vector.perpendicular(normals[i])
        fans[i] = _clip_ears(polygons[i] @ across + 1j * (polygons[i] @ vector.cross(normals[i], across)))
    return fans


def _clip_ears(points: Floats) -> list[tuple[int, int, int]]:
    """For an anticlockwise polygon of complex numbers. One that crosses itself is still cut up, somehow."""
    ring, triangles = list(range(len(points))), []
    left = np.ones(len(points), bool)
    at, misses, tries = 0, 0, _TRIES_PER_CORNER * len(points)
    while len(ring) > 2:
        at %= len(ring)
        ear = ring[at - 1], ring[at], ring[(at + 1) % len(ring)]
        if misses >= len(ring) or tries <= 0 or _is_ear(points[list(ear)], points[left]):
            triangles.append(ear)
            left[ring.pop(at)], misses = False, 0
        else:
            misses, tries = misses + 1, tries - 1
        at += 1
    return triangles


def _is_ear(corners: Floats, others: Floats) -> bool:
    a, b, c = corners
    if ((b - a).conjugate() * (c - a)).imag <= 0:
        return False
    edges = np.array([b - a, c - b, a - c])[:, None]
    offsets = others - corners[:, None]
    # The cut that joins a hole to the outline passes twice through the same points, which block nothing.
    return not (((edges.conjugate() * offsets).imag >= 0) & (offsets != 0)).all(0).any()
