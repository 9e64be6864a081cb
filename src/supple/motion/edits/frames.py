"""A clip as even frames and back, and the arithmetic of whole poses."""

import functools
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Concatenate, ParamSpec

import numpy as np

from supple.errors import InvalidValueError, warn
from supple.formats.gltf.carried import ClipData
from supple.maths import quaternion
from supple.maths.arrays import Floats
from supple.model import Clip, Pose, Track
from supple.model.clip import frame_times, keyed, with_key_times
from supple.model.posing import replaced

Rest = ParamSpec("Rest")


def edit(function: Callable[Concatenate[Clip, Rest], Clip]) -> Callable[Concatenate[Clip, Rest], Clip]:
    """Marks a public edit, whose first argument is checked to be a clip."""

    @functools.wraps(function)
    def checked(clip: Clip, /, *arguments: Rest.args, **options: Rest.kwargs) -> Clip:
        if not isinstance(clip, Clip):
            raise InvalidValueError(f"{function.__name__} takes a Clip, such as character.clips[0], not {clip!r}")
        return function(clip, *arguments, **options)

    return checked


def keys_of(clip: Clip) -> tuple[Floats, Pose]:
    """As `frames_of`, with any keys that lie between the frames."""
    times = with_key_times(frame_times(clip.duration, clip.fps), clip)
    return times, clip.sample(times)


def frames_of(clip: Clip, fps: float | None = None) -> tuple[Floats, Pose]:
    """The times of the clip's own frames, or of `fps` a second, and its poses at them."""
    times = frame_times(clip.duration, fps or clip.fps)
    return times, clip.sample(times)


def rekeyed(clip: Clip, times: Floats, poses: Pose, moved: Collection[int] | None = None) -> Clip:
    """`clip` with these keys in place of its own; or only of those that place and turn the `moved` joints."""

    def is_new(track: Track) -> bool:
        return moved is None or (track.channel in ("translation", "rotation") and track.target in moved)

    every = keyed(times, poses, clip.name).tracks
    tracks = [*(track for track in clip.tracks if not is_new(track)), *filter(is_new, every)]
    return replace(clip, tracks=tracks if any(track.times[-1] >= times[-1] for track in tracks) else every)


def off_its_clock(clip: Clip) -> Clip:
    """`clip` without the keys that ride along from its file uninterpreted, and so cannot follow a change of timing."""
    if timed := [name for name, data in clip.carried.items() if isinstance(data, ClipData) and data.others]:
        warn(
            f"dropped from clip {clip.name!r} its channels for materials, cameras and the like, which cannot be retimed"
        )
    return replace(clip, carried={name: data for name, data in clip.carried.items() if name not in timed})


def difference(before: Pose, after: Pose) -> Floats:
    """(..., n): the change of every local value, with rotations as rotation vectors."""
    turns = quaternion.to_rotation_vector(quaternion.change(before.rotations, after.rotations))
    joints = np.concatenate([after.translations - before.translations, turns, after.scales - before.scales], axis=-1)
    weights = after.weights - before.weights
    return np.concatenate([joints.reshape(*weights.shape[:-1], -1), weights], axis=-1)


def changed(pose: Pose, change: Floats) -> Pose:
    """`pose` plus a `difference` (..., n)."""
    count, shape = len(pose.skeleton), np.broadcast_shapes(pose.shape, change.shape[:-1])
    shifts, turns, growth = np.split(change[..., : 9 * count].reshape(*change.shape[:-1], count, 9), 3, axis=-1)
    rotations = quaternion.multiply(quaternion.from_rotation_vector(turns), pose.rotations)
    return replaced(
        pose,
        shape,
        translations=pose.translations + shifts,
        rotations=np.where(np.abs(turns).max(-1, keepdims=True) > 1e-7, rotations, pose.rotations),
        scales=pose.scales + growth,
        weights=pose.weights + change[..., 9 * count :],
    )


def coasting(seconds: Floats, window: float) -> Floats:
    """(n, 1): a bump that leaves 0 with a slope of 1, and is gone after `window`."""
    bump: Floats = seconds * np.maximum(1 - seconds / max(window, 1e-9), 0) ** 2
    return bump[:, None]
