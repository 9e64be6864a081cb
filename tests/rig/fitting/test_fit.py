"""The mannequin turned, posed, dressed and damaged; hints; and shapes that are no bipeds."""

import numpy as np
import pytest
import trimesh

from supple.errors import InvalidValueError, NotHumanoidError, UnknownNameError
from supple.maths import quaternion
from supple.model import Character, Pose, roles
from supple.rig import mannequin
from supple.rig.fitting import fit_biped
from support.bare import Bare, fitted_places, limb_error, stripped

ENOUGH = {
    "left_shoulder": (0.2, 0.6, 0),
    "left_wrist": (0.7, 0.4, 0),
    "left_hip": (0.15, 0, 0),
    "left_ankle": (0.15, -0.8, 0),
}


@pytest.fixture(scope="module")
def figure():
    return stripped(mannequin())


@pytest.fixture(scope="module")
def fit(figure):
    return fit_biped(figure.character())


def shape(mesh):
    return Bare(mesh.vertices, mesh.faces, {}, 2.0).character()


def box(size, middle):
    return trimesh.creation.box(size).apply_translation(middle)


def with_arms_down(left, right):
    character = mannequin()
    rest = character.skeleton.rest
    rotations = rest.rotations.copy()
    for role, degrees in (("leftUpperArm", -left), ("rightUpperArm", right)):
        rotations[character.skeleton.index(role)] = quaternion.from_axis_angle((0, 0, 1), np.radians(degrees))
    pose = Pose(character.skeleton, translations=rest.translations, rotations=rotations)
    figure = stripped(character)
    return figure._replace(
        positions=np.vstack([part.positions for part in character.deform(pose)]),
        joints={role: pose.positions()[character.skeleton.index(role)] for role in figure.joints},
    )


def test_the_skeleton_is_a_symmetric_humanoid_that_bends_the_right_way(fit):
    places = fitted_places(fit)
    assert roles.is_humanoid(fit.skeleton.humanoid)
    assert set(fit.deforming) == set(fit.skeleton.humanoid)
    for name in fit.skeleton.names:
        assert places[name] * (-1, 1, 1) == pytest.approx(places[roles.opposite(name)], abs=1e-5)
    for (base, joint, end), forward in ((roles.LEG[:3], 1), (roles.ARM[1:], -1)):
        straight = (places["left" + base] + places["left" + end]) / 2
        assert 0.004 < forward * (places["left" + joint] - straight)[2] < 0.04


@pytest.mark.parametrize("turn", quaternion.quarter_turns()[::3])
def test_any_axes_unit_and_place_give_the_same_figure(figure, fit, turn):
    moved = figure.moved(lambda points: 0.01 * quaternion.rotate(turn, points) + (0.3, -0.1, 0.2))
    other = fit_biped(moved.character())
    assert 100 * other.skeleton.rest.positions() == pytest.approx(fit.skeleton.rest.positions(), abs=0.025)
    stood = quaternion.rotate(other.turn, moved.positions) + other.shift
    assert 100 * stood == pytest.approx(figure.positions + fit.shift, abs=0.01)
    assert stood[:, 1].min() == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("degrees", [(0, 0), (45, 45), (75, 75), (90, 90), (10, 55)])
def test_arms_from_level_to_hanging(degrees):
    assert limb_error(with_arms_down(*degrees)) < 0.03


@pytest.mark.parametrize(
    "extra",
    [
        pytest.param(box((0.6, 1.3, 0.005), (0, 0.8, -0.2)), id="cape"),
        pytest.param(box((0.03, 2.1, 0.03), (-0.8, 0.95, 0)), id="staff"),
        pytest.param(box((0.9, 0.1, 0.9), (0, -0.05, 0)), id="base"),
        pytest.param(box((0.45, 0.55, 0.35), (0, 0.7, 0)), id="skirt"),
        pytest.param(box((0.55, 0.5, 0.5), (0, 1.8, 0)), id="big head"),
    ],
)
def test_what_it_wears_or_holds(figure, extra):
    assert limb_error(figure.plus(extra)) < 0.03


