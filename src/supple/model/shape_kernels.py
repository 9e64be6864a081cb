"""Distances from packed shapes, for kernels."""

import math

from supple.maths import kernels as k
from supple.maths.arrays import Floats
from supple.maths.jit import inline, routine
from supple.maths.kernels import Vec
from supple.model.shapes import CENTRE, HALF, RADIUS, TURN

_HALVINGS = 16


@routine
def surface(shape: Floats, point: Vec) -> tuple[float, Vec]:
    """How far `point` is outside the shape, and the unit direction in which that grows."""
    turn = shape[TURN], shape[TURN + 1], shape[TURN + 2], shape[TURN + 3]
    offset = point[0] - shape[CENTRE], point[1] - shape[CENTRE + 1], point[2] - shape[CENTRE + 2]
    p = k.rotate(k.inverse(turn), offset)
    x, y, z = abs(p[0]) - shape[HALF], abs(p[1]) - shape[HALF + 1], abs(p[2]) - shape[HALF + 2]
    distance = max(x, y, z)
    if distance > 1e-12:
        way = max(x, 0.0), max(y, 0.0), max(z, 0.0)
        distance = math.sqrt(k.dot(way, way))
        way = way[0] / distance, way[1] / distance, way[2] / distance
    else:
        way = (1.0, 0.0, 0.0) if x == distance else (0.0, 1.0, 0.0) if y == distance else (0.0, 0.0, 1.0)
    way = math.copysign(way[0], p[0]), math.copysign(way[1], p[1]), math.copysign(way[2], p[2])
    return distance - shape[RADIUS], k.rotate(turn, way)


@inline
def along(start: Vec, bone: Vec, share: float) -> Vec:
    """The point a `share` of the way along `bone` from `start`."""
    return start[0] + share * bone[0], start[1] + share * bone[1], start[2] + share * bone[2]


@routine
def deepest(shape: Floats, start: Vec, bone: Vec) -> tuple[float, float, Vec]:
    """Of a segment: the share of the way at which it is nearest to the shape or deepest in it, and `surface` there."""
    low, high = 0.0, 1.0
    low_normal, high_normal = surface(shape, start)[1], surface(shape, along(start, bone, 1.0))[1]
    if k.dot(low_normal, bone) >= 0 or k.dot(high_normal, bone) <= 0:
        low = high = 0.0 if k.dot(low_normal, bone) >= 0 else 1.0
        distance, normal = surface(shape, along(start, bone, low))
        return low, distance, normal
    for _ in range(_HALVINGS):  # the distance is convex, so its slope changes sign once
        middle = (low + high) / 2
        normal = surface(shape, along(start, bone, middle))[1]
        if k.dot(normal, bone) < 0:
            low, low_normal = middle, normal
        else:
            high, high_normal = middle, normal
    # The way out is across the segment, also where two faces of a box meet and neither's normal is.
    share = k.dot(high_normal, bone) / (k.dot(high_normal, bone) - k.dot(low_normal, bone))
    way = along(along((0.0, 0.0, 0.0), low_normal, share), high_normal, 1 - share)
    normal = k.unit(way) if k.dot(way, way) > 1e-12 else k.perpendicular(bone)
    return low, surface(shape, along(start, bone, low))[0], normal
