"""Letting the shoulders sink with the arms, where a capture has not recorded its collar bones."""

import numpy as np

from supple.maths import quaternion, vector
from supple.maths.arrays import Floats
from supple.model.anatomy import ARMS, Anatomy, Limb
from supple.model.roles import SIDES
from supple.motion.performance import Performance

_SINKING = np.radians(13)  # from level arms to hanging ones; a collar bone that already slopes so much is relaxed
_STILL = np.radians(0.5)


def collar_turns(source: Performance, target: Anatomy) -> dict[int, Floats]:
    """Turns (frame, 4) from the T-pose for those of the target's collar bones that the source does not move."""
    turns = {}
    for side, arm in zip(SIDES, ARMS, strict=True):
        collar, theirs = (rig.joints.get(f"{side}Shoulder") for rig in (target, source.anatomy))
        if collar is None:
            continue
        bone = _bone(target, collar, arm)
        if theirs is not None and (_moves(source, theirs) or _are_alike(bone, _bone(source.anatomy, theirs, arm))):
            continue
        carrier = source.turn(source.anatomy.chest if theirs is None else theirs)
        top, elbow = (source.places[:, source.anatomy.joints[role]] for role in (arm.upper, arm.lower))
        hanging = -vector.dot(vector.normalize(elbow - top), quaternion.rotate(carrier, vector.UP))
        slack = np.clip(_SINKING + np.arctan2(bone[1], np.hypot(bone[0], bone[2])), 0, _SINKING)
        sinking = quaternion.from_axis_angle(vector.cross(vector.UP, arm.direction), slack * np.maximum(hanging, 0))
        turns[collar] = quaternion.multiply(carrier, sinking)
    return turns


def _moves(source: Performance, joint: int) -> bool:
    change = quaternion.change(source.anatomy.standing.rotations[joint], source.pose.rotations[:, joint])
    return bool(quaternion.angle(change).max() > _STILL)


def _bone(rig: Anatomy, collar: int, arm: Limb) -> Floats:
    """(3,): a collar bone as it was modelled, stood upright, in legs."""
    return quaternion.rotate(rig.upright, rig.place(arm.upper) - rig.places[collar]) / rig.leg


def _are_alike(ours: Floats, theirs: Floats) -> bool:
    """A clip that was made on this very build already has the shoulders where its animator wanted them."""
    return bool(vector.length(ours - theirs) < 1e-3)
