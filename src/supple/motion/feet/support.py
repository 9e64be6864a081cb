"""What each foot stands on: the floor, a foothold above it, or nothing. Lengths are in legs."""

import numpy as np

from supple.maths import curves
from supple.maths.arrays import Bools, Floats
from supple.motion.feet.floor import TOLERANCE

_SHORTEST_FOOTHOLD = 0.25  # seconds; a foot hangs still for less at the top of a jump


def support(resting: Bools, heights: Floats, rate: float) -> tuple[Bools, Floats, Floats]:
    """(planted, ground, lift), as `Footing` has them, for feet at these `heights` (step, side) above the floor.

    Off the floor, a resting foot is planted only if it bears the weight at some time.
    """
    planted, ground, lift = resting & (heights < TOLERANCE), np.zeros_like(heights), np.zeros_like(heights)
    for side, other in ((0, 1), (1, 0)):
        bearing = ~resting[:, other] | (heights[:, side] < heights[:, other] + TOLERANCE)
        for start, end in curves.runs(resting[:, side]):
            level = curves.median(heights[start:end, side])
            steady = np.ptp(heights[start:end, side]) < 2 * TOLERANCE
            if level > TOLERANCE and steady and bearing[start:end].sum() > _SHORTEST_FOOTHOLD * rate:
                planted[start:end, side], ground[start:end, side] = True, level
        ground[:, side], lift[:, side] = _between_contacts(planted[:, side], ground[:, side], heights[:, side])
    return planted, ground, lift


def _between_contacts(planted: Bools, ground: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """One foot's ground and lift at every step, from its `ground` where it is planted."""
    steps, ground = np.arange(len(heights)), ground.copy()
    if planted.any():  # capture floors are uneven, so the error found in the nearest contacts is taken out
        heights = heights - np.interp(steps, steps[planted], (heights - ground)[planted])
    for start, end in curves.runs(~planted):
        # A swinging foot clears the lower of its footholds, unless it was seen to pass well below that.
        holds = [ground[edge] for edge in (start - 1, end) if 0 <= edge < len(steps)]
        lowest = min(holds, default=0.0)
        ground[start:end] = lowest if heights[start:end].min() > lowest - TOLERANCE / 2 else 0
    return ground, np.maximum(heights - ground, 0)
