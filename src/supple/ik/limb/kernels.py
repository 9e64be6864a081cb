"""Two-bone IK within limits, eight limbs at a time: fold the middle joint for the distance, then aim the root.

A mirroring scale is pushed down the chain as signs on the rotations below it, so all the work is with rigid turns.
"""

from typing import NamedTuple

from supple.ik.limb import aiming_kernels as aiming
from supple.ik.limb import fold_kernels as folds
from supple.ik.limb import socket_kernels as sockets
from supple.ik.limb.aiming_kernels import Posture
from supple.ik.limb.socket_kernels import Socket
from supple.ik.pose_kernels import Locals
from supple.ik.tuple_kernels import NO_TURN, ZERO, plus, product
from supple.maths import kernels as k
from supple.maths import lane_kernels as lanes
from supple.maths import simd
from supple.maths.arrays import LANES, Floats, Ints
from supple.maths.jit import inline, kernel, routine
from supple.maths.kernels import Quat, Vec
from supple.maths.lane_kernels import TINY, magnitude, most, normalized, signed, spread
from supple.maths.simd import Lanes, anywhere, where

_UNEVEN = 3e-5
_AHEAD = 3 * LANES  # rows
_SPARE_ROLL = 1.25  # since a wrist's axis is not quite its forearm's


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


class Marks(NamedTuple):
    """Places in a row of a pose's arrays, at least one in each cache line that the limb reads."""

    vectors: Ints
    quaternions: Ints


class Goals(NamedTuple):
    """Float32 arrays (limb, 1, n) in model space; `rotations` and `poles` may be empty."""

    positions: Floats
    rotations: Floats
    poles: Floats
    softness: float


class Solved(NamedTuple):
    """Float32 arrays whose first axis is the limb, rounded up to a whole number of lanes."""

    rotations: Floats  # (limb, 3, 4) local, of the root, the middle joint and the tip
    errors: Floats
    chords: Floats  # from the tip's orientation to the goal's, as unit quaternions
    misses: Floats  # (limb, 1, 4) from the goal to the end point; it may be empty


class _Link(NamedTuple):
    """From one joint down to another, but for that one's own rotation."""

    shift: Vec
    turn: Quat
    own: Quat
    scale: Vec  # of the lower joint, in model space
    uneven: Lanes  # a test of the scales on the way


class _Start(NamedTuple):
    base: _Link
    upper: _Link
    lower: _Link
    hand: Vec  # from the tip to the end point, in its axes
    hinge: Vec  # of the middle joint, in its parent's axes
    twist: Quat  # of the middle joint, from mid-range
    unbent: Quat  # its rotation at mid-range; with no limit, as it started


@kernel
def solve(build: Build, line: Ints, signs: Floats, marks: Marks, pose: Locals, goals: Goals, out: Solved) -> bool:
    """Each array of `pose` has one row or a row a limb. Gives whether some scale was uneven, which it ignores."""
    uneven, count, turning = False, len(goals.positions), len(goals.rotations) > 0
    alike = max(len(pose.translations), len(pose.rotations), len(pose.scales)) == 1
    step = count if alike else LANES
    for first in range(0, count, step):
        _fetch(pose, marks, first, 3)
        start = _read(build, line, signs, pose, first)
        _fetch(pose, marks, first + 3, 2)
        uneven |= anywhere(most(start.base.uneven, most(start.upper.uneven, start.lower.uneven)))
        # With a rotation to meet, it is the wrist that is aimed.
        tip = start.lower.own if turning else _legal(build.tip, start.lower.own)[0]
        posture = _posture(build, start, start.unbent, start.lower.shift if turning else _to_end(start, tip))
        _fetch(pose, marks, first + 5, 3)
        for row in range(first, first + step, LANES):
            _solve_eight(build, start, posture, tip, goals, row, out)
    return uneven


@inline
def _fetch(pose: Locals, marks: Marks, first: int, count: int) -> None:
    """Ask for rows ahead, which the processor would not foresee: a few at a time, since a long queue stalls it."""
    _fetch_rows(pose.translations, marks.vectors, first + _AHEAD, count)
    _fetch_rows(pose.rotations, marks.quaternions, first + _AHEAD, count)
    _fetch_rows(pose.scales, marks.vectors, first + _AHEAD, count)


@inline
def _fetch_rows(array: Floats, marks: Ints, first: int, count: int) -> None:
    if len(array) > 1:
        for mark in marks:
            for row in range(count):
                simd.prefetch(array, (first + row) * array.shape[1] * array.shape[2] + mark)


