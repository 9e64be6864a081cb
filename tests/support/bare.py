"""Characters with their rigs taken off, and how near a fitted skeleton comes to those."""

from typing import NamedTuple

import numpy as np

from supple.maths import quaternion
from supple.model import Character, Mesh, Skeleton
from supple.rig import detect_humanoid
from supple.rig.fitting import fit_biped

LIMBS = ("UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot")


class Bare(NamedTuple):
    positions: np.ndarray
    triangles: np.ndarray
    joints: dict  # the true places of the limbs' joints
    height: float

    def character(self):
        return Character(Skeleton(["mesh"], [None], [[0, 0, 0]]), [Mesh(self.positions, self.triangles)])

    def moved(self, move):
        """With `move` applied to points (point, 3)."""
        joints = dict(zip(self.joints, move(np.array(list(self.joints.values()))), strict=True))
        height = np.linalg.norm(np.diff(move(np.array([[0, 0, 0], [0, self.height, 0]])), axis=0))
        return Bare(move(self.positions), self.triangles, joints, height)

    def plus(self, shape):
        """With a trimesh shape as one more shell."""
        triangles = np.vstack([self.triangles, shape.faces + len(self.positions)])
        return self._replace(positions=np.vstack([self.positions, shape.vertices]), triangles=triangles)


def bare(character):
    parts = character.deform()
    starts = np.cumsum([0, *(len(part.positions) for part in parts)])
    positions = np.vstack([part.positions for part in parts]).astype(float)
    triangles = np.vstack([part.mesh.triangles + start for part, start in zip(parts, starts, strict=False)])
    return Bare(positions, triangles, {}, np.ptp(positions[:, 1]))


def stripped(character):
    skeleton = character.skeleton
    roles, places = skeleton.humanoid or detect_humanoid(skeleton), skeleton.rest.positions()
    joints = {role: places[skeleton.index(name)] for role, name in roles.items() if role.endswith(LIMBS)}
    return bare(character)._replace(joints=joints)


def fitted_places(fit):
    """Each joint in the space of the mesh as it was given."""
    places = quaternion.rotate(quaternion.inverse(fit.turn), fit.skeleton.rest.positions() - fit.shift)
    return dict(zip(fit.skeleton.names, places, strict=True))


def limb_error(figure, hints=None):
    """The mean distance from the fitted joints to the true ones, over the height."""
    places = fitted_places(fit_biped(figure.character(), hints))
    return np.mean([np.linalg.norm(places[role] - place) for role, place in figure.joints.items()]) / figure.height
