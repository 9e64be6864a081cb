"""Editing a batch of poses by saying where joints should be in model space."""

from collections.abc import Mapping

import numpy as np

from supple.maths import quaternion, transform
from supple.maths.arrays import Floats
from supple.model.pose import Pose, assemble


def replaced(pose: Pose, shape: tuple[int, ...] | None = None, **arrays: Floats) -> Pose:
    """`pose` with these valid arrays in place of its own, broadcast to `shape`."""
    own = {"translations": pose.translations, "rotations": pose.rotations, "scales": pose.scales}
    return assemble(pose.skeleton, pose.shape if shape is None else shape, **own | {"weights": pose.weights} | arrays)


def oriented(pose: Pose, wanted: Mapping[int, Floats]) -> Pose:
    """`pose` with these joints at these model-space orientations (..., 4). Other joints keep their local rotations."""
    skeleton, before = pose.skeleton, pose.orientations()
    shape = np.broadcast_shapes(pose.shape, *(orientation.shape[:-1] for orientation in wanted.values()))
    rotations = np.broadcast_to(pose.rotations, (*shape, len(skeleton), 4)).copy()
    for joint, orientation in wanted.items():
        local = orientation
        if ancestors := skeleton.ancestors(joint):
            parent = before[..., ancestors[0], :]
            leader = next((ancestor for ancestor in ancestors if ancestor in wanted), None)
            if leader == ancestors[0]:
                parent = wanted[leader]
            elif leader is not None:
                between = quaternion.relative(before[..., leader, :], parent)
                parent = quaternion.multiply(wanted[leader], between)
            local = quaternion.relative(parent, orientation)
        rotations[..., joint, :] = local * skeleton._mirroring[joint]
    return replaced(pose, shape, rotations=rotations)


def shifted(pose: Pose, shifts: Mapping[int, Floats]) -> Pose:
    """`pose` with these joints, and all below them, moved by these model-space vectors (..., 3)."""
    if not shifts:
        return pose
    translations = pose.translations.copy()
    for joint, shift in shifts.items():
        for ancestor in reversed(pose.skeleton.ancestors(joint)):
            scale = pose.scales[..., ancestor, :]
            turned = quaternion.rotate(quaternion.inverse(pose.rotations[..., ancestor, :]), shift)
            shift = turned / np.where(scale == 0, np.inf, scale)
        translations[..., joint, :] += shift
    return replaced(pose, translations=translations)


def positioned(pose: Pose, places: Mapping[int, Floats]) -> Pose:
    """`pose` with these joints, none of them below another, at these model-space places (..., 3)."""
    if not places:
        return pose
    now = pose.positions()
    return shifted(pose, {joint: place - now[..., joint, :] for joint, place in places.items()})


def carried_point(pose: Pose, reference: Pose, joint: int, point: Floats) -> Floats:
    """Where `pose` takes the model-space `point` (3,) that is fixed to `joint` in the single pose `reference`."""
    local = transform.apply(np.linalg.pinv(reference.matrices()[joint]), point)
    return transform.apply(pose.matrices()[..., joint, :, :], local)