@inline
def _vectors(array: Floats, row: int, joint: int) -> Vec:
    """As `lanes.vectors`, but quicker for a row that all share, as scales mostly do."""
    if len(array) > 1:
        return lanes.vectors(array, row, joint)
    shared: Vec = spread((array[0, joint, 0], array[0, joint, 1], array[0, joint, 2]))
    return shared


@inline
def _read(build: Build, line: Ints, signs: Floats, pose: Locals, row: int) -> _Start:
    base = _link(line, signs, pose, row, 0, build.root_at, spread((1.0, 1.0, 1.0)))
    upper = _link(line, signs, pose, row, build.root_at + 1, build.middle_at, base.scale)
    lower = _link(line, signs, pose, row, build.middle_at + 1, len(line) - 1, upper.scale)
    hinge, twist, unbent = spread(build.hinge), spread(NO_TURN), upper.own
    if build.trusted_bend:
        above = lanes.direction(k.rotate(k.inverse(upper.turn), upper.shift), ZERO, TINY)
        shown = k.cross(above, lanes.direction(k.rotate(upper.own, lower.shift), ZERO, TINY))
        doubt = 3 * most(build.trusted_bend - lanes.root(k.dot(shown, shown)), 0.0)
        hinge = lanes.direction(plus(shown, hinge, doubt), hinge, TINY)
    else:
        if build.middle.twist_sine:
            twist = sockets.legal_twist(build.middle, sockets.twist_of(sockets.centred(build.middle, upper.own)))
        unbent = sockets.local(build.middle, twist)
    return _Start(base, upper, lower, product(build.offset, lower.scale), hinge, twist, unbent)


@inline
def _link(line: Ints, signs: Floats, pose: Locals, row: int, first: int, last: int, scale: Vec) -> _Link:
    shift, turn, own, uneven = spread(ZERO), spread(NO_TURN), spread(NO_TURN), spread(0.0)
    for at in range(first, last + 1):
        step = product(_vectors(pose.translations, row, line[at]), scale)
        if at > first:
            turn = k.multiply(turn, own)
            step = k.rotate(turn, step)
        r, s = lanes.quaternions(pose.rotations, row, line[at]), _vectors(pose.scales, row, line[at])
        own = r[0] * signs[at, 0], r[1] * signs[at, 1], r[2] * signs[at, 2], r[3]
        own, shift, scale = k.scale4(own, 1 / lanes.root(k.dot4(r, r))), plus(shift, step, 1.0), product(scale, s)
        x, y, z = magnitude(s[0]), magnitude(s[1]), magnitude(s[2])
        uneven = most(uneven, magnitude(x - y) + magnitude(x - z) - _UNEVEN * x)
    return _Link(shift, turn, own, scale, uneven)


@inline
def _posture(build: Build, start: _Start, unbent: Quat, forearm: Vec) -> Posture:
    upper, root = start.upper, start.base.own
    posed, lower = k.rotate(upper.turn, k.rotate(upper.own, forearm)), k.rotate(upper.turn, k.rotate(unbent, forearm))
    hinge, side = k.rotate(upper.turn, start.hinge), spread(1.0)
    if not build.trusted_bend:  # it folds to the side on which its range lies; or, if it has both, as it is posed
        side = signed(1.0, k.dot(k.cross(upper.shift, lower), hinge) + 1e-6 * k.dot(lower, lower))
        if build.both_ways:
            side = signed(1.0, k.dot(k.cross(upper.shift, posed), hinge) + 1e-3 * side * k.dot(lower, lower))
    fold = folds.measured(upper.shift, lower, hinge, side, build.middle.swing_y)
    along, knee = folds.bearing(fold, plus(upper.shift, posed, 1.0))
    return Posture(fold, root, k.rotate(root, along), k.rotate(root, knee))