def test_a_quarter_of_the_triangles_missing(figure):
    kept = np.random.default_rng(0).random(len(figure.triangles)) > 0.25
    assert limb_error(figure._replace(triangles=figure.triangles[kept])) < 0.03


@pytest.mark.parametrize("name", ["left_knee", "leftLowerLeg", "Left Knee"])
def test_a_hint_is_kept_and_mirrored(figure, name):
    places = fitted_places(fit_biped(figure.character(), {name: (0.1, 0.6, -0.01)}))
    assert places["leftLowerLeg"] == pytest.approx((0.1, 0.6, -0.01), abs=1e-5)
    assert places["rightLowerLeg"] == pytest.approx((-0.1, 0.6, -0.01), abs=1e-5)


def test_hints_move_what_depends_on_them_and_nothing_else(figure, fit):
    before = fitted_places(fit)
    hints = {"left_wrist": before["leftHand"] - (0.1, 0, 0), "right_wrist": before["rightHand"]}
    after = fitted_places(fit_biped(figure.character(), hints))
    moves = {"leftHand": -0.1, "leftHandTip": -0.1, "leftLowerArm": -0.05}
    for name in before:
        assert after[name] - before[name] == pytest.approx((moves.get(name, 0), 0, 0), abs=0.005), name


def test_a_hint_for_the_left_tells_the_front_where_the_feet_do_not(figure):
    stumps = figure._replace(positions=figure.positions * (1, 1, 0.1))
    for left in (1, -1):
        fit = fit_biped(stumps.character(), {"left_knee": (0.09 * left, 0.5, 0)})
        assert quaternion.rotate(fit.turn, (left, 0, 0)) == pytest.approx((1, 0, 0), abs=1e-6)


@pytest.mark.parametrize("turn", quaternion.quarter_turns()[::8])
def test_enough_hints_rescue_a_shapeless_mesh(turn):
    hints = {name: quaternion.rotate(turn, point) for name, point in ENOUGH.items()}
    fit = fit_biped(shape(trimesh.creation.icosphere(2)), hints)
    places = {name: quaternion.rotate(quaternion.inverse(turn), place) for name, place in fitted_places(fit).items()}
    assert places["rightHand"] == pytest.approx((-0.7, 0.4, 0), abs=1e-5)
    assert places["leftLowerLeg"] == pytest.approx((0.15, -0.4, 0), abs=0.03)
    assert places["leftToes"][2] > 0.05
    assert "hints alone" in fit.notes[-1]


@pytest.mark.parametrize(
    "mesh",
    [
        trimesh.creation.icosphere(2),
        trimesh.creation.box((0.5, 1.8, 0.3)),
        trimesh.creation.torus(1, 0.2),
        trimesh.Trimesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]]),
        trimesh.Trimesh([[0, 0, 0], [1, 0, 0], [2, 0, 0]], [[0, 1, 2]]),
        box((0.1, 0.1, 0.1), (0, 0, 0)) + box((0.1, 0.1, 0.1), (5, 3, 1)),
    ],
    ids=["sphere", "box", "ring", "triangle", "line", "crumbs"],
)
def test_a_plain_shape_is_refused(mesh):
    with pytest.raises(NotHumanoidError, match=r"found no biped.*--hint.*--skeleton"):
        fit_biped(shape(mesh))


@pytest.mark.parametrize(
    ("hints", "error", "words"),
    [
        ({"left_nee": (0, 0, 0)}, UnknownNameError, "did you mean 'left_knee'.*right_ankle"),
        ({"left_knee": (0, 0)}, InvalidValueError, "the hint for left_knee"),
        ({"left_knee": (9, 50, 0)}, InvalidValueError, "far outside the mesh"),
        ({"left_knee": (0, 0, 0), "leftLowerLeg": (0, 0, 0)}, InvalidValueError, "two hints"),
    ],
)
def test_bad_hints(figure, hints, error, words):
    with pytest.raises(error, match=words):
        fit_biped(figure.character(), hints)


def test_a_character_with_no_mesh():
    with pytest.raises(InvalidValueError, match="no triangles"):
        fit_biped(Character(mannequin().skeleton))
