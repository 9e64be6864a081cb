"""Dropping a track's keys one at a time, refitting the neighbours of each, while its balls stay within their limits."""

import math
from typing import TypeAlias

from supple.maths import kernels as k
from supple.maths.arrays import Floats, Ints
from supple.maths.jit import inline, kernel

_Rows: TypeAlias = tuple[k.Quat, k.Quat, k.Quat]  # the top of a matrix
_Scene: TypeAlias = tuple[Floats, ...]  # of a `Goal`: parent, wanted, local, balls, limits
_Curve: TypeAlias = tuple[Floats, ...]  # the sample times, the ideal values then, each key's sample, its stored time
_Form: TypeAlias = tuple[int, int, int]  # the track's first column in `local`, whether it steps, its grid or 0
_Around: TypeAlias = tuple[int, int, int, int]  # the two keys before one that may go, and the two after
_Pair: TypeAlias = tuple[k.Quat, k.Quat]
_Equations: TypeAlias = tuple[k.Real, k.Real, k.Real, k.Quat, k.Quat]  # a symmetric 2 by 2 matrix, and its right side

_TRANSLATION, _ROTATION = 0, 3
_BARS = (0.5, 0.7, 0.85, 1.0)  # keys that cost least go first
_SWEEPS = 24  # at each bar; one can drop every other key
_REFITS = 4
_HOPELESS = 1.5  # times the limit, from which refitting does not bring a span back
_WIDEST_ANGLE = 1.4  # between two keys' quaternions; nearer a half turn, players may differ on which way is short
_NEVER = 1e30


@inline
def _row(values: Floats, i: int) -> k.Quat:
    return values[i, 0], values[i, 1], values[i, 2], values[i, 3]


@inline
def _put(values: Floats, i: int, value: k.Quat) -> None:
    values[i, 0], values[i, 1], values[i, 2], values[i, 3] = value


@inline
def _squared_norm(m: _Rows) -> k.Real:
    """The square of the most that `m` lengthens a vector, or a trace more: the greatest root of a cubic."""
    x, y, z = m[0][:3], m[1][:3], m[2][:3]
    mean = (k.dot(x, x) + k.dot(y, y) + k.dot(z, z)) / 3
    a, b, c, d, e, f = k.dot(x, x) - mean, k.dot(y, y) - mean, k.dot(z, z) - mean, k.dot(y, z), k.dot(x, z), k.dot(x, y)
    spread = math.sqrt((a * a + b * b + c * c + 2 * (d * d + e * e + f * f)) / 6)
    determinant = a * b * c + 2 * d * e * f - a * d * d - b * e * e - c * f * f
    s = math.sqrt(min(max(0.5 + determinant / (4 * spread**3 + 1e-200), 0.0), 1.0))
    return mean + spread * (1 + s * (1.156 - 0.156 * s))  # just above 2 cos(2/3 acos s)


@inline
def _squared_error(m: _Rows, norm: k.Real, balls: Floats, time: int, ball: int) -> k.Real:
    """For a ball under the difference `m` of two matrices: exact if they differ by a rigid motion, and else no less."""
    centre, radius = (balls[time, ball, 0], balls[time, ball, 1], balls[time, ball, 2], 1.0), balls[time, ball, 3]
    x, y, z = k.dot4(m[0], centre), k.dot4(m[1], centre), k.dot4(m[2], centre)
    along = k.add_scaled4(k.add_scaled4(k.scale4(m[0], x), m[1], y), m[2], z)[:3]
    return x * x + y * y + z * z + radius * (2 * math.sqrt(k.dot(along, along)) + radius * norm)


@kernel
def ball_errors(differences: Floats, balls: Floats, out: Floats) -> None:
    for time in range(len(differences)):
        m = _row(differences[time], 0), _row(differences[time], 1), _row(differences[time], 2)
        norm = _squared_norm(m)
        for ball in range(balls.shape[1]):
            out[time, ball] = math.sqrt(_squared_error(m, norm, balls, min(time, len(balls) - 1), ball))


