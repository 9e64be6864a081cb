"""How a foot meets the ground: flat when nearly so, rolling from heel to toe, with the toes bending under it."""

import numpy as np

from supple.maths import curves, quaternion, vector
from supple.maths.arrays import Floats
from supple.maths.vector import FORWARD, LEFT, UP
from supple.motion.feet.contacts import Footing
from supple.motion.feet.sole import Sole

_NEARLY_FLAT = np.radians(5)
_USUAL_LENGTH = 0.33  # legs; a longer foot would lever the ankle too far, so it tilts less
_MOST_TOE_BEND = np.radians(55)
_STEADYING = 0.016  # seconds


def rolled(foot: Floats, toes: Floats, sole: Sole, footing: Footing, side: int, leg: float) -> tuple[Floats, Floats]:
    """The turns (step, 4) of a foot and its toes from the T-pose, suited to the `sole` and to the ground."""
    rate, planted, lift = footing.rate, footing.planted[:, side], footing.lift[:, side]
    bend = quaternion.relative(foot, toes)
    near = curves.smoothstep(lift, 0.6, 0.15)
    pressed = curves.cover(planted.astype(float), 0.03 * rate)

    steady = vector.normalize(curves.smooth(quaternion.continuous(foot), _STEADYING * rate))
    foot = quaternion.slerp(foot, steady, pressed)
    up = quaternion.rotate(foot, UP)
    tilt = vector.angle(up, UP)
    on_sole = curves.smoothstep(tilt, np.radians(130), np.radians(80))  # not when kneeling or lying down
    kept = (1 - pressed * np.exp(-((tilt / _NEARLY_FLAT) ** 2))) * (1 - near * on_sole * (1 - _leverage(sole.length / leg)))
    foot = quaternion.multiply(quaternion.power(quaternion.between(up, UP), 1 - kept), foot)

    # The toes only hinge. On the ground they lie along it, as far as they can bend.
    raised = -quaternion.twist_angle(bend, LEFT)
    ahead, up = quaternion.rotate(foot, FORWARD), quaternion.rotate(foot, UP)
    heel_up = np.arctan2(-ahead[:, 1], up[:, 1]) * on_sole
    heel_up = np.maximum(heel_up, 0)
    # As the source's ball leaves the ground, the foot goes up on the tips of its toes.
    pushing = np.arcsin(curves.soft_limit(footing.tiptoe[:, side] * leg / max(sole.toes, 1e-3 * leg), 0.4, 0.85))
    pushing = curves.soft_limit(pushing, 0.3 * heel_up, 0.7 * heel_up)
    lying = curves.soft_limit(heel_up - pushing, 0.75 * _MOST_TOE_BEND, _MOST_TOE_BEND)
    touching = curves.cover(planted.astype(float), 0.035 * rate)
    raised = curves.smooth(raised + touching * (lying - raised), _STEADYING * rate)
    return foot, quaternion.multiply(foot, quaternion.from_axis_angle(LEFT, -raised))


def _leverage(length: float) -> float:
    return float(min(1.0, (_USUAL_LENGTH / max(length, 1e-9)) ** 0.7))
