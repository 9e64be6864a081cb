"""Pops: a joint leaps in one frame, with no run-up and no follow-through."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from supple.maths import vector
from supple.maths.arrays import Floats
from supple.motion.quality.report import Finding, centimetres
from supple.motion.quality.signals import around, strided, strides
from supple.motion.quality.take import Take

_LEAST, _LEAST_IN_NOISE = 0.02, 0.06  # metres, in a clean take and in the noisiest
_ABOVE_NOISE = 6.0  # times what some joint leaps in every fourth frame
_MEASURED = 0.002  # metres; smaller leaps are not even measured
_RUN_UP = 0.2  # a move is no leap if the one before or after it has this share of its size
_ABOVE_LEVEL = 4.0  # times the usual change of speed nearby
_NEARBY = 6  # moves to either side
_BURST = 3.0  # times the body's usual speed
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
    noise = float(np.percentile(_apart(take.steps, 1).max(1), 75))
    least = np.clip(_ABOVE_NOISE * noise, _LEAST * take.build.scale, _LEAST_IN_NOISE * take.build.scale)
    events: list[list[_Leap]] = []
    for leap in sorted(leaps):
        at_an_end = leap.start == 0 or leap.start + leap.stride == len(take) - 1
        if leap.size <= least * (1 + at_an_end):  # there it is seen from one side only
            continue
        if not events or leap.start - events[-1][-1].start > max(_ONE_EVENT * take.rate, 2):
            events.append([])
        events[-1].append(leap)
    return max((leap.size for leap in leaps), default=0.0), [_finding(take, event) for event in events]


def _leaps(take: Take, stride: int) -> list[_Leap]:
    moves = strided(take.steps, stride)
    if len(moves) < 3 * stride:
        return []
    least = _MEASURED * take.build.scale
    starts, signals = np.nonzero(_apart(moves, stride) > least)
    windows = around(starts, _NEARBY, stride, len(moves))
    sizes = _sizes(moves[windows, signals[:, None]])
    if stride > 1:  # a leap that was resampled goes at one speed
        steps = take.steps[starts[:, None] + np.arange(stride), signals[:, None]]
        sizes *= vector.length(steps - steps.mean(1, keepdims=True)).max(1) < _RUN_UP * sizes / stride
    starts, signals, windows, sizes = (values[sizes > least] for values in (starts, signals, windows, sizes))

    speeds = vector.length(moves)
    speeds[starts, signals] = 0
    body = speeds.max(1)
    beside = body[windows[:, [_NEARBY - 1, _NEARBY + 1]]].max(1)
    is_strike = (beside > sizes / 2) & (beside > _BURST * np.median(body))
    for signal in np.unique(signals).tolist():
        own = signals == signal
        seen = _apart(strided(take.seen(signal), stride), stride).max(1)
        sizes[own] = np.minimum(sizes[own], seen[starts[own]])
    return [_Leap(int(starts[i]), stride, int(signals[i]), float(sizes[i])) for i in np.flatnonzero(~is_strike)]


def _apart(moves: Floats, stride: int) -> Floats:
    """(move, n): how far each of `moves` (move, n, 3) stands out from both the one before and the one after."""
    before, _, after = around(np.arange(len(moves)), 1, stride, len(moves)).T
    rise, fall = moves - moves[before], moves - moves[after]
    apart: Floats = np.minimum(vector.length(rise), vector.length(fall)) * (vector.dot(rise, fall) > 0)
    return apart


def _sizes(moves: Floats) -> Floats:
    """(n,): how far the middle one of some `moves` (n, window, 3) leaps out of the others; 0 if it does not."""
    own = moves - np.median(moves[:, _NEARBY - 3 : _NEARBY + 4], axis=1, keepdims=True)
    before, leap, after = vector.dot(own[:, _NEARBY - 1 : _NEARBY + 2], vector.normalize(own[:, _NEARBY, None])).T
    level = np.sort(vector.length(np.diff(moves, axis=1)), axis=1)[:, -5]  # there and back again makes four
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
    does = (
        f"jumps {centimetres(worst.size)} in a frame"
        + f", and {others} more joint{'s' * (others > 1)} with it" * bool(others)
    )
    mend = "--trim" if frames[0] == 0 or frames[0] == len(take) - 1 else "--smooth"
    return take.finding("pop", worst.signal, frames, worst.size, "m", does, mend)
