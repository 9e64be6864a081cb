"""Sharing the allowance among the joints.

Parents go first. Each track is thinned against the true error in model space, with its ancestors as they now are, so
it spends whatever they left. A joint also turns to make up for them, so they need care little about what is far below.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from supple.maths import transform
from supple.maths.arrays import Floats, Ints
from supple.model import Clip, Track
from supple.motion.reduction.error import world_matrices
from supple.motion.reduction.goal import COLUMNS, Goal, inverse
from supple.motion.reduction.shells import Shells
from supple.motion.reduction.storage import as_stored
from supple.motion.reduction.times import frames
from supple.motion.reduction.tracks import Thinner, can_compensate

# Shares of the allowance, found by trial on motion capture and on game characters.
_TOP_SHARE, _LOW_SHARE = 0.7, 0.9  # for what the next moving joint carries, at the top of a chain and at its end
_GROWTH = 2.0  # for each further joint that can make up for the error
_EARLY_SHARE = 0.6  # for a translation or a scale, when the same joint's rotation is still to come


def thinned_joints(clip: Clip, original: Clip, shells: Shells, times: Floats, allowance: Floats) -> list[Track]:
    """The tracks of `clip`, thinned so as to stay within `allowance` (time,) metres of `original`."""
    tree, thinner = _Tree.of(clip, len(times)), Thinner(clip.skeleton, frames(original), times)
    wanted, poses = world_matrices(original.sample(times)), as_stored(clip).sample(times)
    placed = {-1: np.broadcast_to(np.eye(4), (len(times), 4, 4))}
    tracks = {(track.target, track.channel): track for track in clip.tracks}
    for joint, parent in enumerate(clip.skeleton.parents.tolist()):
        local = np.hstack(
            [poses.translations[:, joint], poses.rotations[:, joint], poses.scales[:, joint]], dtype=float
        )
        own = [track for channel in ("translation", "scale", "rotation") if (track := tracks.get((joint, channel)))]
        if moving := [track for track in own if len(track.times) > 1]:
            balls, shares = _carried(joint, tree, shells, wanted)
            for track in moving:
                limits = allowance[:, None] * shares * (1 if track is moving[-1] else _EARLY_SHARE)
                goal = Goal(track.channel, placed[parent], wanted[joint], local, balls, limits, allowance)
                thinned, local[:, COLUMNS[track.channel]] = thinner.thin(track, goal)
                if thinned:
                    tracks[joint, track.channel] = thinned
                else:
                    del tracks[joint, track.channel]
        if clip.skeleton.children(joint):
            placed[joint] = placed[parent] @ transform.compose(*(local[:, columns] for columns in COLUMNS.values()))
    return list(tracks.values())


@dataclass(frozen=True, eq=False)
class _Tree:
    """Counts along the path from the root to each joint, itself included: joints that move, and that can compensate."""

    clip: Clip
    movers: Ints
    menders: Ints

    @staticmethod
    def of(clip: Clip, samples: int) -> _Tree:
        counts = np.zeros((len(clip.skeleton) + 1, 2), int)  # the last row is for the parent of a root
        for track in clip.tracks:
            counts[track.target] |= (len(track.times) > 1, can_compensate(track, samples))
        for joint, parent in enumerate(clip.skeleton.parents.tolist()):
            counts[joint] += counts[parent]
        return _Tree(clip, *counts.T)


def _carried(joint: int, tree: _Tree, shells: Shells, wanted: Floats) -> tuple[Floats, Floats]:
    """The balls (time, ball, 4) of the joint's subtree in its own space, and each one's share of the allowance."""
    subtree = np.array(tree.clip.skeleton.subtree(joint))
    movers, menders = tree.movers[subtree] - tree.movers[joint], tree.menders[subtree] - tree.menders[joint]
    depth = tree.movers[joint] / (tree.movers[joint] + movers.max())
    share = _TOP_SHARE + (_LOW_SHARE - _TOP_SHARE) * depth
    shares = np.where(movers == 0, 1, share * _GROWTH ** np.clip(menders - 1, 0, 4))
    relative, parts = inverse(wanted[joint]) @ wanted[subtree], []
    relative[0] = np.eye(4)  # even where the joint is scaled to nothing
    for member, rigid, matrices in zip(subtree.tolist(), movers == 0, relative, strict=True):
        parts.append(_moved(shells.tight[member] if rigid else shells.loose[member][None], matrices))
    return np.concatenate(parts, axis=1), np.repeat(shares, [part.shape[1] for part in parts])


def _moved(balls: Floats, matrices: Floats) -> Floats:
    """(time, ball, 4) for `balls` (ball, 4) under `matrices` (time, 4, 4)."""
    linear = matrices[:, :3, :3]
    centres = (linear @ balls[:, :3].T + matrices[:, :3, 3:]).swapaxes(1, 2)
    sizes = np.sqrt(np.einsum("tij,tij->t", linear, linear) / 3)
    return np.dstack([centres, np.outer(sizes, balls[:, 3])])
