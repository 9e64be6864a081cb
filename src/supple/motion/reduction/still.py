"""Tracks that do not move."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from supple.maths import vector
from supple.maths.arrays import Floats
from supple.model import Clip, Skeleton, Track
from supple.motion.reduction.error import stretch
from supple.motion.reduction.shells import Shells

_NEGLIGIBLE = 0.005  # of the allowance: the rounding noise that exporters leave in a channel that holds still
_START = np.zeros(1)


def rest_value(skeleton: Skeleton, track: Track) -> Floats:
    """(n,) what the track's property is without it."""
    return np.atleast_1d(getattr(skeleton.rest, f"{track.channel}s")[track.target])


def held(track: Track, value: Floats) -> Track:
    """A track of one key, in place of `track`."""
    return Track(track.channel, track.target, _START, value[None])


def settled(clip: Clip, shells: Shells, allowance: float) -> Clip:
    """The joints' tracks, less those that rest, and with one key for those that hold still. This is the quick part."""
    rest = clip.skeleton.rest.matrices().astype(np.float64)
    sizes = stretch(rest)
    reach = (sizes * (vector.length(shells.loose[:, :3]) + shells.loose[:, 3])).max(initial=0)
    extent = reach + (vector.length(np.ptp(rest[:, :3, 3], axis=0)) if len(rest) else 0)
    tracks = []
    for track in clip.tracks:
        if track.channel == "weight":
            continue
        at_rest, parent = rest_value(clip.skeleton, track), clip.skeleton.parents[track.target]
        lever = {
            "translation": sizes[parent] if parent >= 0 else 1,
            "rotation": 2 * extent,
            "scale": extent / max(float(np.abs(at_rest).min()), 1e-9),
        }[track.channel]
        if lever * _furthest(track, at_rest) > _NEGLIGIBLE * allowance:
            still = lever * _furthest(track, track.values[0]) <= _NEGLIGIBLE * allowance
            tracks.append(held(track, track.values[0]) if still else track)
    return replace(clip, tracks=tracks)


def with_duration(tracks: Sequence[Track], clip: Clip) -> list[Track]:
    """`tracks`, of which one lasts as long as `clip`."""
    if any(track.times[-1] == clip.duration for track in tracks):
        return list(tracks)
    # The longest track was then cut to one key, or dropped.
    longest = max(clip.tracks, key=lambda track: track.times[-1])
    still = [track for track in tracks if len(track.times) == 1 and track.channel != "weight"]
    chosen = still[0] if still else held(longest, rest_value(clip.skeleton, longest))
    ends = np.unique([0, clip.duration])
    longer = Track(chosen.channel, chosen.target, ends, chosen.values.repeat(len(ends), axis=0))
    return [*(track for track in tracks if track is not chosen), longer]


def _furthest(track: Track, value: Floats) -> float:
    """No less than the track's greatest distance from `value`."""
    if track.channel == "rotation" and track.values[0] @ value < 0:
        value = -value
    bulge = 0 if track.tangents is None else np.abs(track.tangents).max() * np.diff(track.times).max(initial=0)
    return float(2 * np.abs(track.values - value).max() + bulge)
