"""Rotations as unit quaternions, `xyzw` along an array's last axis. Angles are in radians."""

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError
from supple.maths import vector
from supple.maths.arrays import Floats, floats, frozen

__all__ = [
    "angle",
    "between",
    "from_axis_angle",
    "from_euler",
    "from_matrix",
    "from_rotation_vector",
    "inverse",
    "multiply",
    "rotate",
    "slerp",
    "to_euler",
    "to_matrix",
    "to_rotation_vector",
]

IDENTITY = frozen((0, 0, 0, 1), np.float64)


def multiply(a: ArrayLike, b: ArrayLike) -> Floats:
    """The rotation `b` followed by `a`."""
    # As two complex numbers, x + yi and z + wi, the product takes a third of the passes over memory.
    (a_xy, a_zw), (b_xy, b_zw) = _complex_parts(a), _complex_parts(b)
    xy, zw = 1j * (a_zw.conj() * b_xy - a_xy * b_zw), -1j * (a_zw * b_zw + a_xy.conj() * b_xy)
    return vector.stack(xy, zw).view(xy.real.dtype)


def inverse(q: ArrayLike) -> Floats:
    """The rotation that undoes `q`."""
    return floats(q) * np.array((-1, -1, -1, 1), np.float32)


def relative(frame: ArrayLike, q: ArrayLike) -> Floats:
    """`q` as seen from `frame`: the rotation that `frame` must be multiplied by to give `q`."""
    return multiply(inverse(frame), q)


def change(before: ArrayLike, after: ArrayLike) -> Floats:
    """The turn that, following `before`, gives `after`."""
    return multiply(after, inverse(before))


def rotate(q: ArrayLike, v: ArrayLike) -> Floats:
    """The vectors `v` (..., 3), turned by `q`."""
    (x, y, z, w), (vx, vy, vz) = _parts(q), _parts(v)
    tx, ty, tz = 2 * (y * vz - z * vy), 2 * (z * vx - x * vz), 2 * (x * vy - y * vx)
    return vector.stack(vx + w * tx + y * tz - z * ty, vy + w * ty + z * tx - x * tz, vz + w * tz + x * ty - y * tx)


def angle(q: ArrayLike) -> Floats:
    """How far `q` turns, from 0 to pi."""
    q = floats(q)
    turn: Floats = 2 * np.arctan2(vector.length(q[..., :3]), np.abs(q[..., 3]))
    return turn


def from_axis_angle(axis: ArrayLike, angle: ArrayLike) -> Floats:
    """A turn by `angle` (...) anticlockwise about `axis` (..., 3), which may have any length."""
    return from_rotation_vector(vector.normalize(floats(axis)) * floats(angle)[..., None])


def from_rotation_vector(v: ArrayLike) -> Floats:
    """A turn about `v` (..., 3) by its length."""
    v = floats(v)
    half = np.maximum(vector.length(v) / 2, 1e-20)
    ratio = np.sin(half) / (2 * half)
    return vector.stack(v[..., 0] * ratio, v[..., 1] * ratio, v[..., 2] * ratio, np.cos(half))


def to_rotation_vector(q: ArrayLike) -> Floats:
    """Axis times angle (..., 3), the short way round."""
    q = floats(q)
    sine = np.maximum(vector.length(q[..., :3]), 1e-20)
    ratio = np.copysign(2 * np.arctan2(sine, np.abs(q[..., 3])) / sine, q[..., 3])
    scaled: Floats = q[..., :3] * ratio[..., None]
    return scaled


def between(a: ArrayLike, b: ArrayLike) -> Floats:
    """The shortest turn from direction `a` to direction `b`, of any lengths. No turn if either is zero."""
    a, b = vector.normalize(floats(a)), vector.normalize(floats(b))
    axis, w = vector.cross(a, b), 1 + vector.dot(a, b)
    if (opposite := w < 8 * np.finfo(w.dtype).eps).any():
        axis, w = np.where(opposite[..., None], vector.perpendicular(a), axis), np.where(opposite, 0, w)
    return vector.normalize(vector.stack(axis[..., 0], axis[..., 1], axis[..., 2], w))


def slerp(a: ArrayLike, b: ArrayLike, share: ArrayLike) -> Floats:
    """The rotation a `share` (...) of the short way from `a` to `b`, at an even rate."""
    return multiply(a, power(relative(a, b), share))


def power(q: Floats, share: ArrayLike) -> Floats:
    """A `share` (...) of the turn `q`, about the same axis."""
    return from_rotation_vector(to_rotation_vector(q) * np.asarray(share, q.dtype)[..., None])


