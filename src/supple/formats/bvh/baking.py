"""Any skeleton's motion in BVH's terms: every joint has the model's axes at rest, and a bone is a plain offset."""

from dataclasses import dataclass

import numpy as np

from supple.maths import quaternion, transform, vector
from supple.maths.arrays import Bools, Floats, Ints
from supple.model import Pose
from supple.model.pose import assemble


@dataclass(frozen=True)
class Baked:
    """Local transforms that put every joint where some poses do, with no rest rotation.

    Attributes:
        offsets: (joint, 3) at rest.
        translations: (frame, joint, 3). They vary where the poses' do, and below a joint whose scale does.
        rotations: (frame, joint, 4).
        scales: (frame, joint, 3), which are 1 for the joints whose scale was baked in.
    """

    offsets: Floats
    translations: Floats
    rotations: Floats
    scales: Floats


def bake(poses: Pose, keeps_scale: Bools) -> Baked:
    """From `poses` (frame,). A joint's scale goes into the bones below it, unless it `keeps_scale` (joint,)."""
    skeleton, parents, kept = poses.skeleton, poses.skeleton.parents, keeps_scale[:, None]
    rest = assemble(skeleton, (1,), scales=np.where(kept, 1, skeleton.scales))
    moving = assemble(
        skeleton,
        poses.shape,
        translations=poses.translations,
        rotations=poses.rotations,
        scales=np.where(kept, 1, poses.scales),
    )
    mirrored = bool((rest.scales < 0).any() or (moving.scales < 0).any())
    turns = quaternion.multiply(_orientations(moving, mirrored), quaternion.inverse(_orientations(rest, mirrored)))
    to_parent = quaternion.inverse(_of_parents(turns, parents, quaternion.IDENTITY))
    return Baked(
        offsets=_bones(rest)[0],
        translations=quaternion.rotate(to_parent, _bones(moving)),
        rotations=quaternion.multiply(to_parent, turns),
        scales=np.where(kept, poses.scales, 1),
    )


def _orientations(poses: Pose, mirrored: bool) -> Floats:
    """(frame, joint, 4) in model space. Below a mirror, turns go the other way, which only the matrices show."""
    return vector.normalize(transform.decompose(poses.matrices())[1] if mirrored else poses.orientations())


def _bones(poses: Pose) -> Floats:
    """(frame, joint, 3) from each parent to its child in model space, as exact far from the origin as at it."""
    axes = _of_parents(poses.matrices()[..., :3, :3], poses.skeleton.parents, np.eye(3))
    bones: Floats = np.einsum("fjab,fjb->fja", axes, poses.translations)
    return bones


def _of_parents(values: Floats, parents: Ints, above_roots: Floats) -> Floats:
    """`values` (frame, joint, ...) of each joint's parent."""
    inherited: Floats = values[:, parents]
    inherited[:, parents < 0] = above_roots
    return inherited
