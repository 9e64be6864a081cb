"""Planting a known fault in a clip, at known frames."""

import numpy as np

import supple
from supple.maths import quaternion


def resampled(clip, fps, start=0.0, end=None):
    """The clip with one key a frame, under a name that says nothing of looping."""
    times = np.arange(start, (end or clip.duration) + 1e-6, 1 / fps)
    return rebuilt(clip.sample(times), fps)


def rebuilt(pose, fps, name="clip"):
    arrays = {"translations": pose.translations, "rotations": pose.rotations, "scales": pose.scales}
    return supple.Clip.from_arrays(pose.skeleton, fps=fps, name=name, **arrays)


def changed(clip, joint, channel, change):
    """With `change` applied to one joint's values (frame, n)."""
    pose = clip.sample(np.arange(round(clip.duration * clip.fps) + 1) / clip.fps)
    values = getattr(pose, f"{channel}s")[:, clip.skeleton.index(joint)]
    return rebuilt(pose.with_joint(joint, **{channel: change(values)}), clip.fps, clip.name)


def frames_of(clip):
    return np.arange(round(clip.duration * clip.fps) + 1)


def turned(clip, joint, vectors):
    """The joint turned by rotation vectors (frame, 3), in its parent's axes."""
    return changed(clip, joint, "rotation", lambda q: quaternion.multiply(quaternion.from_rotation_vector(vectors), q))


def moved(clip, shifts):
    """The whole body moved by model-space `shifts` (frame, 3)."""
    parent = clip.skeleton.parents[clip.skeleton.index("hips")]
    axes = np.eye(3) if parent < 0 else clip.skeleton.rest.matrices()[parent, :3, :3]
    return changed(clip, "hips", "translation", lambda t: t + shifts @ np.linalg.inv(axes).T)


def plateau(clip, first, last, ease):
    """(frame,): 1 from `first` to `last`, eased in and out over `ease` frames beyond them."""
    frames = frames_of(clip)
    u = np.clip(np.minimum(frames - first, last - frames) / ease + 1, 0, 1)
    return u * u * (3 - 2 * u)
