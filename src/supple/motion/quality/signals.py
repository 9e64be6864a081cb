"""Looking at a take's motion on more than one scale of time."""

import math

import numpy as np

from supple.maths import curves
from supple.maths.arrays import Bools, Floats, Ints

_COARSE_RATE = 30.5


def strides(rate: float) -> list[int]:
    """One frame, and as many as make about a thirtieth of a second: so a fault is still seen after resampling."""
    return sorted({1, math.ceil(rate / _COARSE_RATE)})


def strided(steps: Floats, stride: int) -> Floats:
    """The moves over `stride` frames, from each frame on, given those over one."""
    count = max(len(steps) - stride + 1, 0)
    return sum((steps[i : i + count] for i in range(1, stride)), steps[:count])


def around(centres: Ints, radius: int, stride: int, count: int) -> Ints:
    """(centre, 2 radius + 1): indices `stride` apart, mirrored at the ends of `count` samples."""
    phase = (centres % stride)[:, None]
    last = np.maximum((count - 1 - phase) // stride, 1)
    places = (centres[:, None] // stride + np.arange(-radius, radius + 1)) % (2 * last)
    indices: Ints = np.minimum(phase + stride * np.minimum(places, 2 * last - places), count - 1)
    return indices


def spans(flags: Bools, gap: float) -> list[tuple[int, int]]:
    """The start and the end, exclusive, of each run of `flags`; runs up to `gap` samples apart are one."""
    merged: list[tuple[int, int]] = []
    for start, end in curves.runs(flags).tolist():
        merged.append((merged.pop()[0] if merged and start - merged[-1][1] <= gap else start, end))
    return merged
