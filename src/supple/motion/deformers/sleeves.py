"""Preparing a rig so that squash and stretch is exact on it."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from supple.errors import InvalidValueError
from supple.ik.modifiers.bones import SLEEVE, bone_direction, sleeve_of
from supple.maths import quaternion, vector
from supple.maths.arrays import Floats, Ints
from supple.model import Character, Mesh


def stretchable(character: Character, joints: Iterable[str | int] = ()) -> Character:
    """The character with a sleeve on each of `joints` and on its roots. It looks the same, and its clips carry over.

    A sleeve is a leaf joint that lies along a bone and takes over its skin. Scaling it shears nothing, so the bone
    stretches exactly however its axes lie and its children are turned; and the figure does so along any axis.
    """
    if not isinstance(character, Character):
        raise InvalidValueError(f"stretchable takes a Character, whose skin it needs, not {character!r:.80}")
    skeleton = character.skeleton
    named = [skeleton.index(joint) for joint in ([joints] if isinstance(joints, str | int) else joints)]
    carriers, turns = np.arange(len(skeleton)), np.tile(np.eye(4), (len(skeleton), 1, 1))
    for joint in [*named, *np.flatnonzero(skeleton.parents < 0).tolist()]:
        if sleeve_of(skeleton, joint) is None:
            turn = quaternion.between(vector.UP, bone_direction(skeleton, joint))
            carriers[joint], turns[joint, :3, :3] = len(skeleton), quaternion.to_matrix(turn).T
            skeleton = skeleton.with_new_joint(skeleton.names[joint] + SLEEVE, joint, rotation=turn)
    meshes = [_handed_over(mesh, carriers, turns) for mesh in character.meshes]
    clips = [replace(clip, skeleton=skeleton) for clip in character.clips]
    return Character(skeleton, meshes, clips, name=character.name, origin=character.origin, carried=character.carried)


def _handed_over(mesh: Mesh, carriers: Ints, turns: Floats) -> Mesh:
    """Bound to `carriers` (joint,), into whose spaces `turns` (joint, 4, 4) lead. A rigid part gets a skin for that."""
    skin = mesh.binding
    if (carriers[skin.joints] == skin.joints).all():
        return mesh
    bind_matrices = turns[skin.joints] @ skin.bind_matrices
    return replace(mesh, skin=replace(skin, joints=carriers[skin.joints], bind_matrices=bind_matrices))
