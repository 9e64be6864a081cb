"""Keeping planted feet still while a graph plays."""

from __future__ import annotations

import weakref
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from supple.errors import InvalidValueError, NotHumanoidError
from supple.maths import quaternion, spring, vector
from supple.maths.arrays import Floats, Ints, positive
from supple.model import Context, PoseBuffers, Skeleton
from supple.model.anatomy import Anatomy
from supple.model.modifier import State
from supple.model.roles import SIDES, is_humanoid
from supple.model.sole import Sole

THIGH, SHIN, FOOT, TOES = range(4)
HEEL, BALL, TIP, POINTS = range(4)

# What is remembered of a foot, in the world. `shift` and `lift` are from where the animation has it, `twist` is about
# the vertical, `sink` is what it asks of the hips, and `grip` is from 0 to 1. `sole` and `heading` are as of the last
# step, without the shift, and `known` says whether there was one. `calm` is the seconds for which the animation has had
# it still beside the other, and a foot that is `strained` is let go until it is back.
HOLD = np.dtype(
    [(name, "c16") for name in ("shift", "shift_rate")]
    + [("sole", "c16", POINTS)]
    + [(name, "f8") for name in ("lift", "sink", "twist", "heading", "grip", "calm", "strained", "known")]
)


class Legs(NamedTuple):
    """A humanoid's build. Vectors are in metres, along the axes of the joint that carries them."""

    parents: Ints
    joints: Ints  # (side, 4): THIGH to TOES, which is the foot again if it has none
    pelvis: int  # carries the trunk and both thighs; -1 if no joint does
    hinges: Floats  # (side, 2, 3): the character's left, in the thigh and in the foot
    soles: Floats  # (side, POINTS, 3): the heel in the foot, and the rest in the toes
    length: float


@dataclass(frozen=True, eq=False, kw_only=True)
class FootLock:
    """A modifier that holds a humanoid's feet in place in the world while its clips have them planted.

    A held foot still rolls from heel to toe. The leg reaches it by two-bone IK, and the hips sink sooner than let a
    knee snap straight. A sole that is near y = 0 is put on it.

    Attributes:
        limit: how far a foot may be held from where the animation has it, in lengths of the leg, before it lets go.
        release: seconds in which a foot that is let go gets half way back.
    """

    limit: float = 0.3
    release: float = 0.08
    _legs: weakref.WeakKeyDictionary[Skeleton, Legs] = field(
        default_factory=weakref.WeakKeyDictionary, init=False, repr=False
    )

    def __post_init__(self) -> None:
        positive("limit", self.limit)
        positive("release", self.release)

    def bind(self, skeleton: Skeleton, count: int) -> State:
        """See `Modifier`."""
        self._legs_of(skeleton)
        return {"weight": np.ones(count), "holds": np.zeros((count, 2), HOLD)}

    def apply(self, state: State, buffers: PoseBuffers, context: Context) -> None:
        """See `Modifier`."""
        from supple.graph import foot_lock_kernels as kernels
        from supple.ik.pose_kernels import Locals

        weights, legs = state["weight"], self._legs_of(buffers.skeleton)
        if context.contacts.shape != (len(weights), 2):
            raise InvalidValueError(f"FootLock needs contacts of shape (count, 2), not {context.contacts.shape}")
        if len(weights) and not 0 <= weights.min() <= weights.max() <= 1:
            raise InvalidValueError(
                f"FootLock's weight must be from 0 to 1, not {weights.min():g} to {weights.max():g}"
            )
        kernels.lock(
            legs,
            kernels.Tuning(float(context.dt), self.limit * legs.length, spring.damping(self.release)),
            Locals(buffers.translations, buffers.rotations, buffers.scales),
            kernels.World(context.placement.translation, context.placement.heading, context.contacts),
            context.teleported,
            weights,
            state["holds"],
        )

    def _legs_of(self, skeleton: Skeleton) -> Legs:
        if skeleton not in self._legs:
            if not is_humanoid(skeleton.humanoid):
                raise NotHumanoidError("FootLock needs a humanoid; give the rig a bone map")
            self._legs[skeleton] = _measured(Anatomy(skeleton.rest))
        return self._legs[skeleton]


def _measured(anatomy: Anatomy) -> Legs:
    skeleton, own_axes = anatomy.skeleton, quaternion.inverse(anatomy.t_pose)
    joints, soles = np.empty((2, 4), np.int64), np.empty((2, POINTS, 3))
    for i, side in enumerate(SIDES):
        thigh, shin, foot = (anatomy.joints[side + part] for part in ("UpperLeg", "LowerLeg", "Foot"))
        toe = anatomy.toe(side)
        joints[i] = thigh, shin, foot, foot if toe is None else toe
        soles[i] = quaternion.rotate(own_axes[joints[i, [FOOT, TOES, TOES]]], _sole(anatomy, side, *joints[i, FOOT:]))
    hips = anatomy.joints["hips"]
    carriers = (j for j in (hips, *skeleton.ancestors(hips)) if all(anatomy.path(j, t) for t in joints[:, THIGH]))
    hinges = quaternion.rotate(own_axes[joints[:, [THIGH, FOOT]]], vector.LEFT)
    parents = skeleton.parents.astype(np.int64)
    return Legs(parents, joints, next(carriers, -1), np.ascontiguousarray(hinges), soles, anatomy.leg)


def _sole(anatomy: Anatomy, side: str, foot: int, toe: int) -> Floats:
    """(POINTS, 3): a usual foot's in the T-pose, each from its own joint."""
    straighten = quaternion.change(anatomy.orientations[foot], anatomy.t_pose[foot])
    joints = quaternion.rotate(straighten, anatomy.places[[foot, toe, toe]] - anatomy.places[foot])
    points: Floats = Sole.of(anatomy, side).outline - joints
    return points
