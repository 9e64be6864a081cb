"""The points of the two arms that are kept out of the body."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from supple.maths import quaternion, vector
from supple.maths.arrays import Floats, Ints, frozen
from supple.maths.vector import FORWARD
from supple.model.anatomy import ARMS, Anatomy, Limb
from supple.model.roles import SIDES

SHOULDER, ELBOW, FOREARM, WRIST, PALM, FINGERS, THUMB = range(7)

_GIRTHS = np.array([0, 0, 0.5, 1, 1, 0.5, 0.5])  # each point's radius, in the hand's
_HAND = 0.33  # a usual hand's length, in arms
_KNUCKLES, _RADIUS = 0.53, 0.08  # how far along a usual hand its knuckles are, and half its thickness, in hands
_SHORTEST = 1e-3  # legs
_FEWEST_POINTS = 8


class Arms(NamedTuple):
    """The points from `SHOULDER` to `THUMB`, as small balls.

    Attributes:
        joints: (side, point) the joint that carries each.
        offsets: (side, point, 3) from that joint, in the T-pose.
        radii: (side, point).
        length: from shoulder to wrist.
        hand: from wrist to fingertips.
    """

    joints: Ints
    offsets: Floats
    radii: Floats
    length: float
    hand: float

    @staticmethod
    def of(anatomy: Anatomy, skin: Mapping[int, Floats]) -> Arms:
        """Measured on the hands' `skin` (point, 3), or else on the bones."""
        joints, offsets, radii, lengths, hands = zip(
            *(_measured(anatomy, skin, side, arm) for side, arm in zip(SIDES, ARMS, strict=True)), strict=True
        )
        return Arms(np.array(joints), np.array(offsets), frozen(radii, np.float32), sum(lengths) / 2, sum(hands) / 2)

    def points(self, places: Floats, turns: Floats) -> Floats:
        """(frame, side, point, 3), from the `joints`' places and their turns from the T-pose."""
        return places + quaternion.rotate(turns, self.offsets.astype(np.float32))


def _measured(
    anatomy: Anatomy, skin: Mapping[int, Floats], side: str, arm: Limb
) -> tuple[list[int], Floats, Floats, float, float]:
    """One side's share of `Arms`."""
    roles, places = anatomy.joints, anatomy.places
    shoulder, elbow = roles[arm.upper], roles[arm.lower]
    bones = np.diff([places[shoulder], places[elbow], anatomy.tip(arm)], axis=0)
    upper, lower = np.maximum(vector.length(bones), _SHORTEST * anatomy.leg).tolist()
    joints, offsets = [shoulder, elbow, elbow, *[roles.get(arm.end, elbow)] * 4], np.zeros((7, 3))
    offsets[FOREARM], hand = lower / 2 * arm.direction, _HAND * (upper + lower)
    if arm.end not in roles:
        offsets[WRIST:] = lower * arm.direction
        return joints, offsets, _RADIUS * hand * _GIRTHS, upper + lower, hand

    own = skin.get(joints[WRIST], np.empty((0, 3)))
    if (knuckle := roles.get(f"{side}MiddleProximal")) is not None:
        hand = float(vector.length(places[knuckle] - places[joints[WRIST]])) / _KNUCKLES
    elif len(own) >= _FEWEST_POINTS:
        hand = float((own @ arm.direction).max())
    hand = min(max(hand, 0.1 * (upper + lower)), upper + lower)
    radius = _RADIUS * hand if len(own) < _FEWEST_POINTS else float(np.ptp(np.percentile(own[:, 1], [15, 85]))) / 2
    offsets[PALM:] = hand * np.outer([0.45, 0.75, 0.4], arm.direction)
    offsets[THUMB] += 0.2 * hand * FORWARD
    for point, role in ((FINGERS, f"{side}MiddleDistal"), (THUMB, f"{side}ThumbDistal")):
        if role in roles:
            joints[point], offsets[point] = roles[role], 0
    return joints, offsets, radius * _GIRTHS, upper + lower, hand
