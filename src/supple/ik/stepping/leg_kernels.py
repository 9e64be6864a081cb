"""One leg of any number of bones: where its sole is, and how it reaches."""

import math

from supple.ik.pose_kernels import Locals, located, move, orient, two_bone
from supple.ik.stepping.legs import MOST_JOINTS, Legs
from supple.ik.tuple_kernels import about, between, distance, plus, vec
from supple.maths import kernels as k
from supple.maths.arrays import Floats
from supple.maths.jit import inline, routine
from supple.maths.kernels import Quat, Vec

_TIGHTEST = 2.7  # radians by which a joint may fold
_MOST_FOLDING, _HALVINGS = 30.0, 16
_BONE, _AXIS, _ANGLE, _TURN = 0, 3, 6, 7  # columns of the scratch rows of `reach`
BONE_WIDTH = 11


@routine
def skin(legs: Legs, pose: Locals, i: int, j: int, out: Floats) -> None:
    """Put the points of a sole in `out` (3, point), in model space."""
    for axis in range(3):
        for p in range(out.shape[1]):
            out[axis, p] = 0.0
    for c in range(MOST_JOINTS):
        carrier, sole = legs.each[j]["carriers"][c], legs.soles[j, c]
        if carrier < 0:
            break
        place, turn, _ = located(legs.parents, pose, i, carrier)
        for axis, (x, y, z, w) in enumerate(k.matrix_rows(place, turn, (1.0, 1.0, 1.0))):
            for p in range(out.shape[1]):
                out[axis, p] += x * sole[0, p] + y * sole[1, p] + z * sole[2, p] + w * sole[3, p]


@routine
def span(legs: Legs, pose: Locals, i: int, j: int) -> float:
    """The length of a leg's bones as they are now, which a clip may stretch."""
    joints, total = legs.each[j]["joints"], 0.0
    place = located(legs.parents, pose, i, joints[0])[0]
    for n in range(legs.each[j]["bones"]):
        below = located(legs.parents, pose, i, joints[n + 1])[0]
        place, total = below, total + distance(place, below)
    return total


@routine
def reach(legs: Legs, pose: Locals, i: int, j: int, goal: Vec, orientation: Quat, bones: Floats) -> float:
    """Bring a foot to `goal`, or as near as it goes, and give how far off it is. `bones` is scratch."""
    parents, leg = legs.parents, legs.each[j]
    joints, count = leg["joints"], leg["bones"]
    hip, turn, _ = located(parents, pose, i, joints[0])
    place = hip
    for n in range(count):
        below, next_turn, _ = located(parents, pose, i, joints[n + 1])
        for column, value in enumerate(plus(below, place, -1.0)):
            bones[n, _BONE + column] = value
        for column, value in enumerate(turn):
            bones[n, _TURN + column] = value
        place, turn = below, next_turn

    way = plus(goal, hip, -1.0)
    if count == 2:
        upper, lower = vec(bones[0]), vec(bones[1])
        # A bent knee shows its own hinge; a straight one has that of the rest pose.
        usual, shown = k.rotate(_turn(bones, 0), vec(leg["hinge"])), k.cross(k.unit(upper), k.unit(lower))
        swing, fold = two_bone(upper, lower, way, k.unit(plus(usual, shown, 20 * max(k.dot(shown, usual), 0.0))))
        orient(parents, pose, i, joints[0], k.multiply(swing, _turn(bones, 0)))
        orient(parents, pose, i, joints[1], k.multiply(fold, _turn(bones, 1)))
        end = plus(k.rotate(swing, upper), k.rotate(fold, lower), 1.0)
    else:
        more = _folding(bones, count, math.sqrt(k.dot(way, way)))
        end = _end(bones, count, more)
        turn = between(end, way)
        end = k.rotate(turn, end)
        for n in range(count):
            turn = k.multiply(turn, _fold(bones, n, more))
            orient(parents, pose, i, joints[n], k.multiply(turn, _turn(bones, n)))
    out, wide = math.hypot(way[0], way[2]), k.dot(end, end) - way[1] ** 2
    if (
        end[1] < way[1] - 1e-5 * leg["length"] and out > 0 and wide > 0
    ):  # a leg that cannot fold enough goes outward, and not into the ground
        turn = between(end, (way[0] * math.sqrt(wide) / out, way[1], way[2] * math.sqrt(wide) / out))
        orient(parents, pose, i, joints[0], k.multiply(turn, located(parents, pose, i, joints[0])[1]))
        end = k.rotate(turn, end)
    orient(parents, pose, i, joints[count], orientation)
    if leg["loose"]:
        move(parents, pose, i, joints[count], plus(plus(hip, end, 1.0), place, -1.0))
    return distance(end, way)


@inline
def _turn(bones: Floats, n: int) -> Quat:
    return bones[n, _TURN], bones[n, _TURN + 1], bones[n, _TURN + 2], bones[n, _TURN + 3]


@routine
def _folding(bones: Floats, count: int, wanted: float) -> float:
    """The share by which every bend of a leg must grow for it to be as long as is `wanted`; so it keeps its shape."""
    for n in range(count):
        above, below = vec(bones[max(n - 1, 0)]), vec(bones[n])
        normal = k.cross(above, below)
        bones[n, _AXIS], bones[n, _AXIS + 1], bones[n, _AXIS + 2] = k.unit(normal)
        bones[n, _ANGLE] = math.atan2(math.sqrt(k.dot(normal, normal)), k.dot(above, below)) if n else 0.0
    # The answer is first bracketed from below, since a leg that curls too far grows longer again.
    least, most, shortest = -1.0, 0.0, math.inf
    while most < _MOST_FOLDING:
        length = distance(_end(bones, count, most), (0.0, 0.0, 0.0))
        if length <= wanted:
            break
        if length >= shortest:
            return least
        least, most, shortest = most, 1.5 * most + 0.25, length
    for _ in range(_HALVINGS):
        more = (least + most) / 2
        end = _end(bones, count, more)
        least, most = (more, most) if k.dot(end, end) > wanted * wanted else (least, more)
    return most


@inline
def _fold(bones: Floats, n: int, more: float) -> Quat:
    """A joint's further turn. A slight bend grows in proportion, and a sharp one ever less."""
    angle = bones[n, _ANGLE]
    room = max(_TIGHTEST - angle, 1e-9)
    return about(vec(bones[n, _AXIS:]), room * math.tanh(more * angle / room) if more > 0 else more * angle)


@routine
def _end(bones: Floats, count: int, more: float) -> Vec:
    end = vec(bones[count - 1])
    for n in range(count - 1, 0, -1):
        end = plus(vec(bones[n - 1]), k.rotate(_fold(bones, n, more), end), 1.0)
    return end
