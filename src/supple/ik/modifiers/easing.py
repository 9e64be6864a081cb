"""Taking a pose part of the way to a solver's answer. Joints turn evenly, so a hand travels on an arc."""

from collections.abc import Sequence

import numpy as np

from supple.maths import quaternion, transform, vector
from supple.maths.arrays import Floats, Ints
from supple.model import Pose, PoseBuffers, Skeleton
from supple.model.limits import Cone, Hinge
from supple.model.posing import positioned, replaced


class Easing:
    """Blends some `joints` of a skeleton, each by way of the middle of its range and not round the back of it.

    `loose` takes each hand or foot that does not hang from its limb to the bone at whose end it is to stay.
    """

    def __init__(self, skeleton: Skeleton, joints: Sequence[int], loose: dict[int, int]) -> None:
        self.joints, self.loose = np.array(joints), loose
        self._middles = np.array([_mid_range(skeleton, joint) for joint in joints])
        self._limited = self._middles.any(axis=1)

    def between(self, start: Pose, end: Pose, weights: Floats) -> Pose:
        """Poses (n,) that are `weights` (n,) of the way; other joints are as in `start`."""
        if weights.min() == 1:
            return end
        joints, share = self.joints, weights[:, None, None]
        a, b = (pose.rotations[:, joints].astype(np.float64) for pose in (start, end))
        sides = np.where(self._limited, vector.dot(a, self._middles) * vector.dot(b, self._middles), vector.dot(a, b))
        b *= np.copysign(1, sides)[..., None]
        angle = np.arccos(np.clip(vector.dot(a, b), -1 + 1e-9, 1 - 1e-9))[..., None]
        translations, rotations = start.translations.copy(), start.rotations.copy()
        rotations[:, joints] = vector.normalize(np.sin((1 - share) * angle) * a + np.sin(share * angle) * b)
        translations[:, joints] += share * (end.translations[:, joints] - translations[:, joints])
        pose, places = replaced(start, translations=translations, rotations=rotations), {}
        for tip, bone in self.loose.items():
            was, to = (_seen_from(bone, tip, each) for each in (start, end))
            places[tip] = transform.apply(pose.matrices([bone])[:, 0], was + share[:, 0] * (to - was))
        return positioned(pose, places)

    def write(self, pose: Pose, buffers: PoseBuffers, rows: Ints) -> None:
        """Put the joints of `pose` (row,) into these `rows` of the working poses."""
        at = rows[:, None], self.joints
        buffers.translations[at], buffers.rotations[at] = pose.translations[:, at[1]], pose.rotations[:, at[1]]


def _mid_range(skeleton: Skeleton, joint: int) -> Floats:
    """A joint's local rotation in the middle of its range; zeros if it can turn right round."""
    limit = skeleton.limits.get(skeleton.names[joint])
    if not isinstance(limit, Hinge | Cone) or limit.high - limit.low >= 2 * np.pi:
        return np.zeros(4)
    turn = quaternion.from_axis_angle(limit.axis, limit.middle)
    turn = quaternion.multiply(limit.centre, turn) if isinstance(limit, Cone) else turn
    return quaternion.multiply(skeleton.rotations[joint], turn)


def _seen_from(bone: int, joint: int, pose: Pose) -> Floats:
    return transform.apply(np.linalg.pinv(pose.matrices([bone])[:, 0]), pose.positions([joint])[:, 0])
