"""Dual quaternions for skinning. Matrices are stored column by column.

A motion is eight floats: a rotation `q`, and then `t q`, for the translation `t` that follows it. That is twice the
usual dual part, which saves halving it here and doubling it for each vertex.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from supple.maths import kernels as k
from supple.maths import simd
from supple.maths.arrays import Floats, Ints
from supple.maths.jit import inline, kernel, routine
from supple.maths.simd import Lanes

if TYPE_CHECKING:
    from supple.model.dual import Links

Axes: TypeAlias = tuple[k.Vec, k.Vec, k.Vec]

_FLAT = 1e-6  # a volume or an area, at unit size, that is no more than the rounding of float32
_SETTLED = 1e-9  # how far from 1 the volume of a rotation may be
_MOST_ROUNDS = 12


@inline
def _column(matrix: Floats, column: int) -> k.Vec:
    return np.float64(matrix[column, 0]), np.float64(matrix[column, 1]), np.float64(matrix[column, 2])


@inline
def _mix(a: k.Vec, share_a: float, b: k.Vec, share_b: float) -> k.Vec:
    return a[0] * share_a + b[0] * share_b, a[1] * share_a + b[1] * share_b, a[2] * share_a + b[2] * share_b


@inline
def _mix_axes(a: Axes, share_a: float, b: Axes, share_b: float) -> Axes:
    return _mix(a[0], share_a, b[0], share_b), _mix(a[1], share_a, b[1], share_b), _mix(a[2], share_a, b[2], share_b)


@inline
def _size(a: Axes) -> float:
    return math.sqrt((k.dot(a[0], a[0]) + k.dot(a[1], a[1]) + k.dot(a[2], a[2])) / 3)


@inline
def _volume(a: Axes) -> k.Real:
    return k.dot(a[0], k.cross(a[1], a[2]))


@routine
def _rotation(axes: Axes, is_inside_out: bool, otherwise: k.Quat) -> k.Quat:
    """The rotation in the polar decomposition of `axes`, or of their opposites if they are mirrored.

    Axes flattened to a plane are taken as mirrored if `is_inside_out`. A line or a point turns as `otherwise`.
    """
    size = max(_size(axes), 1e-100)
    volume = _volume(axes) / size**3
    mirrored = volume < 0 if abs(volume) > _FLAT else is_inside_out
    axes = _mix_axes(axes, (-1 if mirrored else 1) / size, axes, 0.0)
    for _ in range(_MOST_ROUNDS):
        if _volume(axes) > 1 - _SETTLED:
            break
        # Newton's mean of a matrix and its inverse transpose. The cofactors stand for that, and a plane has them too.
        cofactors = k.cross(axes[1], axes[2]), k.cross(axes[2], axes[0]), k.cross(axes[0], axes[1])
        area = _size(cofactors)
        if area < _FLAT or _volume(axes) < -2 * _FLAT:  # a line, or so near one that its hand was misjudged
            return otherwise
        axes = _mix_axes(axes, 1.0, cofactors, 1 / area)
        axes = _mix_axes(axes, 1 / _size(axes), axes, 0.0)
    return k.from_axes(axes[0], axes[1], axes[2])


@inline
def _axes(matrix: Floats) -> Axes:
    return _column(matrix, 0), _column(matrix, 1), _column(matrix, 2)


@inline
def _stretched(matrix: Floats, point: Floats) -> k.Vec:
    """`point` through the axes of `matrix`, without its shift."""
    x, y, z = _axes(matrix)
    return _mix(_mix(x, point[0], y, point[1]), 1.0, z, point[2])


@inline
def _set(matrix: Floats, column: int, v: k.Vec) -> None:
    matrix[column, 0], matrix[column, 1], matrix[column, 2] = v


@routine
def split(links: Links, palette: Floats, motions: Floats) -> None:
    """Leave in `palette` (slot, 4, 4) only what stretches, and put the rest in `motions` (slot, 8)."""
    for slot in links.order:
        matrix, parent, pivot = palette[slot], links.parents[slot], links.pivots[slot]
        inherited, is_inside_out, meeting = (0.0, 0.0, 0.0, 1.0), False, (0.0, 0.0, 0.0)
        if parent >= 0:
            above, turn = palette[parent], motions[parent]
            inherited = np.float64(turn[0]), np.float64(turn[1]), np.float64(turn[2]), np.float64(turn[3])
            is_inside_out = above[0, 0] + above[1, 1] + above[2, 2] < 0
            meeting = _mix(_stretched(above, pivot), 1.0, _column(above, 3), 1.0)
        q = _rotation(_axes(matrix), is_inside_out, inherited)
        for column in range(3):
            _set(matrix, column, k.rotate(k.inverse(q), _column(matrix, column)))
        shift = _mix(meeting, 1.0, _stretched(matrix, pivot), -1.0)
        x, y, z = _mix(_column(matrix, 3), 1.0, k.rotate(q, shift), -1.0)
        _set(matrix, 3, shift)
        dual = k.multiply((x, y, z, 0.0), q)
        for i in range(4):
            motions[slot, i], motions[slot, 4 + i] = q[i], dual[i]


@kernel
def split_each(links: Links, palettes: Floats, motions: Floats) -> None:
    """`split` for each pose."""
    for pose in range(len(palettes)):
        split(links, palettes[pose], motions[pose])


@inline
def turned(q: k.Quat, per_square: Lanes, v: k.Vec) -> k.Vec:
    """`v` turned by `q`, whose length squared is 1 / `per_square`."""
    once = k.cross(q[:3], v)
    twice, gain = k.cross(q[:3], once), per_square + per_square
    x, y, z = q[3] * once[0] + twice[0], q[3] * once[1] + twice[1], q[3] * once[2] + twice[2]
    return v[0] + gain * x, v[1] + gain * y, v[2] + gain * z


@inline
def moved(q: k.Quat, dual: k.Quat, per_square: Lanes, point: k.Vec) -> k.Vec:
    """`point` turned and shifted by a blend of motions."""
    x, y, z = turned(q, per_square, point)
    shift = k.multiply(dual, k.inverse(q))
    return x + per_square * shift[0], y + per_square * shift[1], z + per_square * shift[2]


@inline
def _align(pairs: Ints, motions: Floats, aligned: Floats) -> None:
    """`q` and `-q` are one rotation, so each pair's second motion is taken on the side of its first."""
    for i in range(len(pairs)):
        lead, own = motions[pairs[i, 0]], motions[pairs[i, 1]]
        side = lead[0] * own[0] + lead[1] * own[1] + lead[2] * own[2] + lead[3] * own[3]
        simd.store(aligned, 8 * i, simd.load8(own, 0) * math.copysign(k.ONE, side))


