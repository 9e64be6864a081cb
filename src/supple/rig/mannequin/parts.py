"""The kinds of piece that the mannequin is made of. Lengths are in millimetres, in model space."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from supple.maths import vector
from supple.model import Material, roles
from supple.rig.mannequin.bones import JOINTS
from supple.rig.mannequin.loft import End, Loft, Triple

SHELL = Material(name="shell", color=(0.80, 0.76, 0.69, 1), roughness=0.45)
CORE = Material(name="core", color=(0.030, 0.045, 0.065, 1), roughness=0.55)
ACCENT = Material(name="accent", color=(0.85, 0.22, 0.05, 1), roughness=0.4)

X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)


class Swelling(NamedTuple):
    """A muscle or a hollow: the surface at `centre` moves by `push`, which fades to a third at `radii` from there."""

    centre: Triple
    radii: Triple
    push: Triple


@dataclass(frozen=True)
class Part:
    """One closed piece of the figure. What is described for the left is mirrored to the right.

    Attributes:
        joints: the one that carries it, or several, each with the height at which it has the surface to itself.
        paired: whether it lies on the left and has a twin, or across the midline.
    """

    loft: Loft
    joints: str | Mapping[str, float]
    material: Material = SHELL
    swellings: Sequence[Swelling] = ()
    paired: bool = True


def capsule(start: Triple, stop: Triple, radii: Sequence[float], around: int) -> Loft:
    """A rod between two points, with half a ball on each."""
    along = np.subtract(stop, start, dtype=float)
    length = float(vector.length(along))
    across = vector.perpendicular(along)
    axes = np.array([along / length, across, vector.cross(along / length, across)])
    return Loft(
        axes=axes.tolist(),
        origin=start,
        sections=[(at, -radius, radius, -radius, radius, 2, 0) for at, radius in zip((0, length), radii, strict=True)],
        start=End([0], radii[0], around // 4 - 1),
        stop=End([length], radii[1], around // 4 - 1),
        grid=(around, 2),
    )


def ball(joint: str, radius: float, around: int = 16) -> Part:
    """The ball that fills a joint however it is turned."""
    x, y, z = JOINTS[joint]
    # Its poles lie along the limb, inside the shells.
    dx, dy = (0, 0.5) if joint.removeprefix("left") in roles.LEG else (0.5, 0)
    return Part(capsule((x - dx, y - dy, z), (x + dx, y + dy, z), (radius, radius), around), joint, CORE)
