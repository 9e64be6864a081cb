"""`FootLock` for a crowd. A vector on the ground is z + ix, so that its phase is its heading.

A held foot is shifted, each step, against the slip of whichever part of its sole is lowest. So it rolls as it was
animated, about a point that stays still.
"""

import cmath
import math
from typing import NamedTuple

from supple.graph.foot_lock import FOOT, HEEL, POINTS, SHIN, THIGH, TOES, Legs
from supple.graph.layout import Records
from supple.ik.pose_kernels import Locals, located, move, orient, two_bone
from supple.ik.tuple_kernels import about, distance, plus, vec
from supple.maths import kernels as k
from supple.maths.arrays import Bools, Floats
from supple.maths.jit import inline, kernel, routine
from supple.maths.kernels import Vec

_UP = (0.0, 1.0, 0.0)
_GRIPPING, _LOOSING = 0.015, 0.04  # seconds
_SETTLING, _SINKING, _RISING = 30.0, 50.0, 12.0  # rates, per second: of a foot to its height, and of the hips
_SKIMMING = 0.015  # seconds; a foot that is not planted clears the floor by as far as it goes in this time
_PAUSE = 0.08  # seconds of calm before a foot that stands awry is put right
_MOST_TWIST = 0.35  # radians
_STRAIGHTEST = 0.995  # of a leg's full reach
# In legs:
_SOFT_SOLE = 0.004  # over which the weight passes from one point of the sole to the next
_CALM, _FLYING = 0.1, 1.5  # a second
_NEAR_FLOOR = 0.05
_OTHER_FLOOR = 0.3  # a sole so far below y = 0 is meant to be there
_CLEARANCE = 0.025  # of a foot that is on its way back
_SKIM = 0.01  # the most that comes of `_SKIMMING`
_MOST_SINK = 0.07


class Tuning(NamedTuple):
    """`limit` is in metres, and `damping` the rate of the spring that takes a foot back."""

    dt: float
    limit: float
    damping: float


class World(NamedTuple):
    """The first axis of each array is the character."""

    translation: Floats
    heading: Floats
    contacts: Floats


@kernel
def lock(
    legs: Legs, tuning: Tuning, pose: Locals, world: World, teleported: Bools, weights: Floats, holds: Records
) -> None:
    """See `FootLock.apply`."""
    for i in range(len(weights)):
        for side in range(2):
            hold = holds[i, side]
            if teleported[i] or weights[i] == 0:
                hold["shift"] = hold["shift_rate"] = hold["calm"] = 0
                hold["lift"] = hold["sink"] = hold["twist"] = hold["grip"] = hold["strained"] = hold["known"] = 0
        if weights[i] == 0:
            continue
        origin, heading = complex(world.translation[i, 2], world.translation[i, 0]), world.heading[i]
        for side in range(2):
            slip, height = _tread(legs, tuning, pose, i, side, origin, heading, holds[i, side])
            _hold(legs, tuning, world.contacts[i, side], slip, height, holds[i, side], holds[i, 1 - side])
        left, left_reach = _goal(legs, tuning, pose, i, 0, heading, weights[i], holds[i, 0])
        right, right_reach = _goal(legs, tuning, pose, i, 1, heading, weights[i], holds[i, 1])
        sink = max(holds[i, 0]["sink"], holds[i, 1]["sink"]) if legs.pelvis >= 0 else 0.0
        left = _reach(legs, pose, i, 0, left, left_reach, sink, weights[i] * holds[i, 0]["twist"])
        right = _reach(legs, pose, i, 1, right, right_reach, sink, weights[i] * holds[i, 1]["twist"])
        if sink:
            move(legs.parents, pose, i, legs.pelvis, (0.0, -sink, 0.0))
        for side, goal in enumerate((left, right)):  # a loose foot does not follow its leg
            foot = legs.joints[side, FOOT]
            if _is_loose(legs, side):
                move(legs.parents, pose, i, foot, plus(goal, located(legs.parents, pose, i, foot)[0], -1.0))


