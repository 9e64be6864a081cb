"""`LookAt` for a crowd. It works in the gaze's axes at rest, as the body carries them; angles are yaw and pitch."""

import math
from typing import NamedTuple, TypeAlias

from supple.ik.modifiers.look_at import Neck
from supple.ik.pose_kernels import Locals, located, orient
from supple.ik.tuple_kernels import about, between, distance, plus, quat, vec
from supple.maths import kernels as k
from supple.maths.arrays import Bools, Floats
from supple.maths.jit import inline, kernel, routine
from supple.maths.kernels import Quat, Vec

Angles: TypeAlias = tuple[float, float]

_UP, _RIGHT, _FORWARD = (0.0, 1.0, 0.0), (-1.0, 0.0, 0.0), (0.0, 0.0, 1.0)
_ROUNDS = 32  # at most; the eyes move as the head turns, and then see the target elsewhere
_SETTLED, _REACHED, _OVERHEAD = 1e-6, 1e-3, 0.35  # radians
_WAITING = 0.2  # the share of the way from the limit to straight behind over which the gaze stays at the limit
_NEAREST = 6.0  # the eyes converge on nothing nearer than this times their distance from the middle
_BONE, _TURN = 0, 3  # columns of the scratch rows
LINK_WIDTH = 7


class Gazes(NamedTuple):
    """The first axis of each array is the character."""

    angles: Floats
    known: Bools
    reached: Bools


@kernel
def look(neck: Neck, pose: Locals, targets: Floats, weights: Floats, most: float, gazes: Gazes, links: Floats) -> None:
    """Turn each gaze towards its model-space target, by at `most` so many radians from the last step's."""
    for i in range(len(weights)):
        if weights[i] == 0:
            gazes.known[i] = gazes.reached[i] = False
            continue
        body = k.multiply(located(neck.parents, pose, i, neck.parents[neck.joints[0]])[1], quat(neck.axes[0]))
        base, animated = _read(neck, pose, i, body, links)
        target = k.rotate(k.inverse(body), plus(vec(targets[i]), base, -1.0))
        yaw, pitch = _aim(neck, links, animated, target)
        if gazes.known[i]:
            turn, tip = yaw - gazes.angles[i, 0], pitch - gazes.angles[i, 1]
            late = max(1 - most / max(math.hypot(turn, tip), 1e-12), 0.0)
            yaw, pitch = yaw - late * turn, pitch - late * tip
        gazes.angles[i, 0], gazes.angles[i, 1], gazes.known[i] = yaw, pitch, True

        change = weights[i] * (yaw - animated[0]), weights[i] * (pitch - animated[1])
        for n in range(len(neck.joints)):
            turn_so_far = _turn(animated[0], change, neck.shares[n, 0], neck.shares[n, 1])
            orient(
                neck.parents,
                pose,
                i,
                neck.joints[n],
                k.multiply(body, k.multiply(turn_so_far, quat(links[n, _TURN:]))),
            )
        origin = _origin(neck, links, animated[0], change)
        gaze = _direction(animated[0] + change[0], animated[1] + change[1])
        gazes.reached[i] = distance(gaze, k.unit(plus(target, origin, -1.0))) < _REACHED
        seat, far = plus(base, k.rotate(body, origin), 1.0), distance(target, origin)
        _converge(neck, pose, i, seat, k.rotate(body, gaze), far, weights[i])


@inline
def _angles(way: Vec) -> Angles:
    return math.atan2(way[0], way[2]), math.atan2(way[1], math.hypot(way[0], way[2]))


@inline
def _direction(yaw: float, pitch: float) -> Vec:
    return math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)


@inline
def _ease(x: float) -> float:
    x = min(max(x, 0.0), 1.0)
    return x * x * (3 - 2 * x)


@routine
def _turn(yaw: float, change: Angles, yaw_share: float, pitch_share: float) -> Quat:
    """Shares of a `change` to a gaze that has this `yaw`. It adds no roll."""
    tipped = k.multiply(about(_RIGHT, pitch_share * change[1]), about(_UP, -yaw))
    return k.multiply(about(_UP, yaw + yaw_share * change[0]), tipped)


