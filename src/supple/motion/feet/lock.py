"""Planting a character's soles where a performance's feet were planted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from supple.ik import two_bone
from supple.maths import curves, quaternion, vector
from supple.maths.arrays import Bools, Floats
from supple.maths.vector import LEFT, LEVEL, UP
from supple.model import Pose
from supple.model.posing import oriented, positioned, shifted
from supple.model.roles import SIDES
from supple.motion.body.anatomy import Anatomy
from supple.motion.body.stance import pair
from supple.motion.feet.contacts import Footing
from supple.motion.feet.roll import rolled
from supple.motion.feet.sole import Sole, slips

_PASSES = 2  # a sole's skin may follow the shin a little, so it is measured again once the leg has moved
_FADE, _SETTLE = 0.6, 0.2  # seconds in which a lifted foot loses its correction, and that correction's speed
_FOOT_BLUR, _HIP_BLUR = 0.03, 0.05  # seconds
_MOST_PULL = 0.3  # legs; a foot that really glides is let go beyond this
_FREE_STRETCH, _MOST_STRETCH = 0.6, 0.95  # of the way from the source's reach to a straight leg


@dataclass(frozen=True, eq=False)
class _Legs:
    """Both legs before planting, in model space. Arrays are (step, side, ...)."""

    hips: Floats
    knees: Floats
    ankles: Floats

    @property
    def reach(self) -> Floats:
        return vector.length(self.ankles - self.hips)

    def stretched(self, share: float) -> Floats:
        """The reach that lies this `share` of the way to straight."""
        straight = vector.length(self.knees - self.hips) + vector.length(self.ankles - self.knees)
        return self.reach + share * (straight - self.reach)


def lock_feet(pose: Pose, anatomy: Anatomy, soles: Sequence[Sole], footing: Footing) -> Pose:
    """`pose` (frame,) with its soles still and on the ground wherever `footing` has them planted."""
    pose = pose[footing.frames]
    skeleton = anatomy.skeleton
    thighs, shins, feet = (pair(skeleton, part) for part in ("UpperLeg", "LowerLeg", "Foot"))
    places, orientations = pose.positions(), pose.orientations()
    legs = _Legs(*(places[:, joints].astype(np.float64) for joints in (thighs, shins, feet)))
    hinges = _hinges(legs, quaternion.rotate(quaternion.change(anatomy.t_pose[thighs], orientations[:, thighs]), LEFT))
    rolls = _rolls(orientations, anatomy, soles, footing)

    solved, loose = oriented(pose, rolls), anatomy.loose_ends()
    for _ in range(_PASSES):
        matrices = solved.matrices()
        outlines = [
            sole.points(matrices) - matrices[:, foot, None, :3, 3] for sole, foot in zip(soles, feet, strict=True)
        ]
        rise, goals = _goals(legs, outlines, footing, anatomy.leg)
        upper, lower = two_bone.turns(legs.hips, legs.knees, legs.ankles, goals - rise[:, None], hinges)
        upper, lower = (
            quaternion.multiply(upper, orientations[:, thighs]),
            quaternion.multiply(lower, orientations[:, shins]),
        )
        bones = {joints[side]: turns[:, side] for joints, turns in ((thighs, upper), (shins, lower)) for side in (0, 1)}
        solved = shifted(oriented(pose, bones | rolls), {anatomy.joints["hips"]: rise})
        ends = {end: places[:, end] + rise for end in loose} | {feet[side]: goals[:, side] for side in (0, 1)}
        solved = positioned(solved, {end: ends[end] for end in loose})
    return solved[footing.own]


def _hinges(legs: _Legs, suggested: Floats) -> Floats:
    """The knees' axes: that of the bend where there is one, so that a leg which needs no change gets none."""
    fold = vector.cross(vector.normalize(legs.knees - legs.hips), vector.normalize(legs.ankles - legs.knees))
    trust = curves.smoothstep(vector.dot(fold, suggested), 0.05, 0.3)[..., None]
    hinges: Floats = suggested + trust * (vector.normalize(fold) - suggested)
    return hinges


