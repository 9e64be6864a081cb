"""Cutting a clip, and changing its speed and its rate."""

from dataclasses import replace

import numpy as np

from supple.errors import InvalidValueError
from supple.maths import curves
from supple.maths.arrays import Floats, checked, positive
from supple.model import Clip, Event, Track, Trajectory
from supple.model.clip import frame_times
from supple.motion.edits.frames import edit, off_its_clock, rekeyed
from supple.motion.performance import without_calibration

_SAME_TIME = 2e-5  # seconds; files round their times


@edit
def trim(clip: Clip, start: float = 0.0, end: float | None = None) -> Clip:
    """The part from `start` to `end` seconds, beginning at 0. The author's keys within it are kept."""
    start, end = checked(
        "the ends of a trim", [start, clip.duration if end is None else end], (2,), np.float64
    ).tolist()
    if not clip.duration and start >= 0:  # a single pose
        return clip
    if not 0 <= start < min(end, clip.duration):
        raise InvalidValueError(
            f"cannot trim {clip.name!r} to {start:g}:{end:g}; it runs from 0 to {clip.duration:.4g} s"
        )
    end, path = min(end, clip.duration), clip.root_motion
    if path:
        times = np.concatenate([[start], path.times[(path.times > start) & (path.times < end)], [end]])
        path = Trajectory(times - start, path.sample(times).translation, path.sample(times).heading)
    ends = clip.sample([start, end])
    return replace(
        off_its_clock(clip),
        tracks=[_cut(track, start, end, getattr(ends, f"{track.channel}s")[:, track.target]) for track in clip.tracks],
        events=[Event(event.time - start, event.name) for event in clip.events if start <= event.time <= end],
        root_motion=path,
    )


@edit
def retime(clip: Clip, speed: float) -> Clip:
    """The same keys, played `speed` times as fast."""
    speed, path = positive("speed", speed), clip.root_motion
    tracks = [
        replace(track, times=track.times / speed, tangents=None if track.tangents is None else track.tangents * speed)
        for track in clip.tracks
    ]
    return replace(
        off_its_clock(clip),
        tracks=tracks,
        events=[Event(event.time / speed, event.name) for event in clip.events],
        root_motion=path and Trajectory(path.times / speed, path.translations, path.headings),
    )


@edit
def resample(clip: Clip, fps: float) -> Clip:
    """Linear keys at `fps` a second. The last is at the clip's end, so its step may be half a frame off."""
    times = np.arange(len(frame_times(clip.duration, fps))) / fps
    times[-1] = clip.duration
    return rekeyed(clip, times, without_calibration(clip).sample(times))


def _cut(track: Track, start: float, end: float, ends: Floats) -> Track:
    inside = (track.times > start + _SAME_TIME) & (track.times < end - _SAME_TIME)
    ends, tangents = ends.reshape(2, -1), None
    if track.interpolation == "step":  # a key that was rounded to just after the cut still counts
        ends = track.values[np.maximum(np.searchsorted(track.times, np.add([start, end], _SAME_TIME)) - 1, 0)]
    if track.tangents is not None:
        ends, slopes = curves.hermite(track.times, track.values, track.tangents, np.array([start, end - 1e-9]))
        kept = track.tangents.copy()
        kept[0, 0] = kept[-1, 1] = 0  # beyond its keys a track holds still
        tangents = np.concatenate([slopes[[[0, 0]]], kept[inside], slopes[[[1, 1]]]])
    times = np.concatenate([[start], track.times[inside], [end]]) - start
    values = np.concatenate([ends[:1], track.values[inside], ends[1:]])
    return Track(track.channel, track.target, times, values, track.interpolation, tangents)
