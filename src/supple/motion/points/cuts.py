"""Cuts, where the figure leaps from one frame to the next, as from an opening T-pose. Nothing is blended across one."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from supple.maths import vector
from supple.maths.arrays import Floats
from supple.motion.points.body import Body

_LEAP = 0.4  # of a limb's bone
_SUDDEN = 3.0  # times as far as in any of the steps around
_AROUND = 4  # steps on each side


def shots_of(places: Floats, body: Body) -> list[slice]:
    """The stretches of frames between the cuts in `places` (frame, joint, 3), which may have gaps."""
    tops, ends = body.steady_bones()
    lengths = vector.length(places[:, ends] - places[:, tops])
    if not body.marks or len(places) <= _AROUND or np.isnan(lengths).all():
        return [slice(0, len(places))]
    moves = np.nan_to_num(vector.length(np.diff(places[:, ends], axis=0)))
    steps = np.sort(moves, axis=1)[:, -2]  # one point alone may be astray
    around = np.delete(sliding_window_view(np.pad(steps, _AROUND), 2 * _AROUND + 1), _AROUND, axis=1).max(1)
    cuts = 1 + np.flatnonzero(steps > np.maximum(_LEAP * np.nanmedian(lengths), _SUDDEN * around))
    return [slice(*span) for span in pairwise([0, *cuts.tolist(), len(places)])]


def shot_by_shot(work: Callable[..., Floats], shots: Sequence[slice], *tracks: Floats) -> Floats:
    """`work` done on each shot of the `tracks` (frame, ...) alone, and joined up again."""
    return np.concatenate([work(*(track[shot] for track in tracks)) for shot in shots])
