"""The quaternion functions that are called most, row by row in float64. An input of one row serves for all."""

import math

from supple.maths import kernels as k
from supple.maths.arrays import Floats
from supple.maths.jit import inline, kernel


@inline
def _vec(array: Floats, row: int) -> k.Vec:
    row = min(row, len(array) - 1)
    return array[row, 0], array[row, 1], array[row, 2]


@inline
def _quat(array: Floats, row: int) -> k.Quat:
    row = min(row, len(array) - 1)
    return array[row, 0], array[row, 1], array[row, 2], array[row, 3]


@kernel
def multiply(a: Floats, b: Floats, out: Floats) -> None:
    for i in range(len(out)):
        out[i, 0], out[i, 1], out[i, 2], out[i, 3] = k.multiply(_quat(a, i), _quat(b, i))


@kernel
def relative(frame: Floats, q: Floats, out: Floats) -> None:
    for i in range(len(out)):
        out[i, 0], out[i, 1], out[i, 2], out[i, 3] = k.multiply(k.inverse(_quat(frame, i)), _quat(q, i))


@kernel
def change(before: Floats, after: Floats, out: Floats) -> None:
    for i in range(len(out)):
        out[i, 0], out[i, 1], out[i, 2], out[i, 3] = k.multiply(_quat(after, i), k.inverse(_quat(before, i)))


@kernel
def from_axis_angle(axis: Floats, angles: Floats, out: Floats) -> None:
    for i in range(len(out)):
        x, y, z = k.unit(_vec(axis, i))
        half = angles[min(i, len(angles) - 1), 0] / 2 if x or y or z else 0.0
        sine = math.sin(half)
        out[i, 0], out[i, 1], out[i, 2], out[i, 3] = x * sine, y * sine, z * sine, math.cos(half)


@kernel
def rotate(q: Floats, v: Floats, out: Floats) -> None:
    for i in range(len(out)):
        out[i, 0], out[i, 1], out[i, 2] = k.rotate(_quat(q, i), _vec(v, i))


@kernel
def between(a: Floats, b: Floats, out: Floats) -> None:
    for i in range(len(out)):
        start, end = k.unit(_vec(a, i)), k.unit(_vec(b, i))
        axis, w = k.cross(start, end), 1 + k.dot(start, end)
        if w < 1e-14:
            axis, w = k.perpendicular(start), 0.0
        size = math.sqrt(k.dot(axis, axis) + w * w)
        out[i, 0], out[i, 1], out[i, 2], out[i, 3] = axis[0] / size, axis[1] / size, axis[2] / size, w / size


@kernel
def from_frame(along: Floats, across: Floats, out: Floats) -> None:
    for i in range(len(out)):
        y, wanted = k.unit(_vec(along, i)), k.unit(_vec(across, i))
        y = y if k.dot(y, y) > 0 else (0.0, 1.0, 0.0)
        z = k.cross(wanted, y)
        z = k.unit(z) if k.dot(z, z) > 1e-12 else k.perpendicular(y)
        out[i, 0], out[i, 1], out[i, 2], out[i, 3] = k.from_axes(k.cross(y, z), y, z)


@kernel
def power(q: Floats, shares: Floats, out: Floats) -> None:
    for i in range(len(out)):
        x, y, z, w = _quat(q, i)
        sine = max(math.sqrt(x * x + y * y + z * z), 1e-20)
        half = math.copysign(math.atan2(sine, abs(w)), w) * shares[min(i, len(shares) - 1), 0]
        ratio = math.sin(half) / sine
        out[i, 0], out[i, 1], out[i, 2], out[i, 3] = x * ratio, y * ratio, z * ratio, math.cos(half)
