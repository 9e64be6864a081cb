"""Geometry on eight `simd` lanes at once, where each lane may need to go its own way.

Both ways are worked out, and `where` picks. A test is lanes too, and holds where it is over zero.
"""

from typing import Any

from supple.maths import kernels as k
from supple.maths import simd
from supple.maths.arrays import Floats
from supple.maths.jit import inline
from supple.maths.kernels import Quat, Real, Vec
from supple.maths.simd import Lanes, where

TINY = 1e-30


@inline
def spread(value: Any) -> Any:
    """A number, or each of a tuple, in every lane."""
    return where(1.0, value, value)


@inline
def most(a: Real, b: Real) -> Lanes:
    return simd.maximum(spread(a), spread(b))


@inline
def least(a: Real, b: Real) -> Lanes:
    return simd.minimum(spread(a), spread(b))


@inline
def signed(size: Real, sign: Real) -> Lanes:
    return simd.copysign(spread(size), spread(sign))


@inline
def magnitude(value: Lanes) -> Lanes:
    return signed(value, 1.0)


@inline
def root(square: Lanes) -> Lanes:
    """Zero for less than zero."""
    return simd.sqrt(most(square, 0.0))


@inline
def scaled(v: Vec, factor: Real) -> Vec:
    return v[0] * factor, v[1] * factor, v[2] * factor


@inline
def direction(v: Vec, otherwise: Vec, shortest: Real) -> Vec:
    """`v` at unit length, if its squared length is over `shortest`."""
    square = k.dot(v, v)
    unit: Vec = where(square - shortest, scaled(v, 1 / simd.sqrt(square)), otherwise)
    return unit


@inline
def perpendicular(v: Vec) -> Vec:
    """To a unit vector."""
    x, y, z = v
    return direction(where(x * x - z * z, (y, 0 - x, 0.0), (0.0, 0 - z, y)), (1.0, 0.0, 0.0), TINY)


@inline
def normalized(q: Quat) -> Quat:
    """At unit length, with w not below zero."""
    square = k.dot4(q, q)
    unit: Quat = where(square - TINY, k.scale4(q, signed(1 / simd.sqrt(square), q[3])), (0.0, 0.0, 0.0, 1.0))
    return unit


@inline
def from_axes(x: Vec, y: Vec, z: Vec) -> Quat:
    """As `kernels.from_axes`."""
    by_w = y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]
    by_x = 1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], by_w[0]
    by_y = by_x[1], 1 - x[0] + y[1] - z[2], y[2] + z[1], by_w[1]
    by_z = by_x[2], by_y[2], 1 - x[0] - y[1] + z[2], by_w[2]
    return normalized(where(z[2], where(x[0] + y[1], by_w, by_z), where(x[0] - y[1], by_x, by_y)))


@inline
def vectors(array: Floats, row: int, item: int) -> Vec:
    """One `item` of each of eight rows of a float32 `array` (row, item, 3). The last row stands in for any beyond."""
    a, b, c, d, e, f, g, h = _places(array, row, item)
    x, y, z, _ = simd.transpose(
        simd.join(simd.load3(array, a), simd.load3(array, e)),
        simd.join(simd.load3(array, b), simd.load3(array, f)),
        simd.join(simd.load3(array, c), simd.load3(array, g)),
        simd.join(simd.load3(array, d), simd.load3(array, h)),
    )
    return x, y, z


@inline
def quaternions(array: Floats, row: int, item: int) -> Quat:
    """As `vectors`, from (row, item, 4)."""
    a, b, c, d, e, f, g, h = _places(array, row, item)
    q: Quat = simd.transpose(
        simd.join(simd.load4(array, a), simd.load4(array, e)),
        simd.join(simd.load4(array, b), simd.load4(array, f)),
        simd.join(simd.load4(array, c), simd.load4(array, g)),
        simd.join(simd.load4(array, d), simd.load4(array, h)),
    )
    return q


@inline
def _places(array: Floats, row: int, item: int) -> tuple[int, ...]:
    step, own = array.shape[1] * array.shape[2], item * array.shape[2]
    at, last = row * step + own, (len(array) - 1) * step + own
    low = min(at, last), min(at + step, last), min(at + 2 * step, last), min(at + 3 * step, last)
    high = min(at + 4 * step, last), min(at + 5 * step, last), min(at + 6 * step, last), min(at + 7 * step, last)
    return low + high


@inline
def put(array: Floats, row: int, item: int, q: Quat) -> None:
    """Undoes `quaternions`; all eight rows must be there."""
    for i, pair in enumerate(simd.transpose(q[0], q[1], q[2], q[3])):
        simd.store(array, 4 * ((row + i) * array.shape[1] + item), simd.low(pair))
        simd.store(array, 4 * ((row + i + 4) * array.shape[1] + item), simd.high(pair))
