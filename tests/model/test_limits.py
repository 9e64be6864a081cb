import numpy as np
import pytest

from supple import InvalidValueError, Skeleton
from supple.maths import quaternion, vector
from supple.model import Cone, Hinge, Slider
from support import random_rigs
from support.reference import degrees_apart


def rig(limit):
    return Skeleton(["a", "b"], [-1, 0], [(0, 0, 0), (0, 1, 0)], limits={"a": limit})


@pytest.mark.parametrize(("angle", "expected"), [(0.5, 0.5), (2.5, 2), (-0.4, 0), (3.5, 2), (-2, 0)])
def test_a_hinge_stops_at_its_nearer_end(angle, expected):
    pose = rig(Hinge((1, 0, 0), 0, 2)).rest.turned("a", (1, 0, 0), angle).limited()
    np.testing.assert_allclose(pose.positions()[1], (0, np.cos(expected), np.sin(expected)), atol=1e-6)


def test_a_cone_bounds_swing_and_twist_and_leaves_a_legal_pose_alone():
    pose = random_rigs.pose(np.random.default_rng(0), rig(Cone((0, 1, 0), -0.2, 0.3, swing=0.8)), (200,)).limited()
    turns = pose.rotations[:, 0]
    assert vector.angle(quaternion.rotate(turns, vector.UP), vector.UP).max() == pytest.approx(0.8, abs=1e-5)
    assert np.ptp(quaternion.twist_angle(turns, vector.UP)) == pytest.approx(0.5, abs=1e-5)
    assert degrees_apart(pose.limited().rotations, pose.rotations).max() < 1e-3


def test_a_slider_keeps_to_its_rail():
    pose = rig(Slider((2, 0, 0), -0.1, 0.4)).rest.with_joint("a", translation=(1, 1, 1), rotation=(1, 0, 0, 0))
    np.testing.assert_allclose(pose.limited().positions()[1], (0.4, 1, 0))


def test_an_empty_range_is_refused():
    with pytest.raises(InvalidValueError, match="low no more than high"):
        Hinge((1, 0, 0), 1, 0)
