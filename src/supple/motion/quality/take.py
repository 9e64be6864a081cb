"""A clip on its own frames, with each joint's motion as the distance that it moves the body."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from supple.maths import quaternion
from supple.maths.arrays import Floats
from supple.model import Clip
from supple.model.clip import frame_times
from supple.motion.quality.build import Build
from supple.motion.quality.report import Finding, Kind

_MOST_RATE = 1000.0


class Take:
    """A clip, sampled with its root motion.

    A *signal* is one joint's local rotation or translation: signal `j` is joint `j`'s rotation, and the
    translations follow. Being local, a signal shows a fault at its source and not in all that hangs from it.

    Attributes:
        times: (frame,).
        pose: (frame,).
        gains: (signal,) the metres that the body moves for a unit of each; 0 where a track steps on purpose.
    """

    def __init__(self, clip: Clip, build: Build) -> None:
        self.clip, self.build = clip, build
        self.times = frame_times(clip.duration, min(clip.fps, _MOST_RATE))
        self.rate = (len(self.times) - 1) / clip.duration if clip.duration else clip.fps
        pose = clip.sample(self.times)
        self.pose = clip.root_motion.sample(self.times).carry(pose) if clip.root_motion else pose
        self.gains = np.concatenate([build.levers, build.parent_scales * (build.levers > 0)])
        for track in clip.tracks:
            if track.interpolation == "step" and track.channel in ("rotation", "translation"):
                moves = (track.values != track.values[0]).any()
                self.gains[track.target + len(build.skeleton) * (track.channel == "translation")] *= not moves

    def __len__(self) -> int:
        return len(self.times)

    @cached_property
    def steps(self) -> Floats:
        """(frame - 1, signal, 3): each signal's move from one frame to the next, in metres."""
        rotations, translations = self.pose.rotations, self.pose.translations
        return self.moves(rotations[:-1], rotations[1:], np.diff(translations, axis=0))

    def seen(self, signal: int) -> Floats:
        """(frame - 1, n, 3): the model-space steps, in metres, of all that a signal moves.

        A fault shows in these too, unless it only twists a limb about itself or the next joint undoes it.
        """
        count = len(self.build.skeleton)
        family = [joint for joint in self.build.skeleton.subtree(signal % count) if self.build.levers[joint]]
        return self._model_steps[:, family + [joint + count for joint in family]]

    @cached_property
    def _model_steps(self) -> Floats:
        orientations = self.pose.orientations()
        turns = quaternion.to_rotation_vector(quaternion.change(orientations[:-1], orientations[1:]))
        tips = self.build.tips[:, None].astype(np.float32)
        return np.concatenate([turns * tips, np.diff(self.pose.positions(), axis=0)], axis=1)

    def moves(self, before: Floats, after: Floats, shifts: Floats) -> Floats:
        """(..., signal, 3) in metres, between rotations (..., joint, 4) and for translations' `shifts`."""
        turns = quaternion.to_rotation_vector(quaternion.change(before, after))
        moves: Floats = np.concatenate([turns, shifts], axis=-2) * self.gains[:, None].astype(np.float32)
        return moves

    def name(self, signal: int) -> str:
        """That of a signal's joint."""
        names = self.build.skeleton.names
        return names[signal % len(names)]

    def frame(self, time: float) -> int:
        """The one nearest to a time in seconds."""
        return min(round(time * self.rate), len(self) - 1)

    def finding(
        self, kind: Kind, signal: int, frames: tuple[int, int], size: float, unit: str, does: str, mend: str
    ) -> Finding:
        """A finding whose verdict is the joint's name and what it `does`."""
        joint, (first, last) = self.name(signal), map(int, frames)
        start, end = self.times[[first, last]].tolist()
        return Finding(kind, joint, first, last, start, end, float(size), unit, f"{joint} {does}", mend)
