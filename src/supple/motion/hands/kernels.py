"""The least turns of the shoulders and elbows that clear the body and close the gap between the hands.

An arm's correction is four angles: the rotation vector of a swing about the shoulder, and a fold of the elbow. The
hand is carried along without turning. Each demand is one row of a damped least-squares problem in both arms' eight.
"""

import math

from supple.ik.tuple_kernels import about, plus, vec
from supple.maths import kernels as k
from supple.maths.arrays import Floats
from supple.maths.jit import inline, kernel, routine
from supple.maths.kernels import Quat, Vec
from supple.motion.hands import solid_kernels as solids
from supple.motion.hands.arms import ELBOW, FOREARM, PALM, SHOULDER, WRIST
from supple.motion.hands.figure import Posed

_STEPS = 6
_LONGEST_STEP, _SETTLED = 0.3, 2e-3  # radians
_BODY, _GAP, _JOINT = 60.0, 60.0, 60.0  # the weights of errors, in arms or radians, against that of a step
_STRAIGHTEST, _MOST_BEND = math.radians(12), math.radians(150)
_ROUNDING = 0.06  # arms; faces that are this nearly the nearest share in the way out
_DEEP = 0.04  # arms; so deep, a hanging arm goes as much to its own side as by the nearest way
_MOST_LEAN = 2.0  # and deeper, up to so many times as much
_SQUEEZE = 0.97  # how much of their weight an elbow and a forearm give up, so that the hands can meet

Arm = tuple[Vec, Vec, Vec]  # the upper bone, the lower bone and the hinge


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
    hanging = max(k.dot(k.unit(arm[1]), k.rotate(solids.turn(body, i, 0), (0.0, -1.0, 0.0))), 0.0)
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
            depth = solids.depth(body, i, solid, place, radius)
            if depth > allowed[i, side, point]:
                way = solids.way_out(body, i, solid, place, depth - radius + _ROUNDING * length)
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
