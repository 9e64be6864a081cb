"""A clip as even frames and back, and the arithmetic of whole poses."""

from dataclasses import replace

import numpy as np

from supple.errors import warn
from supple.formats.gltf.carried import ClipData
from supple.maths import quaternion
from supple.maths.arrays import Floats
from supple.model import Clip, Pose
from supple.model.clip import frame_times, keyed
from supple.model.posing import replaced


def frames_of(clip: Clip, fps: float | None = None) -> tuple[Floats, Pose]:
    """The times of the clip's own frames, or of `fps` a second, and its poses at them."""
    times = frame_times(clip.duration, fps or clip.fps)
    return times, clip.sample(times)


def rekeyed(clip: Clip, times: Floats, poses: Pose) -> Clip:
    """`clip` with these keys in place of its own."""
    return replace(clip, tracks=keyed(times, poses, clip.name).tracks)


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
