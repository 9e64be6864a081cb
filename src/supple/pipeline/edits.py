"""The clip edits that commands offer, and the order in which they are made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from supple import motion
from supple.model import Character, Clip, Clips


@dataclass(frozen=True, kw_only=True)
class Edits:
    """Each field is the argument of the function in `supple.motion` that it names; None or False leaves it out.

    Attributes:
        foot_lock: None locks the feet only where another edit has moved them, or in retargeting.
        tolerance: for `reduce`, in metres.
    """

    trim: tuple[float, float | None] | None = None
    smooth: float | None = None
    exaggerate: float | None = None
    mirror: bool = False
    loop: bool = False
    join: bool = False
    foot_lock: bool | None = None
    speed: float | None = None
    in_place: bool = False
    fps: float | None = None
    tolerance: float | None = None


def edited(character: Character, edits: Edits) -> Character:
    """`character` with every clip edited."""
    clips = [prepared(clip, edits, character) for clip in character.clips]
    if edits.foot_lock:
        clips = [motion.foot_lock(clip, character) for clip in clips]
    return replace(character, clips=Clips(finished(clips, edits, character)))


def prepared(clip: Clip, edits: Edits, character: Character | None) -> Clip:
    """The edits that come before retargeting. With no `character` that is to follow, and will lock the feet."""
    if edits.trim:
        clip = motion.trim(clip, *edits.trim)
    if edits.smooth is not None:
        clip = motion.smooth(clip, edits.smooth)
    if edits.exaggerate is not None:
        clip = motion.exaggerate(clip, edits.exaggerate)
    if edits.mirror:
        clip = motion.mirror(clip)
    if edits.loop:
        clip = motion.loop(clip, character, foot_lock=character is not None and edits.foot_lock is None)
    return clip


def finished(clips: Sequence[Clip], edits: Edits, character: Character) -> list[Clip]:
    """The edits that come after it, of clips that fit `character`."""
    if edits.join and len(clips) > 1:
        joined = motion.join(*clips)
        clips = [motion.retarget(joined, character, foot_lock=edits.foot_lock is not False)]
    return [_finished(clip, edits, character) for clip in clips]


def _finished(clip: Clip, edits: Edits, character: Character) -> Clip:
    if edits.speed is not None:
        clip = motion.retime(clip, edits.speed)
    if edits.in_place:
        clip = motion.in_place(clip)
    if edits.fps is not None:
        clip = motion.resample(clip, edits.fps)
    return clip if edits.tolerance is None else motion.reduce(clip, edits.tolerance, character)
