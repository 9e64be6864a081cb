"""Vector and quaternion arithmetic for kernels, on tuples of numbers; what has no branch takes `simd` lanes too."""

import math
from typing import Any, TypeAlias

import numpy as np

from supple.maths.jit import inline

Real: TypeAlias = Any
Vec: TypeAlias = tuple[Real, Real, Real]
Quat: TypeAlias = tuple[Real, Real, Real, Real]

ONE, TWO = np.float32(1), np.float32(2)  # a plain literal would widen float32 to float64


@inline
def dot(a: Vec, b: Vec) -> Real:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def cross(a: Vec, b: Vec) -> Vec:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inline
def unit(v: Vec) -> Vec:
    """Zero stays zero."""
    size = max(math.sqrt(dot(v, v)), 1e-20)
    return v[0] / size, v[1] / size, v[2] / size


@inline
def perpendicular(v: Vec) -> Vec:
    x, y, z = v
    return unit((y, -x, 0 * z) if abs(x) > abs(z) else (0 * x, -z, y))


@inline
def dot4(a: Quat, b: Quat) -> Real:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]


@inline
def scale4(q: Quat, factor: Real) -> Quat:
    return q[0] * factor, q[1] * factor, q[2] * factor, q[3] * factor


@inline
def add_scaled4(a: Quat, b: Quat, factor: Real) -> Quat:
    return a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor, a[3] + b[3] * factor


@inline
def inverse(q: Quat) -> Quat:
    return -ONE * q[0], -ONE * q[1], -ONE * q[2], q[3]


@inline
def multiply(a: Quat, b: Quat) -> Quat:
    return (
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
        a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
        a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
        a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
    )


@inline
def rotate(q: Quat, v: Vec) -> Vec:
    axis, w = (q[0], q[1], q[2]), q[3]
    a = cross(axis, v)
    b = cross(axis, a)
    return v[0] + TWO * (w * a[0] + b[0]), v[1] + TWO * (w * a[1] + b[1]), v[2] + TWO * (w * a[2] + b[2])


@inline
def from_axes(x: Vec, y: Vec, z: Vec) -> Quat:
    """The rotation whose matrix has these columns."""
    # Each candidate is the quaternion times one of its own components; a large one loses the fewest digits.
    if x[0] + y[1] + z[2] > 0:
        q = y[2] - z[1], z[0] - x[2], x[1] - y[0], ONE + x[0] + y[1] + z[2]
    elif x[0] > y[1] and x[0] > z[2]:
        q = ONE + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]
    elif y[1] > z[2]:
        q = x[1] + y[0], ONE - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]
    else:
        q = x[2] + z[0], y[2] + z[1], ONE - x[0] - y[1] + z[2], x[1] - y[0]
    return scale4(q, ONE / math.sqrt(dot4(q, q)))


@inline
def matrix_rows(t: Vec, q: Quat, s: Vec) -> tuple[Quat, Quat, Quat]:
    """The top three rows of the matrix that scales, rotates and translates. `q` may have any length."""
    x, y, z, w = q
    k = TWO / dot4(q, q)
    xk, yk, zk = x * k, y * k, z * k
    return (
        ((ONE - y * yk - z * zk) * s[0], (x * yk - w * zk) * s[1], (x * zk + w * yk) * s[2], t[0]),
        ((x * yk + w * zk) * s[0], (ONE - x * xk - z * zk) * s[1], (y * zk - w * xk) * s[2], t[1]),
        ((x * zk - w * yk) * s[0], (y * zk + w * xk) * s[1], (ONE - x * xk - y * yk) * s[2], t[2]),
    )
