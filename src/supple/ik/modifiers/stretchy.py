"""A limb that grows to reach its goal."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from supple.ik.chain import Chain
from supple.ik.modifiers.aims import Aim, end_point
from supple.ik.modifiers.bones import Bone
from supple.maths import curves, vector
from supple.maths.arrays import Floats, Ints
from supple.model import Pose, PoseBuffers
from supple.model.posing import positioned, replaced

_KNEE = 0.8  # of the most growth, from where it eases into that


class Stretchy:
    """The bones of a chain, which grow by one ratio. `solved` takes the rest pose (1,) toward a point (1, 3)."""

    def __init__(self, chain: Chain, solved: Callable[[Pose, Floats], Pose]) -> None:
        skeleton, rest = chain.skeleton, chain.skeleton.rest[None]
        self._chain, self._tip = chain, int(chain.joints[-1])
        pairs = [(int(high), int(low)) for high, low in pairwise(chain.joints) if skeleton.parents[low] == high]
        pairs = [(high, low) for high, low in pairs if skeleton.offsets[low].any()]
        self._bones = [Bone.of(skeleton, *pair) for pair in pairs]
        self._tops, self._ends = ([pair[i] for pair in pairs] for i in range(2))
        # Limits and offsets keep a straight limb short of the sum of its bones, so its span is measured.
        base = rest.positions(chain.joints[:1])[:, 0]
        far = base + 4 * chain.reach * vector.normalize(end_point(rest, self._tip, chain.offset) - base)
        span = vector.length(end_point(solved(rest, far), self._tip, chain.offset) - base)
        self._extra = float((span - self._length(rest))[0])

    def ratios(self, pose: Pose, aim: Aim, most: float, softness: float) -> Floats:
        """(n,) from 1 to `most`. Growth begins a `softness` early, so that the limb eases into being straight."""
        distance = vector.length(np.nan_to_num(aim.position) - pose.positions(self._chain.joints[:1])[:, 0])
        lacking = (distance - self._extra) / np.maximum(self._length(pose), 1e-20) - 1
        ease = max(softness, 1e-6)
        growth = curves.soft_limit(ease * np.logaddexp(0, lacking / ease), _KNEE * (most - 1), most - 1)
        return np.asarray(1 + aim.weight * growth)

    def lengthened(self, pose: Pose, ratios: Floats) -> Pose:
        """With joints further apart and no scale, as solvers like it."""
        translations = pose.translations.copy()
        translations[:, self._ends] *= ratios[:, None, None]
        return replaced(pose, translations=translations)

    def thin(self, solved: Pose, ratios: Floats, buffers: PoseBuffers, rows: Ints) -> None:
        """Turn the lengthening of `solved` (row,), which is in these `rows` of the working poses, into a stretch."""
        place = solved.positions([self._tip])[:, 0]
        buffers.translations[rows[:, None], self._ends] /= ratios[:, None, None]
        for bone in self._bones:
            bone.stretch(buffers, rows, ratios)
        # Shear that could not be undone has moved the tip a little.
        buffers.translations[rows] = positioned(buffers.pose[rows], {self._tip: place}).translations

    def _length(self, pose: Pose) -> Floats:
        if not self._bones:
            return np.zeros(pose.shape)
        return np.asarray(vector.length(pose.positions(self._ends) - pose.positions(self._tops)).sum(1, np.float64))
