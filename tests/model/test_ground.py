import math

import numpy as np
import pytest
from scipy.spatial import Delaunay

from supple import InvalidValueError, Mesh
from supple.model.ground import Ground


def square(height, side=1.0):
    return Mesh([(x * side, height, z * side) for x in (-1, 1) for z in (-1, 1)], [(0, 1, 2), (1, 2, 3)])


def test_a_mesh_has_the_heights_that_a_search_of_every_face_finds_and_none_outside():
    random = np.random.default_rng(0)
    points = (random.normal(size=(400, 3)) ** 3).astype(np.float32)  # faces of very different sizes
    plan = Delaunay(points[:, ::2])
    x, z = np.hstack([random.normal(0, 15, (2, 500)), random.normal(0, 0.3, (2, 500))])
    corners = points[plan.simplices].astype(float)[..., None]
    dx, dz = corners[:, :, 0] - x, corners[:, :, 2] - z
    areas = np.roll(dx, 1, 1) * np.roll(dz, 2, 1) - np.roll(dx, 2, 1) * np.roll(dz, 1, 1)
    shares = areas / areas.sum(1, keepdims=True)
    expected = np.fmax.reduce(np.where(shares.min(1) >= 0, (shares * corners[:, :, 1]).sum(1), np.nan))
    assert 100 < np.isnan(expected).sum() < 500
    np.testing.assert_allclose(Ground(Mesh(points, plan.simplices)).heights(x, z), expected, atol=1e-6)


def test_the_highest_face_under_a_ceiling_is_given_also_on_seams_and_rims():
    ground, x = Ground([square(0, 1000), square(2)]), np.array([0.0, 1, -1, 1.5, 1000])
    assert ground.heights(x, -x).tolist() == [2, 2, 2, 0, 0]
    assert not ground.heights(x, -x, 1.0).any()
    assert np.isnan(ground.heights(x, x, -1.0)).all()


def test_a_function_may_give_one_height_or_an_endless_pit():
    x = np.arange(3.0)
    assert Ground(lambda x, z: 2).heights(x, x).tolist() == [2, 2, 2]
    assert np.isnan(Ground(lambda x, z: np.where(x > 1, -np.inf, 0)).heights(x, x)).tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("terrain", "message"),
    [
        (3.0, "function f"),
        ([], "function f"),
        (Mesh(np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0)]), [(0, 1, 2)]), "no face to stand on"),
        (lambda x, z: math.sin(x), "vectorize"),
        (lambda x, z: None, "a height for each"),
        (lambda x, z: np.zeros(2), "a height for each"),
    ],
)
def test_what_is_no_ground_is_refused(terrain, message):
    with pytest.raises(InvalidValueError, match=message):
        Ground(terrain).heights(np.arange(3.0), np.arange(3.0))
