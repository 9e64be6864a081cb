"""Posing the mannequin, measuring any rig and placing what it meets, for the examples."""

import sys
from dataclasses import replace

import numpy as np

from supple import Character, Clip, Mesh, Pose, load
from supple.maths import quaternion
from supple.model import Placement

FINGERS = ("Index", "Middle", "Ring", "Little")


def with_hands(file: str) -> Character:
    """The character in a file. The example stops here if it has nothing to take hold with."""
    character = load(file)
    if not {"leftHand", "rightHand"} <= character.skeleton.humanoid.keys():
        sys.exit(f"{file}: this example needs a humanoid with two hand joints; try another character, or mannequin")
    return character


def turn(x: float = 0, y: float = 0, z: float = 0) -> np.ndarray:
    """A rotation in degrees: about Z, then X, then Y."""
    return quaternion.from_euler(np.radians([y, x, z]), "YXZ")


def facing(pose: Pose, joint: str, orientation: np.ndarray) -> Pose:
    """The pose with a joint at this orientation in model space."""
    parent = pose.orientations(pose.skeleton.ancestors(joint)[:1])[0]
    return pose.with_joint(joint, rotation=quaternion.multiply(quaternion.inverse(parent), orientation))


def curled(pose: Pose, side: str, degrees: np.ndarray) -> Pose:
    """The mannequin's pose with the three joints of each finger of one hand bent by `degrees`."""
    for finger in FINGERS:
        for part, bend in zip(("Proximal", "Intermediate", "Distal"), degrees, strict=True):
            pose = pose.with_joint(side + finger + part, rotation=turn(z=-bend if side == "left" else bend))
    return pose


def span(character: Character, *joints: str) -> float:
    """The length of the line through these joints, at rest."""
    return float(np.linalg.norm(np.diff(character.skeleton.rest.positions(joints), axis=0), axis=1).sum())


def palm(character: Character) -> float:
    """From the wrist to the knuckles; by the forearm, where a rig has none."""
    for knuckle in (f"right{finger}Proximal" for finger in FINGERS):
        if knuckle in character.skeleton.humanoid:
            return span(character, "rightHand", knuckle)
    return 0.36 * span(character, "rightLowerArm", "rightHand")


def swept(character: Character, clip: Clip, start: float, placement: Placement) -> np.ndarray:
    """(point, 3): where the skin goes from `start` on, as seen from a `placement`."""
    parts = character.deform(clip.sample(np.arange(start, clip.duration, 1 / 15)))
    return placement.inverse().to_world(np.concatenate([part.positions.reshape(-1, 3) for part in parts]))


def placed(meshes: list[Mesh], placement: Placement) -> list[Mesh]:
    """Scenery, turned and moved."""
    return [
        replace(
            mesh,
            positions=placement.to_world(mesh.positions),
            normals=quaternion.rotate(placement.rotation, mesh.normals),
        )
        for mesh in meshes
    ]
