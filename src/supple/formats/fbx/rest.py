"""Choosing the rest pose. What a file saves on an animated node is only the frame at which its author stopped."""

from collections.abc import Set
from dataclasses import replace

import numpy as np

from supple.formats.fbx.nodes import Nodes
from supple.formats.fbx.process import Record, matrix
from supple.maths import quaternion, transform, vector
from supple.maths.arrays import Floats, finite
from supple.model import Skeleton

_SAME = 1e-4
_MOST_BONES = 1_000  # to search for symmetry among
_TALL, _WIDE, _DEEP, _LOPSIDED = 0.6, 0.5, 0.25, 0.03  # as shares of a figure's size


def saved_skeleton(nodes: Nodes) -> Skeleton:
    """At rest in the pose that the file was saved in."""
    offsets, scales = nodes.plain(nodes.saved.rest[None])
    return replace(nodes.saved, offsets=offsets[0], scales=scales[0])


def rested(saved: Skeleton, scene: Record, nodes: Nodes, animated: Set[int]) -> Skeleton:
    """`saved` with its `animated` joints in the bind pose, or else unturned if that is how the rig was built."""
    if binds := _bind_pose(scene, nodes):
        return _bound(saved, nodes, binds, animated)
    bones = [joint for joint, node in enumerate(nodes.records) if node["kind"] == "BONE"]
    if not (turned := [joint for joint in bones if joint in animated]) or len(bones) > _MOST_BONES:
        return saved
    rotations = saved.rotations.copy()
    degrees = finite("pre- and post-rotations", [nodes.records[joint]["pre_and_post"] for joint in turned])
    pre, post = quaternion.from_euler(np.radians(degrees[..., ::-1]), "ZYX").swapaxes(0, 1)
    rotations[turned] = quaternion.multiply(pre, quaternion.inverse(post))
    unturned = replace(saved, rotations=rotations)
    return unturned if _is_displayed(unturned.rest.positions()[bones], 2 if scene["up"] == "z" else 1) else saved


def _bind_pose(scene: Record, nodes: Nodes) -> dict[int, Floats]:
    """Model matrices by joint. A skin's own word counts for more than the file's list of poses."""
    binds = {joint: matrix(node["bind"]) for joint, node in enumerate(nodes.records) if node["bind"]}
    for mesh in reversed(scene["meshes"]):
        for cluster in (cluster for skin in mesh["skins"] for cluster in skin["clusters"]):
            if (number := cluster["node"]) in nodes.joint_of and len(cluster["vertices"]):
                binds[nodes.joint_of[number]] = binds[nodes.carrier(number)] = matrix(cluster["world"])
    return binds


def _bound(saved: Skeleton, nodes: Nodes, binds: dict[int, Floats], animated: Set[int]) -> Skeleton:
    offsets, rotations = saved.offsets.copy(), saved.rotations.copy()
    still = {-1: np.eye(4)}  # the model matrices of the joints that nothing moves
    for joint, parent in enumerate(nodes.parents):
        if joint not in animated and parent in still:
            still[joint] = matrix(nodes.records[joint]["world"])
        above = binds.get(parent, still.get(parent))
        if joint not in animated or joint not in binds or above is None:
            continue
        local = _inverse(above) @ binds[joint]
        local[:3, :3] /= saved.scales[joint]
        # A bind pose at another scale belongs to a rig that has been changed since.
        if np.allclose(local[:3, :3].T @ local[:3, :3], np.eye(3), atol=0.02) and np.linalg.det(local) > 0:
            offset, rotation, _ = transform.decompose(local)
            if vector.length(offset - offsets[joint]) > _SAME * vector.length(offset):
                offsets[joint] = offset
            if min(vector.length(rotation - rotations[joint]), vector.length(rotation + rotations[joint])) > _SAME:
                rotations[joint] = rotation
    return replace(saved, offsets=offsets, rotations=rotations)


def _inverse(affine: Floats) -> Floats:
    """NaN where there is none, which no later test lets through."""
    return np.linalg.inv(affine) if abs(np.linalg.det(affine)) > 1e-30 else np.full((4, 4), np.nan)


def _is_displayed(points: Floats, up: int) -> bool:
    """Whether bones (bone, 3) stand as in a T- or an A-pose: upright, wide, flat, and mostly in mirrored pairs.

    Rigs that keep their bones' axes in the rotations themselves fold up when they are unturned.
    """
    sides = np.ptp(points, axis=0)
    depth, width = sorted({0, 1, 2} - {up}, key=lambda axis: sides[axis])
    size, mirrored = sides.max(), points.copy()
    mirrored[:, width] = points[:, width].min() + points[:, width].max() - points[:, width]
    gap = np.quantile(vector.length(mirrored[:, None] - points).min(1), 0.9)
    is_upright = sides[up] > _TALL * size and sides[width] > _WIDE * size and sides[depth] < _DEEP * size
    return bool(is_upright and gap < _LOPSIDED * size)
