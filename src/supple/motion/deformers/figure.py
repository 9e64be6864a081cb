"""Stretching a whole figure by scaling its roots.

A root that carries no skin is free: it is turned to the axis and scaled, and its children are turned back. Any other
is scaled along the axes that it has. Either way all below it get one linear map, which keeps volume exactly.
"""

import numpy as np

from supple.ik.modifiers.bones import axis_scales, sleeve_of
from supple.maths import curves, quaternion, vector
from supple.maths.arrays import Floats, Ints
from supple.model import PoseBuffers, Skeleton

_TRUNK = 0.75  # the share of a joint's family that one child has, above the middle of a figure
_SOLE = 0.2  # of the size: how far above the lowest joint a foot may be


class Figure:
    """What a stretch needs to know of a skeleton that stands at the height `floor`.

    Attributes:
        middle: the hips, or the joint at which the tree first branches in earnest.
        feet: the joints that are lowest at rest.
        size: about half its height or length, in model space.
    """

    def __init__(self, skeleton: Skeleton, floor: float) -> None:
        self._roots, self._floor, self.middle = np.flatnonzero(skeleton.parents < 0), floor, _middle(skeleton)
        body = np.array(skeleton.subtree(self.middle))
        places = skeleton.rest.positions(body).astype(np.float64)
        self.size = float(max(np.ptp(places, axis=0).max() / 2, places[0, 1] - floor)) or 1.0
        self.feet: list[int] = body[places[:, 1] <= places[:, 1].min() + _SOLE * self.size].tolist()
        self._standing = max(places[:, 1].min(), floor)

        self._free = np.array([_is_free(skeleton, root) for root in self._roots.tolist()])
        self._children = np.flatnonzero(np.isin(skeleton.parents, self._roots[self._free]))
        self._owners = np.searchsorted(self._roots, skeleton.parents[self._children])
        # The least turn that stands one of each root's axes upright.
        ups = quaternion.rotate(quaternion.inverse(skeleton.rotations[self._roots]), vector.UP)
        uprights = quaternion.between([vector.nearest_axis(up) for up in ups], ups)
        self._frames = quaternion.multiply(skeleton.rotations[self._roots], uprights)

    def pivots(self, places: Floats) -> Floats:
        """(n, 3): the points that stay, from the `places` (n, 1 + foot, 3) of the middle and the feet."""
        aloft = curves.smoothstep(places[:, 1:, 1].min(1) - self._standing, _SOLE * self.size / 2, self.size)
        pivots = places[:, 0].astype(np.float64)
        pivots[:, 1] = self._floor + aloft * (pivots[:, 1] - self._floor)
        return pivots

    def stretch(self, buffers: PoseBuffers, rows: Ints, ratios: Floats, tilts: Floats, pivots: Floats) -> None:
        """Stretch these `rows` by `ratios` (row,), about `pivots` (row, 3), along where `tilts` (row, 4) take +Y."""
        roots, children = (rows[:, None], self._roots), (rows[:, None], self._children)
        was = buffers.rotations[roots]
        frames = np.where(self._free[:, None], quaternion.multiply(tilts[:, None], self._frames), was)
        back = quaternion.inverse(frames)
        scales = axis_scales(quaternion.rotate(back, quaternion.rotate(tilts, vector.UP)[:, None]), ratios[:, None])
        away = quaternion.rotate(back, buffers.translations[roots] - pivots[:, None])
        buffers.translations[roots] = pivots[:, None] + quaternion.rotate(frames, scales * away)
        buffers.rotations[roots] = frames
        buffers.scales[roots] *= scales
        turns = quaternion.multiply(back, was)[:, self._owners]
        buffers.translations[children] = quaternion.rotate(turns, buffers.translations[children])
        buffers.rotations[children] = quaternion.multiply(turns, buffers.rotations[children])


def _middle(skeleton: Skeleton) -> int:
    if "hips" in skeleton.humanoid:
        return skeleton.index(skeleton.humanoid["hips"])
    counts = np.ones(len(skeleton) + 1)  # the last stands for what is above the roots
    for joint in reversed(range(len(skeleton))):
        counts[skeleton.parents[joint]] += counts[joint]
    middle = int(max(np.flatnonzero(skeleton.parents < 0).tolist(), key=counts.item))
    while heavy := [child for child in skeleton.children(middle) if counts[child] >= _TRUNK * counts[middle]]:
        middle = heavy[0]
    return middle


def _is_free(skeleton: Skeleton, root: int) -> bool:
    above_hips = "hips" in skeleton.humanoid and root in skeleton.ancestors(skeleton.humanoid["hips"])
    even = np.allclose(skeleton.scales[root], skeleton.scales[root, 0], rtol=1e-4, atol=0)
    return even and (above_hips or sleeve_of(skeleton, root) is not None)
