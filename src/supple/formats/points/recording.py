"""What a file of joint positions says, and the words that files use for it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError
from supple.maths.arrays import Floats

MAX_POINTS = 5_000_000  # over an hour of MediaPipe's 33 at 30 frames a second
MAX_POINTS_A_FRAME = 1_000
MAX_TEXT_BYTES = 256 * 1024**2

# In lower case with nothing between the words, and the likeliest first.
POINTS = (
    *("positions", "points", "joints3d", "keypoints3d", "positions3d", "poseworldlandmarks", "worldlandmarks"),
    *("reconstruction", "joints", "keypoints", "poselandmarks", "landmarks", "frames", "motion", "data"),
)
NAMES = ("names", "jointnames", "keypointnames", "landmarknames")
RATES = ("fps", "framerate", "mocapframerate", "rate")
SECONDS = ("time", "times", "timestamp", "timestamps", "t", "seconds", "timesec", "timeseconds")
MILLISECONDS = ("timems", "timestampms", "ms", "milliseconds")
FRAMES = ("frame", "frameid", "frameidx", "frameindex", "framenumber", "frameno", "framenum")
CONFIDENCES = ("confidence", "visibility", "score", "conf", "likelihood", "vis", "v", "c")


@dataclass(frozen=True)
class Bones:
    """A layout of the user's own.

    Attributes:
        pairs: the two ends of each bone, by index or by name.
        names: the points' names, if the layout gives them.
        roles: humanoid roles to points, for those that should not be left to detection.
    """

    pairs: Sequence[tuple[str | int, str | int]]
    names: Sequence[str] | None = None
    roles: Mapping[str, str | int] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Recording:
    """Points, and whatever is said about them; None stands for what is not.

    Attributes:
        points: in any of the shapes that `motion.from_points` takes.
        times: (frame,) in seconds, where the frames are not evenly spaced.
        exact: whether Supple wrote them, so that they need no mending.
    """

    points: ArrayLike
    names: Sequence[str] | None = None
    fps: float | None = None
    times: Floats | None = None
    bones: Bones | None = None
    unit: str | None = None
    up: str | None = None
    exact: bool = False


def plain(word: str) -> str:
    """A key or a heading as the lists above spell it."""
    return re.sub(r"[\W_]", "", word.casefold())


def timed(recording: Recording, stamps: Floats, *, seconds: bool) -> Recording:
    """`recording` with its frames at `stamps` (frame,), in seconds or as frame numbers. A skipped one becomes a gap."""
    points = np.asarray(recording.points)
    if stamps.ndim != 1 or points.ndim < 2 or len(stamps) != len(points):
        raise InvalidValueError(f"its times have shape {stamps.shape}, and its points {points.shape}")
    if len(stamps) < 2:
        return replace(recording, fps=recording.fps or (30.0 if seconds else None))
    if not (np.abs(stamps) < 1e15).all():
        raise InvalidValueError("a frame's time or number is missing")
    order = np.argsort(stamps, kind="stable")
    stamps, points = stamps[order], points[order]
    if (steps := np.diff(stamps)).min() < 1e-6:
        raise InvalidValueError(
            f"two frames have the {'time' if seconds else 'number'} {stamps[steps.argmin()]:g}; "
            "keep one take of one person, with times that are not rounded off"
        )
    stamps = stamps - stamps[0]
    usual = steps[steps < 1.6 * np.median(steps)].mean() if seconds else steps.min()
    places = np.concatenate([[0], np.maximum(np.rint(steps / usual), 1).cumsum()])
    if (places[-1] + 1) * points[0].size > 5 * MAX_POINTS or places[-1] > 20 * len(places):
        raise InvalidValueError(f"its frames leap ahead by {steps.max():g}; cut it into takes there")
    if places[-1] >= len(points):
        spaced = np.full((int(places[-1]) + 1, *points.shape[1:]), np.nan)
        spaced[places.astype(np.intp)] = points
        points = spaced
    if not seconds:
        return replace(recording, points=points, fps=recording.fps and recording.fps / usual)
    if usual >= 1:  # these count frames or milliseconds, and there is no telling which
        return replace(recording, points=points)
    fps = float(places[-1] / stamps[-1])
    fps = round(fps) if abs(fps - round(fps)) * stamps[-1] < min(0.02, 0.001 * fps) and fps > 1 else fps
    even = np.abs(stamps * fps - places).max() < 0.25
    times = None if even else np.interp(np.arange(len(points)), places, stamps)
    return replace(recording, points=points, fps=fps, times=times)
