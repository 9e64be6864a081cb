"""A character's meshes as plain shapes in model space, ready for another skeleton."""

from dataclasses import replace

import numpy as np

from supple.errors import InvalidValueError
from supple.model import Character, Mesh, Morphs, Skeleton
from supple.model.deform import deform
from supple.model.fields import unique_names


def standing_meshes(source: Character | Mesh, skeleton: Skeleton) -> tuple[list[Mesh], Skeleton]:
    """The meshes of `source` as they stand at rest, with no skin; and `skeleton` with their morphs after its own."""
    if isinstance(source, Mesh):
        return [replace(source, joint=0, skin=None, morphs=None, carried={})], skeleton
    if not isinstance(source, Character) or not any(len(mesh.positions) for mesh in source.meshes):
        raise InvalidValueError(f"expected a Mesh, or a Character that has one, not {source!r}")
    own, first = source.skeleton, len(skeleton.morph_names)
    if own.morph_names:
        names = unique_names([*skeleton.morph_names, *own.morph_names], "morph")
        weights = np.concatenate([skeleton.morph_weights, own.morph_weights])
        skeleton = replace(skeleton, morph_names=names, morph_weights=weights)
    return [_standing(mesh, own, first) for mesh in source.meshes if len(mesh.positions)], skeleton


def _standing(mesh: Mesh, skeleton: Skeleton, first_morph: int) -> Mesh:
    rest, morphs = replace(skeleton.rest, weights=np.zeros_like(skeleton.morph_weights)), mesh.morphs
    plain = deform(mesh, rest)
    if morphs:
        full = deform(mesh, replace(rest, weights=np.eye(len(skeleton.morph_names))[morphs.indices]))
        turns = None if morphs.normals is None else full.normals - plain.normals
        morphs = Morphs(morphs.indices + first_morph, full.positions - plain.positions, turns)
    skin = mesh.binding
    mirrored = np.linalg.det(rest.matrices(skin.joints[:1])[0] @ skin.bind_matrices[0]) < 0
    return replace(
        mesh,
        positions=plain.positions,
        triangles=mesh.triangles[:, ::-1] if mirrored else mesh.triangles,
        normals=None if mesh.normals is None else plain.normals,
        joint=0,
        skin=None,
        morphs=morphs,
        carried={},
    )
