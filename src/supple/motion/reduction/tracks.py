"""The cheapest form of one joint's track that meets its goal."""

from __future__ import annotations

import numpy as np

from supple.formats.gltf.keys import GRID
from supple.maths import quaternion, vector
from supple.maths.arrays import Floats, Ints, frozen
from supple.model import Clip, Skeleton, Track
from supple.model.fields import trusted
from supple.motion.reduction.goal import COLUMNS, Goal
from supple.motion.reduction.still import held, rest_value
from supple.motion.reduction.storage import TIME_BYTES, as_stored, stored_times, value_bytes

_GRID_SHARE = 0.35  # of the allowance, which one step of int16 may take; beyond that, rotations stay floats
_SPARSEST = 5  # samples to a key, for a track that is to follow its ancestors' errors
_LOANS_TRIED = 3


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
        for value, kept in ((rest_value(self._skeleton, track), False), (_middle(track, goal.values), True)):
            if goal.is_met(value.astype(np.float64)):
                return held(track, value) if kept else None, value
        best = min([track, *self._choices(track, goal)], key=self._cost)
        self._paid[best.times.tobytes()] = best.times
        return best, self._sampled(best)

    def _choices(self, track: Track, goal: Goal) -> list[Track]:
        if (np.diff(track.times.astype(np.float32)) == 0).any():  # it jumps, and is left as its author made it
            return []
        ideal = self._ideal(track, goal)
        grid = GRID if track.channel == "rotation" and 2 * goal.lever() / GRID <= _GRID_SHARE else 0
        keys = track.times
        if track.interpolation == "cubic":
            keys = self._frames[(self._frames >= keys[0]) & (self._frames <= keys[-1])]
        full = self._through(track, keys, ideal, grid)
        values = self._sampled(full)
        goal = goal.granting(goal.values if track.interpolation == "cubic" else values)
        if not goal.is_met(values):
            return []
        own = self._fewest(full, ideal, goal, grid)
        return [full, own, *self._on_paid_times(own, ideal, goal, grid)]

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
        for times in sorted(loans, key=len)[-_LOANS_TRIED:]:
            if goal.is_met(self._sampled(borrowed := self._through(own, times, ideal, grid))):
                return [borrowed]
        return []

    def _cost(self, track: Track) -> int:
        return value_bytes([track]) + (0 if track.times.tobytes() in self._paid else TIME_BYTES * len(track.times))

    def _rows(self, keys: Floats) -> Ints:
        return np.searchsorted(self._times, keys)

    def _sampled(self, track: Track) -> Floats:
        poses = as_stored(Clip(_ONE_JOINT, [_on_first_joint(track)])).sample(self._times)
        values: Floats = getattr(poses, f"{track.channel}s")[:, 0].astype(np.float64)
        return values


_ONE_JOINT = Skeleton(["joint"], [-1], [(0, 0, 0)])


def _on_first_joint(track: Track) -> Track:
    return trusted(Track, **vars(track) | {"target": 0})


def _middle(track: Track, values: Floats) -> Floats:
    if track.channel == "rotation":
        values = quaternion.continuous(values)
    middle: Floats = (values.min(0) + values.max(0)) / 2
    if track.channel == "rotation":
        middle = vector.normalize(middle) if vector.length(middle) > 0.5 else values[0]
    return middle.astype(np.float32)
