"""Foot locking as an edit."""

from dataclasses import replace

from supple.errors import NotHumanoidError
from supple.model import Character, Clip
from supple.model.pose import require_fit
from supple.motion.edits.frames import edit
from supple.motion.retargeting import retarget_in_detail


@edit
def foot_lock(clip: Clip, character: Character | None = None) -> Clip:
    """A humanoid's clip with its soles planted on y = 0. The `character` gives their shape; else a usual foot does."""
    character = Character(clip.skeleton) if character is None else character
    require_fit(clip.skeleton, character.skeleton, f"clip {clip.name!r}")
    result = retarget_in_detail(replace(clip, skeleton=character.skeleton), character)
    if result.footing is None:
        raise NotHumanoidError(f"cannot lock the feet of {clip.name!r}: its rig is not a humanoid; give it a map")
    return replace(result.clip, carried=clip.carried)
