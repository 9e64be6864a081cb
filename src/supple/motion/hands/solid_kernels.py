"""How deep a ball is in a posed figure's solids, and which way is out. `i` is the frame."""

import numpy as np

from supple.ik.tuple_kernels import plus, vec
from supple.maths import kernels as k
from supple.maths.arrays import Floats
from supple.maths.jit import inline, kernel, routine
from supple.maths.kernels import Quat, Vec
from supple.motion.hands.arms import ELBOW
from supple.motion.hands.figure import Posed


@kernel
def depths(body: Posed, out: Floats) -> None:
    """Raise `out` (frame, side, point) to how deep each of the arms' balls is in any solid."""
    for i in range(len(out)):
        for side in range(2):
            for point in range(ELBOW, out.shape[2]):
                place, radius = vec(body.points[i, side, point]), body.radii[side, point]
                for solid in range(len(body.faces)):
                    out[i, side, point] = max(out[i, side, point], depth(body, i, solid, place, radius))


@inline
def depth(body: Posed, i: int, solid: int, place: Vec, radius: float) -> float:
    """How far a ball must go to leave a solid by its nearest exit; 0 if it is outside."""
    local, least = _local(body, i, solid, place), np.inf
    for face in range(body.faces.shape[1]):
        height = _height(body, face, local) - radius
        if height > body.faces[solid, face]:
            return 0.0
        least = min(least, body.exits[solid, face] - height)
    return least


@routine
def way_out(body: Posed, i: int, solid: int, place: Vec, within: float) -> Vec:
    """The mean normal of the exits `within` a distance of a point, the nearer the weightier."""
    local, way = _local(body, i, solid, place), (0.0, 0.0, 0.0)
    for face in range(body.faces.shape[1]):
        weight = max(within - body.exits[solid, face] + _height(body, face, local), 0.0)
        way = plus(way, vec(body.normals[:, face]), weight * weight)
    return k.rotate(turn(body, i, solid), k.unit(way))


@inline
def turn(body: Posed, i: int, solid: int) -> Quat:
    """A solid's, from the T-pose."""
    q = body.turns[i, solid]
    return q[0], q[1], q[2], q[3]


@inline
def _local(body: Posed, i: int, solid: int, place: Vec) -> Vec:
    return k.rotate(k.inverse(turn(body, i, solid)), plus(place, vec(body.places[i, solid]), -1.0))


@inline
def _height(body: Posed, face: int, local: Vec) -> float:
    height: float = k.dot(local, (body.normals[0, face], body.normals[1, face], body.normals[2, face]))
    return height
