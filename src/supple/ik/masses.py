"""Where a skeleton's mass is."""

import numpy as np

from supple.maths import transform, vector
from supple.maths.arrays import Floats
from supple.model import Pose, Skeleton
from supple.model.roles import SIDES, SPINE, is_humanoid

# Dempster's shares of a body's mass, each with the part at which its bone ends.
_TRUNK, _HEAD = 0.497, 0.081
_LIMBS = {
    "UpperArm": (0.028, "LowerArm"),
    "LowerArm": (0.016, "Hand"),
    "Hand": (0.006, "MiddleProximal"),
    "UpperLeg": (0.1, "LowerLeg"),
    "LowerLeg": (0.0465, "Foot"),
    "Foot": (0.0145, "Toes"),
}


def masses(skeleton: Skeleton) -> tuple[Floats, Floats]:
    """Each joint's share of the mass (joint,), and its centre (joint, 3) in the rest pose's model space.

    They are the skeleton's own `inertias`, or a human's, or else go by the lengths of the bones.
    """
    mass, centres = np.zeros(len(skeleton)), skeleton.rest.positions().astype(np.float64)
    if skeleton.inertias:
        joints = [skeleton.index(name) for name in skeleton.inertias]
        mass[joints] = [inertia.mass for inertia in skeleton.inertias.values()]
        own = np.array([inertia.centre for inertia in skeleton.inertias.values()])
        centres[joints] = transform.apply(skeleton.rest.matrices(joints), own)
    elif is_humanoid(skeleton.humanoid):
        _of_humanoid({role: skeleton.index(name) for role, name in skeleton.humanoid.items()}, mass, centres)
    else:
        children = np.flatnonzero(skeleton.parents >= 0)
        parents, moments = skeleton.parents[children], np.zeros_like(centres)
        bones = centres[children] - centres[parents]
        np.add.at(mass, parents, vector.length(bones))
        np.add.at(moments, parents, vector.length(bones)[:, None] * bones / 2)
        centres += moments / np.maximum(mass, 1e-30)[:, None]
    return mass / max(mass.sum(), 1e-30), centres


def centre_of_mass(pose: Pose) -> Floats:
    """(..., 3) in model space, by the skeleton's `inertias`, or a human's proportions, or the bones' lengths."""
    mass, centres = masses(pose.skeleton)
    joints = np.flatnonzero(mass)
    own = transform.apply(np.linalg.pinv(pose.skeleton.rest.matrices(joints).astype(np.float64)), centres[joints])
    centre: Floats = mass[joints] @ transform.apply(pose.matrices(joints), own)
    return centre


def _of_humanoid(joints: dict[str, int], mass: Floats, centres: Floats) -> None:
    places = {role: centres[joint].copy() for role, joint in joints.items()}
    seat, shoulders = (sum(places[side + part] for side in SIDES) / 2 for part in ("UpperLeg", "UpperArm"))
    trunk = [role for role in ("hips", *SPINE) if role in joints]
    for i, role in enumerate(trunk):
        mass[joints[role]] = _TRUNK / len(trunk)
        centres[joints[role]] = seat + (shoulders - seat) * (i + 0.5) / len(trunk)
    if "head" in joints:
        mass[joints["head"]], centres[joints["head"]] = _HEAD, places["head"] + 0.15 * (shoulders - seat)
    for side in SIDES:
        for part, (share, end) in _LIMBS.items():
            if (role := side + part) in joints:
                mass[joints[role]] = share
                centres[joints[role]] += 0.45 * (places.get(side + end, places[role]) - places[role])