def twist_angle(q: Floats, axis: Floats) -> Floats:
    """How far `q` turns about the unit `axis` itself, from -pi to pi; the rest of it swings the axis."""
    sign = np.copysign(1, q[..., 3])
    turn: Floats = 2 * np.arctan2(sign * vector.dot(q[..., :3], axis), sign * q[..., 3])
    return turn


def mean(q: Floats, weights: Floats | None = None) -> Floats:
    """The average (4,) of rotations (n, 4), whatever their signs."""
    weighted = q if weights is None else q * weights[:, None]
    return np.linalg.eigh(weighted.T @ q)[1][:, -1]


def continuous(q: Floats) -> Floats:
    """A sequence (time, ..., 4) with signs chosen so that each is the nearer one to the one before."""
    flips = np.logical_xor.accumulate(vector.dot(q[1:], q[:-1]) < 0, axis=0)
    out = q.copy()
    out[1:][flips] *= -1
    return out


def to_matrix(q: ArrayLike) -> Floats:
    """(..., 3, 3), for column vectors."""
    x, y, z, w = _parts(q)
    s = 2 / (x * x + y * y + z * z + w * w)
    return vector.stack(
        *(1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)),
        *(s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)),
        *(s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)),
    ).reshape(*x.shape, 3, 3)


def from_matrix(matrix: ArrayLike) -> Floats:
    """From rotation matrices (..., 3, 3), for column vectors."""
    m = floats(matrix)
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = (_parts(m[..., row, :]) for row in range(3))
    # Each row is the quaternion times one of its own components; the largest component loses the fewest digits.
    rows = vector.stack(
        *(1 + xx - yy - zz, xy + yx, xz + zx, zy - yz),
        *(xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx),
        *(xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy),
        *(zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz),
    ).reshape(-1, 4, 4)
    best = rows[np.arange(len(rows)), rows.diagonal(axis1=1, axis2=2).argmax(1)]
    return vector.normalize(best).reshape(*m.shape[:-2], 4)


def from_frame(along: Floats, across: Floats) -> Floats:
    """The rotation that takes +Y to `along`, and +X as near as it can to `across`."""
    y = vector.normalize(along)
    x = vector.reject(across, y)
    if (lost := vector.length(x) <= 1e-6 * vector.length(across)).any():
        x = np.where(lost[..., None], vector.perpendicular(y), x)
    x = vector.normalize(x)
    return from_matrix(np.stack(np.broadcast_arrays(x, y, vector.cross(x, y)), axis=-1))


def from_euler(angles: ArrayLike, order: str = "XYZ") -> Floats:
    """From `angles` (..., 3) about the moving axes named in `order`, as in BVH: "ZXY" is Rz Rx Ry."""
    angles = floats(angles)
    first, second, third = (
        from_rotation_vector(angles[..., i, None] * np.eye(3, dtype=angles.dtype)[axis])
        for i, axis in enumerate(_axes(order))
    )
    return multiply(multiply(first, second), third)


def to_euler(q: ArrayLike, order: str = "XYZ") -> Floats:
    """The angles (..., 3) that `from_euler` turns into `q`; the middle one lies within a quarter turn."""
    i, j, k = _axes(order)
    parts, handed = _parts(q), 1 if (j - i) % 3 == 1 else -1
    a, b, c, w = parts[i], parts[j], handed * parts[k], parts[3]
    # Half the sum and half the difference of the outer angles; each stays exact where the other is undefined.
    half_sum, half_difference = np.arctan2(a + c, w + b), np.arctan2(a - c, w - b)
    middle = 2 * np.arctan2(np.hypot(a + c, w + b), np.hypot(a - c, w - b)) - np.pi / 2
    angles = vector.stack(half_sum + half_difference, middle, handed * (half_sum - half_difference))
    return (angles + np.pi) % (2 * np.pi) - np.pi


def _axes(order: str) -> list[int]:
    if sorted(order.upper()) != ["X", "Y", "Z"]:
        raise InvalidValueError(f"a rotation order names X, Y and Z once each, such as 'ZXY', not {order!r}")
    return ["XYZ".index(letter) for letter in order.upper()]


def _parts(values: ArrayLike) -> list[Floats]:
    array = floats(values)
    return [array[..., i] for i in range(array.shape[-1])]


def _complex_parts(q: ArrayLike) -> tuple[Floats, Floats]:
    array = floats(q)
    if array.shape[-1:] != (4,):
        raise InvalidValueError(f"quaternions must have shape (..., 4), not {array.shape}")
    if array.strides[-1] != array.itemsize:
        array = np.ascontiguousarray(array)
    pairs = array.view(np.result_type(array, np.complex64))
    return pairs[..., 0], pairs[..., 1]
