"""The clips of a graph as dense tables, joints innermost."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from supple.graph import layout as at
from supple.graph.motion import Motion
from supple.maths import quaternion
from supple.maths.arrays import LANES, Floats
from supple.model import Pose, Skeleton
from supple.model.posing import replaced


def padded(count: int) -> int:
    """`count` rounded up to whole vectors."""
    return -(-count // LANES) * LANES


def pose_rows(poses: Pose) -> Floats:
    """(frame, pose row), with the quaternions' signs continuous in time."""
    frames, joints, morphs = len(poses), len(poses.skeleton), poses.weights.shape[-1]
    local = np.zeros((frames, padded(joints), 10), np.float32)
    local[..., 3] = 1
    local[:, :joints] = np.concatenate(
        [quaternion.continuous(poses.rotations), poses.translations, poses.scales], axis=-1
    )
    blocks = local.reshape(frames, -1, LANES, 10).swapaxes(2, 3).reshape(frames, -1)
    return np.hstack([blocks, np.pad(poses.weights, ((0, 0), (0, padded(morphs) - morphs)))])


def difference(motion: Motion, reference: Pose) -> Motion:
    """What must be added to `reference`, one pose or one for each frame, to give the motion's poses."""
    poses = motion.poses
    numbers = {name: getattr(poses, name) - getattr(reference, name) for name in ("translations", "scales", "weights")}
    turns = quaternion.relative(reference.rotations, poses.rotations)
    return replace(motion, poses=replaced(poses, None, rotations=turns, **numbers))


class Tables:
    """Collects entries, and lays them end to end."""

    def __init__(self, skeleton: Skeleton) -> None:
        self.width = 10 * padded(len(skeleton)) + padded(len(skeleton.morph_names))
        self.entries: list[dict[str, float]] = []
        self.markers: list[float] = []
        self.event_times: list[float] = []
        self.event_names: list[str] = []
        self.played: list[Motion] = []  # by each entry
        self._motions: list[Motion] = []
        self._first_rows: dict[Motion, int] = {}
        self._row_count = 0

    def add(self, motion: Motion, loops: bool, markers: Sequence[float] = (), muted: Sequence[str] = ()) -> int:
        """The index of a new entry, without the events that are `muted`. Entries of one motion share its rows."""
        if motion not in self._first_rows:
            self._first_rows[motion], self._row_count = self._row_count, self._row_count + len(motion.poses)
            self._motions.append(motion)
        events = [event for event in motion.events if event.time <= motion.duration + 1e-5 and event.name not in muted]
        entry = {
            "row": self._first_rows[motion],
            "frames": len(motion.poses),
            "duration": motion.duration,
            "loops": loops,
        }
        entry |= {"first_marker": len(self.markers), "markers": len(markers)}
        self.entries.append(entry | {"first_event": len(self.event_times), "events": len(events)})
        self.played.append(motion)
        self.markers += [*markers, *(first + motion.duration for first in markers[:1])]
        # In a loop, an event on the last key belongs to the lap that ends there.
        self.event_times += [min(event.time, motion.duration - 1e-8 * loops) for event in events]
        self.event_names += [event.name for event in events]
        return len(self.entries) - 1

    def poses(self) -> Floats:
        """(row, pose row)."""
        table = np.empty((self._row_count, self.width), np.float32)
        for motion in self._motions:
            table[self._first_rows[motion] :][: len(motion.poses)] = pose_rows(motion.poses)
        return table

    def travel(self) -> Floats:
        """(row, TRAVEL_WIDTH)."""
        parts = [np.column_stack([m.travel.translation, m.travel.heading, m.contacts]) for m in self._motions]
        return np.concatenate([*parts, np.empty((0, at.TRAVEL_WIDTH))])
