"""The way that a joint takes from its animated place to a goal: round the top of its limb, and not straight."""

from itertools import pairwise

import numpy as np

from supple.ik.modifiers.aims import Aim, end_point
from supple.maths import quaternion, vector
from supple.maths.arrays import Floats
from supple.model import Pose, Skeleton
from supple.model.anatomy import ARMS, LEGS
from supple.model.roles import is_humanoid
from supple.model.stance import pair


def usual_base(skeleton: Skeleton, tip: int) -> tuple[int | None, bool]:
    """The top of the limb or spine that `tip` is on, if any, and whether `tip` is a humanoid's hand or foot."""
    roles = {role: skeleton.index(name) for role, name in skeleton.humanoid.items()}
    line = [tip, *skeleton.ancestors(tip)]
    for limb in LEGS + ARMS:
        if limb.upper in roles and limb.lower in roles and (roles[limb.upper] in line or roles.get(limb.end) in line):
            return roles[limb.upper], roles.get(limb.end) == tip
    if roles.get("hips") in line:
        return (line[line.index(roles["hips"]) - 1] if roles["hips"] != tip else None), False
    return _branch(skeleton, line), False


def _branch(skeleton: Skeleton, line: list[int]) -> int | None:
    """The joint, two bones or more up a `line`, at which it leaves a creature's trunk. A robot has none."""
    if skeleton.names[line[-1]] in skeleton.limits:  # its root is fixed
        return None
    for joint, parent in pairwise(line[2:]):
        if any(other != joint and skeleton.children(other) for other in skeleton.children(parent)):
            return joint
    return None


def on_the_way(pose: Pose, aim: Aim, joint: int, offset: Floats) -> tuple[Floats, Floats]:
    """The end point (n, 3) and the orientation (n, 4) that are the weights of `aim` along, from those of `pose`."""
    place, orientation = end_point(pose, joint, offset), pose.orientations([joint])[:, 0].astype(np.float64)
    position, share = np.where(aim.weight[:, None] > 0, aim.position, place), aim.weight[:, None]
    pivot, _ = usual_base(pose.skeleton, joint)
    if pivot in (None, joint):
        position = place + share * (position - place)
    elif share.min() < 1:
        centre = pose.positions([pivot])[:, 0]
        position = centre + _on_arc(place - centre, position - centre, share, _facing(pose))
    rotation = np.where(aim.rotation_weight[:, None] > 0, aim.rotation, orientation)
    return position, quaternion.slerp(orientation, rotation, aim.rotation_weight)


def _on_arc(start: Floats, end: Floats, share: Floats, ahead: Floats) -> Floats:
    """A `share` (n, 1) of the way round from one vector to another. The wider the arc, the more it bows `ahead`."""
    a, b = vector.normalize(start), vector.normalize(end)
    bow = share * (1 - share) * (1 - vector.dot(a, b)[:, None]) ** 2 / 2
    near, far = vector.length(start)[:, None], vector.length(end)[:, None]
    # A limb that cannot grow keeps its length, and the body carries it toward the goal.
    radius, beyond = near + share * np.minimum(far - near, 0), share * np.maximum(far - near, 0)
    point: Floats = radius * vector.normalize((1 - share) * a + share * b + bow * ahead) + beyond * b
    return point


def _facing(pose: Pose) -> Floats:
    if not is_humanoid(pose.skeleton.humanoid):
        return vector.FORWARD
    hips = pose.positions(pair(pose.skeleton, "UpperLeg"))
    return vector.normalize(vector.cross(hips[:, 0] - hips[:, 1], vector.UP))
