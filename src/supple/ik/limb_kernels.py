"""Two-bone IK within limits, in closed form: fold the middle joint for the distance, then turn the root for the way.

A mirroring scale is pushed down the chain as signs on the rotations below it, so all the work is with rigid turns.
"""

import math
from typing import NamedTuple

from supple.ik import socket_kernels as sockets
from supple.ik.pose_kernels import Locals, distance, plus, vec
from supple.ik.socket_kernels import NARROWEST, TINY, Socket, normalized
from supple.maths import kernels as k
from supple.maths import simd
from supple.maths.arrays import Floats, Ints
from supple.maths.jit import inline, kernel, routine
from supple.maths.kernels import Quat, Vec

_IN_LINE = 0.2  # the sine of the angle between goal and pole within which the pole loses its say
_UNEVEN = 3e-5
_AHEAD = 3  # poses


class Build(NamedTuple):
    """What is the same in every pose of a limb. Vectors are in the axes of the joint's parent."""

    root: Socket
    middle: Socket  # it folds about +Y
    tip: Socket
    root_at: int  # in the line of joints that runs from the top of the skeleton to the tip
    middle_at: int
    offset: Vec  # of the end point, in the tip's own space
    hinge: Vec  # of the middle joint
    ahead: Vec  # the upper bone's direction in the middle of a cone; zero if the root has none
    trusted_bend: float  # the sine of the least bend from which a middle joint with no limit takes its hinge; else 0
    both_ways: bool  # whether the middle joint may fold to either side of straight
    roll: float  # 1 or -1 if the middle joint's twist can stand in for the tip's, by whether their axes agree; else 0


class Goals(NamedTuple):
    """Arrays (limb, n) in model space; `rotations` and `poles` may be empty."""

    positions: Floats
    rotations: Floats
    poles: Floats
    softness: float


class Solved(NamedTuple):
    """Arrays (limb, ...); `ends` may be empty."""

    rotations: Floats  # (limb, 3, 4) local, of the root, the middle joint and the tip
    errors: Floats
    angles: Floats
    ends: Floats


class _Link(NamedTuple):
    """From one joint down to another, but for that one's own rotation."""

    shift: Vec
    turn: Quat
    own: Quat
    scale: Vec  # of the lower joint, in model space


class _Start(NamedTuple):
    base: _Link
    upper: _Link
    lower: _Link
    hand: Vec  # from the tip to the end point, in its axes
    hinge: Vec  # of the middle joint, in its parent's axes
    twist: Quat  # of the middle joint, from mid-range
    unbent: Quat  # its rotation at mid-range; with no limit, as it started


class _Fold(NamedTuple):
    """A limb with its middle joint at mid-range, in the root's axes. A bend is anticlockwise from straight."""

    upper: Vec
    lower: Vec
    hinge: Vec
    side: float  # -1 if that is against the joint's own hinge
    cosine: float  # of the bend at mid-range
    sine: float
    straightest: float  # the cosines of the least bend and the most
    tightest: float
    mean: float  # the limb's squared length is `mean + swing * cos(bend)`
    swing: float


class _Posture(NamedTuple):
    """A limb at the start."""

    fold: _Fold
    longest: float
    along: Vec  # the unit way to its end
    knee: Vec  # and that in which its knee points


@kernel
def solve(build: Build, line: Ints, signs: Floats, pose: Locals, goals: Goals, out: Solved) -> bool:
    """Each array of `pose` has one row or a row a limb. Gives whether some scale was uneven, which it ignores."""
    uneven, starts = False, max(len(pose.translations), len(pose.rotations), len(pose.scales))
    for row in range(starts):
        for joint in line:  # a few joints of each pose are no pattern that the processor would foresee
            ahead = (row + _AHEAD) * pose.rotations.shape[1] + joint
            simd.prefetch(pose.translations, 3 * ahead)
            simd.prefetch(pose.rotations, 4 * ahead)
            simd.prefetch(pose.scales, 3 * ahead)
        start, scaled_unevenly = _read(build, line, signs, pose, row)
        uneven |= scaled_unevenly
        end = len(goals.positions) if starts == 1 else row + 1
        _solve_from(build, start, goals, row, end, out)
    return uneven