@inline
def _blend(links: Links, weights: Floats, aligned: Floats, vertices: k.Quat) -> k.Quat:
    """The motions of four vertices."""
    a, b, c, d = np.uintp(vertices[0]), np.uintp(vertices[1]), np.uintp(vertices[2]), np.uintp(vertices[3])
    first = second = third = fourth = simd.splat8(0)
    for i in range(np.uintp(weights.shape[1])):
        first += simd.load8(aligned, 8 * np.intp(links.pair_of[a, i])) * weights[a, i]
        second += simd.load8(aligned, 8 * np.intp(links.pair_of[b, i])) * weights[b, i]
        third += simd.load8(aligned, 8 * np.intp(links.pair_of[c, i])) * weights[c, i]
        fourth += simd.load8(aligned, 8 * np.intp(links.pair_of[d, i])) * weights[d, i]
    return first, second, third, fourth


@inline
def _load(points: Floats, normals: Floats, vertex: int) -> Lanes:
    return simd.join(simd.load3(points, 3 * vertex), simd.load3(normals, 3 * vertex))


@inline
def _store(points: Floats, normals: Floats, vertex: int, both: Lanes) -> None:
    simd.store3(points, 3 * vertex, simd.low(both))
    simd.store3(normals, 3 * vertex, simd.high(both))


@inline
def _lows(v: Lanes) -> Lanes:
    return simd.join(simd.low(v), simd.low(v))


@inline
def _for_points(v: Lanes) -> Lanes:
    return simd.join(simd.high(v), simd.pack4(0, 0, 0, 0))


@kernel
def move(links: Links, weights: Floats, motions: Floats, aligned: Floats, points: Floats, normals: Floats) -> None:
    """See `dual.move`. Four points go through the low lanes as their normals go through the high."""
    last = len(weights) - 1
    for pose in range(len(motions)):
        _align(links.pairs, motions[pose], aligned)
        p, n = points[pose], normals[pose]
        for a in range(0, len(weights), 4):
            b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
            blends = _blend(links, weights, aligned, (a, b, c, d))
            x, y, z, w = simd.transpose(blends[0], blends[1], blends[2], blends[3])
            q = _lows(x), _lows(y), _lows(z), _lows(w)
            dual = _for_points(x), _for_points(y), _for_points(z), _for_points(w)
            before = simd.transpose(_load(p, n, a), _load(p, n, b), _load(p, n, c), _load(p, n, d))
            x, y, z = moved(q, dual, 1 / k.dot4(q, q), before[:3])
            after = simd.transpose(x, y, z, z)
            _store(p, n, a, after[0])
            _store(p, n, b, after[1])
            _store(p, n, c, after[2])
            _store(p, n, d, after[3])
