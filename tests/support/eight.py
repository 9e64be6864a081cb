"""Steering round a figure of eight, and measuring the result on the baked clip alone."""

import numpy as np

from support.feet import heights_and_slides

_ANGLES = np.linspace(0, 2 * np.pi, 1000, endpoint=False)
_CIRCLE = 3 * np.stack([1 - np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
EIGHT = np.concatenate([_CIRCLE, _CIRCLE * (-1, 1)])
LENGTH = 12 * np.pi


def follow(animator, speed, fps=60):
    """One lap, baked; and the share of the lap that was covered."""
    nearest = 0

    def steer(animator):
        nonlocal nearest
        place = animator.placement.translation[0, ::2]
        nearest += np.linalg.norm(EIGHT[np.arange(nearest, nearest + 50) % len(EIGHT)] - place, axis=1).argmin()
        way = EIGHT[(nearest + round((0.3 + 0.55 * speed) / LENGTH * len(EIGHT))) % len(EIGHT)] - place
        animator.params["velocity_x"], animator.params["velocity_z"] = speed * way / np.linalg.norm(way)

    return animator.bake(LENGTH / speed, fps=fps, each_step=steer), nearest / len(EIGHT)


def farthest(clip):
    """Of the hips from the path."""
    hips = clip.sample(np.arange(0, clip.duration, 0.05)).positions(["hips"])[..., ::2]
    return np.linalg.norm(hips - EIGHT, axis=-1).min(1).max()


def slides(character, clip, ground_velocity=(0, 0, 0)):
    """The speed of a sole in each thirtieth of a second that it spends within 5 mm of the floor."""
    both = [heights_and_slides(character, clip, side, 30, ground_velocity) for side in ("left", "right")]
    return np.concatenate([speeds[heights < 0.005] for heights, speeds in both])
