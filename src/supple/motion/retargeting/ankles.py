"""Bringing planted legs into range without taking their soles from where they were planted."""

from collections.abc import Sequence

import numpy as np

from supple.ik import two_bone
from supple.maths import curves, quaternion
from supple.maths.arrays import Floats
from supple.maths.vector import LEFT
from supple.model import Pose
from supple.model.anatomy import Anatomy
from supple.model.posing import oriented, positioned
from supple.model.sole import Sole
from supple.model.stance import pair
from supple.motion.feet.contacts import Footing
from supple.motion.feet.legs import Legs
from supple.motion.retargeting.in_range import LEGS, in_range

_EASE = 0.02  # seconds
_TOUCHING = 0.01  # legs above a sole's lowest point


def planted_in_range(pose: Pose, anatomy: Anatomy, soles: Sequence[Sole], footing: Footing) -> Pose:
    """`pose` (frame,) with its legs nearly in range: an ankle that the foot lock bent too far raises its heel."""
    legal = in_range(pose, footing.rate, LEGS)
    if np.allclose(legal.rotations, pose.rotations, atol=1e-4):
        return legal
    moves = []
    for side, sole in enumerate(soles):
        steps, before, after = (footing.own, side), sole.points(pose), sole.points(legal)
        move = _way_back(after, before, anatomy.leg) * footing.pressed[steps][:, None]
        floor = np.minimum(footing.ground[steps] * anatomy.leg, before[..., 1].min(1))
        sunk = np.maximum(floor - after[..., 1].min(1) - move[:, 1], 0)
        move[:, 1] += curves.cover(sunk, _EASE * footing.rate) * footing.airborne[steps]
        moves.append(move)
    # Only once: raising an ankle bends the knee, which on a short leg bends the ankle again, and so on until it snaps.
    return _with_ankles_moved(legal, anatomy, np.stack(moves, axis=1))


def _way_back(points: Floats, planted: Floats, leg: float) -> Floats:
    """(frame, 3): takes the lowest of a sole's `points` (frame, point, 3) back to their places and their height."""
    lowest = points[..., 1].min(1)
    weights = np.exp((lowest[:, None] - points[..., 1]) / (_TOUCHING * leg))[..., None]
    move: Floats = ((planted - points) * weights).sum(1) / weights.sum(1)
    move[:, 1] = planted[..., 1].min(1) - lowest
    return move


def _with_ankles_moved(pose: Pose, anatomy: Anatomy, moves: Floats) -> Pose:
    legs = Legs.of(pose)
    thighs, shins, feet = (pair(pose.skeleton, part) for part in ("UpperLeg", "LowerLeg", "Foot"))
    orientations = pose.orientations(thighs + shins + feet).copy()
    hinges = quaternion.rotate(quaternion.change(anatomy.t_pose[thighs], orientations[:, :2]), LEFT)
    upper, lower = two_bone.turns(legs.hips, legs.knees, legs.ankles, legs.ankles + moves, legs.hinges(hinges))
    orientations[:, :4] = quaternion.multiply(np.hstack([upper, lower]), orientations[:, :4])
    pose = oriented(pose, dict(zip(thighs + shins + feet, orientations.swapaxes(0, 1), strict=True)))
    ankles = (
        legs.hips
        + quaternion.rotate(upper, legs.knees - legs.hips)
        + quaternion.rotate(lower, legs.ankles - legs.knees)
    )
    return positioned(pose, {foot: ankles[:, i] for i, foot in enumerate(feet) if foot in anatomy.loose_ends()})
