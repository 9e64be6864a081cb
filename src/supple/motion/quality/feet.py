"""Feet that slide, hover or sink."""

from collections.abc import Iterator

import numpy as np

from supple.maths.arrays import Bools, Floats
from supple.model.stance import pair
from supple.motion.quality.report import Finding, Kind, centimetres
from supple.motion.quality.signals import spans
from supple.motion.quality.take import Take
from supple.motion.quality.tread import Tread

LEAST_GAP = 0.015  # metres above or below the ground
_LEAST_SPEED, _SHARE_OF_PACE = 0.04, 0.02  # metres a second, and so much more for a body that moves
_LEAST_SLIDE = 0.012  # metres
_SHORTEST, _PAUSE = 0.05, 0.15  # seconds
_MEND = "--foot-lock"


def slide(take: Take, tread: Tread) -> tuple[float | None, list[Finding]]:
    """The mean speed of supporting soles in metres a second, and the findings."""
    speeds, findings = tread.speeds, []
    sliding = tread.settled & (speeds > slide_limit(tread)[:, None])
    for foot, samples, frames in _episodes(take, tread, sliding):
        moving = speeds[samples][sliding[samples]]
        if (distance := moving.sum() / tread.rate) > _LEAST_SLIDE * tread.scale:
            does = f"slides {centimetres(distance)} at {centimetres(moving.mean())}/s"
            findings.append(take.finding("slide", foot, frames, moving.mean(), "m/s", does, _MEND))
    return float(speeds[tread.settled].mean()) if tread.settled.any() else None, findings


def slide_limit(tread: Tread) -> Floats:
    """(sample,): the speed past which a supporting sole slides."""
    return _LEAST_SPEED * tread.scale + _SHARE_OF_PACE * tread.pace


def hover(take: Take, tread: Tread) -> tuple[float | None, list[Finding]]:
    """The greatest height of a sole that bears weight, in metres, and the findings."""
    bearing = tread.settled & tread.bearing
    if not bearing.any():
        return None, []
    return _gaps(take, tread, "hover", tread.heights * bearing, "stands {} above the ground")


def sink(take: Take, tread: Tread) -> tuple[float, list[Finding]]:
    """The greatest depth of a sole, in metres, and the findings."""
    return _gaps(take, tread, "sink", -tread.heights, "sinks {} into the ground")


def _gaps(take: Take, tread: Tread, kind: Kind, gaps: Floats, does: str) -> tuple[float, list[Finding]]:
    findings = []
    for foot, samples, frames in _episodes(take, tread, gaps > LEAST_GAP * tread.scale):
        size = gaps[samples].max()
        findings.append(take.finding(kind, foot, frames, size, "m", does.format(centimetres(size)), _MEND))
    return max(0.0, float(gaps.max())), findings


def _episodes(take: Take, tread: Tread, faulty: Bools) -> Iterator[tuple[int, tuple[slice, int], tuple[int, int]]]:
    """Each lasting run of `faulty` (sample, side): the foot's joint, an index into such arrays, and the frames."""
    for side, foot in enumerate(pair(take.build.skeleton, "Foot")):
        for start, end in spans(faulty[:, side], _PAUSE * tread.rate):
            if np.count_nonzero(faulty[start:end, side]) >= min(_SHORTEST * tread.rate, len(faulty)):
                yield (
                    foot,
                    (slice(start, end), side),
                    (take.frame(tread.times[start]), take.frame(tread.times[end - 1])),
                )
