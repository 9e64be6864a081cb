"""Skinning meshes to a skeleton for the first time, or anew."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from supple.errors import InvalidValueError
from supple.maths import transform
from supple.maths.arrays import Floats, Ints
from supple.model import Character, Mesh, Skeleton, Skin
from supple.rig.standing import standing_meshes
from supple.rig.surface import Surface
from supple.rig.weighting.shares import Progress, share_out


def bind(
    meshes: Character | Mesh,
    skeleton: Skeleton,
    *,
    joints: Iterable[str | int] | None = None,
    influences: int = 4,
    rigid: bool = False,
    progress: Progress | None = None,
) -> Character:
    """A character of `meshes`, as they stand at rest, skinned to a `skeleton` that stands in the same place.

    Args:
        joints: those that deform. By default all do but the tips, and those that are outside the mesh.
        influences: the most joints that move one vertex.
        rigid: bind each separate part to one joint.
        progress: is told each stage as it begins.
    """
    if not isinstance(skeleton, Skeleton) or not len(skeleton):
        raise InvalidValueError(f"bind needs a Skeleton with joints, such as character.skeleton, not {skeleton!r}")
    parts, skeleton = standing_meshes(meshes, skeleton)
    chosen = None if joints is None else sorted({skeleton.index(joint) for joint in joints})
    if chosen == []:
        raise InvalidValueError("at least one joint must deform")
    rest = skeleton.rest.matrices().astype(np.float64)
    surface, parents = Surface.around(parts, [part.positions for part in parts]), skeleton.parents.tolist()
    moving, weights = share_out(
        surface, parents, rest[:, :3, 3], chosen, influences=influences, rigid=rigid, progress=progress
    )
    used, slots = np.unique(moving, return_inverse=True)
    binds, slots = np.linalg.pinv(rest[used]), slots.reshape(moving.shape)
    skinned = [replace(part, skin=Skin(used, binds, slots[own], weights[own])) for part, own in _spans(parts)]
    return Character(skeleton, skinned, name=meshes.name)


def reweight(
    character: Character, *, influences: int = 4, rigid: bool = False, progress: Progress | None = None
) -> Character:
    """`character` with new skin weights, on the joints that deformed it before. All else is kept; see `bind`."""
    if not isinstance(character, Character):
        raise InvalidValueError(f"expected a Character, such as supple.load(path), not {character!r}")
    parts = [mesh for mesh in character.meshes if mesh.skin and len(mesh.positions)]
    if not parts:
        raise InvalidValueError("it has no skin to weight anew; rig it first")
    skins = [part.binding for part in parts]
    deforming = [np.unique(skin.slots[skin.weights > 0]) for skin in skins]
    bound, spaces = _bind_pose(character.skeleton, skins, deforming)
    points = [transform.apply(space, part.positions) for part, space in zip(parts, spaces, strict=True)]
    joints = np.unique(np.concatenate([skin.joints[slots] for skin, slots in zip(skins, deforming, strict=True)]))
    moving, weights = share_out(
        Surface.around(parts, points),
        character.skeleton.parents.tolist(),
        bound[:, :3, 3],
        joints.tolist(),
        influences=influences,
        rigid=rigid,
        progress=progress,
    )
    new = {
        part: replace(part, skin=_reskinned(part.binding, moving[own], weights[own], bound, space))
        for (part, own), space in zip(_spans(parts), spaces, strict=True)
    }
    return replace(character, meshes=tuple(new.get(mesh, mesh) for mesh in character.meshes))


def _spans(meshes: Sequence[Mesh]) -> list[tuple[Mesh, slice]]:
    """Each mesh with its rows among the vertices of all."""
    ends = np.cumsum([len(mesh.positions) for mesh in meshes]).tolist()
    return [(mesh, slice(end - len(mesh.positions), end)) for mesh, end in zip(meshes, ends, strict=True)]


def _bind_pose(skeleton: Skeleton, skins: Sequence[Skin], deforming: Sequence[Ints]) -> tuple[Floats, list[Floats]]:
    """The joints' matrices in the pose that the meshes were bound in, and what takes each mesh into that space.

    It need not be the rest pose, in which the old weights would already have bent the meshes.
    """
    rest = skeleton.rest.matrices().astype(np.float64)
    known, spaces = dict[int, Floats](), []
    for skin, slots in zip(skins, deforming, strict=True):
        joints = skin.joints.tolist()
        anchor = min(slots.tolist(), key=lambda slot: (joints[slot] not in known, joints[slot]))
        spaces.append(known.get(joints[anchor], rest[joints[anchor]]) @ skin.bind_matrices[anchor])
        for slot in slots.tolist():
            known.setdefault(joints[slot], spaces[-1] @ np.linalg.pinv(skin.bind_matrices[slot].astype(np.float64)))
    bound, local = rest.copy(), transform.compose(skeleton.offsets, skeleton.rotations, skeleton.scales)
    for joint, parent in enumerate(skeleton.parents.tolist()):
        bound[joint] = known.get(joint, bound[parent] @ local[joint] if parent >= 0 else rest[joint])
    return bound, spaces


def _reskinned(skin: Skin, moving: Ints, weights: Floats, bound: Floats, space: Floats) -> Skin:
    """It keeps its slots, and gains one for each joint that only other meshes had."""
    added = np.setdiff1d(moving[weights > 0], skin.joints)
    joints, slot_of = np.concatenate([skin.joints, added]), np.zeros(len(bound), int)
    slot_of[joints] = np.arange(len(joints))
    binds = np.concatenate([skin.bind_matrices, np.linalg.pinv(bound[added]) @ space])
    return replace(skin, joints=joints, bind_matrices=binds, slots=slot_of[moving], weights=weights)
