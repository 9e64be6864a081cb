"""A humanoid as its hands meet it, and that figure in motion."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from supple.maths import quaternion
from supple.maths.arrays import Floats, frozen
from supple.model import Pose
from supple.model.anatomy import Anatomy
from supple.motion.hands.arms import Arms
from supple.motion.hands.bulk import NORMALS, Bulk, body_joints
from supple.motion.hands.skin import skin_by_part


class Posed(NamedTuple):
    """A figure in model space, as the kernels take it.

    Attributes:
        points: (frame, side, point, 3) and
        radii: (side, point) of the `Arms`.
        places: (frame, solid, 3) and
        turns: (frame, solid, 4) from the T-pose, of the `Bulk`, whose `faces` and `exits` have these `normals`.
    """

    points: Floats
    radii: Floats
    places: Floats
    turns: Floats
    normals: Floats
    faces: Floats
    exits: Floats

    def depths(self) -> Floats:
        """(frame, side, point): how far each ball is inside the body, or 0."""
        from supple.motion.hands import solid_kernels

        out = np.zeros(self.points.shape[:-1])
        solid_kernels.depths(self, out)
        return out


class Figure:
    """A humanoid's arms and bulk: those of its skin, or usual ones for a bare skeleton."""

    def __init__(self, anatomy: Anatomy) -> None:
        skin = skin_by_part(anatomy, body_joints(anatomy))
        self.anatomy, self.arms, self.bulk = anatomy, Arms.of(anatomy, skin), Bulk.of(anatomy, skin)

    @property
    def girth(self) -> float:
        """The mean radius of the hips or the belly, whichever is the stouter, in arms."""
        above = [self.anatomy.chest, self.anatomy.joints.get("head", -1)]
        boxes = self.bulk.faces[~np.isin(self.bulk.joints, above), :6]
        return float(boxes[:, NORMALS[1, :6] == 0].mean(1).max(initial=0)) / self.arms.length

    def posed(self, pose: Pose) -> Posed:
        """In a `pose` (frame,)."""
        arms, bulk = self.arms, self.bulk
        joints, solids = np.concatenate([bulk.joints, arms.joints.ravel()]), len(bulk.joints)
        places = pose.positions(joints)
        turns = quaternion.change(self.anatomy.t_pose[joints].astype(np.float32), pose.orientations(joints))
        points = arms.points(
            *(values[:, solids:].reshape(len(pose), 2, -1, values.shape[-1]) for values in (places, turns))
        )
        arrays = points, arms.radii, places[:, :solids], turns[:, :solids], NORMALS, bulk.faces, bulk.exits
        return Posed(*(frozen(array, np.float32) for array in arrays))
