"""A clip's way over the ground: finding it, taking it out and putting it back."""

from dataclasses import replace

import numpy as np

from supple.maths import curves, quaternion, vector
from supple.maths.arrays import Bools
from supple.maths.vector import LEVEL, UP
from supple.model import Clip, Placement, Pose, Skeleton, Trajectory
from supple.model.roles import is_humanoid
from supple.model.stance import pair
from supple.motion.edits.frames import difference, edit, keys_of, rekeyed

_SWAY = 0.3  # seconds; quicker shifts of the body are part of the pose and not of its travel
_CLOSED = np.radians(2)


@edit
def in_place(clip: Clip) -> Clip:
    """The clip made on the spot, over the origin, with its travel kept as its `root_motion`. Its turns stay."""
    clip = with_travel(clip)
    times, poses = keys_of(clip)
    track = ground_track(poses).translation
    if is_cycle(poses):  # at an even speed, so that the seam stays closed
        share = times[:, None] / max(clip.duration, 1e-9)
        path = track[0] + share * (track[-1] - track[0])
        path += (track - path)[: max(len(times) - 1, 1)].mean(0)
        kept = [0, -1][: len(times)]
    else:
        path, kept = curves.smooth(track, _SWAY * clip.fps), list(range(len(times)))
    carried = movers(poses)
    moved = rekeyed(clip, times, Placement(-path).carry(poses, carried), carried)
    return replace(moved, root_motion=Trajectory(times[kept], path[kept]))


@edit
def with_travel(clip: Clip) -> Clip:
    """The clip with its `root_motion`, if it has one, put back into its keys."""
    if clip.root_motion is None:
        return clip
    times, poses = keys_of(clip)
    carried = movers(poses)
    return replace(
        rekeyed(clip, times, clip.root_motion.sample(times).carry(poses, carried), carried), root_motion=None
    )


def body_joint(skeleton: Skeleton) -> int:
    """The joint that stands for the whole figure: its hips, or else the last that has most of the rig below it."""
    if "hips" in skeleton.humanoid:
        return skeleton.index("hips")
    below = np.ones(len(skeleton))
    for joint in np.flatnonzero(skeleton.parents >= 0)[::-1]:
        below[skeleton.parents[joint]] += below[joint]
    joint = int(below.argmax())
    while heavy := [child for child in skeleton.children(joint) if below[child] > 0.7 * below.max()]:
        if len(skeleton.children(joint)) > 1 and np.sort(below[list(skeleton.children(joint))])[-2] > 2:
            break  # limbs part here
        if skeleton.names[heavy[0]].lower().startswith("tag_"):
            break  # a torso hangs here, from legs that have no bones
        joint = heavy[0]
    return joint


def movers(poses: Pose) -> list[int]:
    """The topmost joints that move in `poses` (frame,) or are the body's: what must be carried to carry it all."""
    skeleton = poses.skeleton
    chosen = {
        *np.flatnonzero(_moving(poses)).tolist(),
        body_joint(skeleton),
        *map(skeleton.index, skeleton.humanoid.values()),
    }
    return sorted(joint for joint in chosen if chosen.isdisjoint(skeleton.ancestors(joint)))


def ground_track(poses: Pose) -> Placement:
    """(frame,): the point of the ground under the body, and where it faces, with no wrap in the heading."""
    skeleton = poses.skeleton
    if is_humanoid(skeleton.humanoid):
        places = poses.positions(pair(skeleton, "UpperLeg") + pair(skeleton, "UpperArm")).astype(np.float64)
        across = places[:, 0] - places[:, 1] + (places[:, 2] - places[:, 3]) / 2
        return Placement(places[:, :2].mean(1) * LEVEL, np.unwrap(np.arctan2(-across[:, 2], across[:, 0])))
    body = [body_joint(skeleton)]
    turn = quaternion.change(skeleton.rest.orientations(body), poses.orientations(body))[:, 0]
    return Placement(poses.positions(body)[:, 0] * LEVEL, np.unwrap(quaternion.twist_angle(turn, UP)))


def is_cycle(poses: Pose) -> bool:
    """Whether every joint ends turned as it began, at about the height at which it began."""
    turns = difference(poses[0], poses[-1])[: 9 * len(poses.skeleton)].reshape(-1, 9)[:, 3:6]
    heights = poses[[0, -1]].positions()[..., 1]
    return bool(vector.length(turns).max() < _CLOSED and np.ptp(heights, axis=0).max() <= 0.01 * np.ptp(heights))


def _moving(poses: Pose) -> Bools:
    least = 1e-6 * np.abs(poses.translations).max()
    shifts = np.ptp(poses.translations, axis=0).max(-1) > least
    moving: Bools = shifts | (np.abs(vector.dot(poses.rotations, poses.rotations[0])).min(0) < 1 - 1e-6)
    return moving
