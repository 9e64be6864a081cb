"""Keeping a whole clip within its joints' limits, with no jump where the nearest legal pose changes sides."""

from collections.abc import Collection

import numpy as np

from supple.ik.muscles.anatomical import Parts, anatomical_limits
from supple.ik.muscles.ranges import RANGES
from supple.maths import curves, quaternion, vector
from supple.maths.arrays import Floats
from supple.model import Pose
from supple.model.limits import Cone, Hinge
from supple.model.posing import oriented, replaced
from supple.model.roles import LEG, SIDES

LEGS = tuple(side + part for side in SIDES for part in LEG)

_OUT = 1e-4  # radians; less than this is rounding
_JUMP = np.radians(3)  # a step that is so much longer for being clamped is eased
_FASTEST = 35.0  # radians a second; so is a faster one, which is a capture's joint flipping over
_EASE = 0.08  # seconds


def in_range(pose: Pose, rate: float, only: Collection[str] = RANGES.keys()) -> Pose:
    """A humanoid's `pose` (frame,), at `rate` frames a second, with each joint in its limit and each muscle in range.

    The skeleton's own limits overrule the anatomical ones. What is in range throughout is left as it is.

    Args:
        only: the parts of the body to look at.
    """
    skeleton, parts = pose.skeleton, Parts(pose.skeleton)
    limits, rotations = {**anatomical_limits(skeleton), **skeleton.limits}, pose.rotations.copy()
    for joint in {joint for part in only for joint in parts.path(part)}:
        limit, rest = limits[skeleton.names[joint]], skeleton.rotations[joint]
        cone = Cone(limit.axis, limit.low, limit.high, 0) if isinstance(limit, Hinge) else limit
        turn = quaternion.relative(rest, rotations[:, joint])
        if isinstance(cone, Cone) and (legal := _clamped(turn, cone, rate)) is not None:
            rotations[:, joint] = quaternion.multiply(rest, legal)
    pose = parts.attached(replaced(pose, rotations=rotations), pose)
    # A joint's limit says nothing of a part that is loose, and too little of one that is several joints.
    for part in only:
        joints = parts.path(part)
        overruled = any(skeleton.names[joint] in skeleton.limits for joint in joints)
        if parts.bones[part] and len(joints) != 1 and not overruled:
            pose = _part_in_range(pose, parts, part, rate)
    return pose


def _part_in_range(pose: Pose, parts: Parts, part: str, rate: float) -> Pose:
    """The correction is shared out over the part's bones, which keep the curve that they had."""
    turn = parts.turns(pose, [part])[:, 0]
    if (legal := _clamped(turn, RANGES[part].cone, rate)) is None:
        return pose
    anchor, bones = parts.anchors[part], parts.bones[part]
    frame = quaternion.change(parts.t_pose[anchor], pose.orientations([anchor]))
    correction = quaternion.change(*(quaternion.multiply(frame, one[:, None]) for one in (turn, legal)))
    shares = quaternion.power(correction, np.arange(1, len(bones) + 1) / len(bones))
    wanted = quaternion.multiply(shares, pose.orientations(bones)).swapaxes(0, 1)
    turned = oriented(pose, dict(zip(bones, wanted, strict=True)))
    return turned if part in parts.loose else parts.attached(turned, pose)


def _clamped(turns: Floats, cone: Cone, rate: float) -> Floats | None:
    """`turns` (frame, 4) within `cone`, or None if they are that already."""
    angles = cone.angles(turns)
    twist = _without_detours(angles[:, 0], cone)
    swing = angles[:, 1:] * (cone.swings > 0)
    swing /= np.maximum(vector.length(swing / np.maximum(cone.swings, 1e-12)), 1)[:, None]
    legal = np.column_stack([twist, swing])
    outside = np.abs(legal - angles).max(1) > _OUT
    if not outside.any():
        return None
    steps = _steps(cone.turn(legal))
    jumps = (outside[1:] | outside[:-1]) & (steps > np.minimum(_steps(turns) + _JUMP, _FASTEST / rate))
    near = curves.cover(np.append(jumps, 0.0), 1.5 * _EASE * rate)[:, None]
    # Legal angles are a convex set, so a blur of them is legal too.
    return cone.turn(legal + near * (curves.smooth(legal, _EASE * rate, level=True) - legal))


def _without_detours(twist: Floats, cone: Cone) -> Floats:
    """Clipped; but one that leaves by one end and comes back by it stays there, though the other was nearer a while."""
    clipped = np.clip(twist, cone.low, cone.high)
    for start, end in curves.runs(clipped != twist):
        if clipped[start] == clipped[end - 1]:
            clipped[start:end] = clipped[start]
    return clipped


def _steps(turns: Floats) -> Floats:
    return quaternion.angle(quaternion.relative(turns[:-1], turns[1:]))
