"""Skinned joints that copy a joint elsewhere in the tree, by a constraint that the file does not hold."""

import numpy as np

from supple.maths import quaternion, vector
from supple.model import Pose
from supple.model.anatomy import Anatomy
from supple.model.posing import oriented, positioned

_SAME_PLACE = 0.005  # legs


def with_shadows(pose: Pose, anatomy: Anatomy) -> Pose:
    """`pose` with each such joint moved as its leader is. Rigify's and MMD's deforming bones are of this kind."""
    for shadow, leader in _leaders(anatomy).items():
        offset = quaternion.relative(anatomy.orientations[leader], anatomy.orientations[shadow])
        pose = oriented(pose, {shadow: quaternion.multiply(pose.orientations([leader])[:, 0], offset)})
        pose = positioned(pose, {shadow: pose.positions([leader])[:, 0]})
    return pose


def _leaders(anatomy: Anatomy) -> dict[int, int]:
    """Joints that move skin but are not posed, to the posed joint in the same place that moves none; parents first."""
    skeleton, hips = anatomy.skeleton, anatomy.joints["hips"]
    posed = {hips, *anatomy.joints.values()}
    posed |= {joint for end in posed for joint in anatomy.path(hips, end)}
    idle, leaders = sorted(posed - anatomy.skinned), {}
    for joint in sorted(anatomy.skinned - posed) if idle else ():
        beside = np.flatnonzero(vector.length(anatomy.places[idle] - anatomy.places[joint]) < _SAME_PLACE * anatomy.leg)
        if len(beside) and idle[beside[-1]] not in (skeleton.parents[joint], *skeleton.subtree(joint)):
            leaders[joint] = idle[beside[-1]]
    return leaders
