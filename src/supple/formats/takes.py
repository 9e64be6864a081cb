"""A clip from the evenly spaced frames of a motion capture file."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from supple.maths import vector
from supple.maths.arrays import Floats, frozen
from supple.model import Clip, Skeleton, Track
from supple.model.fields import trusted
from supple.model.track import Channel

Curves = tuple[Sequence[int], Floats]  # some joints, and their finite float32 values (joint, frame, n)


def take(skeleton: Skeleton, times: Floats, channels: Mapping[Channel, Curves], name: str) -> Clip:
    """A clip whose tracks share `times`. What rests gets no track, and what holds still two keys.

    It takes over the arrays, and copies nothing.
    """
    times = frozen(times, np.float64)
    ends = frozen(times[[0, -1]][: len(times)], np.float64)
    tracks = [
        track for channel, curves in channels.items() for track in _tracks(skeleton, channel, curves, times, ends)
    ]
    if not tracks:  # one track must hold the duration
        tracks.append(Track("rotation", 0, ends, np.tile(skeleton.rotations[0], (len(ends), 1))))
    return Clip(skeleton, tracks, name)


def _tracks(skeleton: Skeleton, channel: Channel, curves: Curves, times: Floats, ends: Floats) -> Iterator[Track]:
    joints, values = curves
    if channel == "rotation":
        _align_signs(values)
    values = frozen(values, np.float32)
    moves = (values[:, 1:] != values[:, :-1]).any((1, 2))
    posed = (values[:, 0] != getattr(skeleton.rest, f"{channel}s")[list(joints)]).any(1)
    for i in np.flatnonzero(moves | posed).tolist():
        keys = times if moves[i] else ends
        yield trusted(
            Track,
            channel=channel,
            target=joints[i],
            times=keys,
            values=values[i, : len(keys)],
            interpolation="linear",
            tangents=None,
        )


def _align_signs(rotations: Floats) -> None:
    """Negate quaternions (joint, frame, 4) in place, so that each is the nearer one to the frame before."""
    crosses = vector.dot(rotations[:, 1:], rotations[:, :-1]) < 0
    for joint in np.flatnonzero(crosses.any(1)):
        rotations[joint, 1:][np.logical_xor.accumulate(crosses[joint])] *= -1
