"""How well a clip's soles are planted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from supple.maths import curves, vector
from supple.model import Pose
from supple.model.sole import Sole, slips
from supple.motion.feet.contacts import Footing


@dataclass(frozen=True)
class Planting:
    """Means over the frames in which a foot should be planted.

    Attributes:
        contacts: how many times a foot is set down.
        slide: the speed along the ground of the sole's lowest point, in metres a second.
        gap: that point's distance from the ground, in metres.
    """

    contacts: int
    slide: float
    gap: float


def planting(pose: Pose, soles: Sequence[Sole], footing: Footing, leg: float) -> Planting:
    """Of the `pose` (frame,) of a character with this length of `leg`."""
    own = footing.own
    contacts, slides, gaps = 0, [], []
    for side, sole in enumerate(soles):
        points, planted = sole.points(pose) + footing.drift[own, None] * leg, footing.planted[own, side]
        contacts += len(curves.runs(planted))
        slides.append(vector.length(slips(points))[planted[1:] & planted[:-1]] * footing.rate)
        gaps.append(np.abs(points[..., 1].min(1) - footing.ground[own, side] * leg)[planted])
    slide, gap = (float(values.mean()) if len(values) else 0.0 for values in map(np.concatenate, (slides, gaps)))
    return Planting(contacts, slide, gap)
