"""Reading and setting one character's joints in model space, and two-bone IK, for kernels."""

import math
from typing import NamedTuple

from supple.ik.tuple_kernels import about, between, plus, product, quat, vec
from supple.maths import kernels as k
from supple.maths.arrays import Floats, Ints
from supple.maths.jit import inline, routine
from supple.maths.kernels import Quat, Vec


class Locals(NamedTuple):
    """Arrays (character, joint, n)."""

    translations: Floats
    rotations: Floats
    scales: Floats


@routine
def located(parents: Ints, pose: Locals, i: int, joint: int) -> tuple[Vec, Quat, float]:
    """A joint's place, orientation and mean scale; those of model space itself for a joint of -1."""
    place, turn, size = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0, 1.0), 1.0
    while joint >= 0:
        own, s = quat(pose.rotations[i, joint]), vec(pose.scales[i, joint])
        place, turn = (
            plus(vec(pose.translations[i, joint]), k.rotate(own, product(place, s)), 1.0),
            k.multiply(own, turn),
        )
        size, joint = size * (s[0] + s[1] + s[2]) / 3, parents[joint]
    return place, turn, size


@routine
def orient(parents: Ints, pose: Locals, i: int, joint: int, orientation: Quat) -> None:
    """Set a joint's orientation."""
    local = k.multiply(k.inverse(located(parents, pose, i, parents[joint])[1]), orientation)
    for axis, value in enumerate(k.scale4(local, 1 / math.sqrt(k.dot4(local, local)))):
        pose.rotations[i, joint, axis] = value


@routine
def move(parents: Ints, pose: Locals, i: int, joint: int, by: Vec) -> None:
    """Shift a joint."""
    _, turn, size = located(parents, pose, i, parents[joint])
    for axis, value in enumerate(k.rotate(k.inverse(turn), by)):
        pose.translations[i, joint, axis] += value / size if size else 0.0


@routine
def two_bone(upper: Vec, lower: Vec, goal: Vec, hinge: Vec) -> tuple[Quat, Quat]:
    """As `ik.two_bone.turns`, for the two bones and the way from the root to the goal."""
    upper_along, lower_along = k.dot(upper, hinge), k.dot(lower, hinge)
    a, b = plus(upper, hinge, -upper_along), plus(lower, hinge, -lower_along)
    across = max(math.sqrt(k.dot(a, a) * k.dot(b, b)), 1e-30)
    wanted = (k.dot(goal, goal) - (upper_along + lower_along) ** 2 - k.dot(a, a) - k.dot(b, b)) / (2 * across)
    # By the change of angle, so that a knee which is animated a little past straight does not flip.
    fold = about(hinge, _arccos(wanted) - _arccos(k.dot(a, b) / across))
    swing = between(plus(upper, k.rotate(fold, lower), 1.0), goal)
    return swing, k.multiply(swing, fold)


@inline
def _arccos(cosine: float) -> float:
    return math.acos(min(max(cosine, -1.0), 1.0))
