"""A rig in one pose, with all that is known of each joint."""

import math
from collections.abc import Mapping

import numpy as np

from supple.maths.arrays import Floats
from supple.model import Character, Pose
from supple.model.roles import SIDES
from supple.rig.humanoid.names import hint
from supple.rig.humanoid.points import Point, mix

_VERTICES_SAMPLED = 5000  # of each mesh
_FEWEST_TELLING = 8  # where fewer joints than this have flesh or motion, the lack of it says nothing of the others
_DOUBTFUL = 0.3  # the share of its length that a bone counts for, if it seems to be no part of the body
_CAPTURES = ("BVH", "ASF", "AMC")
_PINNED = -100.0  # the cost of agreeing with the user


class Figure:
    """Lists with an entry for each joint, and one more at the end, so that a root's parent -1 is the scene.

    Attributes:
        points: where the joints are in model space.
        lengths: their distances from their parents.
        hints: what their names suggest.
        mass: the share of the vertices that each moves.
        centres: the middle of those vertices.
        bare: the rig has a skin, and nothing from this joint down moves it.
        tips: it is a leaf that only marks where a bone ends.
        heft: the length of the longest chain through it from its parent, plus a little for the other branches.
        children: the heftiest first.
        known: the joints that the user gave, by role.
        pinned: the same as parts, which are roles without their side, by joint.
    """

    def __init__(self, character: Character, pose: Pose, known: Mapping[str, int]) -> None:
        skeleton = character.skeleton
        self.parents: list[int] = skeleton.parents.tolist()
        self.points: list[Point] = [*pose.positions().tolist(), (0.0, 0.0, 0.0)]
        self.lengths = [math.dist(self.points[joint], self.points[up]) for joint, up in enumerate(self.parents)]
        self.hints = [hint(name) for name in (*skeleton.names, "")]
        self.known = known
        self.pinned = {joint: role.removeprefix(SIDES[0]).removeprefix(SIDES[1]) for role, joint in known.items()}
        self.mass, self.centres = _flesh(character, pose)
        self.skinned = sum(map(bool, self.mass)) >= _FEWEST_TELLING
        self.bare = [self.skinned and not mass for mass in self.mass]
        self.heft = [0.0] * len(self.points)
        self.children: list[list[int]] = [[] for _ in self.points]
        self._weigh(holders={mesh.joint for mesh in character.meshes if mesh.skin})
        self.tips = self._tips(character)

    def cost(self, joint: int, part: str) -> float:
        """What it costs to take `joint` for `part`, by its name and the user's word."""
        if joint in self.pinned:
            return _PINNED if self.pinned[joint] == part else -_PINNED
        return self.hints[joint].cost(part)

    def line(self, joint: int) -> list[int]:
        """The joints from the scene, -1, down to `joint`."""
        line = [joint]
        while line[-1] >= 0:
            line.append(self.parents[line[-1]])
        return line[::-1]

    def below(self, joint: int) -> list[int]:
        """All the joints under `joint`, the nearest first."""
        family = list(self.children[joint])
        for member in family:
            family += self.children[member]
        return family

    def distance(self, a: int, b: int) -> float:
        return math.dist(self.points[a], self.points[b])

    def middle(self, pair: tuple[int, int]) -> Point:
        return mix(self.points[pair[0]], self.points[pair[1]])

    def _weigh(self, holders: set[int]) -> None:
        for joint in reversed(range(len(self.parents))):
            children, parent, named = self.children[joint], self.parents[joint], self.hints[joint]
            if joint in holders and not children and not self.mass[joint]:
                continue  # where a skinned mesh hangs means nothing
            doubtful = self.bare[joint] or named.helper or "Extra" in named.parts
            self.heft[joint] = self.lengths[joint] * (_DOUBTFUL if doubtful else 1.0)
            if children:
                children.sort(key=self.heft.__getitem__, reverse=True)
                self.heft[joint] += self.heft[children[0]] + 0.25 * sum(self.heft[other] for other in children[1:5])
            self.bare[parent] &= self.bare[joint]
            self.children[parent].append(joint)
        self.children[-1].sort(key=self.heft.__getitem__, reverse=True)

    def _tips(self, character: Character) -> list[bool]:
        leaves = [not children for children in self.children]
        if not character.meshes:
            turned = [
                track.target for clip in character.clips[:1] for track in clip.tracks if track.channel == "rotation"
            ]
            is_capture = len(turned) >= _FEWEST_TELLING or (character.origin and character.origin.format in _CAPTURES)
            if is_capture and not any(leaves[joint] for joint in turned):  # every leaf is an end site
                return leaves
        return [leaf and (bare or named.end) for leaf, bare, named in zip(leaves, self.bare, self.hints, strict=True)]


def _flesh(character: Character, pose: Pose) -> tuple[list[float], list[Point]]:
    """Each joint's share of the vertices, and their middle in model space."""
    moments = np.zeros((len(character.skeleton) + 1, 4))
    if not character.meshes:
        return [0.0] * len(moments), [(0.0, 0.0, 0.0)] * len(moments)
    matrices = pose.matrices()
    for mesh in character.meshes:
        step = len(mesh.positions) // _VERTICES_SAMPLED + 1
        points = mesh.positions[::step]
        if skin := mesh.skin:
            sums = _sums_by_slot(points, skin.slots[::step], skin.weights[::step], len(skin.joints))
            np.add.at(
                moments, skin.joints, step * (matrices[skin.joints] @ skin.bind_matrices @ sums[..., None])[..., 0]
            )
        else:
            moments[mesh.joint] += step * matrices[mesh.joint] @ [*points.sum(0), len(points)]
    mass = np.maximum(moments[:, 3], 0)
    return (mass / max(mass.sum(), 1)).tolist(), (moments[:, :3] / np.maximum(mass, 1e-9)[:, None]).tolist()


def _sums_by_slot(points: Floats, slots: Floats, weights: Floats, count: int) -> Floats:
    """(slot, 4): the weighted sum of the homogeneous points that each slot moves."""
    flat = slots.astype(np.intp).ravel()
    columns = [*(weights * column[:, None] for column in points.T), weights]
    return np.stack([np.bincount(flat, column.ravel(), count) for column in columns], axis=1)