@routine
def _read(neck: Neck, pose: Locals, i: int, body: Quat, links: Floats) -> tuple[Vec, Angles]:
    """Fill in `links`, the last of which ends where the gaze begins. Gives where the first begins, and the gaze."""
    count, inward = len(neck.joints), k.inverse(body)
    base, turn, _ = located(neck.parents, pose, i, neck.joints[0])
    place = base
    for n in range(count):
        if n + 1 < count:
            end, next_turn, _ = located(neck.parents, pose, i, neck.joints[n + 1])
        else:
            end, next_turn = plus(place, k.rotate(turn, vec(neck.origin)), 1.0), turn
        for column, value in enumerate((*k.rotate(inward, plus(end, place, -1.0)), *k.multiply(inward, turn))):
            links[n, column] = value
        place, turn = end, next_turn
    return base, _angles(k.rotate(k.multiply(inward, k.multiply(turn, quat(neck.axes[1]))), _FORWARD))


@routine
def _origin(neck: Neck, links: Floats, yaw: float, change: Angles) -> Vec:
    """Where the gaze would begin."""
    place = (0.0, 0.0, 0.0)
    for n in range(len(neck.joints)):
        turn = _turn(yaw, change, neck.shares[n, 0], neck.shares[n, 1])
        place = plus(place, k.rotate(turn, vec(links[n, _BONE:])), 1.0)
    return place


@routine
def _aim(neck: Neck, links: Floats, animated: Angles, target: Vec) -> Angles:
    """The gaze for a target: at it within the limits, and continuous wherever else it goes."""
    widest, highest, lever = neck.limits[0], neck.limits[1], 0.0
    for n in range(len(neck.joints)):
        lever += distance(vec(links[n, _BONE:]), (0.0, 0.0, 0.0)) * max(neck.shares[n, 0], neck.shares[n, 1])
    start = _origin(neck, links, animated[0], (0.0, 0.0))
    way = plus(target, start, -1.0)
    (bearing, elevation), level = _angles(way), math.hypot(way[0], way[2]) + 1e-12
    # Straight behind, above and below, left and right are as good, so there the animation is left to choose.
    sure = _ease((math.pi - abs(bearing)) / ((1 - _WAITING) * (math.pi - widest)))
    sure *= _ease((math.pi / 2 - abs(elevation)) / min(math.pi / 2 - highest, _OVERHEAD))

    (yaw, pitch), inward = animated, about(_UP, -bearing)
    for _ in range(_ROUNDS):
        moved = plus(_origin(neck, links, animated[0], (yaw - animated[0], pitch - animated[1])), start, -1.0)
        x, y, z = k.rotate(inward, plus(way, moved, -sure))
        aside, up = _angles((x, y, max(z, level / 4)))  # a head that leans out past its target does not turn round
        turn, tip = min(max(bearing + aside, -widest), widest) - yaw, min(max(up, -highest), highest) - pitch
        share = level / (level + sure * lever)  # a near target would be overshot
        yaw, pitch = yaw + share * turn, pitch + share * tip
        if abs(turn) + abs(tip) < _SETTLED:
            break
    return animated[0] + sure * (yaw - animated[0]), pitch


@routine
def _converge(neck: Neck, pose: Locals, i: int, origin: Vec, gaze: Vec, far: float, weight: float) -> None:
    """Aim the eyes at the point that is so `far` along the gaze, by a `weight`."""
    for n, eye in enumerate(neck.eyes):
        place, turn, _ = located(neck.parents, pose, i, eye)
        focus = plus(origin, gaze, max(far, _NEAREST * distance(place, origin), 1e-9))
        x, y, z, w = between(k.rotate(k.multiply(turn, quat(neck.axes[2 + n])), _FORWARD), plus(focus, place, -1.0))
        orient(neck.parents, pose, i, eye, k.multiply((weight * x, weight * y, weight * z, 1 + weight * (w - 1)), turn))
