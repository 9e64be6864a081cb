"""Pops: a joint leaps in one frame, with no run-up and no follow-through."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from supple.maths import vector
from supple.maths.arrays import Floats
from supple.motion.quality.report import Finding, centimetres
from supple.motion.quality.signals import around, strided, strides
from supple.motion.quality.take import Take

_LEAST = 0.02  # metres
_MEASURED = 0.002  # metres; smaller leaps are not even measured
_RUN_UP = 0.2  # a move is no leap if the one before or after it has this share of its size
_ABOVE_LEVEL = 5.0  # times the usual change of speed nearby
_NEARBY = 6  # moves to either side
_ONE_EVENT = 0.07  # seconds


class _Leap(NamedTuple):
    start: int  # the frame before it
    stride: int
    signal: int
    size: float


def pops(take: Take, jitter: Sequence[Finding]) -> tuple[float | None, list[Finding]]:
    """The worst pop in metres, and the findings. What is part of some `jitter` is left to that."""
    if len(take) < 4:
        return None, []
    leaps = [leap for stride in strides(take.rate) for leap in _leaps(take, stride)]
    leaps = [leap for leap in leaps if not any(_is_part(take, leap, finding) for finding in jitter)]
    events: list[list[_Leap]] = []
    for leap in sorted(leap for leap in leaps if leap.size > _LEAST * take.build.scale):
        if not events or leap.start - events[-1][-1].start > max(_ONE_EVENT * take.rate, 2):
            events.append([])
        events[-1].append(leap)
    return max((leap.size for leap in leaps), default=0.0), [_finding(take, event) for event in events]


def _leaps(take: Take, stride: int) -> list[_Leap]:
    moves = strided(take.steps, stride)
    if len(moves) < 3 * stride:
        return []
    before, _, after = around(np.arange(len(moves)), 1, stride, len(moves)).T
    least = _MEASURED * take.build.scale
    apart = np.minimum(vector.length(moves - moves[before]), vector.length(moves - moves[after]))
    starts, signals = np.nonzero(apart > least)
    sizes = _sizes(moves[around(starts, _NEARBY, stride, len(moves)), signals[:, None]])
    return [_Leap(int(starts[i]), stride, int(signals[i]), float(sizes[i])) for i in np.flatnonzero(sizes > least)]


def _sizes(moves: Floats) -> Floats:
    """(n,): how far the middle one of some `moves` (n, window, 3) leaps out of the others; 0 if it does not."""
    own = moves - np.median(moves[:, _NEARBY - 3 : _NEARBY + 4], axis=1, keepdims=True)
    before, leap, after = vector.dot(own[:, _NEARBY - 1 : _NEARBY + 2], vector.normalize(own[:, _NEARBY, None])).T
    level = np.median(vector.length(np.diff(moves, axis=1)), axis=1)
    return np.where((np.maximum(before, after) < _RUN_UP * leap) & (leap > _ABOVE_LEVEL * level), leap, 0)


def _is_part(take: Take, leap: _Leap, jitter: Finding) -> bool:
    during = jitter.first - 3 * leap.stride <= leap.start <= jitter.last + 2 * leap.stride
    return during and jitter.joint == take.name(leap.signal) and leap.size < 6 * jitter.size


def _finding(take: Take, event: Sequence[_Leap]) -> Finding:
    """One for all the leaps at about one time, laid at the joint that leaps farthest."""
    largest = max(leap.size for leap in event)
    stride = min(leap.stride for leap in event if leap.size > 0.7 * largest)
    event = [leap for leap in event if leap.stride == stride]
    worst = max(event, key=lambda leap: leap.size)
    first, last = event[0].start + stride, event[-1].start
    frames = (0, stride - 1) if last == 0 else (first, max(first, last))
    others = len({take.name(leap.signal) for leap in event}) - 1
    does = f"jumps {centimetres(worst.size)} in a frame" + f", and {others} more with it" * bool(others)
    mend = "--trim" if frames[0] == 0 or frames[0] == len(take) - 1 else "--smooth"
    return take.finding("pop", worst.signal, frames, worst.size, "m", does, mend)
