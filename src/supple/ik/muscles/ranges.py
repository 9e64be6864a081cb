"""How far each part of a human body turns against the part that it hangs from, in the axes of the standard T-pose."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from supple.maths import quaternion, vector
from supple.maths.arrays import Floats
from supple.maths.vector import FORWARD, LEFT, UP
from supple.model.limits import Cone
from supple.model.roles import FINGERS, PARENT_ROLE, SPINE, opposite

_MIRROR = np.array([-1.0, 1.0, 1.0])


class Travel(NamedTuple):
    """One way to move, in degrees from the T-pose. One with no `name` is only play in the joint, and has no muscle."""

    name: str
    low: float
    high: float
    way: Floats | None = None  # a swing tips the bone toward this; a twist is anticlockwise about it


@dataclass(frozen=True, eq=False)
class Range:
    """The travels of a bone that lies `along` a direction. Its two swings are the diameters of an oval."""

    along: Floats
    first: Travel
    second: Travel
    twist: Travel

    @property
    def travels(self) -> tuple[Travel, Travel, Travel]:
        """In the order of `Cone.angles`."""
        return self.twist, self.first, self.second

    @cached_property
    def axes(self) -> Floats:
        """(travel, 3): what each turns anticlockwise about."""
        first = vector.cross(self.along, np.asarray(self.first.way))
        second = vector.cross(self.along, first if self.second.way is None else self.second.way)
        return vector.normalize(np.array([self.along if self.twist.way is None else self.twist.way, first, second]))

    @cached_property
    def cone(self) -> Cone:
        """The limit of a joint whose axes are the T-pose's, and which rests in that pose."""
        ends = np.radians([(travel.low, travel.high) for travel in self.travels])
        low, high = sorted((ends[0] * vector.dot(self.axes[0], vector.normalize(self.along))).tolist())
        first, second = (np.diff(ends[1:])[:, 0] / 2).tolist()
        centre = quaternion.from_rotation_vector(ends[1:].mean(1) @ self.axes[1:])
        return Cone(tuple(self.along), low, high, (first, second), across=tuple(self.axes[1]), centre=tuple(centre))

    def scaled(self, share: float) -> Range:
        """With every angle times `share`."""
        twist, first, second = (t._replace(low=t.low * share, high=t.high * share) for t in self.travels)
        return Range(self.along, first, second, twist)

    def mirrored(self) -> Range:
        """The same on the body's other side."""
        first, second = (t if t.way is None else t._replace(way=t.way * _MIRROR) for t in (self.first, self.second))
        return Range(self.along * _MIRROR, first, second, self.twist._replace(way=-self.axes[0] * _MIRROR))


def _play(degrees: float) -> Travel:
    return Travel("", -degrees, degrees)


def _upright(back: float, forward: float, lean: float, twist: float) -> Range:
    return Range(
        UP, Travel("Bend", -back, forward, FORWARD), Travel("Lean", -lean, lean, LEFT), Travel("Twist", -twist, twist)
    )


def _fingers() -> dict[str, Range]:
    knuckle = Range(LEFT, Travel("Curl", -45, 105, -UP), Travel("Forward", -40, 40, FORWARD), _play(25))
    middle = Range(LEFT, Travel("Curl", -20, 120, -UP), _play(20), _play(20))
    # Rigs agree on no plane for a thumb to fold in, so each of its bones swings both ways.
    thumb = Range(LEFT + FORWARD, Travel("Curl", -45, 85, LEFT - FORWARD), Travel("Down", -45, 75, -UP), _play(45))
    bones = {"Thumb": (replace(thumb, first=thumb.first._replace(low=-50, high=65)), thumb, thumb)}
    return {
        part: bone
        for finger, parts in FINGERS.items()
        for part, bone in zip(parts, bones.get(finger, (knuckle, middle, middle)), strict=True)
    }


_MIDLINE = {
    "spine": _upright(50, 90, 55, 65),
    "neck": _upright(50, 50, 40, 50),
    "head": _upright(50, 50, 40, 50),
    "jaw": Range(FORWARD, Travel("Open", -10, 40, -UP), Travel("Left", -12, 12, LEFT), _play(5)),
}
_LEFT_SIDE = {
    "Eye": Range(FORWARD, Travel("Up", -40, 35, UP), Travel("Out", -45, 45, LEFT), _play(10)),
    "UpperLeg": Range(
        -UP, Travel("Forward", -55, 145, FORWARD), Travel("Out", -45, 85, LEFT), Travel("Twist", -65, 95, UP)
    ),
    "LowerLeg": Range(-UP, Travel("Bend", 0, 160, -FORWARD), _play(0), _play(0)),
    "Foot": Range(FORWARD, Travel("Up", -75, 55, UP), Travel("Out", -50, 50, LEFT), Travel("Twist", -45, 45)),
    "Toes": Range(FORWARD, Travel("Up", -50, 85, UP), _play(20), _play(20)),
    "Shoulder": Range(LEFT, Travel("Up", -30, 50, UP), Travel("Forward", -40, 40, FORWARD), _play(35)),
    "UpperArm": Range(
        LEFT, Travel("Up", -120, 110, UP), Travel("Forward", -85, 140, FORWARD), Travel("Twist", -120, 150, -LEFT)
    ),
    "LowerArm": Range(LEFT, Travel("Bend", 0, 160, FORWARD), _play(0), Travel("Twist", -90, 90, -LEFT)),
    "Hand": Range(
        LEFT, Travel("Up", -90, 90, UP), Travel("Forward", -60, 55, FORWARD), Travel("Twist", -65, 65, -LEFT)
    ),
    **_fingers(),
}

# By role, parents first. "spine" is all from the hips to the shoulders, and "neck" all from there to below the head.
RANGES: Mapping[str, Range] = (
    _MIDLINE
    | {f"left{part}": left for part, left in _LEFT_SIDE.items()}
    | {opposite(f"left{part}"): left.mirrored() for part, left in _LEFT_SIDE.items()}
)
HANGS_FROM: Mapping[str, str] = {
    part: "spine" if PARENT_ROLE[part] in SPINE else str(PARENT_ROLE[part]) for part in RANGES
}
