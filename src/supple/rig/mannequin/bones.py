"""The mannequin's skeleton: an adult of 1.75 m in a T-pose. Tables are in millimetres, in model space."""

import functools

import numpy as np

from supple.maths.arrays import Floats
from supple.model import Skeleton, roles

MILLIMETRE = 0.001

# The flat of the sole runs between these two values of z. A foot rolls over its edges.
HEEL_EDGE, TOE_EDGE = -62, 164

# The midline and the left side; the right is its mirror image.
# fmt: off
JOINTS = {
    "hips":                   (  0,  960,   0),
    "spine":                  (  0, 1055,  -5),
    "chest":                  (  0, 1165, -10),
    "upperChest":             (  0, 1290, -15),
    "neck":                   (  0, 1485, -22),
    "head":                   (  0, 1585,  -8),
    "leftUpperLeg":           ( 88,  915,   0),
    "leftLowerLeg":           ( 88,  495,   0),
    "leftFoot":               ( 88,   80, -20),
    "leftToes":               ( 88,   19, 114),
    "leftShoulder":           ( 25, 1420, -15),
    "leftUpperArm":           (180, 1420, -15),
    "leftLowerArm":           (465, 1420, -15),
    "leftHand":               (715, 1420, -15),
    "leftThumbMetacarpal":    (742, 1413,   1),
    "leftThumbProximal":      (772, 1405,  31),
    "leftThumbDistal":        (797, 1400,  50),
    "leftIndexProximal":      (809, 1421,  14),
    "leftIndexIntermediate":  (849, 1421,  17),
    "leftIndexDistal":        (873, 1421,  19),
    "leftMiddleProximal":     (812, 1422,  -6),
    "leftMiddleIntermediate": (856, 1422,  -6),
    "leftMiddleDistal":       (883, 1422,  -6),
    "leftRingProximal":       (808, 1421, -25),
    "leftRingIntermediate":   (849, 1421, -28),
    "leftRingDistal":         (874, 1421, -30),
    "leftLittleProximal":     (801, 1419, -43),
    "leftLittleIntermediate": (833, 1419, -48),
    "leftLittleDistal":       (852, 1419, -51),
}
# fmt: on


def place(joint: str) -> Floats:
    """(3,) where a joint of either side rests in model space, in metres."""
    if joint.startswith("right"):
        return np.multiply(place(roles.opposite(joint)), (-1, 1, 1))
    return np.zeros(3) if joint == "root" else np.array(JOINTS[joint]) * MILLIMETRE


@functools.cache
def skeleton() -> Skeleton:
    """A `root` on the ground, and above it joints named by their VRM roles. No joint is turned at rest."""
    names = [role for role in roles.ROLES if role in JOINTS or roles.opposite(role) in JOINTS]
    parents = [roles.PARENT_ROLE[name] or "root" for name in names]
    offsets = [place(name) - place(parent) for name, parent in zip(names, parents, strict=True)]
    return Skeleton(
        ["root", *names], [None, *parents], [place("root"), *offsets], humanoid={name: name for name in names}
    )
