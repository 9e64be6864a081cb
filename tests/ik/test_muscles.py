"""Anatomical limits and muscle space, checked by where the joints end up."""

import functools
from dataclasses import replace

import numpy as np
import pytest

import supple
from supple import Pose, Skeleton
from supple.errors import InvalidValueError, NotHumanoidError, UnknownNameError
from supple.ik import Muscles, anatomical_limits
from supple.maths import quaternion, vector
from supple.model.anatomy import ARMS, LEGS
from supple.model.posing import oriented
from supple.model.roles import opposite
from support import remodel
from support.outside import corpus

KNIGHT, ROBOT = "characters/kaykit_knight.glb", "characters/quaternius_robot.glb"
X, Y, Z = np.eye(3)
BONES = [
    (side + top, side + bottom)
    for side in ("left", "right")
    for top, bottom in [("UpperLeg", "LowerLeg"), ("LowerLeg", "Foot"), ("UpperArm", "LowerArm")]
]


def wrapped(character, **how):
    return remodel.wrapped(character, **how).skeleton.with_humanoid(character.skeleton.humanoid)


def mirror_image(character):
    skeleton = wrapped(remodel.rerolled(character), scale=np.array([-1, 1, 1]))
    return skeleton.with_humanoid({opposite(role): name for role, name in skeleton.humanoid.items()})


def one_spine_bone(character):
    old = character.skeleton
    gone = [old.index("chest"), old.index("upperChest")]
    kept = [joint for joint in range(len(old)) if joint not in gone]
    parents = [next((above for above in old.ancestors(joint) if above not in gone), None) for joint in kept]
    places = old.rest.positions()
    return Skeleton(
        [old.names[joint] for joint in kept],
        [None if parent is None else old.names[parent] for parent in parents],
        [
            places[joint] - (0 if parent is None else places[parent])
            for joint, parent in zip(kept, parents, strict=True)
        ],
        humanoid={role: name for role, name in old.humanoid.items() if old.index(name) in kept},
    )


REMODELLED = {
    "mannequin": lambda character: character.skeleton,
    "rolled, in an A-pose": lambda character: remodel.rerolled(remodel.arms_lowered(character, 50)).skeleton,
    "lying, in centimetres": lambda character: wrapped(character, rotation=(0.5, 0.5, 0.5, 0.5), scale=100),
    "scaled by -1": mirror_image,
    "one spine bone": one_spine_bone,
}
CHARACTERS = [KNIGHT, ROBOT, "characters/m2m_male.glb", "vrm/godette_vrm0.vrm"]
RIGS = [*REMODELLED, *CHARACTERS, "bvh/makehuman_tpose.bvh", "bvh/cmu_16_35_jog_from_amc.bvh"]


@functools.cache
def rig(name):
    skeleton = REMODELLED[name](supple.load("mannequin")) if name in REMODELLED else supple.load(corpus(name)).skeleton
    return Muscles(skeleton.with_limits(anatomical_limits(skeleton)))


def degrees_clamped(pose):
    return np.degrees(quaternion.angle(quaternion.relative(pose.limited().rotations, pose.rotations)))


def cube():
    """Inside it, and on its faces, edges and corners."""
    rng, count = np.random.default_rng(0), len(Muscles.names)
    return np.vstack([rng.uniform(-1, 1, (50, count)), rng.choice([-1.0, 0, 1], (250, count))])


def directions(pose, bones=BONES):
    tops, bottoms = (pose.positions([pose.skeleton.humanoid[r] for r in roles]) for roles in zip(*bones, strict=True))
    return vector.normalize(bottoms - tops)


@pytest.mark.parametrize("name", RIGS)
def test_all_values_are_legal_and_come_back(name):
    muscles = rig(name)
    assert degrees_clamped(muscles.pose(cube())).max() < 0.01
    values = cube() * muscles.present
    np.testing.assert_allclose(muscles.of(muscles.pose(values)), values, atol=1e-3)


@pytest.mark.parametrize("name", RIGS[1:])
def test_the_same_values_point_the_limbs_the_same_way(name):
    muscles = rig(name)
    values = cube() * (0.5 if name == KNIGHT else 1)  # its arms stand in for collar bones
    ours, theirs = directions(muscles.pose(values)), directions(rig("mannequin").pose(values))
    assert np.degrees(vector.angle(ours, theirs)).max() < 0.05


