"""What a check must know of a character: its size, what each joint moves, and which joints end a bone."""

from __future__ import annotations

import contextlib
import re
from functools import cached_property

import numpy as np

from supple.errors import NotHumanoidError
from supple.maths import vector
from supple.maths.arrays import Bools, Floats, Ints
from supple.model import Character
from supple.model.anatomy import Anatomy
from supple.model.roles import SIDES, is_humanoid
from supple.model.sole import Sole
from supple.model.stance import standing_pose
from supple.rig.humanoid import detect_humanoid

USUAL_LEG, _USUAL_EXTENT = 0.9, 1.8  # metres; thresholds are stated for a figure of this size
_LEAF_REACH = 0.03, 0.2  # metres that a bare leaf is taken to move: its own bone's length, within these
_THICKNESS = 0.05  # metres from a bone to its skin
_CONTROL = re.compile(r"(?<![A-Z])IK(?![A-Z])|(?i:(?<![a-z])(ik|pole|ctrl|control)|target|pole$)")


class Build:
    """A character, measured at rest.

    Attributes:
        skeleton: with its humanoid roles, if it has any.
        anatomy: None for a creature.
        scale: its size over that of a usual person.
        levers: (joint,) the distance to the farthest point that each joint moves; 0 for one that moves nothing.
        tips: (joint,) the part of that which no other joint marks: a leaf's length, or a limb's thickness.
        anchor: the joint that carries the body: the hips, or where a creature's tree first forks.
    """

    def __init__(self, character: Character) -> None:
        self.skeleton, self.meshes = character.skeleton, character.meshes
        self.anatomy: Anatomy | None = None
        with contextlib.suppress(NotHumanoidError):
            if not is_humanoid(self.skeleton.humanoid):
                self.skeleton = self.skeleton.with_humanoid(detect_humanoid(character, self.skeleton.humanoid))
            self.anatomy = Anatomy(standing_pose(self.skeleton, next(iter(character.clips), None)), self.meshes)
        self._places = self.skeleton.rest.positions().astype(np.float64)
        self._points, self._owners = _flesh(character)
        self.scale = self._scale()
        self.levers, self.tips = self._levers()
        self.anchor = self.anatomy.joints["hips"] if self.anatomy else self._first_fork()

    @cached_property
    def soles(self) -> list[Sole]:
        """The left and the right; none for a creature."""
        return [Sole.of(self.anatomy, side) for side in SIDES] if self.anatomy else []

    @cached_property
    def parent_scales(self) -> Floats:
        """(joint,): the metres in a unit of each joint's local translation."""
        sizes = np.linalg.norm(self.skeleton.rest.matrices()[:, :3, :3], axis=1).mean(1)
        scales: Floats = np.append(sizes, 1.0)[self.skeleton.parents]
        return scales

    @cached_property
    def carried(self) -> Bools:
        """(joint,): those that hang from the anchor, and so take no part in the travel."""
        return self._flags(self.skeleton.subtree(self.anchor)[1:])

    @cached_property
    def bones(self) -> Bools:
        """(joint,): those whose distance from their parent is a bone's length: no root, control, prop or face."""
        skins = [mesh.skin.joints for mesh in self.meshes if mesh.skin]
        skinned = self._flags(np.concatenate(skins).tolist() if skins else []) & self._flags(self._owners.tolist())
        bones = self._with_ancestors(skinned | self._roles) if self.meshes else self.levers > 0
        if self.anatomy:
            head = self.anatomy.joints.get("head")
            face = self.skeleton.subtree(head)[1:] if head is not None else []
            bones &= ~self._flags([*face, *self.anatomy.loose_ends()])
        elif self.meshes:  # what hangs from a bare root is placed freely
            bones &= ~self._flags([] if skinned[self.anchor] else list(self.skeleton.children(self.anchor)))
        return bones & self.carried

    @cached_property
    def _roles(self) -> Bools:
        return self._flags([self.skeleton.index(name) for name in self.skeleton.humanoid.values()])

    def _scale(self) -> float:
        """By the extent of the skin, as a toy figure's legs are short; but a bare humanoid's rest may be no pose."""
        points = self._points if len(self._points) else self._places
        by_extent = float(np.ptp(points, axis=0).max()) / _USUAL_EXTENT
        if self.anatomy is None:
            return by_extent or 1.0
        return max(self.anatomy.leg / USUAL_LEG, by_extent if self.meshes else 0)

    def _levers(self) -> tuple[Floats, Floats]:
        skeleton, places = self.skeleton, self._places
        own = np.zeros(len(skeleton))
        np.maximum.at(own, self._owners, vector.length(self._points - places[self._owners]))
        bare = self._roles.copy()
        if not self.meshes:
            bare |= [not _CONTROL.search(name) for name in skeleton.names]
        lengths = vector.length(places - places[np.maximum(skeleton.parents, 0)])
        guess = np.clip(lengths / 2, self.scale * _LEAF_REACH[0], self.scale * _LEAF_REACH[1])
        if "head" in skeleton.humanoid:
            guess[skeleton.index(skeleton.humanoid["head"])] = self.scale * _LEAF_REACH[1]
        own = np.where(bare & (own == 0), guess, own)
        levers = own.copy()
        for joint in np.flatnonzero(own).tolist():
            above = skeleton.ancestors(joint)
            levers[above] = np.maximum(levers[above], vector.length(places[above] - places[joint]) + own[joint])
        parents = skeleton.parents
        marked = self._flags(parents[(parents >= 0) & (levers > 0) & (lengths > own[parents] / 3)].tolist())
        return levers, np.where(marked, np.minimum(own, _THICKNESS * self.scale), own)

    def _first_fork(self) -> int:
        roots = np.flatnonzero(self.skeleton.parents < 0).tolist()
        joint: int = max(roots, key=lambda root: np.count_nonzero(self.levers[self.skeleton.subtree(root)]))
        with contextlib.suppress(ValueError):
            while joint not in self._owners:
                (joint,) = (child for child in self.skeleton.children(joint) if self.levers[child])
        return joint

    def _flags(self, joints: list[int]) -> Bools:
        flags = np.zeros(len(self.skeleton), bool)
        flags[joints] = True
        return flags

    def _with_ancestors(self, flags: Bools) -> Bools:
        return flags | self._flags(
            [up for joint in np.flatnonzero(flags).tolist() for up in self.skeleton.ancestors(joint)]
        )


def _flesh(character: Character) -> tuple[Floats, Ints]:
    """The body's vertices at rest (vertex, 3), and the heaviest joint of each. Beside a skin, the rest is props."""
    points, owners = [np.empty((0, 3))], [np.empty(0, int)]
    parts = character.deform()
    for part in [part for part in parts if part.mesh.skin] or parts:
        skin = part.mesh.binding
        points.append(part.positions)
        owners.append(skin.joints[skin.slots[np.arange(len(skin.slots)), skin.weights.argmax(1)]])
    return np.concatenate(points), np.concatenate(owners)
