"""The moments at which the error is measured."""

import numpy as np

from supple.maths.arrays import Floats, frozen
from supple.model import Clip, Track

_SAME_MOMENT = 1e-4  # seconds; files round their times
_LONGEST_GAP = 1 / 55  # seconds, so that 60 frames a second need nothing between them
_CUBIC_GAP = 1 / 110
_SPARE_FRAMES = 20_000  # beyond eight for each key; a few keys that are hours apart get a coarser grid


def frames(clip: Clip) -> Floats:
    """Every key's time, and the grid of frames where it falls between them."""
    keys = clip.times
    rate = min(clip.fps, _most(clip) / max(clip.duration, _SAME_MOMENT))
    grid = np.arange(int(clip.duration * rate) + 1) / rate
    taken = np.searchsorted(keys, grid - _SAME_MOMENT) < np.searchsorted(keys, grid + _SAME_MOMENT)
    return np.union1d(keys, grid[~taken])


def sample_times(clip: Clip) -> Floats:
    """The frames, moments between those that are far apart or on a curve, and the last moment before each jump."""
    times, curved = frames(clip), any(track.interpolation == "cubic" for track in clip.tracks)
    gap = max(_CUBIC_GAP if curved else _LONGEST_GAP, clip.duration / _most(clip))
    spans = np.diff(times)
    pieces = np.maximum(np.ceil(spans / gap), 4 if curved else 1).astype(int)
    span = np.repeat(np.arange(len(spans)), pieces)
    between = times[span] + spans[span] * (np.arange(len(span)) - (np.cumsum(pieces) - pieces)[span]) / pieces[span]
    jumps = np.unique(np.concatenate([np.zeros(0), *map(_jumps, clip.tracks)]))
    before = jumps - np.maximum(_SAME_MOMENT / 10, 1e-6 * jumps)
    return frozen(np.unique(np.concatenate([times, between, before[before > 0]])), np.float64)


def _most(clip: Clip) -> int:
    return _SPARE_FRAMES + 8 * len(clip.times)


def _jumps(track: Track) -> Floats:
    later = track.times[1:]
    changes = (track.values[1:] != track.values[:-1]).any(1)
    jumps: Floats = later[changes if track.interpolation == "step" else later == track.times[:-1]]
    return jumps
