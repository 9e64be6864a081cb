"""Each character's search and steering. A vector on the ground is z + ix, so that its phase is its heading."""

import cmath
import math
from typing import NamedTuple

from supple.graph import layout as at
from supple.graph.matching import search_kernels as searching
from supple.graph.matching.database import Frames
from supple.graph.matching.features import FACINGS, FAINT, HIP_VELOCITY, HORIZONS, LEAP, PLACES, WIDTH
from supple.graph.matching.takes import RATE
from supple.graph.matching.tree import Scratch, Tree
from supple.maths.arrays import Bools, Floats
from supple.maths.jit import inline, kernel

_LOYALTY = 0.8  # a jump must bring the cost below this share of that of playing on,
_JUMP_COST = 0.3  # less this
_FAR_BETTER = 0.6  # a change of gait must bring the cost of the places below this share,
_SLIGHT = 0.2  # less that of being out by so many legs a second
_SAME_GAIT = 0.75  # it is none if the slower goes at this share of the speed of the faster
_PATIENCE = 0.3  # seconds for which it may wait for a pose that suits
_NEARBY = 0.2  # seconds; a jump by less within a clip would only stutter
_STANDING = 0.05  # legs a second, below which a velocity gives no direction to face
_TURN_A_LEG = 4.0  # radians that a nudge of 1 may add in each leg's length of travel
_PIVOT = 15.0  # and radians a second, for each radian that is left to turn
_TURNING = 0.33  # seconds in which it would make up the turn that a clip lacks
_EASING = 10.0  # the rate, per second, at which a nudge changes
_FARTHEST = FACINGS - 2  # the last of the places
_STAGGER = 0.6180339887  # spreads a crowd's searches over the steps


class Tuning(NamedTuple):
    """`damping` is the rate of the springs; see `MotionMatching` for the rest."""

    dt: float
    damping: float
    interval: float
    nudge: float


class Steered(NamedTuple):
    """The first axis of each array is the character."""

    velocity_x: Floats
    velocity_z: Floats
    facing_x: Floats
    facing_z: Floats
    heading: Floats
    slots: Floats
    teleported: Bools
    spring: Floats
    wait: Floats
    astray: Floats


@kernel
def steer(
    frames: Frames,
    tree: Tree,
    by_places: Tree,
    tuning: Tuning,
    crowd: Steered,
    scratch: Scratch,
    first: int,
    end: int,
) -> None:
    """See `MotionMatching.steer`."""
    for i in range(first, end):
        slots, spring, to_own = crowd.slots[i], crowd.spring[i], cmath.rect(1.0, -crowd.heading[i])
        goal, facing = complex(crowd.velocity_z[i], crowd.velocity_x[i]), complex(crowd.facing_z[i], crowd.facing_x[i])
        if crowd.teleported[i]:
            spring[0], spring[1], crowd.wait[i], crowd.astray[i] = goal, 0, 0, 0
        offset, spring[1] = _decay(spring[0] - goal, spring[1], tuning.damping, tuning.dt)
        spring[0] = goal + offset
        if facing == 0 and abs(goal) > _STANDING * frames.leg:
            facing = goal
        turn = cmath.phase(facing * to_own) if facing != 0 else 0.0
        _ask_trajectory(frames, scratch.query, goal * to_own, offset * to_own, spring[1] * to_own, turn, tuning.damping)

        crowd.wait[i] -= tuning.dt
        take, time = _playing(slots)
        fresh = slots[at.MATCH_TIME] == 0 and slots[at.JUMP_ENTRY] == 0
        spent = time + tuning.dt > frames.durations[take]
        if fresh or spent or crowd.wait[i] <= 0:
            crowd.wait[i] = tuning.interval * (1 + _stagger(crowd, i) * fresh)
            _ask_pose(frames, scratch.query, -1 if fresh else _row(frames, take, time), spring[0] * to_own)
            _jump(frames, tree, scratch, slots, fresh or spent)
            astray = _PATIENCE if fresh else crowd.astray[i] + tuning.interval
            crowd.astray[i] = astray if _change_gait(frames, by_places, scratch, slots, astray) else 0.0
        _nudge(frames, tuning, scratch.query, slots)


@inline
def _stagger(crowd: Steered, i: int) -> float:
    """From 0 to 1, by what is the character's own, so that it does the same alone as in a crowd."""
    return float(1000 * (crowd.heading[i] + crowd.velocity_x[i] + _STAGGER * crowd.velocity_z[i]) % 1)


@inline
def _decay(offset: complex, rate_of_change: complex, damping: float, dt: float) -> tuple[complex, complex]:
    """As `spring.decay`."""
    push, left = rate_of_change + damping * offset, math.exp(-damping * dt)
    return (offset + push * dt) * left, (rate_of_change - damping * push * dt) * left


@inline
def _playing(slots: Floats) -> tuple[int, float]:
    """The take and the time from which the next step plays."""
    if slots[at.JUMP_ENTRY]:
        return int(slots[at.JUMP_ENTRY]) - 1, slots[at.JUMP_TIME]
    return int(slots[at.MATCH_ENTRY]), slots[at.MATCH_TIME]


@inline
def _row(frames: Frames, take: int, time: float) -> int:
    return int(min(frames.first_rows[take] + int(time * RATE + 0.5), frames.first_rows[take + 1] - 1))