@inline
def _is_loose(legs: Legs, side: int) -> bool:
    joint = legs.joints[side, FOOT]
    while joint > legs.joints[side, SHIN]:
        joint = legs.parents[joint]
    return bool(joint != legs.joints[side, SHIN])


@routine
def _tread(
    legs: Legs, tuning: Tuning, pose: Locals, i: int, side: int, origin: complex, heading: float, hold: Records
) -> tuple[complex, float]:
    """Hold the foot's heading. Gives how far the lowest of its sole has then slipped in this step, and its height."""
    ankle, foot, _ = located(legs.parents, pose, i, legs.joints[side, FOOT])
    toe, toes, _ = located(legs.parents, pose, i, legs.joints[side, TOES])
    across = k.rotate(foot, vec(legs.hinges[side, 1]))
    facing = heading + math.atan2(-across[2], across[0])
    turned = (facing - hold["heading"] + math.pi) % math.tau - math.pi
    grip, back = hold["grip"], 1 - math.exp(-tuning.damping / 2 * tuning.dt)
    twist = hold["twist"] - grip * turned - (1 - grip) * back * hold["twist"]
    hold["twist"], hold["heading"] = min(max(twist, -_MOST_TWIST), _MOST_TWIST), facing

    centre = origin + complex(ankle[2], ankle[0]) * cmath.rect(1.0, heading)
    slip, total, lowest = 0j, 0.0, math.inf
    for point in range(POINTS):
        joint, turn = (ankle, foot) if point == HEEL else (toe, toes)
        x, y, z = plus(joint, k.rotate(turn, vec(legs.soles[side, point])), 1.0)
        place = centre + complex(z - ankle[2], x - ankle[0]) * cmath.rect(1.0, heading + hold["twist"])
        # A running softmax, kept relative to the lowest point so far.
        kept = math.exp(min(y - lowest, 0.0) / (_SOFT_SOLE * legs.length)) if point else 0.0
        lowest = min(lowest, y)
        share = math.exp((lowest - y) / (_SOFT_SOLE * legs.length))
        slip, total = slip * kept + share * (place - hold["sole"][point]), total * kept + share
        hold["sole"][point] = place
    slip, hold["known"] = slip / total * hold["known"], 1
    return slip, lowest


@routine
def _hold(
    legs: Legs, tuning: Tuning, contact: float, slip: complex, height: float, hold: Records, other: Records
) -> None:
    """Take hold or let go, and move the foot's shift and lift on by a step."""
    dt, shift, near = tuning.dt, hold["shift"], _NEAR_FLOOR * legs.length
    if dt == 0:
        return
    _strain(legs, tuning, slip, hold, other)
    # Just after an inertialized cut, the contact is the new clip's while the foot is still where the old one had it.
    flying = height > near and abs(slip) > _FLYING * legs.length * dt
    planted = contact >= 0.5 and not hold["strained"] and not flying
    grip = min(hold["grip"] + dt / _GRIPPING, 1.0) if planted else max(hold["grip"] - dt / _LOOSING, 0.0)

    push, left = hold["shift_rate"] + tuning.damping * shift, math.exp(-tuning.damping * dt)
    free, free_rate = (shift + push * dt) * left, (hold["shift_rate"] - tuning.damping * push * dt) * left
    held = shift - slip * min(1.0, tuning.limit / max(abs(slip), 1e-12))  # a greater leap is a cut, not a slip
    hold["shift"], hold["grip"] = free + grip * (held - free), grip
    hold["shift_rate"] = free_rate + grip * ((held - shift) / dt - free_rate)

    lift = (1 - grip) * min(float(abs(shift)) / 2, _CLEARANCE * legs.length)
    nearness = min(max(2 - abs(height) / near, 0.0), 1.0)
    lift -= grip * height * nearness
    hold["lift"] += (lift - hold["lift"]) * (1 - math.exp(-_SETTLING * dt))
    least = (1 - grip) * min(abs(slip) / dt * _SKIMMING, _SKIM * legs.length)
    if height > -_OTHER_FLOOR * legs.length:
        hold["lift"] = max(hold["lift"], min(least - height, near))


