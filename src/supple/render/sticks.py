"""A skeleton as bones to look at: which joints are joined, and solid shapes for a character with no mesh."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from supple.maths import vector
from supple.maths.arrays import Floats, Ints
from supple.model import Character, Material, Mesh

_COLORS = (0.50, 0.53, 0.58, 1), (0.92, 0.33, 0.09, 1), (0.05, 0.33, 0.72, 1)  # middle, left, right
_THICKEST = 0.028  # a bone's radius, as a share of the longest chain of bones
_HEAD = 0.085
_SIDES = 14


@dataclass(frozen=True, eq=False)
class Bones:
    """The joints that make a figure, without those that only place it or hold its meshes.

    Attributes:
        joints: (shown,) indices into the skeleton, parents first.
        above: (shown,) the joint from which each one's bone comes; itself, where it has none.
        sides: (shown,) 0 for the middle, 1 for a humanoid's left and 2 for its right.
        crown: the place in `joints` of the top of a humanoid's head, or else of the head itself.
        crown_is_head: which of those it is.
    """

    joints: Ints
    above: Ints
    sides: Ints
    crown: int | None
    crown_is_head: bool

    @staticmethod
    def of(character: Character) -> Bones:
        """Where there is skin, only the joints that move it."""
        skeleton = character.skeleton
        roles = {skeleton.index(name): role for role, name in skeleton.humanoid.items()}
        skins = [mesh.skin for mesh in character.meshes if mesh.skin]
        shown = {joint for skin in skins for joint in skin.joints[np.unique(skin.slots[skin.weights > 0])].tolist()}
        shown = shown | set(roles) if shown else set(range(len(skeleton)))
        if "hips" in skeleton.humanoid:
            shown -= set(skeleton.ancestors(skeleton.humanoid["hips"]))
        nearest, sides = {-1: -1}, {-1: 0}
        for joint, parent in enumerate(skeleton.parents.tolist()):
            nearest[joint] = joint if joint in shown else nearest[parent]
            role = roles.get(joint, "")
            sides[joint] = role.startswith("left") + 2 * role.startswith("right") or sides[parent]
        joints = np.array(sorted(shown), int)
        above = np.array([nearest[parent] for parent in skeleton.parents[joints].tolist()], int)
        crowns = [i for i, joint in enumerate(above.tolist()) if roles.get(joint) == "head" and joints[i] not in roles]
        heads = [i for i, joint in enumerate(joints.tolist()) if roles.get(joint) == "head"]
        own_sides = np.array([sides[joint] for joint in joints.tolist()], int)
        return Bones(
            joints, np.where(above < 0, joints, above), own_sides, next(iter(crowns + heads), None), not crowns
        )

    def balls(self, places: Floats) -> tuple[Floats, Floats]:
        """Centres (count, shown, 3) and radii (count, shown) of the balls at the joints' `places` (count, joint, 3)."""
        centres = places[:, self.joints]
        lengths = vector.length(centres - places[:, self.above])
        chains, longest = np.zeros((2, *places.shape[:2]))
        for joint, above, length in zip(self.joints, self.above, lengths.T, strict=True):
            chains[:, joint] = chains[:, above] + length
            longest[:, [joint, above]] = np.maximum(longest[:, [joint, above]], length[:, None])
        reach = chains.max(1, keepdims=True, initial=0)
        reach[reach == 0] = 1
        radii = np.clip(0.2 * longest[:, self.joints], 0.25 * _THICKEST * reach, _THICKEST * reach)
        if self.crown is not None:
            bone = centres[:, self.crown] - places[:, self.above[self.crown]]
            centres[:, self.crown] += vector.normalize(bone) * _HEAD * reach if self.crown_is_head else -0.3 * bone
            radii[:, self.crown] = _HEAD * reach[:, 0]
        return centres, radii

    def solids(self, places: Floats) -> Iterator[tuple[Mesh, Floats]]:
        """Meshes, each with the matrices (instance, 4, 4) that lay copies of it along the bones."""
        centres, radii = self.balls(places)
        starts = places[:, self.above]
        along = centres - starts
        across = vector.perpendicular(along)
        girth = np.minimum(radii[:, np.searchsorted(self.joints, self.above)], 0.22 * vector.length(along))[..., None]
        rods = _matrices(across * girth, along, vector.cross(across, vector.normalize(along)) * girth, starts)
        balls = _matrices(*(radii[..., None] * axis for axis in np.eye(3)), centres)
        for side in np.unique(self.sides).tolist():
            for mesh, matrices in zip(_shapes(side), (rods, balls), strict=True):
                yield mesh, matrices[:, self.sides == side].reshape(-1, 4, 4)


def has_surface(character: Character) -> bool:
    """Whether there is any triangle to draw."""
    return any(len(mesh.triangles) for mesh in character.meshes)


def _matrices(*columns: Floats) -> Floats:
    matrices = np.zeros((*columns[0].shape[:-1], 4, 4))
    matrices[..., :3, :], matrices[..., 3, 3] = np.stack(columns, axis=-1), 1
    return matrices


@functools.cache
def _shapes(side: int) -> tuple[Mesh, Mesh]:
    """A rod from the origin to +Y that tapers toward the child, and a unit ball."""
    material, arc = Material(color=_COLORS[side], roughness=0.45), np.linspace(0, np.pi, 9)
    rod = _turned(np.array([0.9, 0.55]), np.array([0.0, 1.0]), np.full(2, np.pi / 2), material)
    return rod, _turned(np.sin(arc), -np.cos(arc), arc, material)


def _turned(radii: Floats, heights: Floats, tilts: Floats, material: Material) -> Mesh:
    """Rings about +Y, from the bottom up. Their normals have `tilts` from straight down."""
    angles = np.linspace(0, 2 * np.pi, _SIDES, endpoint=False)
    outward = vector.stack(np.sin(angles), 0 * angles, np.cos(angles))
    positions = radii[:, None, None] * outward + heights[:, None, None] * vector.UP
    normals = np.sin(tilts)[:, None, None] * outward - np.cos(tilts)[:, None, None] * vector.UP
    here = np.arange(len(radii) * _SIDES).reshape(-1, _SIDES)
    beside = np.roll(here, -1, axis=1)
    triangles = np.stack([here[:-1], beside[:-1], beside[1:], here[:-1], beside[1:], here[1:]], axis=-1)
    return Mesh(positions.reshape(-1, 3), triangles.reshape(-1, 3), normals=normals.reshape(-1, 3), material=material)