@inline
def _put(frames: Frames, query: Floats, x: int, z: int, value: complex) -> None:
    query[x] = (value.imag - frames.mean[x]) * frames.scale[x]
    query[z] = (value.real - frames.mean[z]) * frames.scale[z]


@inline
def _get(frames: Frames, row: Floats, x: int) -> complex:
    return complex(row[x + 1] / frames.scale[x + 1] + frames.mean[x + 1], row[x] / frames.scale[x] + frames.mean[x])


@inline
def _ask_trajectory(
    frames: Frames, query: Floats, goal: complex, offset: complex, acceleration: complex, turn: float, damping: float
) -> None:
    """Where the velocity's spring will take the character, as in `spring.swept`, and how far it will have turned."""
    for i, ahead in enumerate(HORIZONS):
        later, later_acceleration = _decay(offset, acceleration, damping, ahead)
        swept = (2 * (offset - later) + (acceleration - later_acceleration) / damping) / damping
        heading = turn - _decay(complex(turn), 0j, damping, ahead)[0].real
        _put(frames, query, PLACES + 2 * i, PLACES + 2 * i + 1, goal * ahead + swept)
        _put(frames, query, FACINGS + 2 * i, FACINGS + 2 * i + 1, cmath.rect(1.0, heading))
    query[LEAP] = -frames.mean[LEAP] * frames.scale[LEAP]


@inline
def _ask_pose(frames: Frames, query: Floats, row: int, velocity: complex) -> None:
    """That of a `row`; or for a row of -1 the mean pose, going at `velocity`."""
    for i in range(PLACES):
        query[i] = frames.rows[row, i] if row >= 0 else 0
    if row < 0:
        _put(frames, query, HIP_VELOCITY, HIP_VELOCITY + 2, velocity)


@inline
def _jump(frames: Frames, tree: Tree, scratch: Scratch, slots: Floats, must: bool) -> None:
    take, time = _playing(slots)
    staying = _LOYALTY * searching.cost(frames.rows, _row(frames, take, time), scratch.query, 0, WIDTH) - _JUMP_COST
    if must or staying > 0:
        best = searching.nearest(tree, scratch, math.inf if must else staying)
        if best >= 0 and (must or frames.takes[best] != take or abs(frames.times[best] - time) > _NEARBY):
            slots[at.JUMP_ENTRY], slots[at.JUMP_TIME] = frames.takes[best] + 1, frames.times[best]


@inline
def _change_gait(frames: Frames, by_places: Tree, scratch: Scratch, slots: Floats, astray: float) -> bool:
    """Jump to a frame of a better speed, the less mindful of its pose the longer one has been `astray`.

    Unless the clips have starts and stops, no pose of one gait is near any of another, and `_jump` would never leave
    it. Gives whether there is such a frame, and it has to wait.
    """
    take, time = _playing(slots)
    row, query, slight = _row(frames, take, time), scratch.query, _SLIGHT * frames.leg * frames.scale[PLACES]
    straying = searching.cost(frames.rows, row, query, PLACES, FACINGS)
    if _FAR_BETTER * straying <= slight**2:
        return False
    rest = FAINT**2 * searching.cost(frames.rows, row, query, FACINGS, WIDTH)  # which no gait need better
    for i in range(WIDTH):
        query[i] *= 1 if PLACES <= i < FACINGS else FAINT
    best = searching.nearest(by_places, scratch, _FAR_BETTER * straying - slight**2 + rest)
    for i in range(FACINGS, WIDTH):  # `_nudge` is yet to read them
        query[i] /= FAINT
    if best < 0:
        return False
    now, then = abs(_get(frames, frames.rows[row], _FARTHEST)), abs(_get(frames, by_places.points[best], _FARTHEST))
    if min(now, then) > _SAME_GAIT * max(now, then):
        return False
    jolt = searching.cost(by_places.points, best, query, 0, PLACES) / FAINT**2
    gain = straying - searching.cost(by_places.points, best, query, PLACES, FACINGS)
    if jolt * max(1 - astray / _PATIENCE, 0.0) ** 2 > gain:
        return True
    slots[at.JUMP_ENTRY], slots[at.JUMP_TIME] = frames.takes[best] + 1, frames.times[best]
    return False


@inline
def _nudge(frames: Frames, tuning: Tuning, query: Floats, slots: Floats) -> None:
    """Make up some of what the clip lacks of the trajectory. The push goes by its speed, so no one glides at rest."""
    take, time = _playing(slots)
    row, ahead = frames.rows[_row(frames, take, time)], HORIZONS[0]
    most = tuning.nudge * abs(_get(frames, row, PLACES)) / ahead
    push = (_get(frames, query, PLACES) - _get(frames, row, PLACES)) / ahead
    push *= min(1.0, most / max(abs(push), 1e-12))
    facing = _get(frames, query, FACINGS + 2)
    turn = (cmath.phase(facing) - cmath.phase(_get(frames, row, FACINGS + 2))) / _TURNING
    most_turn = _TURN_A_LEG * most / frames.leg + tuning.nudge * _PIVOT * min(abs(cmath.phase(facing)), math.pi / 2)
    share = 1 - math.exp(-_EASING * tuning.dt)
    slots[at.STEER_X] += share * (push.imag - slots[at.STEER_X])
    slots[at.STEER_Z] += share * (push.real - slots[at.STEER_Z])
    slots[at.STEER_TURN] += share * (min(max(turn, -most_turn), most_turn) - slots[at.STEER_TURN])
