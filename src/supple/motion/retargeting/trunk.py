"""Sharing out the bend of a spine and a neck among another number of bones."""

import numpy as np

from supple.maths import quaternion, vector
from supple.maths.arrays import Floats
from supple.model.anatomy import Anatomy
from supple.model.stance import pair
from supple.motion.performance import Performance

_MOST_LEVELLING = np.radians(6)


def trunk_turns(source: Performance, target: Anatomy) -> dict[int, Floats]:
    """Turns (frame, 4) from the T-pose for the target's joints from hips to head."""
    theirs, ours = _spine(source.anatomy), _spine(target)
    turns = [_pelvis_turn(source, target), *map(source.turn, theirs[1:])]
    shared = _resampled(turns, _stations(source.anatomy, theirs), _stations(target, ours))
    out = dict(zip(ours, shared, strict=True))
    if len(ours) == 1:  # one bone must do for both hips and chest
        out[ours[0]] = quaternion.slerp(turns[0], turns[-1], 0.5)

    theirs, ours = _neck(source.anatomy), _neck(target)
    turns = [turns[-1], *map(source.turn, theirs[1:])]
    shared = _resampled(turns, _stations(source.anatomy, theirs), _stations(target, ours))
    return out | dict(zip(ours[1:], shared[1:], strict=True))


def _pelvis_turn(source: Performance, target: Anatomy) -> Floats:
    """Wide hips on short legs magnify the pelvis's tilt and its noise, so they are given less of both."""
    theirs, ours = (vector.length(np.subtract(*rig.both("UpperLeg"))) / rig.leg for rig in (source.anatomy, target))
    turn, excess = source.pelvis_turn(), float(1 - 1.3 * theirs / max(float(ours), 1e-9))
    if excess <= 0:
        return turn
    turn = vector.normalize(source.blurred(quaternion.continuous(turn), 0.04 * excess))
    across = quaternion.rotate(turn, vector.LEFT)
    levelling = _MOST_LEVELLING * np.tanh(excess * across[:, 1] / _MOST_LEVELLING)
    return quaternion.multiply(
        quaternion.from_rotation_vector(vector.cross(vector.UP, across) * levelling[:, None]), turn
    )


def _spine(anatomy: Anatomy) -> list[int]:
    """From the hips to the chest. A joint that carries a leg as well moves as one with the hips."""
    hips = anatomy.joints["hips"]
    carriers = {joint for thigh in pair(anatomy.skeleton, "UpperLeg") for joint in anatomy.skeleton.ancestors(thigh)}
    return [hips, *(joint for joint in anatomy.path(hips, anatomy.chest) if joint not in carriers)]


def _neck(anatomy: Anatomy) -> list[int]:
    """From the chest to the head."""
    top = anatomy.joints.get("head", anatomy.joints.get("neck", anatomy.chest))
    return [anatomy.chest, *(anatomy.path(anatomy.chest, top) or [top] * (top != anatomy.chest))]


def _stations(anatomy: Anatomy, chain: list[int]) -> Floats:
    """Where along a chain, from 0 to 1, each joint's turn holds: the end joints' at the ends, others' mid-bone."""
    if len(chain) < 3:
        return np.linspace(0, 1, len(chain))
    lengths = vector.length(np.diff(anatomy.places[chain[1:]], axis=0)) + 1e-3 * anatomy.leg
    middles = (np.cumsum(lengths) - lengths / 2) / lengths.sum()
    return np.concatenate([[0], middles, [1]])


def _resampled(turns: list[Floats], stations: Floats, wanted: Floats) -> list[Floats]:
    places = np.interp(wanted, stations, np.arange(len(turns)))
    return [
        turns[int(place)] if place % 1 == 0 else quaternion.slerp(turns[int(place)], turns[int(place) + 1], place % 1)
        for place in places
    ]
