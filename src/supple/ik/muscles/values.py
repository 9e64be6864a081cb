"""A humanoid's pose as named values from -1 to 1, which mean the same on every rig."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError, unknown_name
from supple.ik.muscles import space as muscle_space
from supple.ik.muscles.anatomical import Parts, skeleton_of
from supple.ik.muscles.ranges import HANGS_FROM, RANGES
from supple.ik.muscles.space import NAMES, OWNERS, PARTS
from supple.maths import quaternion
from supple.maths.arrays import Bools, Floats, finite, frozen
from supple.model import Character, Pose, Skeleton
from supple.model.pose import require_fit
from supple.model.posing import oriented, replaced, transformed

_NECK, _HEAD = PARTS.index("neck"), PARTS.index("head")


class Muscles:
    """Turns poses of a humanoid `skeleton` into muscle values and back. -1 and 1 are the ends of a human's range.

    0 is the T-pose, except for knees and elbows, which are straight at -1. No muscle moves the hips.

    Attributes:
        names: the muscles, in the order of the values' last axis; the same for every rig.
        present: (muscle,) whether this rig has a bone for each.
    """

    names: tuple[str, ...] = NAMES

    def __init__(self, skeleton: Skeleton | Character) -> None:
        self.skeleton = skeleton = skeleton_of(skeleton)
        self._parts = parts = Parts(skeleton)
        self.present: Bools = frozen([bool(parts.bones[PARTS[owner]]) for owner in OWNERS], bool)
        self._bones = [bone for part in PARTS for bone in parts.bones[part]]
        self._owners = [i for i, part in enumerate(PARTS) for _ in parts.bones[part]]
        self._shares = np.array([1 / len(parts.bones[PARTS[owner]]) for owner in self._owners])
        self._moved = np.zeros((len(PARTS), len(skeleton)), bool)
        for i, part in enumerate(PARTS):
            self._moved[i, parts.bones[part] + parts.path(part)] = True
        self._heirs = _heirs(parts)
        self._cones = {i: parts.cone(PARTS[i]) for i in self._heirs if len(parts.bones[PARTS[i]]) == 1}
        self._t_pose = self._standing()

    def __repr__(self) -> str:
        return f"<Muscles: {self.present.sum()} of {len(self.names)} on this rig>"

    def of(self, pose: Pose) -> Floats:
        """(..., muscle): the values of `pose`, or those of the nearest pose in range. A missing bone reads 0."""
        return muscle_space.values(self._turns(self._checked(pose, "the pose")))

    def pose(self, values: ArrayLike | Mapping[str, ArrayLike], base: Pose | None = None) -> Pose:
        """The pose that has these `values`: (..., muscle), or some of them (...) by name. They are clipped to -1..1.

        A muscle whose bone is missing moves the next bone instead, as far as that bone's own range allows.

        Args:
            base: gives the hips' place and orientation, each joint that no given muscle moves, and the muscles that
                are not given. By default it is the T-pose, standing up +Y and facing +Z.
        """
        base = self._t_pose if base is None else self._checked(base, "the base")
        given, wanted = self._given(values)
        try:
            shape = np.broadcast_shapes(base.shape, wanted.shape[:-1])
        except ValueError:
            raise InvalidValueError(f"values of shape {wanted.shape} do not fit a base of shape {base.shape}") from None
        turns = muscle_space.turns(wanted if given.all() else np.where(given, wanted, self.of(base)))
        changed = np.bincount(OWNERS[given], minlength=len(PARTS)) > 0
        for heir, missing in self._heirs.items():
            turns[..., heir, :] = quaternion.multiply(turns[..., missing, :], turns[..., heir, :])
            changed[heir] |= changed[missing]
        for heir, cone in self._cones.items():
            turns[..., heir, :] = cone.clamp(np.zeros(3), turns[..., heir, :])[1]
        moved = np.any(self._moved[changed], axis=0)
        rotations = np.where(moved[:, None], self._rotations(turns), base.rotations)
        return self._with_loose_parts(replaced(base, shape, rotations=rotations), base, turns, changed)

    def _turns(self, pose: Pose) -> Floats:
        """(..., part, 4). Where there is no neck, it is credited with what is too much for a head alone."""
        turns = self._parts.turns(pose, PARTS)
        if not self._parts.bones["neck"]:
            _, head = RANGES["head"].cone.clamp(np.zeros(3), turns[..., _HEAD, :])
            turns[..., _NECK, :] = quaternion.change(head, turns[..., _HEAD, :])
            turns[..., _HEAD, :] = head
        return turns

    def _rotations(self, turns: Floats) -> Floats:
        """(..., joint, 4) local, with each part's turn (..., part, 4) shared out evenly over its bones."""
        skeleton, bones, t_pose = self.skeleton, self._bones, self._parts.t_pose
        shared = quaternion.multiply(quaternion.power(turns[..., self._owners, :], self._shares), t_pose[bones])
        rotations = np.broadcast_to(skeleton.rotations, (*turns.shape[:-2], len(skeleton), 4)).copy()
        local = quaternion.relative(t_pose[skeleton.parents[bones]], shared)
        rotations[..., bones, :] = local * skeleton._mirroring[bones]
        return rotations

    def _with_loose_parts(self, pose: Pose, base: Pose, turns: Floats, changed: Bools) -> Pose:
        parts = self._parts
        pose = parts.attached(pose, base)
        for part in parts.loose:
            if changed[index := PARTS.index(part)]:
                anchor, end = parts.anchors[part], parts.ends[part]
                carried = quaternion.change(parts.t_pose[anchor], pose.orientations([anchor])[..., 0, :])
                turn = quaternion.multiply(carried, turns[..., index, :])
                pose = oriented(pose, {end: quaternion.multiply(turn, parts.t_pose[end])})
        return pose

    def _standing(self) -> Pose:
        parts = self._parts
        upright = transformed(self.skeleton.rest, parts.anatomy.upright, np.zeros(3))
        wanted = {joint: parts.t_pose[joint] for joint in (parts.ends["hips"], *self._bones)}
        return oriented(parts.attached(oriented(upright, wanted), upright), wanted)

    def _checked(self, pose: Pose, what: str) -> Pose:
        if not isinstance(pose, Pose):
            raise InvalidValueError(f"{what} must be a Pose, such as clip.sample(times), not {pose!r:.80}")
        require_fit(pose.skeleton, self.skeleton, what)
        return pose

    def _given(self, values: ArrayLike | Mapping[str, ArrayLike]) -> tuple[Bools, Floats]:
        """(muscle,): which have a value; and (..., muscle) the values."""
        if not isinstance(values, Mapping):
            array = finite("muscle values", values, np.float64)
            if array.shape[-1:] != (len(NAMES),):
                raise InvalidValueError(f"muscle values must have shape (..., {len(NAMES)}), not {array.shape}")
            return np.ones(len(NAMES), bool), array
        for name in values:
            if name not in NAMES:
                raise unknown_name("muscle", name, NAMES)
        columns = [finite(f"muscle {name}", values.get(name, 0), np.float64) for name in NAMES]
        try:
            return np.array([name in values for name in NAMES]), np.stack(np.broadcast_arrays(*columns), axis=-1)
        except ValueError:
            shapes = {name: np.shape(value) for name, value in values.items()}
            raise InvalidValueError(f"the muscles' values must have shapes that agree: {shapes}") from None


def _heirs(parts: Parts) -> dict[int, int]:
    """The parts that take over the turn of a missing part above them, and that part; parents first."""
    needed = {part for part in PARTS if parts.bones[part]}
    for part in reversed(PARTS):
        if part in needed:
            needed.add(HANGS_FROM[part])
    return {
        PARTS.index(part): PARTS.index(above)
        for part, above in HANGS_FROM.items()
        if part in needed and not parts.bones[above]
    }
