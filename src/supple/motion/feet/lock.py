"""Planting a character's soles where a performance's feet were planted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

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
_SWAY, _SWAY_BLUR = 0.7, 0.25  # a share, and seconds
_MOST_PULL = 0.15  # legs
_MOST_BEND, _MOST_ADDED_BEND = np.radians(145), np.radians(40)
_LEAST_BEND_SHARE, _LEAST_BEND = 0.65, np.radians(5)  # a planted knee keeps this much of its bend, and never locks


@dataclass(frozen=True, eq=False)
class _Legs:
    """Both legs before planting, in model space. Arrays are (step, side, ...)."""

    hips: Floats
    knees: Floats
    ankles: Floats

    @cached_property
    def reach(self) -> Floats:
        return vector.length(self.ankles - self.hips)

    @cached_property
    def bones(self) -> tuple[Floats, Floats]:
        return vector.length(self.knees - self.hips), vector.length(self.ankles - self.knees)

    @cached_property
    def bend(self) -> Floats:
        return self.bend_for(self.reach)

    def bend_for(self, reach: Floats) -> Floats:
        """The knee's angle from straight at which the ankle is this far from the hip."""
        thigh, shin = self.bones
        return np.arccos(np.clip((reach**2 - thigh**2 - shin**2) / (2 * thigh * shin), -1, 1))

    def reach_for(self, bend: Floats) -> Floats:
        thigh, shin = self.bones
        return np.sqrt(np.maximum(thigh**2 + shin**2 + 2 * thigh * shin * np.cos(bend), 0))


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
        foot_turn, toe_turn = rolled(*turns, soles[i], footing, i, anatomy.leg)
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
    near = curves.smoothstep(footing.lift, 0.5, 0.1)
    pulls = np.stack([_pull(legs, outline, footing, side, leg) for side, outline in enumerate(outlines)], axis=1)
    # The hips go part of the way with the feet, so that the body stays over them.
    sway = _SWAY * _blurred_mean(pulls, planted + 0.1, _SWAY_BLUR * rate)
    rise = _hip_rise(legs, pulls - sway[:, None] + raising[..., None] * UP, near, planted, rate)

    # A planted foot is exactly on the ground, a low one at about the source's height, and a high one goes with the hips.
    lifted = curves.smooth(near * raising + (1 - near) * rise[:, None], _FOOT_BLUR * rate)
    lifted += _bridged(raising - lifted, planted, _SETTLE * rate, _SETTLE * rate / 2)
    sunk = np.maximum(-(clearance + lifted), 0)
    lifted += np.maximum(
        curves.cover(sunk, _FOOT_BLUR * rate / 2) * (1 - curves.cover(planted * 1.0, rate / 100)), sunk
    )

    shift = sway + rise[:, None] * UP
    hips = legs.hips + shift[:, None]
    spans = legs.ankles + pulls + lifted[..., None] * UP - hips
    reach = _eased_reach(legs, vector.length(spans), planted, rate)
    return shift, hips + vector.normalize(spans) * reach[..., None]


def _eased_reach(legs: _Legs, reach: Floats, planted: Bools, rate: float) -> Floats:
    """`reach`, but shorter where a lifted leg would have to straighten for it, since that makes a knee snap."""
    wanted = legs.bend_for(reach)
    change = _bridged(wanted - legs.bend, planted, _SETTLE * rate, rate / 20)
    least = curves.soft_limit(legs.bend + change, np.radians(15), np.radians(30))
    lacking = np.maximum(least - wanted, 0)
    most = np.maximum(legs.bend, _MOST_BEND)
    return legs.reach_for(curves.soft_limit(wanted + lacking * np.tanh(lacking / np.radians(3)), most, most + 0.25))


def _pull(legs: _Legs, outline: Floats, footing: Footing, side: int, leg: float) -> Floats:
    """(step, 3): how far an ankle must move along the ground so that the lowest point of its sole never slips."""
    rate, planted, ankle = footing.rate, footing.planted[:, side], legs.ankles[:, side] + footing.drift * leg
    pull = -(ankle * LEVEL + np.cumsum(np.concatenate([np.zeros((1, 3)), slips(outline)]), axis=0))
    for start, end in curves.runs(planted):
        pull[start:end] -= pull[start:end].mean(0)
    # Another build explains a pull as wide as the hips. Beyond that, the source's foot really glides, and is let go.
    most = _MOST_PULL * leg + vector.length(legs.hips[0, 0] - legs.hips[0, 1])
    pull = vector.normalize(pull) * curves.soft_limit(vector.length(pull), 0.7 * most, most)[:, None]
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
    rise = _blurred_mean(wanted[..., None], planted + 0.1 * near + 1e-3, _HIP_BLUR * rate)[:, 0]
    lowest = rise_for(legs.reach_for(np.minimum(legs.bend + _MOST_ADDED_BEND, np.maximum(legs.bend, _MOST_BEND))))
    rise += curves.cover(np.maximum(((lowest - rise[:, None]) * under * near).max(1), 0), _HIP_BLUR * rate)
    highest = rise_for(legs.reach_for(np.hypot(_LEAST_BEND_SHARE * legs.bend, _LEAST_BEND)))
    rise -= curves.cover(np.maximum(((rise[:, None] - highest) * under * planted).max(1), 0), _HIP_BLUR * rate)

    # A nearly straight knee jumps for a millimetre of reach, so the hips take up those millimetres instead.
    change = legs.bend_for(np.hypot(across, spans[..., 1] + rise[:, None])) - legs.bend
    change = _bridged(change, planted, _SETTLE * rate, 1)
    calm = np.maximum(legs.bend + curves.smooth(change, _HIP_BLUR * rate, level=True), _LEAST_BEND)
    touchy = under * planted / (calm / np.radians(45)) ** 2
    nudges = np.concatenate([rise_for(legs.reach_for(calm)) - rise[:, None], np.zeros((len(rise), 1))], axis=1)
    weights = np.concatenate([touchy, np.ones((len(rise), 1))], axis=1)
    return rise + _blurred_mean(nudges[..., None], weights, 0.008 * rate)[:, 0]


def _blurred_mean(values: Floats, weights: Floats, sigma: float) -> Floats:
    """(step, n): `values` (step, side, n), averaged by `weights` (step, side) over the sides and over time."""
    totals = curves.smooth(weights.sum(1), sigma, level=True)
    mean: Floats = curves.smooth((values * weights[..., None]).sum(1), sigma, level=True) / totals[:, None]
    return mean


def _bridged(values: Floats, planted: Bools, fade: float, settle: float) -> Floats:
    """`curves.bridge` for each side of `values` (step, side)."""
    return np.hstack([curves.bridge(values[:, side, None], planted[:, side], fade, settle) for side in (0, 1)])