@inline
def _snapped(q: k.Quat, grid: int) -> k.Quat:
    """Of unit length. On a grid, whichever point nearby is nearest that, since not all players normalise."""
    q = k.scale4(q, max(grid, 1) / math.sqrt(k.dot4(q, q)))
    if not grid:
        return q
    best = nearest = float(round(q[0])), float(round(q[1])), float(round(q[2])), float(round(q[3]))
    for i in range(4):
        step = 1.0 * (q[i] > nearest[i]) - 1.0 * (q[i] < nearest[i])
        other = k.add_scaled4(nearest, (1.0 * (i == 0), 1.0 * (i == 1), 1.0 * (i == 2), 1.0 * (i == 3)), step)
        if abs(k.dot4(other, other) - grid * grid) < abs(k.dot4(best, best) - grid * grid) - grid / 16:
            best = other
    return best[0] / grid, best[1] / grid, best[2] / grid, best[3] / grid


@kernel
def snap_rotations(values: Floats, grid: int) -> None:
    for i in range(len(values)):
        _put(values, i, _snapped(_row(values, i), grid))


@inline
def _difference(parent: Floats, wanted: Floats, local: _Rows, i: int) -> k.Quat:
    row = k.add_scaled4((0.0, 0.0, 0.0, parent[i, 3]), _row(wanted, i), -1.0)
    row = k.add_scaled4(k.add_scaled4(row, local[0], parent[i, 0]), local[1], parent[i, 1])
    return k.add_scaled4(row, local[2], parent[i, 2])


@inline
def _strain(scene: _Scene, column: int, time: int, value: k.Quat) -> k.Real:
    """The worst ball's error over its limit, if the track had this `value` at this sample."""
    parent, wanted, own, balls, limits = scene[0][time], scene[1][time], scene[2][time], scene[3], scene[4]
    local = k.matrix_rows(
        value[:3] if column == _TRANSLATION else (own[0], own[1], own[2]),
        value if column == _ROTATION else (own[3], own[4], own[5], own[6]),
        value[:3] if column > _ROTATION else (own[7], own[8], own[9]),
    )
    m = (
        _difference(parent, wanted, local, 0),
        _difference(parent, wanted, local, 1),
        _difference(parent, wanted, local, 2),
    )
    norm, worst = _squared_norm(m), 0.0
    for ball in range(balls.shape[1]):
        worst = max(worst, _squared_error(m, norm, balls, time, ball) / limits[time, ball] ** 2)
    return math.sqrt(worst)


@inline
def _blend(a: k.Quat, b: k.Quat, share: k.Real, angle: k.Real) -> k.Quat:
    """Linear if the `angle` between them is given as zero, and else spherical."""
    if angle < 1e-3:
        return k.add_scaled4(k.scale4(a, 1 - share), b, share)
    blend = k.add_scaled4(k.scale4(a, math.sin(angle * (1 - share))), b, math.sin(angle * share))
    return k.scale4(blend, 1 / math.sqrt(k.dot4(blend, blend)))


@inline
def _angle(a: k.Quat, b: k.Quat) -> k.Real:
    return math.acos(min(max(k.dot4(a, b) / math.sqrt(k.dot4(a, a) * k.dot4(b, b)), -1.0), 1.0))


