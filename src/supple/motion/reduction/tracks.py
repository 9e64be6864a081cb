"""The cheapest form of one joint's track that meets its goal."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from supple.formats.gltf.keys import GRID
from supple.maths import quaternion, vector
from supple.maths.arrays import Floats, Ints, frozen
from supple.model import Skeleton, Track
from supple.model.fields import trusted
from supple.model.sampling import KeyTable
from supple.motion.reduction.goal import COLUMNS, Goal
from supple.motion.reduction.still import held, rest_value
from supple.motion.reduction.storage import TIME_BYTES, stored_times, value_bytes

_GRID_SHARE = 0.35  # of the allowance, which one step of int16 may take; beyond that, rotations stay floats
_SPARSEST = 5  # samples to a key, for a track that is to follow its ancestors' errors


def can_compensate(track: Track, samples: int) -> bool:
    """Whether the track has keys enough to make up for its ancestors' errors."""
    return (
        track.channel == "rotation" and track.interpolation == "linear" and _SPARSEST * len(track.times) > samples > 2
    )


class Thinner:
    """Thins the tracks of one clip, and remembers their key times, which later tracks can share for nothing."""

    def __init__(self, skeleton: Skeleton, frames: Floats, times: Floats) -> None:
        self._skeleton, self._frames, self._times = skeleton, frames, times
        self._paid = {frames.tobytes(): frames}

    def thin(self, track: Track, goal: Goal) -> tuple[Track | None, Floats]:
        """The new track, or None if it may rest, and its values (time, n) at the sample times."""
        middle, at_rest = _middle(track, goal.values), rest_value(self._skeleton, track)
        if goal.is_met(middle):
            return (None, at_rest) if goal.is_met(at_rest) else (held(track, middle), middle)
        choices = [track]
        if np.diff(track.times.astype(np.float32)).all():  # one that jumps is left as its author made it
            choices += self._straight(track, goal)
            if track.tangents is not None:
                choices.append(self._curved(track, track.tangents, goal.granting(goal.values)))
        best = min(choices, key=self._cost)
        self._paid[best.times.tobytes()] = best.times
        return best, self._sampled(best)

    def _straight(self, track: Track, goal: Goal) -> list[Track]:
        """Ways to meet the goal with straight lines, or with steps for a track of steps."""
        ideal = self._ideal(track, goal)
        grid = GRID if track.channel == "rotation" and 2 * goal.lever() / GRID <= _GRID_SHARE else 0
        keys = track.times
        if track.interpolation == "cubic":
            spots = np.union1d(self._frames, self._times[::2])  # the other samples check the lines between them
            keys = spots[(spots >= keys[0]) & (spots <= keys[-1])]
        full = self._through(track, keys, ideal, grid)
        values = self._sampled(full)
        goal = goal.granting(goal.values if track.interpolation == "cubic" else values)
        if track.interpolation == "cubic" and not goal.is_met(values):  # straight lines cannot follow it
            return []
        own = self._fewest(full, ideal, goal, grid)
        return [full, own, *self._on_paid_times(own, ideal, goal, grid)]

    def _curved(self, track: Track, tangents: Floats, goal: Goal) -> Track:
        """A cubic track less the keys that it can spare. Every other key is tried at once: their spans are apart."""

        def with_only(keys: Ints) -> Track:
            return replace(track, times=track.times[keys], values=track.values[keys], tangents=tangents[keys])

        kept = np.arange(len(track.times))
        for sweep in range(2 * len(kept).bit_length()):
            tried = kept[1 + sweep % 2 : -1 : 2]
            others = np.setdiff1d(kept, tried)
            too_far = (goal.errors(self._sampled(with_only(others))) > goal.limits).any(1)
            spoilt = np.searchsorted(track.times[others], self._times[too_far])
            kept = np.union1d(others, tried[np.isin(np.searchsorted(others, tried), spoilt)])
        return with_only(kept)

    def _ideal(self, track: Track, goal: Goal) -> Floats:
        """(time, n) what the keys aim at. The ends stay as they are, so a cycle stays closed."""
        if track.channel != "rotation":
            return goal.values.copy()
        ideal = goal.values.copy()
        if can_compensate(track, len(self._times)):
            inner = (self._times > track.times[0]) & (self._times < track.times[-1])
            ideal[inner] = goal.best_rotations()[inner]
        return quaternion.continuous(vector.normalize(ideal))

    def _through(self, track: Track, keys: Floats, ideal: Floats, grid: int) -> Track:
        from supple.motion.reduction import kernels

        values = ideal[self._rows(keys)]
        values[[0, -1]] = track.values[[0, -1]]
        if track.channel == "rotation":
            values = quaternion.continuous(values)
            kernels.snap_rotations(values, grid)
        return Track(track.channel, track.target, keys, values, "step" if track.interpolation == "step" else "linear")

    def _fewest(self, track: Track, ideal: Floats, goal: Goal, grid: int) -> Track:
        from supple.motion.reduction import kernels

        count, width = track.values.shape
        padding = ((0, 0), (0, 4 - width))
        arrays = goal.parent, goal.wanted, goal.local, goal.balls, goal.limits
        scene = tuple(frozen(array, np.float64) for array in arrays)
        keys = frozen(self._rows(track.times), np.int64), stored_times(track.times, track.interpolation)
        form = COLUMNS[track.channel].start, int(track.interpolation == "step"), grid
        values = np.pad(track.values.astype(np.float64), padding)
        links = np.column_stack([np.arange(count) - 1, np.arange(count) + 1])
        curve = self._times, frozen(np.pad(ideal, padding), np.float64), *keys
        kernels.thin(scene, curve, form, values, links, np.zeros(count), np.empty(len(self._times)))
        kept = links[:, 1] >= 0
        return Track(track.channel, track.target, track.times[kept], values[kept, :width], track.interpolation)

    def _on_paid_times(self, own: Track, ideal: Floats, goal: Goal, grid: int) -> list[Track]:
        """The track on another's key times, if it meets the goal there and that is cheaper than its own."""
        most = self._cost(own) / value_bytes([own]) * len(own.times)
        ends = own.times[[0, -1]]
        loans = [t for t in self._paid.values() if len(own.times) <= len(t) < most and (t[[0, -1]] == ends).all()]
        if not loans:
            return []
        borrowed = self._through(own, max(loans, key=len), ideal, grid)
        return [borrowed] if goal.is_met(self._sampled(borrowed)) else []

    def _cost(self, track: Track) -> int:
        return value_bytes([track]) + (0 if track.times.tobytes() in self._paid else TIME_BYTES * len(track.times))

    def _rows(self, keys: Floats) -> Ints:
        return np.searchsorted(self._times, keys)

    def _sampled(self, track: Track) -> Floats:
        times = stored_times(track.times, track.interpolation)
        table = KeyTable.pack([trusted(Track, **vars(track) | {"target": 0, "times": times})])
        return table.sample(self._times, track.values[0]).astype(np.float64)


def _middle(track: Track, values: Floats) -> Floats:
    if track.channel == "rotation":
        values = quaternion.continuous(values)
    middle: Floats = (values.min(0) + values.max(0)) / 2
    if track.channel == "rotation":
        middle = vector.normalize(middle) if vector.length(middle) > 0.5 else values[0]
    return middle.astype(np.float32)
