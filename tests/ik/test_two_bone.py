import numpy as np
import pytest

from supple.ik import two_bone
from supple.maths import quaternion

ROOT, HINGE = np.array([0.0, 1, 0]), np.array([1.0, 0, 0])


def reached(middle, end, goal):
    upper, lower = two_bone.turns(ROOT, middle, end, goal, HINGE)
    knee = ROOT + quaternion.rotate(upper, middle - ROOT)
    return knee, knee + quaternion.rotate(lower, end - middle)


@pytest.mark.parametrize("middle", [(0, 0.5, 0), (0, 0.5, 0.1), (0.05, 0.5, -0.05)])
def test_a_goal_in_reach_is_reached_with_the_knee_forward(middle):
    goals = np.random.default_rng(0).uniform((-0.2, 0.15, -0.2), (0.2, 0.5, 0.2), (100, 3))
    knees, ends = reached(np.array(middle), np.zeros(3), goals)
    np.testing.assert_allclose(ends, goals, atol=1e-12)
    assert (knees[:, 2] > (goals[:, 2] + ROOT[2]) / 2).all()


def test_a_goal_out_of_reach_is_pointed_at():
    _, end = reached(np.array([0, 0.5, 0]), np.zeros(3), np.array([5.0, 1, 0]))
    np.testing.assert_allclose(end, (1, 1, 0), atol=1e-9)


def test_a_bone_of_no_length_gives_finite_turns():
    assert np.isfinite(two_bone.turns(ROOT, ROOT, ROOT, ROOT, HINGE)).all()