@inline
def _read(build: Build, line: Ints, signs: Floats, pose: Locals, row: int) -> tuple[_Start, bool]:
    base, uneven_base = _link(line, signs, pose, row, 0, build.root_at, (1.0, 1.0, 1.0))
    upper, uneven_upper = _link(line, signs, pose, row, build.root_at + 1, build.middle_at, base.scale)
    lower, uneven_lower = _link(line, signs, pose, row, build.middle_at + 1, len(line) - 1, upper.scale)
    hinge, twist = build.hinge, (0.0, 0.0, 0.0, 1.0)
    if build.trusted_bend:
        above = k.unit(k.rotate(k.inverse(upper.turn), upper.shift))
        shown = k.cross(above, k.unit(k.rotate(upper.own, lower.shift)))
        hinge = _direction(plus(shown, hinge, 3 * max(build.trusted_bend - math.sqrt(k.dot(shown, shown)), 0)), hinge)
    elif build.middle.twist_sine:
        twist = sockets.legal_twist(build.middle, sockets.twist_of(sockets.centred(build.middle, upper.own)))
    unbent = upper.own if build.trusted_bend else sockets.local(build.middle, twist)
    start = _Start(base, upper, lower, _times(build.offset, lower.scale), hinge, twist, unbent)
    return start, uneven_base | uneven_upper | uneven_lower


@inline
def _link(line: Ints, signs: Floats, pose: Locals, row: int, first: int, last: int, scale: Vec) -> tuple[_Link, bool]:
    turn, uneven = (0.0, 0.0, 0.0, 1.0), False
    translations = pose.translations[min(row, len(pose.translations) - 1)]
    rotations, scales = pose.rotations[min(row, len(pose.rotations) - 1)], pose.scales[min(row, len(pose.scales) - 1)]
    shift, own = _times(vec(translations[line[first]]), scale), turn
    for at in range(first, last + 1):
        joint = line[at]
        if at > first:
            turn = k.multiply(turn, own)
            shift = plus(shift, k.rotate(turn, _times(vec(translations[joint]), scale)), 1.0)
        r, s = rotations[joint], vec(scales[joint])
        own = r[0] * signs[at, 0], r[1] * signs[at, 1], r[2] * signs[at, 2], r[3] * signs[at, 3]
        if abs(k.dot4(own, own) - 1) > 1e-6:
            own = normalized(own)
        scale = _times(scale, s)
        uneven |= abs(abs(s[0]) - abs(s[1])) + abs(abs(s[0]) - abs(s[2])) > _UNEVEN * abs(s[0])
    return _Link(shift, turn, own, scale), uneven


@inline
def _solve_from(build: Build, start: _Start, goals: Goals, first: int, end: int, out: Solved) -> None:
    base, upper, lower = start.base, start.upper, start.lower
    back, turning, offset = k.inverse(base.turn), len(goals.rotations) > 0, k.dot(start.hand, start.hand) > 0
    # With a rotation to meet, it is the wrist that is aimed.
    held = lower.own if turning else _legal(build.tip, lower.own)[0]
    posture = _posture(build, start, lower.shift if turning else _to_end(start, held))
    for i in range(first, end):
        goal = k.rotate(back, plus(vec(goals.positions[i]), base.shift, -1.0))
        pole = k.rotate(back, plus(vec(goals.poles[i]), base.shift, -1.0)) if len(goals.poles) else (0.0, 0.0, 0.0)
        wanted, tip, unbent, met, aim = held, held, start.unbent, True, goal
        if turning:
            r = goals.rotations[i]
            wanted = k.multiply(back, normalized((r[0], r[1], r[2], r[3])))
            aim = plus(goal, k.rotate(wanted, start.hand), -1.0) if offset else goal
        root, bend = _aimed(build, start, posture, aim, pole, goals.softness)
        if turning:
            unbent, tip, met = _turned(build, start, k.multiply(k.multiply(root, upper.turn), bend), wanted)
            if offset and not met:
                root, bend = _aimed_again(build, start, unbent, tip, goal, pole, goals.softness)
        middle = k.multiply(bend, unbent)
        below = k.multiply(upper.turn, middle)
        reached = k.rotate(root, plus(upper.shift, k.rotate(below, _to_end(start, tip)), 1.0))
        out.errors[i], out.angles[i] = distance(reached, goal), 0.0
        if not met:
            x, y, z, w = k.multiply(k.multiply(k.inverse(wanted), root), k.multiply(below, k.multiply(lower.turn, tip)))
            out.angles[i] = 2 * math.atan2(math.sqrt(x * x + y * y + z * z), abs(w))
        if len(out.ends):
            out.ends[i, 0], out.ends[i, 1], out.ends[i, 2] = plus(base.shift, k.rotate(base.turn, reached), 1.0)
        _write(out.rotations[i, 0], root, base.own)
        _write(out.rotations[i, 1], middle, upper.own)
        _write(out.rotations[i, 2], tip, lower.own)


