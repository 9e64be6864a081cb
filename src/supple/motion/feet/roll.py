"""How a foot meets the ground: flat when nearly so, rolling from heel to toe, with the toes bending under it."""

from collections.abc import Sequence

import numpy as np

from supple.maths import curves, quaternion, vector
from supple.maths.arrays import Floats
from supple.maths.vector import FORWARD, LEFT, UP
from supple.model import Pose
from supple.model.anatomy import Anatomy
from supple.model.posing import oriented
from supple.model.roles import SIDES
from supple.model.sole import Sole
from supple.motion.feet.contacts import Footing

_NEARLY_FLAT = np.radians(5)
_USUAL_LENGTH = 0.33  # legs; a longer foot would lever the ankle too far, so it tilts less and is steadied
_MOST_TOE_BEND = np.radians(55)
_STEADYING = 0.016  # seconds


def rolled(pose: Pose, anatomy: Anatomy, soles: Sequence[Sole], footing: Footing) -> Pose:
    """`pose` (step,) with its feet and toes turned to suit their `soles` and the ground."""
    wanted = {}
    for i, side in enumerate(SIDES):
        foot = anatomy.joints[f"{side}Foot"]
        toes = anatomy.joints.get(f"{side}Toes", foot)
        foot_turn, toe_turn = quaternion.change(anatomy.t_pose[[foot, toes]], pose.orientations([foot, toes])).swapaxes(
            0, 1
        )
        bend = -quaternion.twist_angle(quaternion.relative(foot_turn, toe_turn), LEFT)  # toes only hinge
        foot_turn = _foot_turn(foot_turn, soles[i].length / anatomy.leg, footing, i)
        bend = _toe_bend(bend, foot_turn, soles[i].toes / anatomy.leg, footing, i)
        toe_turn = quaternion.multiply(foot_turn, quaternion.from_axis_angle(LEFT, -bend))
        wanted[toes] = quaternion.multiply(toe_turn, anatomy.t_pose[toes])
        wanted[foot] = quaternion.multiply(foot_turn, anatomy.t_pose[foot])
    return oriented(pose, wanted)


def _foot_turn(turn: Floats, length: float, footing: Footing, side: int) -> Floats:
    pressed = footing.pressed[:, side]
    steady = vector.normalize(curves.smooth(quaternion.continuous(turn), _STEADYING * footing.rate))
    excess = max(0, 1 - (_USUAL_LENGTH / max(length, 1e-9)) ** 0.7)
    turn = quaternion.slerp(turn, steady, np.maximum(pressed, min(1, 3 * excess)))
    up = quaternion.rotate(turn, UP)
    tilt = vector.angle(up, UP)
    kept = 1 - pressed * np.exp(-((tilt / _NEARLY_FLAT) ** 2))
    kept *= 1 - footing.near[:, side] * _on_sole(up) * excess
    return quaternion.multiply(quaternion.power(quaternion.between(up, UP), 1 - kept), turn)


def _toe_bend(bend: Floats, foot_turn: Floats, length: float, footing: Footing, side: int) -> Floats:
    """On the ground, toes lie along it as far as they can bend, until the source's ball rises and they push off."""
    ahead, up = quaternion.rotate(foot_turn, FORWARD), quaternion.rotate(foot_turn, UP)
    heel_up = np.maximum(np.arctan2(-ahead[:, 1], up[:, 1]), 0) * _on_sole(up)
    pushing = np.arcsin(curves.soft_limit(footing.tiptoe[:, side] / max(length, 1e-3), 0.4, 0.85))
    pushing = curves.soft_limit(pushing, 0.3 * heel_up, 0.7 * heel_up)
    lying = curves.soft_limit(heel_up - pushing, 0.75 * _MOST_TOE_BEND, _MOST_TOE_BEND)
    return curves.smooth(bend + footing.pressed[:, side] * (lying - bend), _STEADYING * footing.rate)


def _on_sole(up: Floats) -> Floats:
    """1 for a foot whose `up` is not far past level, and 0 for one upside down, as in kneeling."""
    return curves.smoothstep(up[:, 1], -0.65, 0.15)