@inline
def _strain(legs: Legs, tuning: Tuning, slip: complex, hold: Records, other: Records) -> None:
    """Let go at the limit. One who turns on the spot, or has stopped with the feet awry, steps a foot at a time."""
    shift, twist = abs(hold["shift"]) / tuning.limit, abs(hold["twist"]) / _MOST_TWIST
    is_calm = other["grip"] == 1 and abs(slip) < _CALM * legs.length * tuning.dt
    hold["calm"] = hold["calm"] + tuning.dt if is_calm else 0.0
    is_awry = twist >= 1 or (hold["calm"] > _PAUSE and shift > 0.2)
    if abs(hold["shift"] - slip) > tuning.limit or (is_awry and other["grip"] == 1 and not other["strained"]):
        hold["strained"] = 1
    elif shift < 0.15 and twist < 0.3:
        hold["strained"] = 0


@routine
def _goal(
    legs: Legs, tuning: Tuning, pose: Locals, i: int, side: int, heading: float, weight: float, hold: Records
) -> tuple[Vec, float]:
    """Where the ankle should be, and how far its leg may reach for that. The hips are asked to make up the rest."""
    hip = located(legs.parents, pose, i, legs.joints[side, THIGH])[0]
    knee = located(legs.parents, pose, i, legs.joints[side, SHIN])[0]
    ankle = located(legs.parents, pose, i, legs.joints[side, FOOT])[0]
    shift = hold["shift"] * cmath.rect(1.0, -heading)
    goal = plus(ankle, (shift.imag, hold["lift"], shift.real), weight)
    now, wanted = distance(hip, ankle), distance(hip, goal)
    # A knee turns ever faster as it straightens, so the leg gives ever less of what is asked.
    room = max(_STRAIGHTEST * (distance(hip, knee) + distance(knee, ankle)) - now, 1e-9)
    reach, drop = now + room * math.tanh(max(wanted - now, 0.0) / room), hip[1] - goal[1]
    sink = drop - math.sqrt(max(reach**2 - wanted**2 + drop**2, 0.0))
    change = hold["grip"] * min(max(sink, 0.0), _MOST_SINK * legs.length) - hold["sink"]
    hold["sink"] += change * (1 - math.exp(-(_SINKING if change > 0 else _RISING) * tuning.dt))
    return goal, reach


@routine
def _reach(legs: Legs, pose: Locals, i: int, side: int, goal: Vec, reach: float, sink: float, twist: float) -> Vec:
    """Turn a leg so that its ankle will be at `goal`, or `reach` towards it, once the hips have sunk. Gives where."""
    parents, joints = legs.parents, legs.joints[side]
    hip, thigh, _ = located(parents, pose, i, joints[THIGH])
    knee, shin, _ = located(parents, pose, i, joints[SHIN])
    ankle, foot, _ = located(parents, pose, i, joints[FOOT])
    upper, lower, way = plus(knee, hip, -1.0), plus(ankle, knee, -1.0), plus(plus(goal, hip, -1.0), _UP, sink)
    way = plus((0.0, 0.0, 0.0), way, min(1.0, reach / max(math.sqrt(k.dot(way, way)), 1e-12)))
    # A bent knee shows its own hinge; a straight one has that of the rest pose.
    usual, shown = k.rotate(thigh, vec(legs.hinges[side, 0])), k.cross(k.unit(upper), k.unit(lower))
    hinge = k.unit(plus(usual, shown, 20 * max(k.dot(shown, usual), 0.0)))
    swing, fold = two_bone(upper, lower, way, hinge)
    orient(parents, pose, i, joints[THIGH], k.multiply(swing, thigh))
    orient(parents, pose, i, joints[SHIN], k.multiply(fold, shin))
    orient(parents, pose, i, joints[FOOT], k.multiply(about(_UP, twist), foot))
    return plus(plus(hip, way, 1.0), _UP, -sink)
