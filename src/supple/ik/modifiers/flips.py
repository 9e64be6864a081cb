"""Easing a limb across when its answer changes sides, as an elbow's does for a goal that passes behind the shoulder.

No pose between the way over the shoulder and the way under it can reach, so the hand misses for a moment.
"""

import numpy as np

from supple.ik.chain import Chain
from supple.ik.modifiers.aims import Aim
from supple.ik.modifiers.easing import Easing
from supple.maths import curves, quaternion, vector
from supple.maths.arrays import Floats, Ints
from supple.model import Context, Pose
from supple.model.modifier import State
from supple.model.posing import replaced

_SECONDS = 0.3
_LEAST_FLIP = 0.5  # radians in one step
_GEARING = 5  # times as much as the goal, its weight and the animation moved


def blank(count: int, joints: int) -> State:
    """What `eased` remembers. A "flip" falls from 1 to 0 as the limb crosses from the rotations in "flipped_from"."""
    turns = {name: np.tile(quaternion.IDENTITY, (count, joints, 1)) for name in ("shown", "flipped_from")}
    roots = {name: np.zeros((count, 4)) for name in ("solved_root", "animated_root")}
    return turns | roots | {"last_aim": np.full((count, 4), np.nan), "flip": np.zeros(count)}


def forget(state: State, who: Ints) -> None:
    """For those whose last step says nothing about the next."""
    state["last_aim"][who], state["flip"][who] = np.nan, 0


def eased(
    state: State, rows: Ints, easing: Easing, animated: Pose, solved: Pose, aim: Aim, chain: Chain, context: Context
) -> Pose:
    """`solved` (row,), but for the limbs that are crossing. The first of the joints of `easing` is the limb's root."""
    joints, now = easing.joints, np.column_stack([aim.position / chain.reach, np.pi * aim.weight])
    cause = vector.length(now - state["last_aim"][rows]) + _turned(state["animated_root"], rows, animated, joints[0])
    flips = rows[_turned(state["solved_root"], rows, solved, joints[0]) > np.maximum(_GEARING * cause, _LEAST_FLIP)]
    state["last_aim"][rows], state["flipped_from"][flips], state["flip"][flips] = now, state["shown"][flips], 1
    state["flip"][rows] = left = np.maximum(state["flip"][rows] - context.dt / _SECONDS, 0)
    if (crossing := np.flatnonzero(left)).size:
        rotations, turns = solved.rotations.copy(), state["flipped_from"][rows[crossing]]
        rotations[crossing[:, None], joints] = _on_the_way(chain, easing, solved[crossing], turns, left[crossing])
        solved = replaced(solved, rotations=rotations)
    state["shown"][rows] = solved.rotations[:, joints]
    return solved


def _on_the_way(chain: Chain, easing: Easing, solved: Pose, turns: Floats, left: Floats) -> Floats:
    """Legal rotations (n, joint, 4) that have so much `left` of the way from these `turns` to those of `solved`."""
    rotations = solved.rotations.copy()
    rotations[:, easing.joints] = turns
    pose = easing.between(solved, replaced(solved, rotations=rotations), curves.smoothstep(left, 0, 1))
    return Pose(chain.skeleton, pose.translations, pose.rotations, pose.scales).limited().rotations[:, easing.joints]


def _turned(remembered: Floats, rows: Ints, pose: Pose, joint: int) -> Floats:
    """(row,): the angle by which a joint has turned from what is `remembered`, which is then brought up to date."""
    was, remembered[rows] = remembered[rows], pose.rotations[:, joint]
    angle: Floats = 2 * np.arccos(np.minimum(np.abs(vector.dot(was, pose.rotations[:, joint])), 1))
    return angle
