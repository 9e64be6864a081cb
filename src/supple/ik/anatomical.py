"""A humanoid's usual ranges of motion, as limits on any rig."""

from collections.abc import Mapping
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from supple.errors import InvalidValueError, NotHumanoidError
from supple.ik.ranges import HANGS_FROM, RANGES
from supple.maths import quaternion, vector
from supple.model import Skeleton
from supple.model.anatomy import ARMS, Anatomy
from supple.model.fields import FrozenMap
from supple.model.limits import Cone, Hinge, Limit
from supple.model.roles import REQUIRED
from supple.model.stance import pair

_UNEVEN = 1.4  # a bone of a spine or a neck may take so much more than an even share of the turn
_OFF_AXIS = 0.02  # of a forearm's length
_LOCKED = Hinge((1, 0, 0), 0, 0)

_LIMITS = WeakKeyDictionary[Skeleton, Mapping[str, Limit]]()


def anatomical_limits(skeleton: Skeleton) -> Mapping[str, Limit]:
    """Joint names to the limits of a human body, whatever the rig's rest pose and axes; for `Skeleton.with_limits`.

    The hips have none, nor has a foot or a hand that does not hang from its limb. Joints between two roles share the
    range of a spine or a neck, roll with a forearm, or are locked.
    """
    if not isinstance(skeleton, Skeleton) or skeleton not in _LIMITS:
        limits = Figure(skeleton).limits()
        _LIMITS[skeleton] = FrozenMap({skeleton.names[joint]: limits[joint] for joint in sorted(limits)})
    return _LIMITS[skeleton]


class Figure:
    """The parts of the body in `RANGES`, found on one rig.

    Attributes:
        bones: each part's joints, top down; none if the rig lacks the part, and several for a spine or a neck.
        anchors: the joint against which each part turns: the last of the nearest part above it that the rig has.
    """

    def __init__(self, skeleton: Skeleton) -> None:
        if not isinstance(skeleton, Skeleton):
            raise InvalidValueError(f"expected a Skeleton, such as a character's .skeleton, not {skeleton!r:.80}")
        if missing := [role for role in REQUIRED if role not in skeleton.humanoid]:
            raise NotHumanoidError(
                f"the skeleton is not a humanoid: it has no joint for {', '.join(missing)}; "
                "if it is one, name its joints with a bone map or with_humanoid"
            )
        self.skeleton, self.anatomy = skeleton, Anatomy(skeleton.rest)
        joints = self.anatomy.joints
        self.bones = {part: [joints[part]] if part in joints else [] for part in ("hips", *RANGES)} | self._trunk()
        self.anchors: dict[str, int] = {}
        for part, above in HANGS_FROM.items():
            self.anchors[part] = self.bones[above][-1] if self.bones[above] else self.anchors[above]

    def limits(self) -> dict[int, Limit]:
        """By joint index."""
        between: dict[int, Limit] = {}
        own: dict[int, Limit] = {}
        for part, human in RANGES.items():
            bones = self.bones[part]
            if not bones or not (path := self.anatomy.path(self.anchors[part], bones[-1])):
                continue
            share = _UNEVEN / len(bones) if len(bones) > 1 else 1.0
            if part == "head" and not self.bones["neck"]:
                share = 2.0
            between |= dict.fromkeys(path, _LOCKED)
            own |= {joint: self._fitted(human.scaled(share).cone, joint) for joint in bones}
        return between | self._forearm_rolls() | own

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
        t_pose, parent = self.anatomy.t_pose, self.skeleton.parents[joint]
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
