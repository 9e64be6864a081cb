"""Sorting a character's skin into the parts of its body."""

from collections.abc import Sequence

import numpy as np

from supple.maths.arrays import Floats, Ints
from supple.model.anatomy import ARMS, Anatomy
from supple.model.deform import picked, skinned_points
from supple.model.posing import oriented
from supple.model.roles import SIDES


def skin_by_part(anatomy: Anatomy, body: Sequence[int]) -> dict[int, Floats]:
    """The skin (point, 3) of each joint of the `body` and of each hand, as it lies from that joint in the T-pose."""
    if not anatomy.meshes:
        return {}
    pose = oriented(anatomy.standing, dict(enumerate(anatomy.t_pose)))
    owners, points, parts = _owners(anatomy, body), [np.empty((0, 3))], [np.empty(0, int)]
    for mesh in anatomy.meshes:
        part = owners[mesh.binding.joints[mesh.binding._heaviest_slots]]
        kept = np.flatnonzero(part >= 0 if mesh.skin else np.isin(part, body))  # a rigid thing in a hand is a prop
        if not len(kept):
            continue
        places = np.zeros(mesh.positions.shape)
        places[kept] = skinned_points(picked(mesh, kept), pose)
        # Neighbouring parts share the middles of the edges between them, so that a coarse mesh leaves no gap.
        a, b = mesh.triangles.ravel(), np.roll(mesh.triangles, 1, axis=1).ravel()
        joining = (part[a] != part[b]) & (part[a] >= 0) & (part[b] >= 0)
        a, b = a[joining], b[joining]
        points += [places[kept], *[(places[a] + places[b]) / 2] * 2]
        parts += [part[kept], part[a], part[b]]
    skin, owner, origins = np.concatenate(points), np.concatenate(parts), pose.positions()
    return {joint: skin[owner == joint] - origins[joint] for joint in np.unique(owner).tolist()}


def _owners(anatomy: Anatomy, body: Sequence[int]) -> Ints:
    """(joint,): the part to which each joint's skin belongs, or -1.

    A lone extra joint, such as a jaw's, a helmet's or a twist bone, adds to the part that it hangs from. A chain of
    them is a tail, an ear, hair or cloth, which would swell the solid with empty space.
    """
    skeleton, joints = anatomy.skeleton, anatomy.joints
    owners = np.full(len(skeleton), -1)
    for joint in body:
        for child in skeleton.children(joint):
            if child not in joints.values() and anatomy.skinned.isdisjoint(skeleton.subtree(child)[1:]):
                owners[skeleton.subtree(child)] = joint
    owners[list(body)] = body
    for role, part in [("jaw", joints.get("head", -1)), *((f"{side}Shoulder", anatomy.chest) for side in SIDES)]:
        if role in joints:
            owners[joints[role]] = part
    for arm in ARMS:
        if arm.end in joints:
            owners[skeleton.subtree(joints[arm.end])] = joints[arm.end]
    return owners
