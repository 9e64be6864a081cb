"""What a glTF file does to keys, and what they cost there."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from supple.formats.gltf.keys import input_accessor, jumps_on_time, on_grid, track_keys
from supple.maths.arrays import Floats, frozen
from supple.model import Clip, Track
from supple.model.fields import trusted
from supple.model.track import Interpolation

TIME_BYTES = 4


def stored_times(times: Floats, interpolation: Interpolation) -> Floats:
    """Key times as they are read back from a file, in float64."""
    return frozen(input_accessor(jumps_on_time(times, interpolation)).values[:, 0], np.float64)


def as_stored(clip: Clip) -> Clip:
    """`clip` as it is read back from a file."""
    distinct = {(id(track.times), track.interpolation): track for track in clip.tracks}
    times = {key: stored_times(track.times, track.interpolation) for key, track in distinct.items()}
    tracks = [trusted(Track, **vars(t) | {"times": times[id(t.times), t.interpolation]}) for t in clip.tracks]
    return replace(clip, tracks=tracks)


def value_bytes(tracks: Iterable[Track]) -> int:
    """The size of the tracks' outputs."""
    outputs = [(track.channel, track_keys(track).output) for track in tracks]
    halved = [output for channel, output in outputs if channel in ("rotation", "weight")]
    saving = sum(output.nbytes // 2 for output, small in zip(halved, on_grid(halved), strict=True) if small)
    return sum(output.nbytes for _, output in outputs) - saving


def stored_bytes(clip: Clip) -> int:
    """The size of a clip's key times and values. Equal times are stored once."""
    return value_bytes(clip.tracks) + sum(map(len, {t.times.astype(np.float32).tobytes() for t in clip.tracks}))
