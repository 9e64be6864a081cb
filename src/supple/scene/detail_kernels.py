"""Which characters a camera sees, and how large."""

import math
from typing import NamedTuple

from supple.maths.arrays import Bools, Floats
from supple.maths.jit import kernel

_BAND = 1.15  # a character that became a billboard must grow so much to be a mesh again
_GOLDEN = 0.6180339887498949  # its multiples stagger any run of characters evenly

# A character's level: whether it is in view, and whether it is bound to be a mesh; how much of a mesh it is by now,
# from 0 to 1; and how far it is toward its next pose.
SEEN, NEAR, SOLID, OWED, LEVEL_WIDTH = range(5)


class Sight(NamedTuple):
    """Lengths are in the world's units, and distances are along the line of sight."""

    eye: Floats
    axes: Floats  # (3, 3) right, up and ahead
    sines: Floats  # (2,) of half the view's width and half its height
    cosines: Floats
    reach: float  # one who is so near the view's edge comes into it
    slack: float  # and one who is so much further goes out
    slow: float  # the distance from which poses are rarer
    flat: float  # and that from which there are billboards
    poses: float  # in this step, for one at the distance `slow`
    fade: float  # the share of one that this step takes


@kernel
def judge(sight: Sight, places: Floats, levels: Floats, posed: Bools, meshes: Bools, cards: Bools) -> None:
    """Move each one's level on, and say who is to be posed, and who is shown as a mesh and as a billboard."""
    eye, axes = sight.eye, sight.axes
    for i in range(len(levels)):
        x, y, z = places[i, 0] - eye[0], places[i, 1] - eye[1], places[i, 2] - eye[2]
        ahead = axes[2, 0] * x + axes[2, 1] * y + axes[2, 2] * z
        outside = -math.inf
        for side in range(2):
            off = abs(axes[side, 0] * x + axes[side, 1] * y + axes[side, 2] * z)
            outside = max(outside, off * sight.cosines[side] - ahead * sight.sines[side])
        level, was_seen = levels[i], levels[i, SEEN] > 0
        if outside > sight.reach + sight.slack * was_seen:
            posed[i] = meshes[i] = cards[i] = False
            if was_seen:
                level[SEEN] = 0
            continue
        near = ahead < (sight.flat / _BAND if was_seen and not level[NEAR] else sight.flat)
        is_fresh = was_seen and level[SOLID] > 0  # else its pose is old, and is wanted at once
        solid = min(max(level[SOLID] + (sight.fade if near else -sight.fade), 0.0), 1.0) if was_seen else 1.0 * near
        solid = 1.0 if ahead < sight.flat / 2 else solid  # after a cut, no billboard lingers in a close-up
        owed = level[OWED] + sight.poses * sight.slow / max(ahead, sight.slow) if is_fresh else 1 + i * _GOLDEN % 1
        level[SEEN], level[NEAR], level[SOLID], level[OWED] = 1, near, solid, owed % 1
        meshes[i], cards[i] = solid > 0, solid < 1
        posed[i] = solid > 0 and (ahead <= sight.slow or owed >= 1)
