"""Making one bone longer and thinner, or shorter and thicker, and sparing what hangs from it.

A joint can be scaled only along its own axes, and its children inherit that. Where the joint has a sleeve (a leaf that
lies along the bone and carries its skin) the sleeve is scaled, which is exact. Elsewhere the shear is left over.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from supple.errors import warn
from supple.maths import quaternion, vector
from supple.maths.arrays import Floats, Ints
from supple.model import PoseBuffers, Skeleton

SLEEVE = "_sleeve"  # ends a sleeve's name, after that of its joint

_PLAIN_SHEAR = np.radians(10)
_ROUNDS = 4
_MOST_THINNING = 0.8


class Bone(NamedTuple):
    """Directions are of unit length, in each joint's own axes."""

    joint: int
    direction: Floats  # (3,)
    sleeve: int | None
    children: Ints
    onward: Floats  # (child, 3): the directions of their bones

    @staticmethod
    def of(skeleton: Skeleton, joint: int, toward: int | None = None) -> Bone:
        """The bone from `joint` to a child, or else as `bone_direction` has it."""
        children = _children(skeleton, joint)
        direction = bone_direction(skeleton, joint) if toward is None else vector.normalize(skeleton.offsets[toward])
        onward = np.reshape([bone_direction(skeleton, child) for child in children], (-1, 3))
        return Bone(joint, direction.astype(np.float64), sleeve_of(skeleton, joint), np.array(children, int), onward)

    def stretch(self, buffers: PoseBuffers, rows: Ints, ratios: Floats, girths: Floats | None = None) -> None:
        """In these `rows`, make the bone `ratios` (row,) times as long, and `girths` thicker than usual."""
        if (self.stretched(buffers, rows, ratios, girths) > _PLAIN_SHEAR).any():
            name = buffers.skeleton.names[self.joint]
            warn(f"stretching {name!r} shears what hangs from it; use motion.stretchable(character, [{name!r}]) first")

    def stretched(self, buffers: PoseBuffers, rows: Ints, ratios: Floats, girths: Floats | None) -> Floats:
        """The same with no warning. It gives the angles by which children are left sheared."""
        girths = np.ones((len(rows), 1)) if girths is None else girths[:, None]
        below, along = (rows[:, None], self.children), ratios[:, None, None]
        across = girths[..., None] / np.sqrt(along)
        places = buffers.translations[below]
        places = across * places + (along - across) * (places @ self.direction)[..., None] * self.direction
        if self.sleeve is not None:
            buffers.scales[rows, self.sleeve] *= axis_scales(vector.UP, ratios) * girths**vector.LEVEL
            buffers.translations[below] = places
            return np.zeros(0)
        scales = self._scales(ratios) * girths ** (1 - self.direction**2)
        buffers.scales[rows, self.joint] *= scales
        buffers.translations[below] = places / scales[:, None]
        buffers.rotations[below], undoing, shear = _spared(buffers.rotations[below], self.onward, 1 / scales[:, None])
        buffers.scales[below] *= undoing
        return shear

    def _scales(self, ratios: Floats) -> Floats:
        """(row, 3). Off its axes a joint gives only some of the length; the skin at its end is drawn out."""
        scales, shares = axis_scales(self.direction, ratios), self.direction**2
        if shares.max() > 1 - 1e-6 or not len(self.children):
            return scales
        length, area = scales @ shares, 1 / scales @ shares
        size = plain = (ratios * area) ** -0.5
        for _ in range(_ROUNDS):  # what is drawn out is half way between the bone's girth and its child's
            drawn = ratios - size * length
            wanted = np.maximum(2 - drawn, 0) / np.maximum(2 * size * length + drawn, 1e-9)
            size = np.maximum(np.sqrt(wanted / area), _MOST_THINNING * plain)
        return np.asarray(scales * size[:, None])


def axis_scales(direction: Floats, ratios: Floats) -> Floats:
    """(..., 3) with a product of 1: as near as scales come to `ratios` (...) along a unit `direction`."""
    return np.asarray(ratios[..., None] ** (1.5 * direction**2 - 0.5))


def bone_direction(skeleton: Skeleton, joint: int) -> Floats:
    """(3,) in the joint's own axes: to the middle of its children, or on from its parent, or else +Y."""
    to_children = skeleton.offsets[_children(skeleton, joint)].sum(0, dtype=np.float64)
    from_parent = quaternion.rotate(quaternion.inverse(skeleton.rotations[joint]), skeleton.offsets[joint])
    from_parent = from_parent * np.sign(skeleton.scales[joint])
    return vector.normalize(next(way for way in (to_children, from_parent, vector.UP) if vector.length(way) > 1e-9))


def sleeve_of(skeleton: Skeleton, joint: int) -> int | None:
    """The leaf that `motion.stretchable` gave `joint`, if any."""
    name = skeleton.names[joint] + SLEEVE
    return next((child for child in skeleton.children(joint) if skeleton.names[child] == name), None)


def _children(skeleton: Skeleton, joint: int) -> list[int]:
    sleeve = sleeve_of(skeleton, joint)
    return [child for child in skeleton.children(joint) if child != sleeve]


def _spared(rotations: Floats, onward: Floats, undoing: Floats) -> tuple[Floats, Floats, Floats]:
    """Children's rotations and scales that stand for the scale `undoing` in their parent's axes; and the shear left.

    Each keeps its volume, and its bone points as it did.
    """
    scales = np.sqrt(np.einsum("...i,...ij->...j", undoing**2, quaternion.to_matrix(rotations) ** 2))
    scales *= (undoing.prod(-1) / scales.prod(-1))[..., None] ** ((1 - onward**2) / 2)
    has, wants = quaternion.rotate(rotations, scales * onward), undoing * quaternion.rotate(rotations, onward)
    return quaternion.multiply(quaternion.between(has, wants), rotations), scales, vector.angle(has, wants)