def _rolls(orientations: Floats, anatomy: Anatomy, soles: Sequence[Sole], footing: Footing) -> dict[int, Floats]:
    wanted = {}
    for i, side in enumerate(SIDES):
        foot = anatomy.joints[f"{side}Foot"]
        toes = anatomy.joints.get(f"{side}Toes", foot)
        turns = (quaternion.change(anatomy.t_pose[joint], orientations[:, joint]) for joint in (foot, toes))
        foot_turn, toe_turn = rolled(
            *turns, footing.planted[:, i], footing.lift[:, i], soles[i].length / anatomy.leg, footing.rate
        )
        wanted[toes] = quaternion.multiply(toe_turn, anatomy.t_pose[toes])
        wanted[foot] = quaternion.multiply(foot_turn, anatomy.t_pose[foot])
    return wanted


def _goals(legs: _Legs, outlines: list[Floats], footing: Footing, leg: float) -> tuple[Floats, Floats]:
    """How far the hips must rise (step, 3), and where the ankles must go (step, side, 3).

    `outlines` are the soles' points (step, point, 3), from their ankles.
    """
    rate, planted = footing.rate, footing.planted
    clearance = legs.ankles[..., 1] + np.stack([outline[..., 1].min(1) for outline in outlines], axis=1)
    clearance -= footing.ground * leg
    raising = footing.lift * leg - clearance
    near = curves.smoothstep(footing.lift, 0.35, 0.1)
    pulls = np.stack(
        [
            _pull(legs.ankles[:, side] + footing.drift * leg, outline, planted[:, side], rate, leg)
            for side, outline in enumerate(outlines)
        ],
        axis=1,
    )
    rise = _hip_rise(legs, pulls + raising[..., None] * UP, near, planted, rate)

    # A planted foot is exactly on the ground, a low one at about the source's height, and a high one goes with the hips.
    lifted = curves.smooth(near * raising + (1 - near) * rise[:, None], _FOOT_BLUR * rate)
    for side in (0, 1):
        exact = (raising - lifted)[:, side, None]
        lifted[:, side] += curves.bridge(exact, planted[:, side], _SETTLE * rate, _SETTLE * rate / 2)[:, 0]
    sunk = np.maximum(-(clearance + lifted), 0)
    lifted += np.maximum(
        curves.cover(sunk, _FOOT_BLUR * rate / 2) * (1 - curves.cover(planted * 1.0, rate / 100)), sunk
    )

    hips = legs.hips + rise[:, None, None] * UP
    spans = legs.ankles + pulls + lifted[..., None] * UP - hips
    reach = curves.soft_limit(vector.length(spans), legs.stretched(_FREE_STRETCH), legs.stretched(_MOST_STRETCH))
    return rise[:, None] * UP, hips + vector.normalize(spans) * reach[..., None]


def _pull(ankle: Floats, outline: Floats, planted: Bools, rate: float, leg: float) -> Floats:
    """(step, 3): how far an ankle must move along the ground so that the lowest point of its sole never slips."""
    pull = -(ankle * LEVEL + np.cumsum(np.concatenate([np.zeros((1, 3)), slips(outline)]), axis=0))
    for start, end in curves.runs(planted):
        pull[start:end] -= pull[start:end].mean(0)
    pull = (
        vector.normalize(pull)
        * curves.soft_limit(vector.length(pull), 0.7 * _MOST_PULL * leg, _MOST_PULL * leg)[:, None]
    )
    return curves.bridge(pull, planted, _FADE * rate, _SETTLE * rate)


def _hip_rise(legs: _Legs, moves: Floats, near: Floats, planted: Bools, rate: float) -> Floats:
    """(step,): the smooth rise of the hips that best keeps each leg's reach when its ankle makes these `moves`."""
    spans = legs.hips - legs.ankles - moves
    across = vector.length(spans * LEVEL)

    def rise_for(reach: Floats) -> Floats:
        rise: Floats = np.sqrt(np.maximum(reach**2 - across**2, 0)) - spans[..., 1]
        return rise

    # Only a leg that stands under the body can be helped by the hips' height.
    under = curves.smoothstep((legs.hips - legs.ankles)[..., 1] / np.maximum(legs.reach, 1e-12), 0.2, 0.6)
    wanted = under * rise_for(legs.reach) + (1 - under) * moves[..., 1]
    weights = planted + 0.1 * near + 1e-3
    sums = curves.smooth(np.stack([(weights * wanted).sum(1), weights.sum(1)], axis=1), _HIP_BLUR * rate, level=True)
    rise: Floats = sums[:, 0] / sums[:, 1]
    too_high = (rise[:, None] - rise_for(legs.stretched(_FREE_STRETCH))) * under * planted
    return rise - curves.cover(np.maximum(too_high.max(1), 0), _HIP_BLUR * rate)