@inline
def _survey(
    scene: _Scene, curve: _Curve, form: _Form, around: _Around, ends: tuple[k.Quat, ...], weights: Floats, refit: int
) -> tuple[k.Real, _Equations]:
    """The worst strain over three spans with these `ends`, and the equations that would improve the middle two."""
    times, ideal, rows, key_times = curve
    column, stepped, _ = form
    worst = aa = ab = bb = 0.0
    pull_a = pull_b = 0.0, 0.0, 0.0, 0.0
    for span in range(3):
        start, end = around[span], around[span + 1]
        angle = _angle(ends[span], ends[span + 1]) if column == _ROTATION and not stepped else 0.0
        if angle > _WIDEST_ANGLE:
            return _NEVER, (aa, ab, bb, pull_a, pull_b)
        for time in range(rows[start], rows[end]):
            share = (times[time] - key_times[start]) / (key_times[end] - key_times[start]) * (1 - stepped)
            value = _blend(ends[span], ends[span + 1], share, angle)
            strain = _strain(scene, column, time, value)
            worst = max(worst, strain)
            stress = strain + 0.05
            weight = weights[time] = weights[time] * stress * (stress if refit > 1 else 1.0) if refit else 1.0
            on_a, on_b = (share, 1 - share, 0.0)[span], (0.0, share, 1 - share)[span]
            miss = k.add_scaled4(_row(ideal, time), value, -1.0)
            pull_a, pull_b = k.add_scaled4(pull_a, miss, weight * on_a), k.add_scaled4(pull_b, miss, weight * on_b)
            aa, ab, bb = aa + weight * on_a * on_a, ab + weight * on_a * on_b, bb + weight * on_b * on_b
    return worst, (aa, ab, bb, pull_a, pull_b)


@inline
def _refitted(first: k.Quat, second: k.Quat, equations: _Equations, around: _Around, form: _Form) -> _Pair:
    """The track's own ends stay as they are."""
    aa, ab, bb, pull_a, pull_b = equations
    free_a, free_b = around[0] != around[1], around[2] != around[3]
    aa, ab, bb = aa if free_a else 1.0, ab if free_a and free_b else 0.0, bb if free_b else 1.0
    scale = 1 / (aa * bb - ab * ab + 1e-200)
    if free_a:
        first = k.add_scaled4(k.add_scaled4(first, pull_a, bb * scale), pull_b, -ab * scale)
        first = _snapped(first, form[2]) if form[0] == _ROTATION else first
    if free_b:
        second = k.add_scaled4(k.add_scaled4(second, pull_b, aa * scale), pull_a, -ab * scale)
        second = _snapped(second, form[2]) if form[0] == _ROTATION else second
    return first, second


@inline
def _without(
    scene: _Scene, curve: _Curve, form: _Form, values: Floats, around: _Around, weights: Floats
) -> tuple[k.Real, k.Quat, k.Quat]:
    """The strain with no keys between the middle two of `around`, and the values that those two should then have.

    They are fitted by least squares, with ever more weight where the strain is high, which tends to the least worst.
    """
    first, second = _row(values, around[1]), _row(values, around[2])
    best = _NEVER, first, second
    for refit in range(_REFITS):
        ends = _row(values, around[0]), first, second, _row(values, around[3])
        worst, equations = _survey(scene, curve, form, around, ends, weights, refit)
        if worst < best[0]:
            best = worst, first, second
        if form[1] or worst == _NEVER or best[0] <= _BARS[0] or (refit and best[0] > _HOPELESS):
            break
        first, second = _refitted(first, second, equations, around, form)
    return best


@kernel
def thin(
    scene: _Scene, curve: _Curve, form: _Form, values: Floats, links: Ints, costs: Floats, weights: Floats
) -> None:
    """`links` (key, 2) has each key's neighbours, and -1 once it is dropped. `costs` (key,) start at zero."""
    last = len(values) - 1
    for bar in _BARS:
        for _ in range(_SWEEPS):
            key, dropped = links[0, 1], False
            while key < last:
                a, b = links[key, 0], links[key, 1]
                around = max(links[a, 0], 0), a, b, min(links[b, 1], last)
                if costs[key] <= bar:
                    costs[key], first, second = _without(scene, curve, form, values, around, weights)
                    if costs[key] <= bar:
                        _put(values, a, first)
                        _put(values, b, second)
                        links[a, 1], links[b, 0], links[key, 1], dropped = b, a, -1, True
                        for neighbour in around:
                            costs[neighbour] = 0
                        b = around[3]
                key = b
            if not dropped:
                break
