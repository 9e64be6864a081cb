"""Laying one surface onto another, as an elastic sheet that is pulled from both.

Going to the nearest point alone would leave out every limb and hollow of the goal. So the goal's points also pull
the sheet's nearest ones, and the sheet begins stiff and slackens, which draws enough of it into each limb.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu
from scipy.spatial import KDTree

from supple.maths import vector
from supple.maths.arrays import Floats, Ints
from supple.rig.surface import Surface

_STIFFNESS = np.geomspace(1e-2, 5e-5, 50)  # in each round, in areas of the goal
_FACING = 0.06  # of the size: how much further off a point counts for facing another way
_MOST_TENSION = 6
_BLUR = 64  # samples of the goal in each normal
_NEIGHBOURS = 48  # among which a point looks for another part
_IRONINGS = 3
_CREASE = np.radians(50)
_FEWEST_SAMPLES, _MOST_SAMPLES = 8_000, 40_000


def wrapped(sheet: Surface, goal: Surface) -> Floats:
    """(point, 3): where on `goal` each point of `sheet` goes."""
    count, size = len(sheet.points), goal.size
    samples, facing = _sampled(goal, int(np.clip(2 * count, _FEWEST_SAMPLES, _MOST_SAMPLES)))
    marks = np.hstack([samples, _FACING * size * facing])
    tree, springs = KDTree(marks), _springs(sheet) + _stitches(sheet)
    low, extent = sheet.points.min(0), np.maximum(np.ptp(sheet.points, axis=0), 1e-6 * sheet.size)
    points = goal.points.min(0) + (sheet.points - low) / extent * np.ptp(goal.points, axis=0)
    tension, shares = np.ones(count), np.sqrt(sheet.areas / sheet.areas.mean()) + 1e-9
    for stiffness in _STIFFNESS:
        now = replace(sheet, points=points)
        own = np.hstack([points, _FACING * size * now.normals])
        # Springs tighten where the sheet is thin, which draws it there from where it is crowded.
        thin = now.areas / (now.areas.mean() * shares) + 1e-9
        tension = np.clip(np.sqrt(tension * thin), 1, _MOST_TENSION)
        nearest, pulled = tree.query(own, eps=0.5)[1], np.asarray(KDTree(own).query(marks, eps=0.5)[1])
        pulls = sparse.csr_array(
            (np.full(len(marks), 1 / len(marks)), (pulled, np.arange(len(marks)))), (count, len(marks))
        )
        grip = pulls.sum(1) + 1 / count
        ends = pulls @ samples + samples[nearest] / count
        system = sparse.csc_array(stiffness * _laplacian(springs, tension) + sparse.diags_array(grip))
        solver = splu(system, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
        points = solver.solve(ends)
    for _ in range(_IRONINGS):
        faces, corners = goal.nearest(_ironed(points, springs))
        points = np.einsum("pc,pci->pi", corners, goal.points[goal.triangles[faces]])
    return _creased(points, faces, sheet, goal)


def _ironed(points: Floats, springs: sparse.csr_array) -> Floats:
    """Each point some way to the middle of its neighbours, which undoes small folds."""
    links = springs + springs.T
    totals = links.sum(1)[:, None]
    return np.asarray(points + 0.6 * (links @ points - totals * points) / np.maximum(totals, 1e-9))


def _sampled(surface: Surface, count: int) -> tuple[Floats, Floats]:
    """Points (count, 3) spread evenly by area, and their normals."""
    corners = surface.points[surface.triangles]
    sides = vector.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = vector.length(sides).cumsum()
    chosen = np.searchsorted(areas, (np.arange(count) + 0.5) / count * areas[-1])
    shares = np.random.default_rng(0).dirichlet(np.ones(3), count)
    outward = np.copysign(1, vector.dot(sides, surface.normals[surface.triangles].sum(1)))
    return np.einsum("pc,pci->pi", shares, corners[chosen]), vector.normalize(sides * outward[:, None])[chosen]


def _creased(points: Floats, faces: Ints, sheet: Surface, goal: Surface) -> Floats:
    """`points` on these `faces` of the goal, some moved onto its sharp edges and corners, lest those be cut off."""
    edges = np.sort(np.stack([goal.triangles, np.roll(goal.triangles, 1, 1)], -1).reshape(-1, 2))
    order = np.lexsort(edges.T)
    edges, sides = edges[order], goal._sides[order // 3]
    sharp = edges[1:][(edges[1:] == edges[:-1]).all(1) & (vector.angle(sides[1:], sides[:-1]) > _CREASE)]
    if not len(sharp):
        return points
    starts, ends = goal.points[sharp.T]
    steps = 1 + (vector.length(ends - starts) / np.sqrt(goal.areas.sum() / len(points)) * 8).astype(int)
    edge = np.arange(len(sharp)).repeat(steps)
    shares = (np.arange(len(edge)) - (steps.cumsum() - steps)[edge] + 0.5) / steps[edge]
    marks = starts[edge] + shares[:, None] * (ends - starts)[edge]
    distances, nearest = map(np.asarray, KDTree(marks).query(points))
    a, b = sheet.triangles.ravel(), np.roll(sheet.triangles, 1, 1).ravel()
    nearer = np.where(distances[a] < distances[b], a, b)
    across = vector.angle(goal._sides[faces[a]], goal._sides[faces[b]]) > _CREASE
    moved = nearer[across & (distances[nearer] < vector.length(points[a] - points[b]))]
    points, corners = points.copy(), goal.points[np.flatnonzero(np.bincount(sharp.ravel()) > 2)]
    points[moved] = marks[nearest[moved]]
    points[KDTree(points).query(corners)[1]] = corners
    return points


def normals_at(points: Floats, goal: Surface) -> Floats:
    """(point, 3): the goal's, blurred over the space between `points` on it, so that a crease is shaded evenly."""
    samples, facing = _sampled(goal, min(_BLUR * len(points) // 4, 8 * _MOST_SAMPLES))
    distances, near = map(np.asarray, KDTree(samples).query(points, min(_BLUR, len(samples))))
    facing, weights = facing[near], 1.001 - (distances / distances[:, -1:]) ** 2
    weights *= vector.dot(facing, facing[:, :1]) > -0.5  # not the far side of a thin part
    return vector.normalize(np.einsum("pn,pni->pi", weights**2, facing))


def _angles(surface: Surface) -> Floats:
    corners = surface.points[surface.triangles]
    return vector.angle(np.roll(corners, 1, 1) - corners, np.roll(corners, 2, 1) - corners)


def _springs(surface: Surface) -> sparse.csr_array:
    """By cotangents, so that the sheet does not creep along itself; kept positive, so that it does not fold."""
    ends, count = tuple(np.roll(surface.triangles, shift, 1).ravel() for shift in (1, 2)), len(surface.points)
    return sparse.csr_array((0.5 / np.tan(_angles(surface).clip(0.1, 1.5)).ravel(), ends), (count, count))


def _stitches(surface: Surface) -> sparse.csr_array:
    """Springs between separate parts where they are close, so that they go as one sheet."""
    count = len(surface.points)
    near = np.asarray(KDTree(surface.points).query(surface.points, min(_NEIGHBOURS, count))[1])
    apart = surface.parts[near] != surface.parts[:, None]
    own = np.flatnonzero(apart.any(1))
    return sparse.csr_array((np.ones(len(own)), (own, near[own, apart[own].argmax(1)])), (count, count))


def _laplacian(springs: sparse.csr_array, tension: Floats) -> sparse.csr_array:
    links = (springs + springs.T) * tension
    links = (links + links.T) / 2
    return sparse.csr_array(sparse.diags_array(links.sum(1)) - links)
