"""Separate parts that move as solid pieces."""

import numpy as np

from supple.maths import curves, vector
from supple.maths.arrays import Floats
from supple.rig.surface import Surface
from supple.rig.weighting.bones import Bones

_MOSTLY = 0.6, 0.75  # of a part's weight on one joint
_SLENDER = 1.0, 1.2  # length over width
_TOO_LONG = 1.9, 1.6  # of that joint's bone


def stiffened(weights: Floats, surface: Surface, bones: Bones, everything: bool) -> Floats:
    """`weights` (point, joint), with each slender part that lies along one bone made wholly that bone's.

    Such a part is a greave or a doll's finger, and should not bend; nor should a separate head, or any other part that
    is mostly a last bone's. With `everything`, no part may.
    """
    means, parts = surface.means(weights), surface.parts
    owners = means.argmax(1)
    spans = bones.spans
    along = vector.dot(surface.points, (spans / np.maximum(vector.dot(spans, spans), 1e-300)[:, None])[owners[parts]])
    low, high = np.full(len(means), np.inf), np.full(len(means), -np.inf)
    np.minimum.at(low, parts, along)
    np.maximum.at(high, parts, along)
    solid = curves.smoothstep(means.max(1), *_MOSTLY) * curves.smoothstep(high - low, *_TOO_LONG)
    offsets = surface.points - surface.means(surface.points)[parts]
    lengthwise = vector.dot(offsets, vector.normalize(spans)[owners[parts]]) ** 2
    long, wide = surface.means(np.column_stack([lengthwise, (vector.dot(offsets, offsets) - lengthwise) / 2])).T
    solid *= curves.smoothstep(np.sqrt(long / np.maximum(wide, 1e-300)), *_SLENDER)
    solid = np.maximum(solid, bones.last[owners] * curves.smoothstep(means.max(1), *_MOSTLY) * (len(means) > 1))
    solid = np.maximum(solid, everything)[parts]
    weights *= (1 - solid[:, None]).astype(np.float32)
    weights[np.arange(len(parts)), owners[parts]] += solid
    return weights
