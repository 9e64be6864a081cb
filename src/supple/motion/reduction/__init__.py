"""Fewer and smaller keys, within a bound on how far the skin may move."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from supple.errors import InvalidValueError, warn
from supple.maths.arrays import Floats, positive
from supple.model import Character, Clip
from supple.model.pose import require_fit
from supple.motion.reduction.error import error_bound, errors
from supple.motion.reduction.hierarchy import thinned_joints
from supple.motion.reduction.morphs import thinned_morphs
from supple.motion.reduction.shells import Shells
from supple.motion.reduction.still import settled, with_duration
from supple.motion.reduction.storage import stored_bytes
from supple.motion.reduction.times import sample_times

_AIM = 0.97  # of the tolerance; the rest is for what the search does not see, such as a player's lax arithmetic
_PROMISE = 0.995  # of the tolerance; the rest is for float32 in whoever plays the file
_ATTEMPTS = 6
_RETREAT = 0.7  # of the allowance, around a moment at which an attempt went too far
_GENERAL_RETREAT = 0.92  # elsewhere, once that has not been enough
_MORPH_SHARE = 0.3  # of the allowance, where joints move too


def reduce(clip: Clip, tolerance: float, character: Character | None = None) -> Clip:
    """`clip` with keys dropped, refitted and quantised, so that it makes a smaller glTF file.

    No vertex of `character` moves further than `tolerance` metres at any frame of the saved file; with no mesh, no
    point 3 cm from a joint does. The duration, events and root motion are kept, and a cycle stays closed. A clip
    that cannot be made smaller comes back as it is.
    """
    tolerance = positive("the tolerance", tolerance)
    _check(clip, character)
    if not clip.tracks:
        return clip
    times, shells = sample_times(clip), Shells.around(clip, character)
    allowance = np.full(len(times), _AIM * tolerance)
    for attempt in range(_ATTEMPTS):
        reduced = _within(clip, shells, times, allowance)
        too_far = ~(error_bound(clip, reduced, shells, times) <= _PROMISE * tolerance)
        if not too_far.any():
            if stored_bytes(reduced) < stored_bytes(clip):
                return reduced
            break
        nearby = np.convolve(too_far, np.ones(4 * attempt + 3))[2 * attempt + 1 :][: len(times)] > 0
        allowance *= np.where(nearby, _RETREAT, _GENERAL_RETREAT) ** (attempt + nearby)
    if (least := float(errors(clip, clip, character).max())) > tolerance:
        warn(f"clip {clip.name!r} is not reduced: glTF's float32 key times alone move it by {1000 * least:.2g} mm")
    return clip


def _check(clip: Clip, character: Character | None) -> None:
    if not isinstance(clip, Clip):
        raise InvalidValueError(f"expected a Clip, such as character.clips[0], not {clip!r}")
    if character is not None:
        if not isinstance(character, Character):
            raise InvalidValueError(f"expected a Character to give the skin, not {character!r}")
        require_fit(clip.skeleton, character.skeleton, f"clip {clip.name!r}")


def _within(clip: Clip, shells: Shells, times: Floats, allowance: Floats) -> Clip:
    """One attempt, which aims to stay within `allowance` (time,) metres."""
    posed = any(track.channel != "weight" for track in clip.tracks)
    morphs, spent = thinned_morphs(clip, shells, times, allowance * (_MORPH_SHARE if posed else 1))
    joints = thinned_joints(settled(clip, shells, allowance.min()), clip, shells, times, allowance - spent)
    return replace(clip, tracks=with_duration([*joints, *morphs], clip))
