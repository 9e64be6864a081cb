"""Local rotations for the parts of the mannequin, frame by frame. Limbs are posed on the left, and mirrored."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from supple.ik import two_bone
from supple.maths import quaternion, vector
from supple.maths.arrays import Floats
from supple.model import roles
from supple.rig.mannequin.bones import HEEL_EDGE, MILLIMETRE, TOE_EDGE, place

Rotations: TypeAlias = dict[str, Floats]  # by joint, each (frame, 4) or (4,)

HIPS = place("hips")
HIP, KNEE, ANKLE, BALL = (place(f"left{part}") for part in roles.LEG)
HEEL, TIP = (np.array((ANKLE[0], 0, edge * MILLIMETRE)) for edge in (HEEL_EDGE, TOE_EDGE))
_THIGH, _SHIN = (float(vector.length(bone)) for bone in (KNEE - HIP, ANKLE - KNEE))

# Degrees at a finger's three joints in a fist, and for each finger how much sooner it closes and how far it fans in.
_FIST = (72, 92, 52)
_FINGERS = {"Index": (-0.07, 3), "Middle": (0.0, 0), "Ring": (0.05, -3), "Little": (0.10, -7)}


class Foot(NamedTuple):
    """Where the left foot is, in the space of the root joint. Pitches are (frame,) degrees, with the toes up."""

    ankle: Floats  # (frame, 3) metres
    pitch: Floats
    toe_pitch: Floats
    toe_out: float  # degrees


class Pelvis(NamedTuple):
    """Where the `hips` joint is, in the space of the root joint."""

    position: Floats  # (frame, 3) metres
    orientation: Floats  # (frame, 4)

    @property
    def hip(self) -> Floats:
        """(frame, 3) the left hip joint."""
        hip: Floats = self.position + quaternion.rotate(self.orientation, HIP - HIPS)
        return hip


def wave(phase: Floats, peak: float = 0.0, per_cycle: int = 1) -> Floats:
    """A cosine that is 1 at the phase `peak`."""
    return np.cos(2 * np.pi * per_cycle * (phase - peak))


def turn(bow: ArrayLike = 0, yaw: ArrayLike = 0, roll: ArrayLike = 0) -> Floats:
    """The rotation that raises the left side by `roll`, then bows forwards, then turns left. In degrees."""
    return quaternion.from_euler(np.radians(vector.stack(*np.broadcast_arrays(yaw, bow, roll))), "YXZ")


def reach(bend: ArrayLike) -> Floats:
    """The distance from hip to ankle when the knee is `bend` degrees from straight."""
    distance: Floats = np.sqrt(_THIGH**2 + _SHIN**2 + 2 * _THIGH * _SHIN * np.cos(np.radians(bend)))
    return distance


def knee_bend(distance: Floats) -> Floats:
    """The inverse of `reach`."""
    bend: Floats = np.degrees(np.arccos(np.clip((distance**2 - _THIGH**2 - _SHIN**2) / (2 * _THIGH * _SHIN), -1, 1)))
    return bend


def headroom(leg: Floats, bend: ArrayLike) -> Floats:
    """(...) how far the hip can rise before a `leg` (..., 3), from hip to ankle, straightens to `bend` degrees."""
    room: Floats = np.sqrt(np.maximum(reach(bend) ** 2 - leg[..., 0] ** 2 - leg[..., 2] ** 2, 0)) + leg[..., 1]
    return room


def leg(pelvis: Pelvis, foot: Foot) -> Rotations:
    """The left leg, with its knee over its toes."""
    heading = turn(yaw=foot.toe_out * 0.6)
    knee, ankle, hinge = quaternion.rotate(heading, [KNEE - HIP, ANKLE - HIP, vector.LEFT])
    turns = two_bone.turns(np.zeros(3), knee, ankle, foot.ankle - pelvis.hip, hinge)
    thigh, shin = quaternion.multiply(turns, heading)
    sole, toes = turn(bow=[-foot.pitch, -foot.toe_pitch], yaw=foot.toe_out)
    return _chain([f"left{part}" for part in roles.LEG], [pelvis.orientation, thigh, shin, sole, toes])


def trunk(pelvis: Pelvis, chest: Floats, head: Floats) -> Rotations:
    """The spine, curved evenly from the pelvis to the orientations (frame, 4) of the upper chest and the head."""
    back = quaternion.slerp(pelvis.orientation, chest, np.array([[0.35], [0.7], [1.0]]))
    orientations = [pelvis.orientation, *back, quaternion.slerp(chest, head, 0.5), head]
    return {"hips": pelvis.orientation} | _chain([*roles.SPINE, "neck", "head"], orientations)


def arm(*, swing: Floats, out: ArrayLike, inward: ArrayLike, elbow: Floats, wrist: Floats, shrug: Floats) -> Rotations:
    """The left arm. In degrees, from hanging straight down with its palm to the thigh; `swing` is forwards."""
    shoulder = turn(yaw=-0.14 * swing, roll=shrug - 5)
    hanging = quaternion.multiply(turn(bow=-swing, roll=out), turn(yaw=np.negative(inward), roll=-90))
    return _chain(["leftShoulder", "leftUpperArm"], [quaternion.IDENTITY, shoulder, hanging]) | {
        "leftLowerArm": turn(yaw=-elbow),
        "leftHand": turn(bow=6, yaw=-wrist, roll=-3),
    }


def hand(grip: float) -> Rotations:
    """The left fingers, from flat at a `grip` of 0 to a fist at 1."""
    angles = {
        "leftThumbMetacarpal": (22 + 16 * grip, 14, -8),
        "leftThumbProximal": (0, 6 + 14 * grip, -14 * grip),
        "leftThumbDistal": (0, 6 + 24 * grip, -20 * grip),
    }
    for finger, (sooner, fan) in _FINGERS.items():
        for part, bend, yaw in zip(roles.FINGERS[finger], _FIST, (fan, 0, 0), strict=True):
            angles[f"left{part}"] = (0, yaw, -bend * (grip + sooner))
    return dict(zip(angles, turn(*np.transpose(list(angles.values()))), strict=True))


def _chain(joints: list[str], orientations: list[Floats]) -> Rotations:
    """Local rotations from the orientations of the first joint's parent and of each joint."""
    line = np.stack(np.broadcast_arrays(*orientations))
    return dict(zip(joints, quaternion.multiply(quaternion.inverse(line[:-1]), line[1:]), strict=True))
