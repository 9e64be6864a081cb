"""Vector and quaternion arithmetic for kernels, on tuples whose members are numbers or `simd` lanes."""

import math
from typing import Any, TypeAlias

import numpy as np

from supple.maths.arrays import Floats
from supple.maths.jit import inline

Real: TypeAlias = Any
Vec: TypeAlias = tuple[Real, Real, Real]
Quat: TypeAlias = tuple[Real, Real, Real, Real]

ONE, TWO = np.float32(1), np.float32(2)  # a plain literal would widen float32 to float64


@inline
def vec(row: Floats) -> Vec:
    return row[0], row[1], row[2]


@inline
def quat(row: Floats) -> Quat:
    return row[0], row[1], row[2], row[3]


@inline
def put(row: Floats, values: tuple[Real, ...]) -> None:
    for i in range(len(values)):
        row[i] = values[i]


@inline
def add(a: Vec, b: Vec) -> Vec:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@inline
def subtract(a: Vec, b: Vec) -> Vec:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inline
def scale(v: Vec, factor: Real) -> Vec:
    return v[0] * factor, v[1] * factor, v[2] * factor


@inline
def dot(a: Vec, b: Vec) -> Real:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def cross(a: Vec, b: Vec) -> Vec:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inline
def length(v: Vec) -> Real:
    return math.sqrt(dot(v, v))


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
def unit4(q: Quat) -> Quat:
    return scale4(q, ONE / np.sqrt(dot4(q, q)))


@inline
def inverse(q: Quat) -> Quat:
    return -q[0], -q[1], -q[2], q[3]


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
    axis = q[0], q[1], q[2]
    twice = scale(cross(axis, v), TWO)
    return add(add(v, scale(twice, q[3])), cross(axis, twice))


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
