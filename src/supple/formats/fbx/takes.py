"""A scene's takes as clips. ufbx has already folded layers, pivots and curves into linear keys."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from supple.errors import InvalidValueError
from supple.formats.fbx import shapes
from supple.formats.fbx.nodes import Nodes
from supple.formats.fbx.process import Record
from supple.maths import quaternion
from supple.maths.arrays import Floats, finite
from supple.model import Clip, Skeleton, Track
from supple.model.clip import frame_times, with_key_times
from supple.model.track import Channel

Keys: TypeAlias = dict[tuple[Channel, int], tuple[Floats, Floats]]  # times (key,) and values (key, n)

MAX_JOINT_FRAMES = 5_000_000  # of a take whose scale inheritance must be worked out
_CHANNELS: tuple[Channel, ...] = ("translation", "rotation", "scale")
_SCALED_CHANNELS: tuple[Channel, ...] = ("translation", "scale")
_INSTANT = 1e-5  # seconds
_ROUNDING = 2e-6


def has_motion(take: Record) -> bool:
    """Exporters leave empty takes beside the real one."""
    return bool(take["keyed"] and (take["nodes"] or take["channels"]))


def span(take: Record) -> tuple[float, float]:
    """Where a take starts and ends on the file's timeline: as it says, or by its keys where that makes no sense."""
    start, end, first, last = finite("a take's times", [*take["span"], *take["keyed"]], np.float64).tolist()
    misses_its_keys = first < last and (last <= start or end <= first)
    return (first, max(first, last)) if end <= start or misses_its_keys else (start, end)


def read_clip(
    take: Record, name: str, fps: float, nodes: Nodes, channels: list[shapes.Channel], saved: Skeleton, rest: Skeleton
) -> Clip:
    """A take on the skeleton `rest`, from time 0. What it has no keys for stays as `saved`."""
    start, end = span(take)
    keys: Keys = {
        (channel, nodes.joint_of[node]): _within(rows, start, end)
        for node, channel, rows in take["nodes"]
        if node in nodes.joint_of and len(rows)
    }
    keys |= _plain_keys(keys, nodes, end - start, fps)
    sliders = {number: _within(rows, start, end) for number, rows in take["channels"] if len(rows)}
    for slider in channels:
        if slider.id in sliders:
            times, percentages = sliders[slider.id]
            times, weights = slider.keys(times, percentages[:, 0] / 100)
            keys |= {("weight", slider.first + i): (times, column[:, None]) for i, column in enumerate(weights.T)}
    ends = np.unique([0, end - start])
    for channel in _CHANNELS:
        held, resting = getattr(saved.rest, f"{channel}s"), getattr(rest.rest, f"{channel}s")
        for joint in np.flatnonzero((held != resting).any(1)).tolist():
            keys.setdefault((channel, joint), (ends, held[[joint] * len(ends)]))
    tracks = list(_tracks(keys, rest, ends))
    return Clip(rest, tracks or [Track("rotation", 0, ends, rest.rotations[[0] * len(ends)])], name)


def _within(rows: Floats, start: float, end: float) -> tuple[Floats, Floats]:
    """The keys from `start` to `end`, with one at each, timed from `start`."""
    rows = finite("a take's keys", rows, np.float64)
    times, values = rows[:, 0], rows[:, 1:]
    inside = (times > start + _INSTANT) & (times < end - _INSTANT)
    if end == start:
        return np.zeros(1), _at(start, times, values)[None]
    kept = np.vstack([_at(start, times, values), values[inside], _at(end, times, values)])
    return np.hstack([start, times[inside], end]) - start, kept


def _at(time: float, times: Floats, values: Floats) -> Floats:
    before, share = divmod(float(np.interp(time, times, np.arange(len(times)))), 1)
    a, b = values[int(before)], values[min(int(before) + 1, len(times) - 1)]
    value: Floats = a if share < 1e-6 else quaternion.slerp(a, b, share) if len(a) == 4 else a + share * (b - a)
    return value


def _plain_keys(keys: Keys, nodes: Nodes, duration: float, fps: float) -> Keys:
    """New keys, on every frame, for the joints that inherit a scale in an unusual way."""
    if not nodes.scaled:
        return {}
    clip = Clip(nodes.saved, [Track(*target, *curve) for target, curve in keys.items()])
    times = np.union1d(with_key_times(frame_times(duration, fps), clip), _steps(clip.times))
    if (count := len(times) * len(nodes.saved)) > MAX_JOINT_FRAMES:
        raise InvalidValueError(
            f"a take with scaled joints has {count:,} frames times nodes, over the limit of {MAX_JOINT_FRAMES:,}"
        )
    plain = zip(_SCALED_CHANNELS, nodes.plain(clip.sample(times)), strict=True)
    return {(channel, joint): (times, values[:, joint]) for channel, values in plain for joint in nodes.scaled}


def _steps(times: Floats) -> Floats:
    """The keys that hold a value until just before the next."""
    gaps = np.diff(times)
    return times[:-1][(gaps > _INSTANT) & (gaps < 10 * _INSTANT)]


def _tracks(keys: Keys, skeleton: Skeleton, ends: Floats) -> Iterator[Track]:
    """What rests gets no track, and what holds still two keys."""
    for (channel, target), (times, values) in keys.items():
        rest = getattr(skeleton.rest, f"{channel}s")[target]
        if channel == "rotation":
            values = quaternion.continuous(values) * np.copysign(1, values[0] @ rest)
        noise = _ROUNDING * (np.abs(values[0]).max() or 1)
        if (np.abs(values - values[0]) > noise).any():
            yield Track(channel, target, times, values)
        elif (np.abs(values[0] - rest) > noise).any():
            yield Track(channel, target, ends, values[[0] * len(ends)])
