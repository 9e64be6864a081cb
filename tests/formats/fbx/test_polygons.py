import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from supple.formats.polygons import triangulate


def check(outline, seed=0):
    """Triangles that all face the polygon's way and sum to its area cover it exactly."""
    x, y = np.array(outline, float).T
    turn = Rotation.random(random_state=seed)
    points = turn.apply(np.column_stack([x, y, 0 * x]))
    triangles, _ = triangulate(points, np.array([0]), np.array([len(points)]))
    a, b, c = points[triangles.T]
    areas = np.cross(b - a, c - a) @ turn.apply((0, 0, 1)) / 2
    assert len(triangles) == len(points) - 2
    assert np.abs(areas).sum() == pytest.approx((x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2)
    assert areas.min() > -1e-9


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.floats(0.05, 1), min_size=3, max_size=30), st.integers(0, 99))
def test_any_star(radii, seed):
    angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    check(np.column_stack([np.cos(angles), np.sin(angles)]) * np.array(radii)[:, None], seed)


@pytest.mark.parametrize(
    "outline",
    [
        [(0, 0), (2, 1), (0, 2), (1, 1)],
        [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1)],
        [(0, 0), (5, 0), (5, 3), (4, 3), (4, 1), (3, 1), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)],
        [(0, 0), (3, 0), (3, 3), (0, 3), (0, 0), (1, 1), (1, 2), (2, 2), (2, 1), (1, 1)],
    ],
    ids=["dart", "corners-in-line", "comb", "hole"],
)
def test_from_any_first_corner(outline):
    for first in range(len(outline)):
        check(np.roll(outline, first, axis=0), first)


def test_a_tangle_still_ends_and_points_and_lines_give_nothing():
    points = np.random.default_rng(0).normal(size=(203, 3))
    triangles, polygons = triangulate(points, np.array([0, 1, 3]), np.array([1, 2, 200]))
    assert (len(triangles), triangles.min(), set(polygons)) == (198, 3, {2})
