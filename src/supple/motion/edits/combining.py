"""Playing at once clips that move different parts."""

import math
from dataclasses import replace

import numpy as np

from supple.errors import InvalidValueError
from supple.maths.arrays import Floats
from supple.model import Clip, Event, Track
from supple.model.clip import MAX_FRAMES
from supple.model.pose import require_fit
from supple.motion.edits.frames import difference, edit
from supple.motion.edits.timing import trim
from supple.motion.edits.travel import with_travel

_CLOSED = 1e-4
_SPARE_LAP = 1e-4  # files round their times


@edit
def combine(clip: Clip, /, *others: Clip) -> Clip:
    """One clip, named `a+b`, of several that move different joints and morphs, such as the legs' and the torso's.

    A clip that ends exactly as it begins repeats, and any other holds its last pose. The result lasts as long as the
    longest, and then until the first that repeats has finished its lap.
    """
    _check_apart([clip, *others])
    clips = [trim(with_travel(one)) for one in (clip, *others)]  # now every track has a key at both ends
    cycles = [
        one for one in clips if one.duration and np.abs(difference(*one.sample([0, one.duration]))).max() < _CLOSED
    ]
    duration = max(one.duration for one in clips)
    if cycles:
        duration = _laps(cycles[0], duration) * cycles[0].duration
    clips = [trim(_repeated(one, _laps(one, duration)), 0, duration) if one in cycles else one for one in clips]
    return Clip(
        clip.skeleton,
        [track for one in clips for track in one.tracks],
        "+".join(one.name for one in clips),
        events=[event for one in clips for event in one.events],
    )


def _check_apart(clips: list[Clip]) -> None:
    skeleton, owners = clips[0].skeleton, dict[tuple[str, int], int]()
    for i, clip in enumerate(clips):
        if not isinstance(clip, Clip):
            raise InvalidValueError(f"combine takes clips, not {clip!r}")
        require_fit(clip.skeleton, skeleton, f"clip {clip.name!r}")
        for track in clip.tracks:
            if (owner := owners.setdefault((track.channel, track.target), i)) != i:
                name = (skeleton.morph_names if track.channel == "weight" else skeleton.names)[track.target]
                raise InvalidValueError(
                    f"cannot combine {clips[owner].name!r} and {clip.name!r}, which both key {name!r}; "
                    "choose clips for different parts (--clip), or bake a Layer with a mask"
                )


def _laps(cycle: Clip, duration: float) -> int:
    laps = max(math.ceil(duration / cycle.duration - _SPARE_LAP), 1)
    if laps * len(cycle.times) * len(cycle.tracks) > MAX_FRAMES and laps > 1:
        raise InvalidValueError(f"{cycle.name!r} is too short to repeat for {duration:g} s; trim the other clips")
    return laps


def _repeated(cycle: Clip, laps: int) -> Clip:
    starts = np.arange(laps) * cycle.duration
    events = [Event(start + event.time, event.name) for start in starts for event in cycle.events]
    return replace(cycle, tracks=[_tiled(track, starts) for track in cycle.tracks], events=events)


def _tiled(track: Track, starts: Floats) -> Track:
    """Each lap's first key stands for the last of the lap before."""
    keys = np.append(np.tile(np.arange(len(track.times) - 1), len(starts)), -1)
    times = np.append(starts[:, None] + track.times[:-1], starts[-1] + track.times[-1])
    tangents = None
    if track.tangents is not None:
        tangents = track.tangents[keys]
        tangents[keys == 0, 0] = track.tangents[-1, 0]
    return replace(track, times=times, values=track.values[keys], tangents=tangents)
