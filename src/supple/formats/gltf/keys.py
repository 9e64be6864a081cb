"""Tracks as glTF's samplers want them: float32 times that always rise, and a node's morph weights side by side."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from supple.errors import InvalidValueError, warn
from supple.formats.gltf.accessors import Accessor
from supple.maths.arrays import Bools, Floats
from supple.model import Clip, Track
from supple.model.track import Interpolation

_PIECES = 16  # straight ones, for each span of a cubic curve that cannot stay one
GRID = 32767  # steps from 0 to 1 in a normalised int16, which glTF allows for rotations and morph weights


class Keys(NamedTuple):
    """One sampler: `times` (key,) and float32 `output` (element, component), with tangents among the values."""

    times: Floats
    output: Floats
    interpolation: Interpolation


def input_accessor(times: Floats) -> Accessor:
    """`times` in float32, with those that coincide the least step apart. The last of them stays, if there is room."""
    if times[-1] > np.finfo(np.float32).max:
        raise InvalidValueError(f"a key at {times[-1]:g} s is later than glTF can say")
    # From zero up, floats are in the same order as their bits.
    steps = np.arange(len(times), dtype=np.int32)
    slack = np.abs(times).astype(np.float32).view(np.int32) - steps
    bits = np.maximum(np.minimum.accumulate(slack[::-1])[::-1], 0) + steps
    return Accessor(bits.view(np.float32)[:, None], "SCALAR", bounded=True)


def jumps_on_time(times: Floats, interpolation: Interpolation) -> Floats:
    """`times` with each jump rounded down to float32. Rounded up, its own frame would show the value before it."""
    if interpolation == "step":
        return _rounded_down(times)
    repeated = times[1:][times[1:] == times[:-1]]
    return np.where(np.isin(times, repeated), _rounded_down(times), times) if len(repeated) else times


def on_grid(outputs: Sequence[Floats]) -> Bools:
    """Which of these float32 arrays int16 holds exactly. Those of only 0 and 1 were never quantised."""
    if not outputs:
        return np.zeros(0, bool)
    values, starts = np.concatenate(outputs, axis=None), np.cumsum([0, *(output.size for output in outputs[:-1])])
    exact = np.rint(values.clip(-1, 1) * GRID) / np.float32(GRID) == values
    return np.logical_and.reduceat(exact, starts) & np.logical_or.reduceat(values != np.rint(values), starts)


def track_keys(track: Track) -> Keys:
    """The sampler for one track."""
    if track.tangents is None:
        return Keys(track.times, track.values, track.interpolation)
    if len(track.times) == 1:  # a cubic sampler needs two keys
        return Keys(track.times, track.values, "linear")
    triples = np.stack([track.tangents[:, 0], track.values, track.tangents[:, 1]], axis=1)
    return Keys(track.times, triples.reshape(-1, triples.shape[-1]), "cubic")


def weight_keys(clip: Clip, tracks: dict[int, Track], morphs: Sequence[int]) -> Keys:
    """The sampler for a node's `morphs`, of which one or more have `tracks`. The others stay at rest."""
    own = [tracks[morph] for morph in morphs if morph in tracks]
    first = own[0]
    if any(t.interpolation != first.interpolation or not np.array_equal(t.times, first.times) for t in own[1:]):
        return _resampled(Clip(clip.skeleton, own, clip.name), morphs)

    def at_rest(morph: int) -> Track:
        values = np.full_like(first.values, clip.skeleton.morph_weights[morph])
        return replace(first, values=values, tangents=None if first.tangents is None else 0 * first.tangents)

    columns = [track_keys(tracks.get(morph) or at_rest(morph)) for morph in morphs]
    return columns[0]._replace(output=np.hstack([keys.output for keys in columns]).reshape(-1, 1))


def _rounded_down(times: Floats) -> Floats:
    nearest = np.minimum(times, np.finfo(np.float32).max).astype(np.float32)
    return np.where(nearest > times, np.nextafter(nearest, np.float32(0)), times)


def _resampled(clip: Clip, morphs: Sequence[int]) -> Keys:
    """On the times of all the tracks together, which is exact for steps and straight lines."""
    modes = {track.interpolation for track in clip.tracks}
    if "cubic" in modes:
        warn(f"clip {clip.name!r} has cubic morph weights with keys unlike their neighbours'; wrote them as linear")
    times = clip.times if modes == {"step"} else np.unique(np.concatenate([_corners(t) for t in clip.tracks]))
    output = clip.sample(times).weights[:, morphs].reshape(-1, 1)
    return Keys(times, output, "step" if modes == {"step"} else "linear")


def _corners(track: Track) -> Floats:
    """The times between which a straight line follows `track`."""
    times = track.times
    jumps = times[1:] if track.interpolation == "step" else times[1:][times[1:] == times[:-1]]
    parts = [times, np.maximum(np.nextafter(jumps, -1), 0)]
    if track.interpolation == "cubic":
        parts.append(np.linspace(times[:-1], times[1:], _PIECES, endpoint=False).ravel())
    return np.concatenate(parts)
