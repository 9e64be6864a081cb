"""The room that a body takes up: a few convex solids, each carried by one joint."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from supple.maths import quaternion, vector
from supple.maths.arrays import Floats, Ints, frozen
from supple.model.anatomy import Anatomy
from supple.model.roles import SIDES
from supple.model.stance import pair

_GRID = [way for way in itertools.product(range(-2, 3), repeat=3) if 2 in map(abs, way)]
# The normals of every solid's faces, in the T-pose. The first six are a box's, which gives a quick test.
NORMALS = frozen(vector.normalize(np.array(sorted(_GRID, key=np.count_nonzero), float)).T, np.float32)

_END = 0.6  # a face that looks up or down more than this is at a solid's end
_FEWEST_POINTS = 8
# A lean adult's half width, height and depth, in legs.
_TRUNK, _HEAD, _THIGH = np.array([0.14, 0.05, 0.1]), np.array([0.08, 0.11, 0.1]), np.array([0.06, 0.05, 0.06])


class Bulk(NamedTuple):
    """Solids about their joints, in the axes of the T-pose.

    Attributes:
        joints: (solid,).
        faces: (solid, face) how far each face lies from the joint, along its one of the `NORMALS`.
        exits: (solid, face) the same, but infinite for a face that leads only into the next solid.
    """

    joints: Ints
    faces: Floats
    exits: Floats

    @staticmethod
    def of(anatomy: Anatomy, skin: Mapping[int, Floats]) -> Bulk:
        """Around the `skin` (point, 3) that each of the `body_joints` carries; or a usual body, if there is none."""
        head = anatomy.joints.get("head", -1)
        hulls = {
            joint: np.einsum("pi,if->pf", skin[joint], NORMALS).max(0)
            for joint in body_joints(anatomy)
            if len(skin.get(joint, ())) >= _FEWEST_POINTS
        } or _usual(anatomy)
        joints, faces = np.array(list(hulls)), np.array(list(hulls.values()))
        lids = (NORMALS[1] > _END) & ~np.isin(joints, [anatomy.chest, head])[:, None]
        floors = (NORMALS[1] < -_END) & (joints != head)[:, None]
        return Bulk(joints, frozen(faces, np.float32), frozen(np.where(lids | floors, np.inf, faces), np.float32))


def body_joints(anatomy: Anatomy) -> Sequence[int]:
    """Those of the trunk, the thighs and the head."""
    head = [anatomy.joints["head"]] if "head" in anatomy.joints else []
    return [*_spine(anatomy), *pair(anatomy.skeleton, "UpperLeg"), *head]


def _spine(anatomy: Anatomy) -> list[int]:
    return [anatomy.joints["hips"], *anatomy.path(anatomy.joints["hips"], anatomy.chest)]


def _usual(anatomy: Anatomy) -> dict[int, Floats]:
    """The faces of ellipsoids that are drawn out along the bones."""
    spine, places = _spine(anatomy), anatomy.places
    stations = [anatomy.both("UpperLeg").mean(0), *places[spine[1:]], anatomy.both("UpperArm").mean(0)]
    parts = [(joint, stations[i : i + 2], _TRUNK) for i, joint in enumerate(spine)]
    for side in SIDES:
        thigh = anatomy.joints[f"{side}UpperLeg"]
        parts.append((thigh, [places[thigh], anatomy.place(f"{side}LowerLeg")], _THIGH))
    if (head := anatomy.joints.get("head")) is not None:
        parts.append((head, [places[head] + 0.07 * anatomy.leg * anatomy.up] * 2, _HEAD))
    joints, ends, radii = (np.array(column) for column in zip(*parts, strict=True))
    straighten = quaternion.change(anatomy.orientations[joints], anatomy.t_pose[joints])
    cores = quaternion.rotate(straighten[:, None], ends - places[joints, None])
    faces = (cores @ NORMALS).max(1) + anatomy.leg * np.sqrt(radii**2 @ NORMALS**2)
    return dict(zip(joints.tolist(), faces, strict=True))
