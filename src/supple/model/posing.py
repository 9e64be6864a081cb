"""Editing a batch of poses by saying where joints should be in model space."""

from collections.abc import Iterable, Mapping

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
    skeleton = pose.skeleton
    shape = np.broadcast_shapes(pose.shape, *{orientation.shape[:-1] for orientation in wanted.values()})
    rotations = np.broadcast_to(pose.rotations, (*shape, len(skeleton), 4)).copy()
    for joint, orientation in wanted.items():
        parent = int(skeleton.parents[joint])
        if parent in wanted:
            orientation = quaternion.relative(wanted[parent], orientation)
        elif parent >= 0:
            leader = next((ancestor for ancestor in skeleton.ancestors(parent) if ancestor in wanted), None)
            before = pose.orientations([parent] if leader is None else [parent, leader])
            frame = before[..., 0, :]
            if leader is not None:
                frame = quaternion.multiply(wanted[leader], quaternion.relative(before[..., 1, :], frame))
            orientation = quaternion.relative(frame, orientation)
        rotations[..., joint, :] = orientation
    if (skeleton.scales < 0).any():
        rotations[..., list(wanted), :] *= skeleton._mirroring[list(wanted)]
    return replaced(pose, shape, rotations=rotations)


def orientations_of(pose: Pose, joints: Iterable[int]) -> dict[int, Floats]:
    """These joints' model-space orientations (..., 4), as `oriented` takes them."""
    listed = list(joints)
    orientations = pose.orientations(listed)
    return {joint: orientations[..., i, :] for i, joint in enumerate(listed)}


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
    now = pose.positions(list(places))
    return shifted(pose, {joint: place - now[..., i, :] for i, (joint, place) in enumerate(places.items())})


def transformed(pose: Pose, rotation: Floats, translation: Floats) -> Pose:
    """The whole of `pose` turned about the origin by `rotation` (..., 4), and then moved by `translation` (..., 3)."""
    shape = np.broadcast_shapes(pose.shape, rotation.shape[:-1], translation.shape[:-1])
    roots, turn, pose = pose.skeleton.parents < 0, rotation[..., None, :], replaced(pose, shape)
    translations, rotations = pose.translations.copy(), pose.rotations.copy()
    translations[..., roots, :] = quaternion.rotate(turn, translations[..., roots, :]) + translation[..., None, :]
    rotations[..., roots, :] = quaternion.multiply(turn, rotations[..., roots, :])
    return replaced(pose, translations=translations, rotations=rotations)


def carried_point(pose: Pose, reference: Pose, joint: int, point: Floats) -> Floats:
    """Where `pose` takes the model-space `point` (3,) that is fixed to `joint` in the single pose `reference`."""
    local = transform.apply(np.linalg.pinv(reference.matrices([joint])[0]), point)
    return transform.apply(pose.matrices([joint])[..., 0, :, :], local)