@pytest.mark.parametrize("name", ["rolled, in an A-pose", "one spine bone"])
@pytest.mark.parametrize(
    ("values", "bone", "expected"),
    [
        ({}, ("leftUpperArm", "leftLowerArm"), X),
        ({"leftLowerLegBend": -1}, ("leftLowerLeg", "leftFoot"), -Y),
        ({"leftLowerLegBend": 0.125}, ("leftLowerLeg", "leftFoot"), -Z),  # 90 of 160 degrees
        ({"rightLowerArmBend": 0.125}, ("rightLowerArm", "rightHand"), Z),
        ({"rightLowerArmBend": 0.125, "rightUpperArmTwist": 0.6}, ("rightLowerArm", "rightHand"), Y),
        ({"spineBend": 1, "leftLowerArmBend": 0.125}, ("leftLowerArm", "leftHand"), -Y),
        ({"leftUpperArmForward": 90 / 140}, ("leftUpperArm", "leftLowerArm"), Z),
    ],
)
def test_muscles_do_what_their_names_say(name, values, bone, expected):
    assert np.degrees(vector.angle(directions(rig(name).pose(values), [bone])[0], expected)) < 4


def test_the_sides_mirror_each_other():
    muscles = rig("mannequin")
    sided = [name for name in muscles.names if name.startswith(("left", "right"))]
    values = dict(zip(sided, cube().T, strict=False))
    roles = list(muscles.skeleton.humanoid)
    ours = muscles.pose(values).positions(roles)
    theirs = muscles.pose({opposite(name): value for name, value in values.items()}).positions(
        list(map(opposite, roles))
    )
    np.testing.assert_allclose(ours, theirs * (-1, 1, 1), atol=1e-4)


@pytest.mark.parametrize("name", [*REMODELLED, *CHARACTERS])
def test_a_rest_pose_is_in_range_but_for_a_slightly_crooked_limb(name):
    skeleton = rig(name).skeleton
    clamped = degrees_clamped(skeleton.rest)
    hinges = [skeleton.index(bottom) for _, bottom in BONES if "Lower" in bottom]
    assert np.delete(clamped, hinges).max() < 0.01
    assert clamped.max() < (0.01 if name in REMODELLED else 5)


@pytest.mark.parametrize("name", ["rolled, in an A-pose", KNIGHT])
def test_knees_and_elbows_fold_about_one_axis_and_never_backward(name):
    muscles = rig(name)
    straight, anyhow = muscles.pose({}), vector.normalize(np.random.default_rng(0).normal(size=(500, 4)))
    for bone, along, fold in [(("leftLowerLeg", "leftFoot"), -Y, -Z), (("rightLowerArm", "rightHand"), -X, Z)]:
        found = directions(straight.with_joint(bone[0], rotation=anyhow).limited(), [bone])[:, 0]
        assert np.abs(found @ np.cross(along, fold)).max() < 1e-3
        assert -1e-3 < (found @ fold).min() < 0.01
        assert (found @ along).min() == pytest.approx(np.cos(np.radians(160)), abs=1e-3)


@pytest.mark.parametrize(
    "take",
    [
        "asf/16/16_55_run.amc",
        "asf/14/14_21_climb_3_steps.amc",
        "bvh/cmu_10_03_kick_daz.bvh",
        "bvh/cmu_jumping_jacks.bvh",
        "bvh/cmu_01_01_jumps_turn.bvh",
    ],
)
def test_ordinary_captures_are_in_range(take):
    skeleton = rig("characters/m2m_male.glb").skeleton
    clip = supple.retarget(supple.load(corpus(take)).clips[0], skeleton)
    assert degrees_clamped(clip.sample(clip.times[::4])).max() < 5


@pytest.mark.parametrize(
    ("limb", "upper", "lower"),
    [
        pytest.param(ARMS[0], (0.1, -0.75, -0.65), (-1, 0.2, 0), id="hand behind the back"),
        pytest.param(ARMS[0], (0.2, -0.8, 0.55), (-0.5, 0.85, -0.1), id="hand to mouth"),
        pytest.param(ARMS[0], (0, 1, 0.1), (0, 0, -1), id="arm overhead, elbow forward"),
        pytest.param(ARMS[0], (0.8, 0.6, 0), (-1, 0.2, -0.2), id="hand behind the head"),
        pytest.param(ARMS[0], (-0.4, -0.4, 0.8), (-0.7, 0.4, -0.5), id="hand on the other shoulder"),
        pytest.param(LEGS[0], (0.3, 0.55, 0.8), (-0.1, -0.85, -0.5), id="deep squat"),
        pytest.param(LEGS[0], (0.7, 0, 0.7), (-1, -0.3, -0.2), id="cross-legged"),
    ],
)
def test_everyday_postures_are_in_range(limb, upper, lower):
    t_pose = rig("rolled, in an A-pose").pose({})
    bones = [t_pose.skeleton.index(role) for role in (limb.upper, limb.lower)]
    turns = limb.turn(np.array([upper, lower]), np.cross(upper, lower))
    pose = oriented(t_pose, dict(zip(bones, quaternion.multiply(turns, t_pose.orientations(bones)), strict=True)))
    assert degrees_clamped(pose).max() < 0.01