@routine
def _aimed_again(
    build: Build, was: _Start, unbent: Quat, tip: Quat, goal: Vec, pole: Vec, softness: float
) -> tuple[Quat, Quat]:
    """For a hand that cannot turn as it should, so that the end point is not where the wrist would put it."""
    start = _Start(was.base, was.upper, was.lower, was.hand, was.hinge, was.twist, unbent)
    return _aimed(build, start, _posture(build, start, _to_end(start, tip)), goal, pole, softness)


@inline
def _posture(build: Build, start: _Start, forearm: Vec) -> _Posture:
    upper = start.upper
    posed = k.rotate(upper.turn, k.rotate(upper.own, forearm))
    fold = _fold(build, start, k.rotate(upper.turn, k.rotate(start.unbent, forearm)), posed)
    along, knee = _bearing(fold, plus(fold.upper, posed, 1.0))
    longest = math.sqrt(max(fold.mean + fold.swing * fold.straightest, 0.0))
    return _Posture(fold, longest, k.rotate(start.base.own, along), k.rotate(start.base.own, knee))


@inline
def _aimed(build: Build, start: _Start, posture: _Posture, goal: Vec, pole: Vec, softness: float) -> tuple[Quat, Quat]:
    """The root's rotation, and the middle joint's turn about its hinge from mid-range."""
    socket, fold = build.root, posture.fold
    hinged = max(socket.swing_y, socket.swing_z) <= NARROWEST
    if hinged:
        goal = _in_plane(socket, fold, goal)

    far = math.sqrt(k.dot(goal, goal))
    length = _softened(fold, posture.longest, far, softness)
    cosine = min(max((length * length - fold.mean) / max(fold.swing, TINY), fold.tightest), fold.straightest)
    end = plus(fold.upper, _bent(fold, cosine), 1.0)

    to = _scaled(goal, 1 / far) if far * far > 1e-14 * fold.mean + TINY else posture.along
    if hinged:
        turn = _hinge_turn(socket, start.base.own, end, goal)
    else:
        along, knee = _bearing(fold, end)
        side = _carried(posture.knee, posture.along, to, build.ahead)
        side = _toward(pole, to, side) if k.dot(pole, pole) > 0 else side
        root = _between_frames(along, knee, to, side)
        turn = sockets.centred(socket, root)
        if sockets.is_legal(socket, turn):
            return root, _bend(start, fold, cosine)
        turn = sockets.swivelled(socket, turn, k.rotate(socket.before, to))
    if sockets.is_legal(socket, turn) and not hinged:
        return sockets.local(socket, turn), _bend(start, fold, cosine)
    root = sockets.local(socket, sockets.clamped(socket, turn))
    aim = k.rotate(k.inverse(root), _scaled(to, length))
    return root, _bend(start, fold, _refolded(fold, aim, cosine))


@inline
def _fold(build: Build, start: _Start, lower: Vec, posed: Vec) -> _Fold:
    upper, hinge = start.upper.shift, k.rotate(start.upper.turn, start.hinge)
    along = k.dot(upper, hinge) * k.dot(lower, hinge)
    cosine, sine = k.dot(upper, lower) - along, k.dot(k.cross(upper, lower), hinge)
    across, mean = math.sqrt(cosine * cosine + sine * sine), k.dot(upper, upper) + k.dot(lower, lower) + 2 * along
    if across <= 1e-12 * mean + TINY:  # a bone has no length across the hinge, so folding is of no use
        return _Fold(upper, lower, hinge, 1.0, 1.0, 0.0, 1.0, 1.0, mean, 0.0)
    shown = k.dot(k.cross(upper, posed), hinge) + math.copysign(1e-3 * across, sine + 1e-6 * across)
    side = 1.0 if build.trusted_bend else math.copysign(1.0, shown if build.both_ways else sine)
    cosine, sine = cosine / across, side * sine / across
    half = build.middle.swing_y
    most_cosine, most_sine = 1 - 2 * half * half, 2 * half * math.sqrt(1 - half * half)
    straightest = 1.0 if cosine >= most_cosine or half == 1 else cosine * most_cosine + sine * most_sine
    closes = half == 1 or (sine >= 0 and cosine <= -most_cosine)
    tightest = -1.0 if closes else cosine * most_cosine - sine * most_sine
    hinge = _scaled(hinge, side)
    return _Fold(upper, lower, hinge, side, cosine, sine, straightest, tightest, mean, 2 * across)


