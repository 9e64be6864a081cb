"""Clips made ready for matching."""

import math
from dataclasses import dataclass, replace

import numpy as np

from supple.graph.matching.features import HORIZONS
from supple.graph.motion import Motion
from supple.maths.arrays import Floats
from supple.model import Clip, Placement
from supple.motion.edits.travel import is_cycle
from supple.motion.performance import without_calibration

AXES = frozenset({"x", "z", "turn"})
RATE = 60.0  # frames of the database a second

_LEAD_IN = 0.05  # seconds; a capture's first frames are often glitches
_RUN_OUT = 0.3  # seconds that must be left to play after a jump
SHORTEST = 0.4


@dataclass(frozen=True, eq=False)
class Take:
    """A motion that is played once, and the seconds from `start` up to `end` to which a jump may go."""

    name: str
    motion: Motion
    start: float
    end: float

    @staticmethod
    def of(clip: Clip) -> "Take | None":
        """None for a clip that is too short to be of use."""
        clip = without_calibration(clip)
        if clip.duration > 2 / RATE and is_cycle(clip.sample(np.linspace(0, clip.duration, 3))):
            laps = 1 + math.ceil(HORIZONS[-1] / clip.duration)
            return Take(clip.name, _repeated(Motion.of(clip, AXES), laps), 0.0, clip.duration)
        if clip.duration < SHORTEST:
            return None
        return Take(clip.name, Motion.of(clip, AXES, is_take=True), _LEAD_IN, clip.duration - _RUN_OUT)

    @property
    def times(self) -> Floats:
        """(frame,): of all its frames in the database."""
        return np.arange(int(self.motion.duration * RATE) + 1) / RATE


def _repeated(cycle: Motion, laps: int) -> Motion:
    steps = len(cycle.poses) - 1
    lap, frame = np.divmod(np.arange(laps * steps + 1), steps)
    starts = [Placement()]
    for _ in range(laps):
        starts.append(starts[-1] @ cycle.travel[-1])
    travel = Placement([s.translation for s in starts], [s.heading for s in starts])[lap] @ cycle.travel[frame]
    events = tuple(replace(e, time=e.time + i * cycle.duration) for i in range(laps) for e in cycle.events)
    return Motion(laps * cycle.duration, cycle.poses[frame], travel, cycle.contacts[frame], events, ())
