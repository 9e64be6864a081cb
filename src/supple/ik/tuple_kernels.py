"""Vectors and quaternions as tuples, for kernels: what the solvers need beyond `maths.kernels`."""

import math

from supple.maths import kernels as k
from supple.maths.arrays import Floats
from supple.maths.jit import inline
from supple.maths.kernels import Quat, Vec

ZERO, NO_TURN = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0, 1.0)
X, Y, Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)


@inline
def vec(v: Floats) -> Vec:
    """In float64."""
    return 1.0 * v[0], 1.0 * v[1], 1.0 * v[2]


@inline
def quat(q: Floats) -> Quat:
    """In float64."""
    return 1.0 * q[0], 1.0 * q[1], 1.0 * q[2], 1.0 * q[3]


@inline
def put(array: Floats, v: Vec) -> None:
    """Write a vector."""
    array[0], array[1], array[2] = v


@inline
def put4(array: Floats, q: Quat) -> None:
    """Write a quaternion."""
    array[0], array[1], array[2], array[3] = q


@inline
def plus(a: Vec, b: Vec, factor: float) -> Vec:
    """`a + factor * b`."""
    return a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]


@inline
def product(a: Vec, b: Vec) -> Vec:
    """Axis by axis."""
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@inline
def length(v: Vec) -> float:
    """Of a vector."""
    return math.sqrt(k.dot(v, v))


@inline
def distance(a: Vec, b: Vec) -> float:
    """Between two points."""
    return length(plus(a, b, -1.0))


@inline
def about(axis: Vec, angle: float) -> Quat:
    """The turn about a unit `axis`."""
    sine = math.sin(angle / 2)
    return axis[0] * sine, axis[1] * sine, axis[2] * sine, math.cos(angle / 2)


@inline
def between(a: Vec, b: Vec) -> Quat:
    """The shortest turn from one direction to another."""
    a, b = k.unit(a), k.unit(b)
    x, y, z = k.cross(a, b)
    turn = x, y, z, max(1 + k.dot(a, b), 1e-9)
    return k.scale4(turn, 1 / math.sqrt(k.dot4(turn, turn)))
