"""The motions that a graph's clips come to, worked out once for each way in which a clip is played."""

from collections.abc import Set
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from supple.errors import InvalidValueError, unknown_name
from supple.graph import tables
from supple.graph.motion import Motion
from supple.graph.nodes import Layer, Play
from supple.graph.values import bounded, listed
from supple.maths.arrays import checked
from supple.model import Character, Clip, Pose
from supple.model.clip import keyed
from supple.model.pose import require_fit

_MODES = ("loop", "once", "ping-pong")
_PLAIN = WeakKeyDictionary[Clip, dict[object, Motion]]()  # animators often share their clips


class Library:
    """For one character, with the travel along some `axes` taken out."""

    def __init__(self, character: Character, axes: Set[str]) -> None:
        self.character, self.axes = character, axes
        self._motions: dict[object, Motion] = {}
        self.rest = Clip(character.skeleton, [], "rest")

    def clip(self, clip: Clip | str) -> Clip:
        """One of the character's clips by name, or any that fits it."""
        if isinstance(clip, str):
            return self.character.clips[clip]
        if not isinstance(clip, Clip):
            raise InvalidValueError(f"expected a Clip or the name of one, not {clip!r}")
        require_fit(clip.skeleton, self.character.skeleton, f"clip {clip.name!r}")
        return clip

    def motion(self, play: Play, additive: Layer | None = None) -> Motion:
        """What `play` plays; within an `additive` layer, its difference from that layer's reference."""
        if play.mode not in _MODES:
            raise unknown_name("mode", play.mode, _MODES)
        clip = self.clip(play.clip)
        backwards = _is_backwards(play)
        key = clip, backwards, play.mode == "ping-pong", additive
        if key not in self._motions:
            motion = self._plain(clip)
            if additive:
                motion = tables.difference(motion, self._reference(additive.reference, motion))
            motion = motion.backwards() if backwards else motion
            self._motions[key] = motion.there_and_back() if play.mode == "ping-pong" else motion
        return self._motions[key]

    def markers(self, play: Play) -> tuple[float, ...]:
        """The rising times by which a looping clip keeps step; none for any other."""
        motion = self.motion(play)
        if play.markers is None:
            return motion.markers if play.mode == "loop" else ()
        if play.mode != "loop" or not listed("markers", play.markers):
            return ()
        times = checked("markers", play.markers, (None,), np.float64)
        times = motion.duration - times[[0, *range(len(times) - 1, 0, -1)]] if _is_backwards(play) else times
        rising = times[0] + (times - times[0]) % motion.duration if motion.duration else times
        if times.min() < 0 or times.max() > motion.duration or not motion.duration or (np.diff(rising) <= 0).any():
            raise InvalidValueError(
                f"markers must go once round the clip, within its {motion.duration:.4g} s: {play.markers}"
            )
        return tuple(rising.tolist())

    def _plain(self, clip: Clip) -> Motion:
        skeleton = self.character.skeleton
        known, key = _PLAIN.setdefault(clip, {}), (skeleton, frozenset(self.axes if clip.tracks else ()))
        if key not in known:
            known[key] = Motion.of(replace(clip, skeleton=skeleton), key[1])
        return known[key]

    def _reference(self, reference: Pose | Clip | str | None, motion: Motion) -> Pose:
        if reference is None:
            return motion.poses[0]
        if isinstance(reference, Pose):
            require_fit(reference.skeleton, self.character.skeleton, "the reference pose")
            if reference.shape:
                raise InvalidValueError(f"a reference must be a single pose, not a batch of shape {reference.shape}")
            return reference
        other = self._plain(self.clip(reference))
        times = np.linspace(0, motion.duration, len(motion.poses))
        laps = np.maximum(np.ceil(times / other.duration - 1e-9) - 1, 0) if other.duration else 0
        return keyed(np.linspace(0, other.duration, len(other.poses)), other.poses, "").sample(
            times - laps * other.duration
        )


def _is_backwards(play: Play) -> bool:
    return bool(play.backwards) != (not isinstance(play.speed, str) and bounded("speed", play.speed) < 0)