@inline
def _solve_eight(build: Build, start: _Start, posture: Posture, tip: Quat, goals: Goals, row: int, out: Solved) -> None:
    base, upper, lower, back = start.base, start.upper, start.lower, k.inverse(start.base.turn)
    goal, pole = k.rotate(back, plus(lanes.vectors(goals.positions, row, 0), base.shift, -1.0)), spread(ZERO)
    if len(goals.poles):
        pole = k.rotate(back, plus(lanes.vectors(goals.poles, row, 0), base.shift, -1.0))
    wanted, wrist, unbent, unmet = tip, goal, start.unbent, spread(0.0)
    if len(goals.rotations):
        wanted = k.multiply(back, normalized(lanes.quaternions(goals.rotations, row, 0)))
        wrist = plus(goal, k.rotate(wanted, start.hand), -1.0)
    root, bend = aiming.aimed(build.root, build.ahead, posture, wrist, pole, goals.softness)
    fold = folds.turn(posture.fold, bend, start.hinge, build.middle.swing_y)
    if len(goals.rotations):
        unbent, tip, unmet = _turned(build, start, k.multiply(k.multiply(root, upper.turn), fold), wanted)
        if k.dot(build.offset, build.offset) and anywhere(unmet):
            other_root, other_fold = _aimed_again(build, start, unbent, tip, goal, pole, goals.softness)
            root, fold = where(unmet, other_root, root), where(unmet, other_fold, fold)
    middle = k.multiply(fold, unbent)
    below = k.multiply(upper.turn, middle)
    miss = plus(k.rotate(root, plus(upper.shift, k.rotate(below, _to_end(start, tip)), 1.0)), goal, -1.0)
    simd.store(out.errors, row, lanes.root(k.dot(miss, miss)))
    simd.store(out.chords, row, spread(0.0))
    if anywhere(unmet):
        got = k.multiply(k.multiply(root, below), k.multiply(lower.turn, tip))
        chord = k.add_scaled4(_beside(got, wanted), wanted, -1.0)
        simd.store(out.chords, row, where(unmet, lanes.root(k.dot4(chord, chord)), 0.0))
    if len(out.misses):
        x, y, z = k.rotate(base.turn, miss)
        lanes.put(out.misses, row, 0, (x, y, z, z))
    lanes.put(out.rotations, row, 0, _beside(root, base.own))
    lanes.put(out.rotations, row, 1, _beside(middle, upper.own))
    lanes.put(out.rotations, row, 2, _beside(tip, lower.own))


@routine
def _aimed_again(
    build: Build, start: _Start, unbent: Quat, tip: Quat, goal: Vec, pole: Vec, softness: float
) -> tuple[Quat, Quat]:
    """For a hand that cannot turn as it should, so that the end point is not where the wrist would put it."""
    posture = _posture(build, start, unbent, _to_end(start, tip))
    root, bend = aiming.aimed(build.root, build.ahead, posture, goal, pole, softness)
    return root, folds.turn(posture.fold, bend, start.hinge, build.middle.swing_y)


@inline
def _turned(build: Build, start: _Start, above: Quat, wanted: Quat) -> tuple[Quat, Quat, Lanes]:
    """The middle joint's rotation at mid-range and the tip's, and a test for falling short of what is `wanted`."""
    unbent, wanted = start.unbent, k.multiply(k.inverse(above), wanted)
    tip = k.multiply(k.inverse(k.multiply(unbent, start.lower.turn)), wanted)
    if build.roll:  # the forearm rolls as far as the wrist cannot
        needed = sockets.twist_of(sockets.centred(build.tip, tip))
        x, _, _, w = k.multiply(needed, k.inverse(sockets.legal_twist(build.tip, needed)))
        twist = sockets.twist_of(k.multiply(start.twist, (_SPARE_ROLL * build.roll * x, 0.0, 0.0, w)))
        unbent = sockets.local(build.middle, sockets.legal_twist(build.middle, twist))
        tip = k.multiply(k.inverse(k.multiply(unbent, start.lower.turn)), wanted)
    tip, unmet = _legal(build.tip, tip)
    return unbent, tip, unmet


@inline
def _legal(socket: Socket, rotation: Quat) -> tuple[Quat, Lanes]:
    """With a test for whether it had to be changed."""
    turn = sockets.centred(socket, rotation)
    illegal = sockets.is_illegal(socket, turn)
    if anywhere(illegal):
        rotation = where(illegal, sockets.local(socket, sockets.clamped(socket, turn)), rotation)
    return rotation, illegal


@inline
def _to_end(start: _Start, tip: Quat) -> Vec:
    """From the middle joint, in its axes."""
    return plus(start.lower.shift, k.rotate(start.lower.turn, k.rotate(tip, start.hand)), 1.0)


@inline
def _beside(rotation: Quat, other: Quat) -> Quat:
    """With the sign that is nearer to the `other`."""
    return k.scale4(rotation, signed(1.0, k.dot4(rotation, other)))
