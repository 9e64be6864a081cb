"""Which characters a camera sees, and how large."""

import math
from typing import NamedTuple

from supple.graph.fetch_kernels import fetch
from supple.graph.layout import Naps
from supple.maths.arrays import Bools, Floats, Ints
from supple.maths.jit import inline, kernel

_AHEAD = 8  # characters
_BAND = 1.15  # a character that became a billboard must grow so much to be a mesh again
_GOLDEN = 0.6180339887498949  # its multiples stagger any run of characters evenly

# A character's level: whether it is in view, and whether it is bound to be a mesh; how much of a mesh it is by now,
# from 0 to 1; how far it is toward its next pose; and whether it is so close as to get one at every step.
SEEN, NEAR, SOLID, OWED, CLOSE, LEVEL_WIDTH = range(6)


class Verdict(NamedTuple):
    """Masks (count,) over the characters."""

    watched: Bools  # who may be in view, and so is awake
    posed: Bools
    close: Bools  # who is posed at every step
    meshes: Bools
    cards: Bools  # who is a billboard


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


@inline
def _outside(sight: Sight, places: Floats, i: int) -> tuple[float, float]:
    """How far one is out of the view, and how far ahead."""
    eye, axes = sight.eye, sight.axes
    x, y, z = places[i, 0] - eye[0], places[i, 1] - eye[1], places[i, 2] - eye[2]
    ahead, outside = axes[2, 0] * x + axes[2, 1] * y + axes[2, 2] * z, -math.inf
    for side in range(2):
        off = abs(axes[side, 0] * x + axes[side, 1] * y + axes[side, 2] * z)
        outside = max(outside, off * sight.cosines[side] - ahead * sight.sines[side])
    return outside, ahead


@kernel
def watch(sight: Sight, places: Floats, naps: Naps, last_dt: float, watched: Bools) -> None:
    """Add to the `watched` all who are in view, and the sleepers who may have got there."""
    for i in range(len(watched)):
        if naps.asleep[i]:
            strayed = naps.speeds[i] * (naps.owed[i] + last_dt)
            watched[i] = _outside(sight, naps.places, i)[0] <= sight.reach + strayed
        elif not watched[i]:
            watched[i] = _outside(sight, places, i)[0] <= sight.reach


@kernel
def judge(sight: Sight, places: Floats, rows: Ints, levels: Floats, verdict: Verdict) -> None:
    """Move the levels of some `rows` on, and mark them in the `verdict`."""
    for which, i in enumerate(rows):
        fetch(places, rows, which + _AHEAD)
        fetch(levels, rows, which + _AHEAD)
        outside, ahead = _outside(sight, places, i)
        level, was_seen = levels[i], levels[i, SEEN] > 0
        if outside > sight.reach + sight.slack * was_seen:
            level[SEEN] = 0
            continue
        near = ahead < (sight.flat / _BAND if was_seen and not level[NEAR] else sight.flat)
        is_fresh = was_seen and level[SOLID] > 0  # else its pose is old, and is wanted at once
        solid = min(max(level[SOLID] + (sight.fade if near else -sight.fade), 0.0), 1.0) if was_seen else 1.0 * near
        solid = 1.0 if ahead < sight.flat / 2 else solid  # after a cut, no billboard lingers in a close-up
        owed = level[OWED] + sight.poses * sight.slow / max(ahead, sight.slow) if is_fresh else 1 + i * _GOLDEN % 1
        level[SEEN], level[NEAR], level[SOLID], level[OWED] = 1, near, solid, owed - int(owed)
        verdict.meshes[i], verdict.cards[i] = solid > 0, solid < 1
        close = solid > 0 and ahead <= sight.slow
        verdict.posed[i] = solid > 0 and (close or owed >= 1 or level[CLOSE] > 0)  # one who moves off needs one to hold
        verdict.close[i] = level[CLOSE] = close
