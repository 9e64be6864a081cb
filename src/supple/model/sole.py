"""The few points of a foot that can touch the ground."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from supple.maths import quaternion, transform, vector
from supple.maths.arrays import Floats, Ints
from supple.model.anatomy import Anatomy
from supple.model.deform import followers, picked, skinned_points
from supple.model.mesh import Mesh, Skin
from supple.model.pose import Pose

_ANKLE_HEIGHT, _HEEL, _BALL, _TOES = 0.085, -0.06, 0.15, 0.06  # a usual foot, in legs
_BANDS = 4  # of the toes' weight; each band folds as a body of its own, with an outline of its own


@cache
def _directions() -> Floats:
    """Ways in which the ground may lie from a foot: closely spaced near straight down, where it mostly does."""
    rings = [(0, 1), (4, 8), (12, 10), (28, 10), (50, 10), (75, 8), (105, 6), (145, 4)]
    tilt = np.radians([degrees for degrees, count in rings for _ in range(count)])
    around = np.concatenate([np.arange(count) * 2 * np.pi / count for _, count in rings])
    return vector.stack(np.sin(tilt) * np.sin(around), -np.cos(tilt), np.sin(tilt) * np.cos(around))


@dataclass(frozen=True, eq=False)
class Sole:
    """The outermost vertices of one foot's skin, or a usual foot's outline where there is no skin.

    Attributes:
        parts: those vertices, with their weights.
        outline: (point, 3) where they lie from the ankle, in the T-pose.
        toes: the length of the part that bends.
        follows_shin: whether any joint above the foot moves the lowest of them.
    """

    parts: Sequence[Mesh]
    outline: Floats
    toes: float
    follows_shin: bool

    @staticmethod
    def of(anatomy: Anatomy, side: str) -> Sole:
        """The sole of the "left" or the "right" foot."""
        foot = anatomy.joints[f"{side}Foot"]
        straighten = quaternion.change(anatomy.orientations[foot], anatomy.t_pose[foot])
        family = anatomy.skeleton.subtree(foot)
        parts = [
            picked(part, outermost(part, quaternion.rotate(straighten, points), family[1:]))
            for part, points in followers(anatomy.meshes, family, anatomy.standing)
        ] or [_usual_foot(anatomy, side, straighten)]
        places = _skinned(parts, anatomy.standing)
        ball = anatomy.places[anatomy.joints.get(f"{side}Toes", foot)]
        toes = float(quaternion.rotate(straighten, places - ball)[:, 2].max())
        outline = quaternion.rotate(straighten, places - anatomy.places[foot])
        skins = [part.binding for part in parts]
        outside = np.concatenate([(skin.weights * ~np.isin(skin.joints, family)[skin.slots]).sum(1) for skin in skins])
        lowest = outline[:, 1] < outline[:, 1].min() + 0.03 * anatomy.leg
        return Sole(parts, outline, toes, bool(outside[lowest].max() > 0.005))

    @property
    def depth(self) -> float:
        """How far the ankle is above the ground when the foot stands flat."""
        return float(-self.outline[:, 1].min())

    @property
    def length(self) -> float:
        """From heel to toe."""
        return float(np.ptp(self.outline[:, 2]))

    def points(self, pose: Pose) -> Floats:
        """(..., point, 3) in model space."""
        return _skinned(self.parts, pose)


def slips(points: Floats) -> Floats:
    """(frame - 1, 3): how far along the ground the lowest of a sole's `points` (frame, point, 3) goes in each step."""
    steps = np.arange(len(points) - 1)
    lowest = (points[:-1, :, 1] + points[1:, :, 1]).argmin(1)
    moves: Floats = (points[steps + 1, lowest] - points[steps, lowest]) * vector.LEVEL
    return moves


def _skinned(parts: Sequence[Mesh], pose: Pose) -> Floats:
    points = [skinned_points(part, pose) for part in parts]
    return points[0] if len(points) == 1 else np.concatenate(points, axis=-2)


def outermost(mesh: Mesh, places: Floats, toes: Sequence[int]) -> Ints:
    """Those of a foot's vertices, at `places` when it stands flat, that may be the first to touch the ground."""
    skin = mesh.binding
    bands = np.round((skin.weights * np.isin(skin.joints, toes)[skin.slots]).sum(1) * (_BANDS - 1))
    reach = places @ _directions().T
    members = (np.flatnonzero(bands == band) for band in np.unique(bands))
    return np.unique(np.concatenate([rows[reach[rows].argmax(0)] for rows in members]))


def _usual_foot(anatomy: Anatomy, side: str, straighten: Floats) -> Mesh:
    """A heel, a ball and a tip, under the foot's joints."""
    foot, toe, leg = anatomy.joints[f"{side}Foot"], anatomy.toe(side), anatomy.leg
    family = quaternion.rotate(straighten, anatomy.places[anatomy.skeleton.subtree(foot)] - anatomy.places[foot])
    ball = _BALL * leg if toe is None else quaternion.rotate(straighten, anatomy.places[toe] - anatomy.places[foot])[2]
    depth = anatomy.ankle_height() or max(_ANKLE_HEIGHT * leg * (toe is None), -family[:, 1].min())
    outline = np.array([(0, -depth, ahead) for ahead in (_HEEL * leg, ball, ball + _TOES * leg)])
    places = anatomy.places[foot] + quaternion.rotate(quaternion.inverse(straighten), outline)
    joints = np.array([foot, foot, anatomy.joints.get(f"{side}Toes", foot)])
    local = transform.apply(np.linalg.pinv(anatomy.standing.matrices(joints)), places)
    skin = Skin(joints, np.tile(np.eye(4), (3, 1, 1)), np.arange(3)[:, None], np.ones((3, 1)))
    return Mesh(local, np.empty((0, 3), int), skin=skin)
