"""Which channels a joint is written with, and their values."""

import numpy as np

from supple.formats.bvh.baking import Baked
from supple.formats.bvh.layout import POSITIONS, ROTATIONS, SCALES
from supple.formats.euler import angle_curves, hinge_curves
from supple.maths.arrays import Floats

USUAL_ROTATIONS = ("Zrotation", "Xrotation", "Yrotation")

_STILL = 3e-5  # radians, or a share of a length: what float32 leaves of no motion at all

Curves = dict[str, Floats]  # (frame,) for each channel, in the order of the columns


def joint_curves(baked: Baked, joint: int, wanted: tuple[str, ...]) -> Curves:
    """The `wanted` channels, and any more that the joint's motion needs. Angles are in degrees."""
    positions = _positions(baked, joint, wanted)
    angles = _angles(baked.rotations[:, joint].astype(np.float64), tuple(name for name in wanted if name in ROTATIONS))
    curves = positions | angles | {name: baked.scales[:, joint, i] for i, name in enumerate(SCALES) if name in wanted}
    if sorted(curves) == sorted(wanted):
        return {name: curves[name] for name in wanted}
    return curves


def _positions(baked: Baked, joint: int, wanted: tuple[str, ...]) -> Curves:
    offset, translations = baked.offsets[joint], baked.translations[:, joint]
    moves = np.abs(translations - offset).max(0) > _STILL * np.abs(offset).max() + _STILL**2
    if any(moves[axis] and name not in wanted for axis, name in enumerate(POSITIONS)):
        wanted = POSITIONS
    return {name: translations[:, axis] for axis, name in enumerate(POSITIONS) if name in wanted}


def _angles(rotations: Floats, wanted: tuple[str, ...]) -> Curves:
    if len(set(wanted)) < len(wanted):  # such as ZXZ
        wanted = USUAL_ROTATIONS
    names = wanted + tuple(name for name in USUAL_ROTATIONS if name not in wanted)
    order = "".join(name[0] for name in names)
    if len(wanted) < len(names):
        angles = hinge_curves(rotations, order)
        if np.abs(angles[:, len(wanted) :]).max() < _STILL:
            return dict(zip(wanted, np.degrees(angles.T), strict=False))
    return dict(zip(names, np.degrees(angle_curves(rotations, order).T), strict=True))
