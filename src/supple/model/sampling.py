"""A clip's tracks, packed with joints innermost so that they are sampled eight at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from supple.maths import vector
from supple.maths.arrays import LANES, Floats, Ints, frozen
from supple.model.track import INTERPOLATIONS, WIDTHS, Track


@dataclass(frozen=True, eq=False)
class KeyTable:
    """All the tracks of one channel. Tracks with the same key times and interpolation form a block.

    A block's values are (key, part, component, lane), where the parts are the value and, in a cubic block,
    the two tangents. A rotation is one lane of four components; every other number is a lane of its own.
    """

    blocks: Ints  # (block, 6): first key, keys, first value, first lane, lanes, interpolation
    times: Floats
    values: Floats  # with spare numbers at the end, so that a load of eight never leaves it
    columns: Ints  # (lane,) where each goes in a pose's flattened array
    is_rotation: bool

    @staticmethod
    def pack(tracks: Sequence[Track]) -> KeyTable:
        """From one track or more, all of one channel."""
        is_rotation, width = tracks[0].channel == "rotation", WIDTHS[tracks[0].channel]
        blocks, times, values, columns = [], [], [], list[int]()
        key_count = value_count = 0
        for group in _grouped(tracks):
            block = _block(group, is_rotation)
            keys, mode = group[0].times, INTERPOLATIONS.index(group[0].interpolation)
            blocks.append((key_count, len(keys), value_count, len(columns), block.shape[-1], mode))
            columns += [track.target * width + i for track in group for i in range(1 if is_rotation else width)]
            times.append(keys)
            values.append(block.ravel())
            key_count, value_count = key_count + len(keys), value_count + block.size
        return KeyTable(
            frozen(blocks, np.int64),
            frozen(np.concatenate(times), np.float64),
            frozen(np.concatenate([*values, np.ones(LANES, np.float32)]), np.float32),
            frozen(columns, np.int64),
            is_rotation,
        )

    def sample(self, times: Floats, rest: Floats) -> Floats:
        """(time, *rest.shape): `rest` with the animated values at finite `times` (time,) written over it."""
        from supple.model import sampling_kernels

        out = np.empty((len(times), rest.size), np.float32)
        kernel = sampling_kernels.sample_rotations if self.is_rotation else sampling_kernels.sample_numbers
        table = self.blocks, self.times, self.values, self.columns
        kernel(*table, frozen(times, np.float64), frozen(rest.ravel(), np.float32), out)
        return out.reshape(len(times), *rest.shape)


def _grouped(tracks: Sequence[Track]) -> list[list[Track]]:
    groups: dict[tuple[str, bytes], list[Track]] = {}
    spelled: dict[int, bytes] = {}  # most tracks share one array of times
    for track in tracks:
        if id(track.times) not in spelled:
            spelled[id(track.times)] = track.times.tobytes()
        groups.setdefault((track.interpolation, spelled[id(track.times)]), []).append(track)
    return list(groups.values())


def _block(group: list[Track], is_rotation: bool) -> Floats:
    parts = np.stack([track.values for track in group], axis=1)[:, None]  # (key, part, track, component)
    if tangents := [track.tangents for track in group if track.tangents is not None]:
        parts = np.concatenate([parts, np.stack(tangents, axis=2)], axis=1)
    elif is_rotation:
        parts = vector.normalize(parts)
    return parts.swapaxes(2, 3) if is_rotation else parts.reshape(*parts.shape[:2], 1, -1)
