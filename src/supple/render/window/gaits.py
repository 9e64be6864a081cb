"""The clips with which a bare character stands, walks and runs."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from supple.graph import Blend1D
from supple.graph.motion import Motion
from supple.maths import vector
from supple.maths.arrays import Floats
from supple.model import Character, Clip, Trajectory
from supple.model.roles import is_humanoid
from supple.motion import gaits, retarget
from supple.motion.edits.travel import is_cycle

_NAMES = {"idle": ("idle", "stand"), "walk": ("walk",), "run": ("run", "jog", "sprint")}
_SLOWEST = 0.05  # of its size, a second
_LOW = 0.015  # of its size: a joint this near its lowest is on the ground
_LOOKS = 60


@dataclass(frozen=True, eq=False)
class Gaits:
    """What walks a character about.

    Attributes:
        blend: by the parameter "speed".
        speed: metres a second, walking; and likewise `run_speed`.
        course: the heading along which it goes, in its own space.
    """

    blend: Blend1D
    speed: float
    run_speed: float
    course: float

    @staticmethod
    def of(character: Character, size: float) -> Gaits | None:
        """Its own by name, or else for a humanoid the built-in ones. None if it has no way to walk."""
        walk, velocity = _travelling(character, "walk", size)
        if walk is None:
            return None
        run, faster = _travelling(character, "run", size)
        idle = next(iter(_candidates(character, "idle")), None) or Clip(character.skeleton, (), name="rest")
        speed, run_speed = float(vector.length(velocity)), float(vector.length(faster))
        samples = {0.0: idle, speed: walk} | ({run_speed: run} if run is not None and run_speed > speed else {})
        return Gaits(Blend1D("speed", samples), speed, max(samples), math.atan2(velocity[0], velocity[2]))


def _candidates(character: Character, gait: str) -> Iterator[Clip]:
    """The plainest name first: "walk" before "walk_backwards". A humanoid's take that is no cycle is passed over."""
    humanoid = is_humanoid(character.skeleton.humanoid)
    for clip in sorted(character.clips, key=lambda clip: len(clip.name)):
        words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", clip.name)
        is_named = any(word.lower().startswith(_NAMES[gait]) for word in words)
        if is_named and clip.duration and (not humanoid or is_cycle(clip.sample([0, clip.duration]))):
            yield clip
    if humanoid:
        yield retarget(getattr(gaits, gait)(), character)


def _travelling(character: Character, gait: str, size: float) -> tuple[Clip | None, Floats]:
    """The first clip of a `gait` that gets anywhere, and its velocity (3,)."""
    for clip in _candidates(character, gait):
        velocity = Motion.of(clip, {"x", "z", "turn"}).travel.translation[-1] / clip.duration
        if vector.length(velocity) > _SLOWEST * size:
            return clip, velocity
        if vector.length(velocity := _treadmill(clip, size)) > _SLOWEST * size:
            travel = Trajectory([0, clip.duration], [np.zeros(3), velocity * clip.duration])
            return replace(clip, root_motion=travel), velocity
    return None, np.zeros(3)


def _treadmill(clip: Clip, size: float) -> Floats:
    """(3,): the velocity of a cycle made on the spot, which is that of whatever treads the ground, reversed."""
    places = clip.sample(np.linspace(0, clip.duration, _LOOKS + 1)).positions().astype(np.float64)
    places = places[:, np.ptp(places * vector.LEVEL, axis=0).max(1) > _SLOWEST * size]
    if not places.size:
        return np.zeros(3)
    heights = (places[1:, :, 1] + places[:-1, :, 1]) / 2
    lowest = heights.min(0)
    treads = (heights < lowest + _LOW * size) & (lowest < lowest.min() + 2 * _LOW * size)
    return np.asarray(-np.median(np.diff(places, axis=0)[treads], axis=0) * vector.LEVEL * _LOOKS / clip.duration)
