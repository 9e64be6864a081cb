"""Three-dimensional vectors along an array's last axis."""

import numpy as np

from supple.maths.arrays import Floats, frozen

LEFT, UP, FORWARD = (frozen(axis, np.float64) for axis in np.eye(3))
LEVEL = frozen((1, 0, 1), np.float64)  # times a vector: its part along the ground


def dot(a: Floats, b: Floats) -> Floats:
    """(...) from two (..., n)."""
    product: Floats = np.einsum("...i,...i->...", a, b)
    return product


def length(v: Floats) -> Floats:
    """(...) from (..., n)."""
    return np.sqrt(dot(v, v))


def normalize(v: Floats) -> Floats:
    """`v` at unit length. Zero stays zero."""
    unit: Floats = v / np.maximum(length(v), 1e-20)[..., None]
    return unit


def cross(a: Floats, b: Floats) -> Floats:
    """As `numpy.cross`, with a fifth of its overhead."""
    ax, ay, az, bx, by, bz = a[..., 0], a[..., 1], a[..., 2], b[..., 0], b[..., 1], b[..., 2]
    return stack(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)


def reject(v: Floats, axis: Floats) -> Floats:
    """The part of `v` at right angles to the unit `axis`."""
    rest: Floats = v - dot(v, axis)[..., None] * axis
    return rest


def perpendicular(v: Floats) -> Floats:
    """Some unit vector at right angles to `v`."""
    return normalize(cross(v, np.eye(3, dtype=v.dtype)[np.abs(v).argmin(-1)]))


def angle(a: Floats, b: Floats) -> Floats:
    """The angle between two vectors of any length, from 0 to pi."""
    return np.arctan2(length(cross(a, b)), dot(a, b))


def nearest_axis(v: Floats) -> Floats:
    """The one of +-X, +-Y and +-Z that is nearest to `v` (3,)."""
    axis = np.abs(v).argmax()
    signed: Floats = np.eye(3)[axis] * np.copysign(1.0, v[axis])
    return signed


def stack(*components: Floats) -> Floats:
    """Components of one shape (...), as (..., n)."""
    out = np.empty((*np.shape(components[0]), len(components)), np.result_type(*components))
    for i, component in enumerate(components):
        out[..., i] = component
    return out
