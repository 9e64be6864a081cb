"""A humanoid's usual ranges of motion, as limits on any rig."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from supple.errors import InvalidValueError, NotHumanoidError
from supple.ik.muscles.ranges import HANGS_FROM, RANGES
from supple.maths import quaternion, transform, vector
from supple.maths.arrays import Floats
from supple.model import Character, Pose, Skeleton
from supple.model.anatomy import ARMS, Anatomy
from supple.model.fields import FrozenMap
from supple.model.limits import Cone, Hinge, Limit
from supple.model.posing import oriented, positioned
from supple.model.roles import REQUIRED
from supple.model.stance import pair

_UNEVEN = 1.4  # a bone of a spine or a neck may take so much more than an even share of the turn
_OFF_AXIS = 0.02  # of a forearm's length
_LOCKED = Hinge((1, 0, 0), 0, 0)

_LIMITS = WeakKeyDictionary[Skeleton, Mapping[str, Limit]]()


def anatomical_limits(skeleton: Skeleton | Character) -> Mapping[str, Limit]:
    """Joint names to the limits of a human body, whatever the rig's rest pose and axes; for `Skeleton.with_limits`.

    The hips have none, nor has a foot or a hand that does not hang from its limb. Joints between two roles share the
    range of a spine or a neck, roll with a forearm, or are locked.
    """
    if (skeleton := skeleton_of(skeleton)) not in _LIMITS:
        limits = Parts(skeleton).limits()
        _LIMITS[skeleton] = FrozenMap({skeleton.names[joint]: limits[joint] for joint in sorted(limits)})
    return _LIMITS[skeleton]


def skeleton_of(rig: Skeleton | Character) -> Skeleton:
    """The skeleton itself, or a character's."""
    if not isinstance(rig, Skeleton | Character):
        raise InvalidValueError(f"expected a Skeleton or a Character, not {rig!r:.80}")
    return rig.skeleton if isinstance(rig, Character) else rig