@inline
def _softened(fold: _Fold, longest: float, far: float, softness: float) -> float:
    """The limb's length for a goal so `far` away: it eases into each end at which the joint would snap."""
    length = longest - _eased(longest - far, softness * longest)
    if fold.tightest > -1:
        return length
    shortest = math.sqrt(max(fold.mean - fold.swing, 0.0))
    return shortest + _eased(length - shortest, softness * min(shortest, longest - shortest))


@inline
def _eased(room: float, width: float) -> float:
    """`room` where it is over `width`; below that, a cubic which lands on zero at `-2 * width`."""
    if room >= width:
        return room
    return width * max((room / max(width, TINY) + 2) / 3, 0.0) ** 3


@inline
def _from_mid_range(fold: _Fold, cosine: float) -> tuple[float, float]:
    """The cosine and sine of the turn from mid-range to the bend of this `cosine`."""
    sine = math.sqrt(max(1 - cosine * cosine, 0.0))
    return cosine * fold.cosine + sine * fold.sine, sine * fold.cosine - cosine * fold.sine


@inline
def _bent(fold: _Fold, cosine: float) -> Vec:
    """The lower bone."""
    c, s = _from_mid_range(fold, cosine)
    sideways = plus(_scaled(fold.lower, c), k.cross(fold.hinge, fold.lower), s)
    return plus(sideways, fold.hinge, (1 - c) * k.dot(fold.hinge, fold.lower))


@inline
def _bend(start: _Start, fold: _Fold, cosine: float) -> Quat:
    c, s = _from_mid_range(fold, cosine)
    sine, w = _halved(c, s)
    x, y, z = _scaled(start.hinge, sine * fold.side)
    return normalized((x, y, z, w))


@inline
def _refolded(fold: _Fold, goal: Vec, cosine: float) -> float:
    """The cosine of the bend that points the lower bone at `goal`, for a root that can turn no further."""
    way = plus(goal, fold.upper, -1.0)
    ahead = k.dot(fold.upper, way) - k.dot(fold.upper, fold.hinge) * k.dot(way, fold.hinge)
    aside = k.dot(k.cross(fold.upper, way), fold.hinge)
    size = math.sqrt(ahead * ahead + aside * aside)
    if size <= 1e-9 * fold.swing + TINY:
        return cosine
    # A goal on the side to which the joint does not fold keeps it straight, until it is nearly behind.
    return float(min(max((ahead - 2 * min(aside, 0.0)) / size, fold.tightest), fold.straightest))


@inline
def _bearing(fold: _Fold, end: Vec) -> tuple[Vec, Vec]:
    """The unit way to the `end`, and that at right angles in which the knee points."""
    if k.dot(end, end) <= 1e-14 * fold.mean + TINY:
        end = _direction(k.cross(fold.hinge, fold.upper), k.perpendicular(fold.hinge))
    along = k.unit(end)
    knee = k.cross(along, fold.hinge)
    return along, k.unit(knee) if k.dot(knee, knee) > 1e-14 else k.perpendicular(along)


@inline
def _carried(knee: Vec, was: Vec, to: Vec, ahead: Vec) -> Vec:
    """The way the `knee` points once the limb has swung from `was` to `to`.

    The shortest swing spins the limb where it is half a turn, so a long one goes by way of the middle of the cone. That
    moves the spin to where the limb cannot point.
    """
    by = _direction(plus(was, ahead, 2 - 2 * k.dot(was, to)), was)
    return _swung(_swung(knee, was, by), by, to)


@inline
def _swung(side: Vec, was: Vec, to: Vec) -> Vec:
    """A vector at right angles to `was`, after the shortest turn to `to`."""
    half = plus(was, to, 1.0)
    size = k.dot(half, half)
    return plus(side, half, -2 * k.dot(side, half) / size) if size > 1e-14 else _scaled(side, -1.0)


@inline
def _toward(pole: Vec, to: Vec, usual: Vec) -> Vec:
    """The way from the line `to` the goal to the `pole`, which gives way to the `usual` as the two line up."""
    side = plus(pole, to, -k.dot(pole, to))
    square = k.dot(side, side) / (k.dot(pole, pole) * _IN_LINE**2)
    if square >= 1:
        return k.unit(side)
    side, sine = k.unit(side), math.sqrt(square)
    share = square * (3 - 2 * sine)
    # Where the two are opposed, the knee goes round by the side, not through the line.
    detour = share * (1 - share) * (1 - k.dot(side, usual))
    return _direction(plus(plus(_scaled(usual, 1 - share), side, share), k.cross(to, usual), detour), usual)


