"""The least turns of the shoulders and elbows that clear the body and close the gap between the hands.

An arm's correction is four angles: the rotation vector of a swing about the shoulder, and a fold of the elbow. The
hand is carried along without turning. Each demand is one row of a damped least-squares problem in both arms' eight.
"""

import math

import numpy as np

from supple.ik.pose_kernels import about, plus, vec
from supple.maths import kernels as k
from supple.maths.arrays import Floats
from supple.maths.jit import inline, kernel, routine
from supple.maths.kernels import Quat, Vec
from supple.motion.hands.arms import ELBOW, FOREARM, PALM, SHOULDER, WRIST
from supple.motion.hands.figure import Posed

_STEPS = 6
_LONGEST_STEP, _SETTLED = 0.3, 2e-3  # radians
_BODY, _GAP, _JOINT = 60.0, 60.0, 60.0  # the weights of errors, in arms or radians, against that of a step
_STRAIGHTEST, _MOST_BEND = math.radians(12), math.radians(150)
_ROUNDING = 0.06  # arms; faces that are this nearly the nearest share in the way out
_DEEP = 0.04  # arms; so deep, a hanging arm goes as much to its own side as by the nearest way
_MOST_LEAN = 2.0
_SQUEEZE = 0.97  # how much of their weight an elbow and a forearm give up, so that the hands can meet

Arm = tuple[Vec, Vec, Vec]  # the upper bone, the lower bone and the hinge


@kernel
def depths(body: Posed, out: Floats) -> None:
    """Raise `out` (frame, side, point) to how deep each ball is in any solid."""
    for i in range(len(out)):
        for solid in range(len(body.faces)):
            for side in range(2):
                for point in range(ELBOW, out.shape[2]):
                    local = _local(body, i, solid, vec(body.points[i, side, point]))
                    if _near(body, solid, local, body.radii[side, point]):
                        out[i, side, point] = max(
                            out[i, side, point], _depth(body, solid, local, body.radii[side, point])
                        )


@kernel
def correct(
    body: Posed,
    hinges: Floats,
    allowed: Floats,
    gaps: Floats,
    closeness: Floats,
    most: Floats,
    length: float,
    system: Floats,
    angles: Floats,
) -> None:
    """Improve `angles` (frame, 8), up to a size of `most` (frame,) for each arm, of this `length`.

    Each ball may be as deep as `allowed` (frame, side, point). The left palm should be at `gaps` (frame, 3) from the
    right, which counts by `closeness` (frame,). `hinges` are (frame, side, 3), and `system` (8, 9) is scratch.
    """
    for i in range(len(angles)):
        if most[i] == 0:
            continue
        for _ in range(_STEPS):
            for row in range(8):
                for column in range(9):
                    system[row, column] = 1.0 if row == column else 0.0
            left, right = _arm(body, hinges, angles, i, 0), _arm(body, hinges, angles, i, 1)
            wanting = _clear(body, allowed, closeness[i], i, 0, left, length, system)
            wanting |= _clear(body, allowed, closeness[i], i, 1, right, length, system)
            if closeness[i] > 0:
                gap = plus(_moved(body, i, 0, PALM, left), _moved(body, i, 1, PALM, right), -1.0)
                _close(plus(vec(gaps[i]), gap, -1.0), closeness[i], left, right, length, system)
            elif not wanting:
                break
            _limit_elbow(left, angles[i, 3], 0, system)
            _limit_elbow(right, angles[i, 7], 1, system)
            if _step(system, most[i], angles[i]) < _SETTLED:
                break


@inline
def _local(body: Posed, i: int, solid: int, place: Vec) -> Vec:
    return k.rotate(k.inverse(_turn(body, i, solid)), plus(place, vec(body.places[i, solid]), -1.0))


@inline
def _turn(body: Posed, i: int, solid: int) -> Quat:
    q = body.turns[i, solid]
    return q[0], q[1], q[2], q[3]


@inline
def _height(body: Posed, face: int, local: Vec) -> float:
    height: float = k.dot(local, (body.normals[0, face], body.normals[1, face], body.normals[2, face]))
    return height


@inline
def _near(body: Posed, solid: int, local: Vec, radius: float) -> bool:
    """Whether a ball meets a solid's box."""
    for face in range(6):  # noqa: SIM110
        if _height(body, face, local) - radius > body.faces[solid, face]:
            return False
    return True


@routine
def _depth(body: Posed, solid: int, local: Vec, radius: float) -> float:
    """How far a ball must go to leave a solid by its nearest exit; 0 if it is outside."""
    depth = np.inf
    for face in range(body.faces.shape[1]):
        height = _height(body, face, local) - radius
        if height > body.faces[solid, face]:
            return 0.0
        depth = min(depth, body.exits[solid, face] - height)
    return depth


@routine
def _way_out(body: Posed, solid: int, local: Vec, within: float) -> Vec:
    """The mean normal of the exits `within` a distance of a point, the nearer the weightier."""
    way = 0.0, 0.0, 0.0
    for face in range(body.faces.shape[1]):
        weight = max(within - body.exits[solid, face] + _height(body, face, local), 0.0)
        way = plus(way, vec(body.normals[:, face]), weight * weight)
    return k.unit(way)


