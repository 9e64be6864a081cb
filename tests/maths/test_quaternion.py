import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation, Slerp

from supple import InvalidValueError
from supple.maths import quaternion, transform
from support.random_rigs import rotations
from support.reference import degrees_apart

seeds = st.integers(0, 2**32 - 1).map(np.random.default_rng)
shapes = st.sampled_from([(), (1,), (5,), (2, 3)])


@given(seeds, shapes)
def test_products_and_rotations_agree_with_matrices(rng, shape):
    a, b, v = rotations(rng, *shape), rotations(rng, 4, *[1] * len(shape)), rng.normal(size=3)
    np.testing.assert_allclose(
        quaternion.to_matrix(quaternion.multiply(a, b)), quaternion.to_matrix(a) @ quaternion.to_matrix(b), atol=1e-12
    )
    np.testing.assert_allclose(quaternion.rotate(a, v), quaternion.to_matrix(a) @ v, atol=1e-12)
    assert quaternion.angle(quaternion.multiply(a, quaternion.inverse(a))).max() < 1e-12


@given(seeds)
def test_conversions_agree_with_scipy(rng):
    q = rotations(rng, 20)
    theirs = Rotation.from_quat(q)
    np.testing.assert_allclose(quaternion.to_matrix(q), theirs.as_matrix(), atol=1e-12)
    np.testing.assert_allclose(quaternion.to_rotation_vector(q), theirs.as_rotvec(), atol=1e-12)
    assert degrees_apart(quaternion.from_matrix(theirs.as_matrix()), q).max() < 1e-9
    assert degrees_apart(quaternion.from_rotation_vector(theirs.as_rotvec()), q).max() < 1e-9


@pytest.mark.parametrize("order", ["".join(order) for order in itertools.permutations("XYZ")])
def test_euler_angles_agree_with_scipy_and_survive_gimbal_lock(order):
    angles = np.random.default_rng(0).uniform(-3, 3, (50, 3))
    angles[:10, 1], angles[10:20, 1] = np.pi / 2, -np.pi / 2
    q = quaternion.from_euler(angles, order)
    assert degrees_apart(q, Rotation.from_euler(order, angles).as_quat()).max() < 1e-9
    assert degrees_apart(quaternion.from_euler(quaternion.to_euler(q, order), order), q).max() < 1e-6


@given(seeds)
def test_slerp_takes_the_short_way_whatever_the_signs(rng):
    q, shares = rotations(rng, 2), np.linspace(0, 1, 7)
    expected = Slerp([0, 1], Rotation.from_quat(q))(shares).as_quat()
    for sign in (1, -1):
        assert degrees_apart(quaternion.slerp(q[0], sign * q[1], shares), expected).max() < 1e-9


@pytest.mark.parametrize("size", [0, 1e-12, 1e-6])
def test_rotation_vectors_near_the_identity(size):
    v = np.array([1.0, -2, 0.5]) * size
    np.testing.assert_allclose(quaternion.to_rotation_vector(quaternion.from_rotation_vector(v)), v, atol=1e-18)


@pytest.mark.parametrize("b", [(0, 3, 0), (2, 0, 0), (-1, 0, 0), (-1, 1e-9, 0), (-1, 1e-5, 0)])
def test_between_reaches_any_direction(b):
    turned = quaternion.rotate(quaternion.between((5, 0, 0), b), (1, 0, 0))
    np.testing.assert_allclose(turned, b / np.linalg.norm(b), atol=1e-6)


def test_between_a_zero_vector_is_no_turn():
    np.testing.assert_array_equal(quaternion.between((0, 0, 0), (1, 0, 0)), (0, 0, 0, 1))


def test_twist_is_what_a_swing_leaves():
    axis = np.array([0.0, 1, 0])
    q = quaternion.multiply(quaternion.from_axis_angle((1, 0, 1), 0.8), quaternion.from_axis_angle(axis, -0.5))
    assert quaternion.twist_angle(-q, axis) == pytest.approx(-0.5)


def test_wrong_shapes_never_reach_a_kernel():
    with pytest.raises(InvalidValueError, match="shapes"):
        quaternion.multiply(np.zeros((5, 3)), np.zeros((5, 4)))


@given(seeds, st.sampled_from([(1, 2, 3), (-1, 2, 3), (1, -1, 1), (0, 2, 3)]))
def test_a_decomposed_matrix_composes_again(rng, scale):
    matrix = transform.compose(rng.normal(size=3), rotations(rng), np.array(scale, float))
    np.testing.assert_allclose(transform.compose(*transform.decompose(matrix)), matrix, atol=1e-12)
