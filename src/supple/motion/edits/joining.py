"""Clips end to end."""

from dataclasses import replace

import numpy as np

from supple.errors import InvalidValueError
from supple.maths import curves
from supple.maths.arrays import Floats, checked
from supple.model import Clip, Event, Pose
from supple.model.clip import keyed
from supple.model.pose import require_fit
from supple.model.posing import orientations_of, oriented, positioned, replaced
from supple.motion.edits.frames import changed, coasting, difference, frames_of, off_its_clock
from supple.motion.edits.travel import body_joint, ground_track, in_place, movers, with_travel
from supple.motion.performance import without_calibration


def join(*clips: Clip, blend: float = 0.4) -> Clip:
    """One clip that plays them all in turn, each starting where the last left off and facing as it did.

    Its duration is the sum of theirs. Around each seam, over `blend` seconds, both are eased toward each other.
    """
    if not clips or not all(isinstance(clip, Clip) for clip in clips):
        raise InvalidValueError("join takes one Clip or more, as in join(walk, run)")
    if (blend := float(checked("blend", blend, (), np.float64))) < 0:
        raise InvalidValueError(f"blend must be 0 seconds or more, not {blend:g}")
    skeleton, fps = clips[0].skeleton, max(clip.fps for clip in clips)
    for clip in clips:
        require_fit(clip.skeleton, skeleton, f"clip {clip.name!r}")
    sampled = (
        frames_of(with_travel(replace(off_its_clock(without_calibration(clip)), skeleton=skeleton)), fps)
        for clip in clips
    )
    times, parts = map(list, zip(*sampled, strict=True))
    parts, carried = _on_the_body(parts)
    for i in range(1, len(parts)):
        placed = (ground_track(parts[i - 1])[-1] @ ground_track(parts[i])[0].inverse()).carry(parts[i], carried)
        parts[i - 1], parts[i] = _eased(parts[i - 1], times[i - 1], placed, times[i], blend / 2)
    starts = np.cumsum([0, *(clip.duration for clip in clips[:-1])])
    joined = keyed(
        np.concatenate([times[0], *(start + own[1:] for start, own in zip(starts[1:], times[1:], strict=True))]),
        _concatenated([parts[0], *(part[1:] for part in parts[1:])]),
        "+".join(clip.name for clip in clips),
    )
    events = [Event(start + e.time, e.name) for start, clip in zip(starts, clips, strict=True) for e in clip.events]
    joined = replace(joined, events=events)
    return in_place(joined) if all(clip.root_motion for clip in clips) else joined


def _on_the_body(parts: list[Pose]) -> tuple[list[Pose], list[int]]:
    """The same poses with the bones above the body at rest, so that the same joints carry all; and those joints."""
    everything = _concatenated(parts)
    skeleton, tops = everything.skeleton, movers(everything)
    above = [
        joint for joint in skeleton.ancestors(body_joint(skeleton)) if {joint, *skeleton.ancestors(joint)} & {*tops}
    ]
    riders = sorted({*tops, *(child for joint in above for child in skeleton.children(joint))} - {*above})
    out = []
    for part in parts:
        translations, rotations = part.translations.copy(), part.rotations.copy()
        translations[:, above], rotations[:, above] = skeleton.offsets[above], skeleton.rotations[above]
        level = oriented(replaced(part, translations=translations, rotations=rotations), orientations_of(part, riders))
        out.append(positioned(level, dict(zip(riders, part.positions(riders).swapaxes(0, 1), strict=True))))
    return out, riders


def _eased(first: Pose, first_times: Floats, second: Pose, second_times: Floats, window: float) -> tuple[Pose, Pose]:
    """Each goes half way to meet the other, in pose and in velocity."""
    if not window:
        return first, second
    gap = difference(first[-1], second[0]) / 2
    kink = (_velocity(second[:2], second_times[:2]) - _velocity(first[-2:], first_times[-2:])) / 2

    def eased(poses: Pose, seconds: Floats, toward: float) -> Pose:
        span = max(min(window, float(seconds.max())), 1e-9)
        return changed(
            poses, toward * gap * curves.smoothstep(seconds, span, 0)[:, None] - kink * coasting(seconds, span)
        )

    return eased(first, first_times[-1] - first_times, 1), eased(second, second_times, -1)


def _velocity(poses: Pose, times: Floats) -> Floats:
    velocity: Floats = difference(poses[0], poses[-1]) / max(times[-1] - times[0], 1e-9)
    return velocity


def _concatenated(parts: list[Pose]) -> Pose:
    names = "translations", "rotations", "scales", "weights"
    arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
    return replaced(parts[0], (len(arrays["weights"]),), **arrays)
