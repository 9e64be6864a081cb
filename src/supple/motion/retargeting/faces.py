"""Morph weights, expressions and gaze, from one face to another."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from supple.errors import warn
from supple.maths import quaternion, vector
from supple.maths.arrays import Floats
from supple.model import Clip, Gaze, Pose, Skeleton, Track
from supple.model.anatomy import Anatomy
from supple.model.clip import keyed, with_key_times
from supple.model.face import FULL_LOOK, LOOKS, yaw_and_pitch
from supple.motion.performance import key_grid

_EYES = ("leftEye", "rightEye")

# For a character that does not say how it looks about. Eyes follow a gaze as far as a person's do with ease.
_SIDEWAYS, _UPWARD, _LOOK = (np.radians(35),) * 2, (np.radians(25),) * 2, (FULL_LOOK, 1.0)
_BY_EYES = Gaze(inward=_SIDEWAYS, outward=_SIDEWAYS, down=_SIDEWAYS, up=_UPWARD)
_BY_EXPRESSIONS = Gaze(inward=_LOOK, outward=_LOOK, down=_LOOK, up=_LOOK, by_expressions=True)


def moves_only_a_face(clip: Clip) -> bool:
    """Whether all that `clip` keys is expressions and gaze, so that it needs no body on either side."""
    return 0 < len(_cues(clip)) == len(clip.tracks)


def with_face(body: Clip, source: Clip, anatomy: Callable[[], Anatomy | None]) -> Clip:
    """`body`, which was retargeted from `source`, with the source's face. `anatomy` is asked for only to find eyes."""
    ours, theirs = body.skeleton, source.skeleton
    cues = {} if ours.morph_names == theirs.morph_names else _cues(source)
    gazing = {name for name in LOOKS if name in cues}
    rig = anatomy() if gazing else None
    eyes = [rig.joints[eye] for eye in _EYES] if rig and all(eye in rig.joints for eye in _EYES) else []
    gaze = ours.gaze or (_BY_EYES if eyes else _BY_EXPRESSIONS)
    eyes = [] if gaze.by_expressions else eyes
    asked = {name for name in cues if _shows(ours, name)}.difference(gazing)
    seen = [name for name in LOOKS if gazing and gaze.by_expressions and _shows(ours, name)]
    used = asked | (gazing if eyes or seen else set())

    morphs = {name: i for i, name in enumerate(ours.morph_names)}
    tracks = [track for track in body.tracks if track.channel != "weight"]
    for track in source.tracks:
        if track.channel == "weight" and (name := theirs.morph_names[track.target]) in morphs and name not in used:
            tracks.append(replace(track, target=morphs[name]))
    body = replace(body, tracks=tracks)
    if ours.expressions and (lost := [name for name in cues if name not in used and name not in morphs]):
        what = dict.fromkeys("its gaze" if name in LOOKS else repr(name) for name in lost)
        warn(f"dropped {', '.join(what):.200} from clip {source.name!r}: the character has no morphs or eyes for that")
    if not used:
        return body

    times = with_key_times(key_grid(source), source)
    given = Clip(theirs, list(cues.values())).sample(times).weights
    weights = {name: given[:, track.target] for name, track in cues.items()}
    shown, pose = {name: weights[name] for name in cues if name in asked}, body.sample(times)
    if seen:
        spans = dict(zip(LOOKS, (gaze.outward, gaze.outward, gaze.down, gaze.up), strict=True))
        yaw, pitch = yaw_and_pitch(weights)
        angles = dict(zip(LOOKS, (yaw, -yaw, pitch, -pitch), strict=True))
        shown |= {name: _mapped(angles[name], spans[name]) for name in seen}
    elif rig and eyes:
        pose = _looking(pose, rig, eyes, gaze, weights)
    moved = {("weight", morphs[morph]) for name in shown for morph in ours.expressions[name].morphs}
    return _rekeyed(body, times, pose.with_expressions(shown), moved | {("rotation", eye) for eye in eyes})


def _cues(clip: Clip) -> dict[str, Track]:
    """The tracks of the morphs that stand for whole expressions, being all that an expression of their name moves."""
    skeleton = clip.skeleton
    tracks = {skeleton.morph_names[track.target]: track for track in clip.tracks if track.channel == "weight"}
    return {
        name: tracks[name] for name, mix in skeleton.expressions.items() if name in tracks and mix.morphs == {name: 1}
    }


def _shows(skeleton: Skeleton, expression: str) -> bool:
    return expression in skeleton.expressions and bool(skeleton.expressions[expression].morphs)


def _mapped(angle: Floats, span: tuple[float, float]) -> Floats:
    """What the positive part of a gaze's `angle` gives."""
    most, given = span
    return np.clip(angle / max(most, 1e-6), 0, 1) * given


def _looking(pose: Pose, rig: Anatomy, eyes: list[int], gaze: Gaze, weights: Mapping[str, Floats]) -> Pose:
    yaw, pitch = yaw_and_pitch(weights)
    down = _mapped(pitch, gaze.down) - _mapped(-pitch, gaze.up)
    for eye, side in zip(eyes, (1, -1), strict=True):
        left = side * (_mapped(side * yaw, gaze.outward) - _mapped(-side * yaw, gaze.inward))
        turn = quaternion.from_euler(vector.stack(left, down, 0 * left), "YXZ")
        own = quaternion.relative(rig.t_pose[eye], quaternion.multiply(turn, rig.t_pose[eye]))
        own = own * pose.skeleton._mirroring[eye]
        pose = pose.with_joint(eye, rotation=quaternion.multiply(pose.skeleton.rotations[eye], own))
    return pose


def _rekeyed(clip: Clip, times: Floats, pose: Pose, moved: set[tuple[str, int]]) -> Clip:
    """`clip` with its `moved` channels keyed afresh from `pose` (frame,)."""
    kept = [track for track in clip.tracks if (track.channel, track.target) not in moved]
    new = keyed(times, pose, clip.name).tracks
    return replace(clip, tracks=kept + [track for track in new if (track.channel, track.target) in moved or not kept])
