"""Simple shapes that stand for the skin.

The error of a point that a joint carries is convex in the point, so it is greatest at a corner of any box around the
joint's vertices. A skinned vertex is an average of such points, and strays no further than the worst of them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from weakref import WeakKeyDictionary

import numpy as np

from supple.maths import vector
from supple.maths.arrays import Floats, Ints
from supple.model import Character, Clip, Mesh, Skeleton

RADIUS = 0.03  # metres, around a joint that has no skin
_CORNERS = np.array(list(product((0, 1), repeat=3)))


@dataclass(frozen=True, eq=False)
class Shells:
    """Balls in each joint's own space, as centre and radius. A corner of a box is a ball of no radius.

    Attributes:
        tight: for each joint, (ball, 4) whose convex hull holds all that it carries.
        loose: (joint, 4) one ball around those.
        morph_reach: (joint, morph) the furthest that a weight of 1 moves a vertex of each joint, in its space.
        morph_groups: the morphs of each node, which glTF keys together.
    """

    tight: Sequence[Floats]
    loose: Floats
    morph_reach: Floats
    morph_groups: Sequence[Sequence[int]]

    @staticmethod
    def around(clip: Clip, character: Character | None) -> Shells:
        """For the skin in any shape that `clip` morphs it to. A joint with none, which may hold a prop, gets a ball."""
        meshes = character.meshes if character else ()
        if character is None or any(mesh.morphs for mesh in meshes):
            return _shells(clip, meshes)
        if character not in _UNMORPHED:
            _UNMORPHED[character] = _shells(clip, meshes)
        return _UNMORPHED[character]


_UNMORPHED: WeakKeyDictionary[Character, Shells] = WeakKeyDictionary()  # these are the same for all its clips


def radii(skeleton: Skeleton) -> Floats:
    """(joint,) `RADIUS` in each joint's own units, at rest."""
    sizes = vector.length(skeleton.rest.matrices()[:, :3, :3].swapaxes(1, 2).astype(np.float64)).min(1)
    return RADIUS / np.where(sizes > 1e-9, sizes, 1)


def _shells(clip: Clip, meshes: Sequence[Mesh]) -> Shells:
    skeleton, (low, high) = clip.skeleton, _weight_range(clip)
    reach = np.zeros((len(skeleton), len(skeleton.morph_names)))
    clouds, groups = defaultdict(list), defaultdict[int, set[int]](set)
    for mesh in meshes:
        morphs = mesh.morphs.indices if mesh.morphs else np.zeros(0, int)
        targets = mesh.morphs.positions if mesh.morphs else np.zeros((0, *mesh.positions.shape))
        groups[mesh.joint].update(morphs.tolist())
        middle = mesh.positions + np.tensordot((low + high)[morphs] / 2, targets, 1)
        for joint, bind, vertices in _carried(mesh):
            shifts = targets[:, vertices] @ bind[:3, :3].T
            reach[joint, morphs] = np.maximum(reach[joint, morphs], vector.length(shifts).max(1))
            play = (high - low)[morphs] / 2 @ vector.length(shifts)
            clouds[joint].append(np.column_stack([middle[vertices] @ bind[:3, :3].T + bind[:3, 3], play]))
    tight = [
        _box(np.concatenate(clouds[joint])) if joint in clouds else np.array([[0, 0, 0, radius]])
        for joint, radius in enumerate(radii(skeleton))
    ]
    return Shells(tight, np.array([_ball(balls) for balls in tight]), reach, [sorted(g) for g in groups.values() if g])


def _weight_range(clip: Clip) -> Floats:
    """(2, morph) the least and the most of each weight."""
    limits = np.tile(clip.skeleton.morph_weights.astype(np.float64), (2, 1))
    for track in clip.tracks:
        if track.channel == "weight":
            bulge = (
                0.0 if track.tangents is None else np.abs(track.tangents).max() * np.diff(track.times).max(initial=0)
            )
            limits[:, track.target] = track.values.min() - bulge / 4, track.values.max() + bulge / 4
    return limits


def _carried(mesh: Mesh) -> Iterator[tuple[int, Floats, Ints]]:
    """Each joint that moves some of the mesh, with its bind matrix and those vertices."""
    skin = mesh.binding
    vertices, columns = np.nonzero(skin.weights)
    slots = skin.slots[vertices, columns]
    for slot in np.unique(slots).tolist():
        yield int(skin.joints[slot]), skin.bind_matrices[slot].astype(np.float64), vertices[slots == slot]


def _box(balls: Floats) -> Floats:
    """(8, 4) the corners of a box around `balls`, along the joint's axes or their own, whichever is smaller."""
    points, radius = balls[:, :3], balls[:, 3:]
    spread = points - points.mean(0)
    boxes = []
    for axes in (np.eye(3), np.linalg.eigh(spread.T @ spread)[1]):
        low, high = (points @ axes - radius).min(0), (points @ axes + radius).max(0)
        boxes.append((low + (high - low) * _CORNERS) @ axes.T)
    return np.pad(min(boxes, key=lambda corners: (corners**2).sum()), ((0, 0), (0, 1)))


def _ball(balls: Floats) -> Floats:
    centre = balls[:, :3].mean(0)
    return np.append(centre, (vector.length(balls[:, :3] - centre) + balls[:, 3]).max())
