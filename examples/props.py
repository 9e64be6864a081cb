"""Scenery for the examples, so that a video of one shows what its character meets."""

from dataclasses import replace

import numpy as np

from supple import Character, Material, Mesh

Triple = tuple[float, float, float]


def box(centre: Triple, size: Triple, colour: Triple = (0.45, 0.42, 0.38)) -> Mesh:
    """A box along the axes, with flat faces. `colour` is linear RGB."""
    normals = np.concatenate([np.eye(3), -np.eye(3)])
    across = np.roll(normals, 1, axis=1)
    along = np.cross(normals, across)
    corners = np.stack([normals + a * across + b * along for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))], axis=1)
    triangles = 4 * np.arange(6)[:, None, None] + [(0, 1, 2), (0, 2, 3)]
    return Mesh(
        corners.reshape(-1, 3) * size / 2 + centre,
        triangles.reshape(-1, 3),
        name="box",
        normals=normals.repeat(4, axis=0),
        material=Material(color=(*colour, 1.0)),
    )


def with_scenery(character: Character, meshes: list[Mesh]) -> Character:
    """The character with `meshes` standing in its world, on a root joint of their own. Add its clips first."""
    skeleton = character.skeleton.with_new_joint("scenery", None)
    return replace(
        character,
        skeleton=skeleton,
        meshes=(*character.meshes, *(replace(mesh, joint=len(skeleton) - 1) for mesh in meshes)),
        clips=[replace(clip, skeleton=skeleton) for clip in character.clips],
    )