@routine
def _arm(body: Posed, hinges: Floats, angles: Floats, i: int, side: int) -> Arm:
    """As its angles have it."""
    points, hinge, turn = body.points[i, side], vec(hinges[i, side]), vec(angles[i, 4 * side :])
    upper, lower = (
        plus(vec(points[ELBOW]), vec(points[SHOULDER]), -1.0),
        plus(vec(points[WRIST]), vec(points[ELBOW]), -1.0),
    )
    swing, fold = about(k.unit(turn), math.sqrt(k.dot(turn, turn))), about(hinge, angles[i, 4 * side + 3])
    return k.rotate(swing, upper), k.rotate(swing, k.rotate(fold, lower)), k.rotate(swing, hinge)


@inline
def _share(point: int) -> float:
    """How far along the forearm a point is carried."""
    return 0.0 if point == ELBOW else 0.5 if point == FOREARM else 1.0


@inline
def _moved(body: Posed, i: int, side: int, point: int, arm: Arm) -> Vec:
    """Where `arm` puts a point."""
    points = body.points[i, side]
    carrier = plus(plus(vec(points[SHOULDER]), arm[0], 1.0), arm[1], _share(point))
    return plus(carrier, plus(vec(points[point]), vec(points[min(point, WRIST)]), -1.0), 1.0)


@inline
def _rates(arm: Arm, share: float, way: Vec) -> Quat:
    """How fast each of an arm's angles moves the point at a `share` of the forearm, along `way`."""
    x, y, z = k.cross(plus(arm[0], arm[1], share), way)
    return x, y, z, share * k.dot(k.cross(arm[2], arm[1]), way)


@inline
def _aside(body: Posed, i: int, side: int, arm: Arm) -> Vec:
    """A lean toward an arm's own side, the more the lower it hangs.

    By the nearest way alone, a hand that swings through the hips would be held before them, and then leap behind.
    """
    outward = k.unit(plus(vec(body.points[i, side, SHOULDER]), vec(body.points[i, 1 - side, SHOULDER]), -1.0))
    hanging = max(k.dot(k.unit(arm[1]), k.rotate(_turn(body, i, 0), (0.0, -1.0, 0.0))), 0.0)
    return plus((0.0, 0.0, 0.0), outward, hanging**2)


@routine
def _clear(
    body: Posed, allowed: Floats, closeness: float, i: int, side: int, arm: Arm, length: float, system: Floats
) -> bool:
    """Demand that each ball which is too deep in a solid come out, and say whether any is."""
    found, aside = False, _aside(body, i, side, arm)
    for point in range(ELBOW, allowed.shape[2]):
        place, radius = _moved(body, i, side, point, arm), body.radii[side, point]
        weight = _BODY / length**2 * (1 - _SQUEEZE * closeness if point < WRIST else 1.0)
        for solid in range(len(body.faces)):
            local = _local(body, i, solid, place)
            depth = _depth(body, solid, local, radius) if _near(body, solid, local, radius) else 0.0
            if depth > allowed[i, side, point]:
                way = k.rotate(_turn(body, i, solid), _way_out(body, solid, local, depth - radius + _ROUNDING * length))
                way = k.unit(plus(way, aside, min(depth / (_DEEP * length), _MOST_LEAN)))
                _demand_of(side, _rates(arm, _share(point), way), depth - allowed[i, side, point], weight, system)
                found = True
    return found


@routine
def _close(error: Vec, closeness: float, left: Arm, right: Arm, length: float, system: Floats) -> None:
    """Demand that the left wrist move by `error` from the right."""
    for way in ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)):
        rates = _rates(left, 1.0, way), k.scale4(_rates(right, 1.0, way), -1.0)
        _demand(rates[0], rates[1], k.dot(error, way), closeness * _GAP / length**2, system)


@routine
def _limit_elbow(arm: Arm, fold: float, side: int, system: Floats) -> None:
    """Demand that an elbow be neither locked straight nor folded shut, unless it was so before."""
    bend = math.atan2(k.dot(k.cross(arm[0], arm[1]), arm[2]), k.dot(arm[0], arm[1]))
    wanted = min(max(bend, min(bend - fold, _STRAIGHTEST)), max(bend - fold, _MOST_BEND))
    if wanted != bend:
        _demand_of(side, (0.0, 0.0, 0.0, 1.0), wanted - bend, _JOINT, system)


@inline
def _demand_of(side: int, rates: Quat, error: float, weight: float, system: Floats) -> None:
    _demand(k.scale4(rates, 1.0 - side), k.scale4(rates, 1.0 * side), error, weight, system)


@routine
def _demand(left: Quat, right: Quat, error: float, weight: float, system: Floats) -> None:
    """Add to the normal equations that a step, at these rates for the two arms, should make up `error`."""
    terms = left[0], left[1], left[2], left[3], right[0], right[1], right[2], right[3], error
    for row in range(8):
        if terms[row] != 0:
            for column in range(9):
                system[row, column] += weight * terms[row] * terms[column]


@routine
def _step(system: Floats, most: float, angles: Floats) -> float:
    """Solve the normal equations, which need no pivoting, take the step, and give its size."""
    for pivot in range(8):
        for row in range(8):
            if row != pivot and system[row, pivot] != 0:
                factor = system[row, pivot] / system[pivot, pivot]
                for column in range(pivot, 9):
                    system[row, column] -= factor * system[pivot, column]
    size = 0.0
    for row in range(8):
        size += (system[row, 8] / system[row, row]) ** 2
    size = math.sqrt(size)
    for first in (0, 4):
        total = 0.0
        for row in range(first, first + 4):
            angles[row] += system[row, 8] / system[row, row] * _LONGEST_STEP / max(size, _LONGEST_STEP)
            total += angles[row] ** 2
        for row in range(first, first + 4):
            angles[row] *= most / max(math.sqrt(total), most)
    return size