class Parts:
    """The parts of the body in `RANGES`, found on one rig.

    Attributes:
        bones: each part's joints, top down; none if the rig lacks the part, and several for a spine or a neck.
        ends: the joint that has a part's whole turn; for a missing part, that of the part above.
        anchors: the joint against which each part turns.
        loose: the parts that do not hang from their anchors, parents first.
        t_pose: (joint, 4) model-space orientations in the T-pose, in which joints of no part are at rest.
    """

    def __init__(self, skeleton: Skeleton) -> None:
        if missing := [role for role in REQUIRED if role not in skeleton.humanoid]:
            raise NotHumanoidError(
                f"the skeleton is not a humanoid: it has no joint for {', '.join(missing)}; "
                "if it is one, name its joints with a bone map or with_humanoid"
            )
        self.skeleton, self.anatomy = skeleton, Anatomy(skeleton.rest)
        joints = self.anatomy.joints
        self.bones = {part: [joints[part]] if part in joints else [] for part in ("hips", *RANGES)} | self._trunk()
        self.ends = {"hips": joints["hips"]}
        for part, above in HANGS_FROM.items():
            self.ends[part] = self._end(part) if self.bones[part] else self.ends[above]
        self.anchors = {part: self.ends[above] for part, above in HANGS_FROM.items()}
        self.loose = [part for part in RANGES if self.bones[part] and not self.path(part)]
        self.t_pose = self._t_pose()

    def path(self, part: str) -> list[int]:
        """The joints below a part's anchor down to its end."""
        return self.anatomy.path(self.anchors[part], self.ends[part])

    def cone(self, part: str) -> Cone:
        """The limit on each bone of a part, in the T-pose's axes. A head with no neck has the range of both."""
        if (count := len(self.bones[part])) > 1:
            return RANGES[part].scaled(_UNEVEN / count).cone
        return (RANGES[part].scaled(2) if part == "head" and not self.bones["neck"] else RANGES[part]).cone

    def limits(self) -> dict[int, Limit]:
        """By joint index."""
        parts = [part for part in RANGES if part not in self.loose]
        locked: dict[int, Limit] = {joint: _LOCKED for part in parts for joint in self.path(part)}
        own = {joint: self._fitted(self.cone(part), joint) for part in parts for joint in self.bones[part]}
        return locked | self._forearm_rolls() | own

    def turns(self, pose: Pose, parts: Collection[str]) -> Floats:
        """(..., part, 4): how each part has turned against its anchor since the T-pose, in that pose's axes."""
        joints = [self.anchors[part] for part in parts] + [self.ends[part] for part in parts]
        turns = quaternion.change(self.t_pose[joints], pose.orientations(joints))
        return quaternion.relative(*np.split(turns, 2, axis=-2))

    def attached(self, pose: Pose, like: Pose) -> Pose:
        """`pose` with each loose part standing to its anchor as it does in `like`."""
        for part in self.loose:
            anchor, joint = both = [self.anchors[part], self.bones[part][0]]
            turn = quaternion.relative(*np.moveaxis(like.orientations(both), -2, 0))
            place = transform.apply(np.linalg.pinv(like.matrices(both)[..., 0, :, :]), like.positions(both)[..., 1, :])
            pose = oriented(pose, {joint: quaternion.multiply(pose.orientations([anchor])[..., 0, :], turn)})
            pose = positioned(pose, {joint: transform.apply(pose.matrices([anchor])[..., 0, :, :], place)})
        return pose

    def _end(self, part: str) -> int:
        """A forearm's roll goes on through its twist bones."""
        last, joints = self.bones[part][-1], self.anatomy.joints
        hand = next((joints.get(arm.end) for arm in ARMS if arm.lower == part), None)
        return last if hand is None else [last, *self.anatomy.path(last, hand)[:-1]][-1]

    def _t_pose(self) -> Floats:
        t_pose, rest = self.anatomy.t_pose.copy(), self.anatomy.orientations
        moving = {joint for bones in self.bones.values() for joint in bones}
        for joint in sorted({joint for part in RANGES for joint in self.path(part)} - moving):
            parent = self.skeleton.parents[joint]
            t_pose[joint] = quaternion.multiply(t_pose[parent], quaternion.relative(rest[parent], rest[joint]))
        return t_pose

    def _trunk(self) -> dict[str, list[int]]:
        """The spine ends where the arms part, and begins above whatever the legs hang from."""
        skeleton, joints = self.skeleton, self.anatomy.joints
        hips, head = joints["hips"], joints.get("head")
        left, right = (skeleton.ancestors(arm) for arm in pair(skeleton, "UpperArm"))
        chest = next((joint for joint in left if joint in right and joint != head), hips)
        pelvis = {hips, *(joint for leg in pair(skeleton, "UpperLeg") for joint in skeleton.ancestors(leg))}
        spine = [joint for joint in self.anatomy.path(hips, chest) or [chest] if joint not in pelvis]
        neck = self.anatomy.path(chest, joints.get("head", joints.get("neck", chest)))
        return {"spine": spine, "neck": [joint for joint in neck if joint != head]}

    def _fitted(self, cone: Cone, joint: int) -> Cone:
        """A `cone` in the T-pose's axes, restated in a joint's own and from its rest."""
        t_pose, parent = self.t_pose, self.skeleton.parents[joint]
        signs = self.skeleton._mirroring[joint]
        local = quaternion.relative(t_pose[parent], quaternion.multiply(cone.centre, t_pose[joint])) * signs
        axis, across = quaternion.rotate(quaternion.inverse(t_pose[joint]), np.array([cone.axis, cone.across]))
        centre = quaternion.relative(self.skeleton.rotations[joint], local)
        return replace(cone, axis=tuple(axis * signs[:3]), across=tuple(across * signs[:3]), centre=tuple(centre))

    def _forearm_rolls(self) -> dict[int, Limit]:
        """Twist bones between an elbow and a wrist roll the more, the nearer they are to the wrist."""
        anatomy = self.anatomy
        rolls: dict[int, Limit] = {}
        for arm in (arm for arm in ARMS if arm.end in anatomy.joints):
            elbow = anatomy.place(arm.lower)
            bone = anatomy.place(arm.end) - elbow
            for joint in anatomy.path(anatomy.joints[arm.lower], anatomy.joints[arm.end])[:-1]:
                offset, square = anatomy.places[joint] - elbow, float(vector.dot(bone, bone))
                if vector.length(vector.cross(offset, bone)) < _OFF_AXIS * square:
                    most = float(np.clip(vector.dot(offset, bone) / square, 0, 1)) * RANGES[arm.lower].cone.high
                    axis = quaternion.rotate(quaternion.inverse(anatomy.orientations[joint]), bone)
                    rolls[joint] = Hinge(tuple(axis * self.skeleton._mirroring[joint, :3]), -most, most)
        return rolls
