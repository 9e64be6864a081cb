"""Analytic inverse kinematics for a leg or an arm."""

import numpy as np

from supple.maths import quaternion, vector
from supple.maths.arrays import Floats


def turns(root: Floats, middle: Floats, end: Floats, goal: Floats, hinge: Floats) -> tuple[Floats, Floats]:
    """The turns (..., 4) of the upper and of the lower bone that bring a limb's `end` as near as can be to `goal`.

    All are in one space, and the points are (..., 3). The middle joint folds only about `hinge`, and anticlockwise
    from straight; then the whole limb swings the shortest way, so it keeps the pose's own pole and never flips.
    """
    upper, lower, hinge = middle - root, end - middle, vector.normalize(hinge)
    # Folding changes only the parts of the bones that lie across the hinge.
    across_upper, across_lower = vector.reject(upper, hinge), vector.reject(lower, hinge)
    along = vector.dot(upper + lower, hinge)
    a, b = vector.length(across_upper), vector.length(across_lower)
    reach_squared = vector.dot(goal - root, goal - root) - along * along
    wanted = np.arccos(np.clip((reach_squared - a * a - b * b) / np.maximum(2 * a * b, 1e-30), -1, 1))
    now = np.arctan2(vector.dot(vector.cross(upper, lower), hinge), vector.dot(across_upper, across_lower))
    fold = quaternion.from_axis_angle(hinge, wanted - now)
    swing = quaternion.between(upper + quaternion.rotate(fold, lower), goal - root)
    return swing, quaternion.multiply(swing, fold)
