"""A VRM animation's face. The file keys each expression as a node's x, and the gaze as a node's rotation.

In the model both are morph weights, which edits and blends treat as they should: an expression has a morph of its own
name, and the gaze has the four of `face.LOOKS`.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from supple.errors import warn
from supple.formats.gltf.carried import KEY, FileData, carried_by
from supple.formats.gltf.tree import Json, dig, is_index
from supple.formats.gltf.vrm import ANIMATION
from supple.maths import quaternion, vector
from supple.maths.arrays import Floats
from supple.model import Character, Clip, Clips, Expression, Skeleton, Track
from supple.model.face import LOOKS, looks, yaw_and_pitch

_RATE, _MOST_PIECES = 29.0, 64  # into which the span between two keys of a gaze is cut: for each second, and in all


class _Controls(NamedTuple):
    """The names of the joints that hold the `expressions` and the `gaze`, and the expressions that name none."""

    expressions: dict[str, str]
    gaze: str | None
    broken: list[str]


def as_morphs(character: Character, path: Path) -> Character:
    """A character that has just been read, with the keys of its face moved from nodes to morphs."""
    if (source := carried_by(character.carried, FileData)) is None or (controls := _controls(source)) is None:
        return character
    if controls.broken:
        warn(f"{path}: left out expression {controls.broken[0]!r:.60}, which has no node of its own")
    old, names = character.skeleton, [*controls.expressions, *(LOOKS if controls.gaze else ())]
    own = set(old.morph_names)
    added = [name for name in names if name not in own]
    as_read = replace(
        old,
        morph_names=(*old.morph_names, *added),
        morph_weights=np.pad(old.morph_weights, (0, len(added))),
        expressions={**old.expressions, **{name: Expression({name: 1}) for name in names}},
    )
    skeleton = _with_gaze_at(as_read, controls, np.zeros(3))  # its place means nothing, and would count in the size
    clips = Clips(_on_morphs(replace(clip, skeleton=skeleton), controls) for clip in character.clips)
    return replace(character, skeleton=skeleton, clips=clips, carried={KEY: replace(source, skeleton=as_read)})


def as_nodes(character: Character) -> Character:
    """The reverse, for a character that came from a VRM animation and is about to be written."""
    if (source := carried_by(character.carried, FileData)) is None or (controls := _controls(source)) is None:
        return character
    place = source.skeleton.offsets[source.skeleton.index(controls.gaze or 0)]
    skeleton = _with_gaze_at(character.skeleton, controls, place)
    clips = Clips(_on_nodes(replace(clip, skeleton=skeleton), controls) for clip in character.clips)
    return replace(character, skeleton=skeleton, clips=clips)


def _with_gaze_at(skeleton: Skeleton, controls: _Controls, offset: Floats) -> Skeleton:
    if controls.gaze is None or controls.gaze not in skeleton.names or skeleton.children(controls.gaze):
        return skeleton
    offsets = skeleton.offsets.copy()
    offsets[skeleton.index(controls.gaze)] = offset
    return replace(skeleton, offsets=offsets)


def _controls(source: FileData) -> _Controls | None:
    if not isinstance(spec := dig(source.document, "extensions", ANIMATION), dict):
        return None
    free = dict(zip(source.nodes, source.skeleton.names, strict=True))
    count, bones = len(free), set(source.skeleton.humanoid.values())

    def claim(owner: Json) -> str | None:
        name = free.pop(node, None) if is_index(node := dig(owner, "node"), count) else None
        return None if name in bones else name

    groups = (dig(spec, "expressions", kind) for kind in ("custom", "preset"))
    given = {name: owner for group in groups if isinstance(group, dict) for name, owner in group.items()}
    gaze = claim(spec.get("lookAt", {}))
    joints = {name: claim(owner) for name, owner in given.items() if not (gaze and name in LOOKS)}
    found = {name: joint for name, joint in joints.items() if joint}
    return _Controls(found, gaze, [name for name in joints if name not in found])


def _on_morphs(clip: Clip, controls: _Controls) -> Clip:
    skeleton, tracks = clip.skeleton, _by_name(clip)
    morphs = {name: i for i, name in enumerate(skeleton.morph_names)}
    for name, joint in controls.expressions.items():
        if track := tracks.pop(("translation", joint), None):
            slopes = None if track.tangents is None else track.tangents[..., :1]
            tracks["weight", name] = replace(
                track, channel="weight", target=morphs[name], values=track.values[:, :1], tangents=slopes
            )
    if controls.gaze and (track := tracks.pop(("rotation", controls.gaze), None)):
        times, steps = _gaze_times(skeleton, [track]), track.interpolation == "step"
        # Alone in a skeleton, so that the other joints are not sampled with it.
        alone = Clip(Skeleton(["gaze"], [-1], np.zeros((1, 3))), [replace(track, target=0)])
        yaw, pitch, _ = quaternion.to_euler(alone.sample(times).rotations[:, 0], "YXZ").T
        for name, weights in looks(yaw, pitch).items():
            tracks["weight", name] = Track(
                "weight", morphs[name], times, weights[:, None], "step" if steps else "linear"
            )
    return replace(clip, tracks=list(tracks.values()))


def _on_nodes(clip: Clip, controls: _Controls) -> Clip:
    skeleton, tracks = clip.skeleton, _by_name(clip)
    joints = {name: i for i, name in enumerate(skeleton.names)}
    for name, joint in controls.expressions.items():
        if joint in joints and (track := tracks.pop(("weight", name), None)):
            slopes = None if track.tangents is None else track.tangents * vector.LEFT
            tracks["translation", joint] = replace(
                track, channel="translation", target=joints[joint], values=track.values * vector.LEFT, tangents=slopes
            )
    held = [name for name in LOOKS if ("weight", name) in tracks and name not in controls.expressions]
    if controls.gaze in joints and held:
        own = [tracks.pop(("weight", name)) for name in held]
        times, steps = _gaze_times(skeleton, own), all(track.interpolation == "step" for track in own)
        weights = Clip(skeleton, own).sample(times).weights
        yaw, pitch = yaw_and_pitch({name: weights[:, track.target] for name, track in zip(held, own, strict=True)})
        turns = quaternion.from_euler(vector.stack(yaw, pitch, 0 * yaw), "YXZ")
        gaze = Track("rotation", joints[controls.gaze], times, turns, "step" if steps else "linear")
        tracks["rotation", controls.gaze] = gaze
    return replace(clip, tracks=list(tracks.values()))


def _by_name(clip: Clip) -> dict[tuple[str, str], Track]:
    names: Mapping[bool, tuple[str, ...]] = {True: clip.skeleton.morph_names, False: clip.skeleton.names}
    return {(track.channel, names[track.channel == "weight"][track.target]): track for track in clip.tracks}


def _gaze_times(skeleton: Skeleton, tracks: list[Track]) -> Floats:
    """The keys' times and more between them, as yaw and pitch do not change evenly along an arc."""
    times = Clip(skeleton, tracks).times
    if all(track.interpolation == "step" for track in tracks):
        return times
    pieces = np.ceil(np.diff(times) * _RATE).clip(1, _MOST_PIECES).astype(int)
    knots = np.concatenate([[0], pieces.cumsum()])
    return np.interp(np.arange(knots[-1] + 1), knots, times)