def test_every_joint_between_two_roles_has_a_limit_and_the_hips_and_loose_feet_have_none():
    skeleton = rig("bvh/makehuman_tpose.bvh").skeleton
    below_hips = set(skeleton.subtree("hips")[1:])
    between = {joint for role in skeleton.humanoid for joint in [skeleton.index(role), *skeleton.ancestors(role)]}
    assert set(map(skeleton.index, anatomical_limits(skeleton))) == between & below_hips
    robot = rig(ROBOT)
    assert robot.skeleton.humanoid["leftFoot"] not in anatomical_limits(robot.skeleton)
    assert robot.present[robot.names.index("leftFootUp")]


@pytest.mark.parametrize("name", ["mannequin", ROBOT])
def test_one_muscle_changes_nothing_else_of_a_base(name):
    muscles = rig(name)
    base = muscles.pose(0.7 * cube()[:20] * muscles.present).turned(0, Y, 1.0)
    posed, expected = muscles.pose({"leftUpperLegOut": 0.4}, base), muscles.of(base)
    expected[:, muscles.names.index("leftUpperLegOut")] = 0.4
    np.testing.assert_allclose(muscles.of(posed), expected, atol=1e-3)
    others = ["hips", "head", "leftLowerArm", "rightFoot"]
    np.testing.assert_allclose(posed.matrices(others), base.matrices(others), atol=1e-3)
    shins = [vector.length(np.diff(p.positions(["leftLowerLeg", "leftFoot"]), axis=1)) for p in (posed, base)]
    np.testing.assert_allclose(*shins, rtol=1e-4)


def test_a_head_with_no_neck_takes_the_turn_of_both():
    knight, values = rig(KNIGHT), {"neckTwist": 0.6, "headTwist": 1}
    turn = quaternion.change(*(knight.pose(given).orientations(["head"])[0] for given in ({}, values)))
    np.testing.assert_allclose(np.degrees(quaternion.to_rotation_vector(turn)), (0, 80, 0), atol=0.01)
    found = dict(zip(knight.names, knight.of(knight.pose(values)), strict=True))
    assert {name: found[name] for name in values} == pytest.approx(values, abs=1e-3)


def test_any_pose_has_values_in_range_and_any_shape_is_a_batch():
    muscles = rig("mannequin")
    rotations = vector.normalize(np.random.default_rng(0).normal(size=(4, 5, len(muscles.skeleton), 4)))
    values = muscles.of(Pose(muscles.skeleton, rotations=rotations))
    assert values.shape == (4, 5, len(muscles.names))
    assert np.abs(values).max() == pytest.approx(1)
    assert muscles.pose(values[:0]).shape == (0, 5)
    assert muscles.pose({"spineBend": np.zeros((3, 1)), "jawOpen": np.zeros(2)}).shape == (3, 2)
    np.testing.assert_array_equal(muscles.pose({"spineBend": 9}).rotations, muscles.pose({"spineBend": 1}).rotations)


def test_bad_input_is_refused_with_the_cause():
    muscles = rig("mannequin")
    for call, error, words in [
        (lambda: anatomical_limits(replace(muscles.skeleton, humanoid={})), NotHumanoidError, "no joint for hips"),
        (lambda: Muscles("mannequin"), InvalidValueError, "expected a Skeleton"),
        (lambda: muscles.pose({"spineBent": 1}), UnknownNameError, "did you mean 'spineBend'"),
        (lambda: muscles.pose({"spineBend": np.nan}), InvalidValueError, "spineBend"),
        (lambda: muscles.pose({"spineBend": [0, 1], "headBend": [0, 1, 0]}), InvalidValueError, "shapes that agree"),
        (lambda: muscles.pose(np.zeros(3)), InvalidValueError, "must have shape"),
        (lambda: muscles.pose(cube(), muscles.pose(cube()[:2])), InvalidValueError, "do not fit a base"),
        (lambda: muscles.of(rig("one spine bone").skeleton.rest), InvalidValueError, "another skeleton"),
        (lambda: muscles.of(cube()), InvalidValueError, "must be a Pose"),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_a_character_stands_for_its_skeleton():
    hero = supple.load("mannequin")
    assert Muscles(hero).skeleton is hero.skeleton
    assert anatomical_limits(hero) == anatomical_limits(hero.skeleton)