@inline
def _between_frames(a: Vec, b: Vec, to_a: Vec, to_b: Vec) -> Quat:
    """The rotation that takes one pair of unit vectors at right angles to another."""
    c, to_c = k.cross(a, b), k.cross(to_a, to_b)
    x = plus(plus(_scaled(to_a, a[0]), to_b, b[0]), to_c, c[0])
    y = plus(plus(_scaled(to_a, a[1]), to_b, b[1]), to_c, c[1])
    z = plus(plus(_scaled(to_a, a[2]), to_b, b[2]), to_c, c[2])
    return k.from_axes(x, y, z)


@inline
def _in_plane(root: Socket, fold: _Fold, goal: Vec) -> Vec:
    """`goal`, or if both joints are parallel hinges, the nearest point in the plane that they cannot leave."""
    own_axis, axis = k.rotate(root.after, (1.0, 0.0, 0.0)), k.rotate(k.inverse(root.before), (1.0, 0.0, 0.0))
    if abs(k.dot(fold.hinge, own_axis)) < 1 - 1e-6:
        return goal
    return plus(goal, axis, k.dot(plus(fold.upper, fold.lower, 1.0), own_axis) - k.dot(goal, axis))


@routine
def _hinge_turn(socket: Socket, own: Quat, end: Vec, goal: Vec) -> Quat:
    """The centred turn of a hinge that brings `end` nearest to `goal`; its `own`, if all are alike."""
    was, to = k.rotate(k.inverse(socket.after), end), k.rotate(socket.before, goal)
    cosine, sine = was[1] * to[1] + was[2] * to[2], was[1] * to[2] - was[2] * to[1]
    size = math.sqrt(cosine * cosine + sine * sine)
    if size <= 1e-9 * k.dot(end, end) + TINY:
        return sockets.centred(socket, own)
    x, w = _halved(cosine / size, sine / size)
    return normalized((x, 0.0, 0.0, w))


@inline
def _turned(build: Build, start: _Start, above: Quat, wanted: Quat) -> tuple[Quat, Quat, bool]:
    """The middle joint's rotation at mid-range and the tip's, and whether the tip then has the `wanted` orientation."""
    unbent, wanted = start.unbent, k.multiply(k.inverse(above), wanted)
    tip = k.multiply(k.inverse(k.multiply(unbent, start.lower.turn)), wanted)
    if build.roll:  # the forearm rolls as far as the wrist cannot
        needed = sockets.twist_of(sockets.centred(build.tip, tip))
        x, _, _, w = k.multiply(needed, k.inverse(sockets.legal_twist(build.tip, needed)))
        twist = sockets.twist_of(k.multiply(start.twist, (build.roll * x, 0.0, 0.0, w)))
        unbent = sockets.local(build.middle, sockets.legal_twist(build.middle, twist))
        tip = k.multiply(k.inverse(k.multiply(unbent, start.lower.turn)), wanted)
    tip, met = _legal(build.tip, tip)
    return unbent, tip, met


@inline
def _legal(socket: Socket, rotation: Quat) -> tuple[Quat, bool]:
    turn = sockets.centred(socket, rotation)
    if sockets.is_legal(socket, turn):
        return rotation, True
    return sockets.local(socket, sockets.clamped(socket, turn)), False


@inline
def _to_end(start: _Start, tip: Quat) -> Vec:
    """From the middle joint, in its axes."""
    if k.dot(start.hand, start.hand) == 0:
        return start.lower.shift
    return plus(start.lower.shift, k.rotate(k.multiply(start.lower.turn, tip), start.hand), 1.0)


@inline
def _direction(v: Vec, otherwise: Vec) -> Vec:
    return k.unit(v) if k.dot(v, v) > TINY else otherwise


@inline
def _scaled(v: Vec, factor: float) -> Vec:
    return v[0] * factor, v[1] * factor, v[2] * factor


@inline
def _halved(cosine: float, sine: float) -> tuple[float, float]:
    """The sine and the cosine of half the angle, times some factor."""
    return (sine, 1 + cosine) if cosine > 0 else (1 - cosine, sine)


@inline
def _times(a: Vec, b: Vec) -> Vec:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@inline
def _write(row: Floats, rotation: Quat, near: Quat) -> None:
    row[0], row[1], row[2], row[3] = k.scale4(rotation, math.copysign(1.0, k.dot4(rotation, near)))
