"""The "two-bone" method."""

import functools

import numpy as np
import pytest

import supple
from supple import ik
from supple.errors import InvalidValueError
from supple.maths import quaternion, transform, vector
from supple.model import Cone, Hinge, Pose, Skeleton, Slider
from support import random_rigs, remodel
from support.outside import corpus

X, Y, Z = np.eye(3)
LIMBS = {"leg": ("leftFoot", "leftUpperLeg"), "arm": ("rightHand", "rightUpperArm")}
KNEE = Hinge(X, 0, 2.6)


def solve(chain, *goals, softness=0, **options):
    return ik.solve(chain, *goals, method="two-bone", softness=softness, **options)


def stick(upper=0.5, lower=0.4, scales=None, offset=(0, 0, 0), **limits):
    """A leg that hangs straight down from the origin."""
    offsets = [0 * Y, -upper * Y, -lower * Y]
    skeleton = Skeleton(["hip", "knee", "foot"], [-1, 0, 1], offsets, scales=scales, limits=limits)
    return ik.Chain(skeleton, "foot", offset=offset)


@functools.cache
def human(limb):
    return ik.Chain(supple.load("mannequin"), *LIMBS[limb])


def legal_poses(chain, count, seed=0):
    rng, skeleton, pose = np.random.default_rng(seed), chain.skeleton, chain.skeleton.rest
    for joint in chain.joints:
        if isinstance(limit := skeleton.limits.get(skeleton.names[joint]), Cone):
            radius, bearing = 0.98 * np.sqrt(rng.random(count)), rng.uniform(0, 2 * np.pi, count)
            swings = radius[:, None] * np.c_[np.cos(bearing), np.sin(bearing)] * limit.swings
            turn = limit.turn(np.c_[rng.uniform(limit.low, limit.high, count), swings])
            pose = pose.with_joint(joint, rotation=quaternion.multiply(skeleton.rotations[joint], turn))
    return pose


def end_of(chain, pose):
    return transform.apply(pose.matrices(chain.joints[-1:])[..., 0, :, :], chain.offset)


def apart(chain, a, b):
    """The most that any of the chain's joints is turned from one pose to the other."""
    a, b = (pose.rotations[..., chain.joints, :].astype(float) for pose in (a, b))
    return quaternion.angle(quaternion.relative(a, b)).max(-1)


def assert_sound(chain, result, goals, rotations=None):
    """The pose is legal, and the result tells the truth about it."""
    pose = Pose(chain.skeleton, result.pose.translations, result.pose.rotations, result.pose.scales)
    assert apart(chain, pose, pose.limited()).max() < 2e-5
    assert result.error == pytest.approx(vector.length(end_of(chain, pose) - goals), abs=2e-5 * chain.reach)
    if rotations is not None:
        left = quaternion.relative(pose.orientations(chain.joints[-1:])[:, 0], rotations)
        assert result.angle == pytest.approx(quaternion.angle(left), abs=2e-5)


def test_the_bend_follows_the_law_of_cosines_and_the_knee_the_pole():
    distances = np.linspace(0.15, 0.89, 21)
    result = solve(stick(), -distances[:, None] * Y, pole=(3, -1, 4))
    hip, knee, foot = result.pose.positions().swapaxes(0, 1)
    assert result.reached.all()
    assert np.cos(vector.angle(knee - hip, foot - knee)) == pytest.approx((distances**2 - 0.41) / 0.4, abs=1e-5)
    assert vector.normalize(knee * (1, 0, 1)) == pytest.approx(np.tile((0.6, 0, 0.8), (21, 1)), abs=1e-5)


@pytest.mark.parametrize("limb", LIMBS)
def test_a_pose_that_is_at_its_goal_is_left_as_it_is(limb):
    chain = human(limb)
    start = legal_poses(chain, 501)
    result = solve(chain, end_of(chain, start), start.orientations(chain.joints[-1:])[:, 0], start=start)
    assert result.error.max() < 1e-5
    assert apart(chain, result.pose, start).max() < 3e-3
    others = np.setdiff1d(range(len(chain.skeleton)), chain.joints)
    assert np.array_equal(result.pose.rotations[:, others], start.rotations[:, others])


@pytest.mark.parametrize("limb", LIMBS)
def test_what_a_legal_pose_touches_is_reached_by_swivelling_if_need_be(limb):
    chain = human(limb)
    goals = end_of(chain, legal_poses(chain, 2000))
    assert solve(chain, goals).reached.mean() > 0.985
    # A pole anywhere at all costs few of them.
    assert solve(chain, goals, pole=np.random.default_rng(1).normal(0, 3, (2000, 3))).reached.mean() > 0.93


@pytest.mark.parametrize("limb", LIMBS)
@pytest.mark.parametrize("offset", [(0, 0, 0), (0.03, -0.05, 0.08)])
def test_any_goal_from_any_start_gives_a_legal_pose_and_a_true_report(limb, offset):
    rng, chain = np.random.default_rng(2), ik.Chain(human(limb).skeleton, *LIMBS[limb], offset=offset)
    start = Pose(chain.skeleton, rotations=random_rigs.rotations(rng, 300 * len(chain.skeleton)).reshape(300, -1, 4))
    goals = start.positions(chain.joints[:1])[:, 0] + rng.normal(0, 0.4, (300, 3))
    rotations = random_rigs.rotations(rng, 300)
    assert_sound(chain, solve(chain, goals, start=start), goals)
    assert_sound(chain, solve(chain, goals, rotations, start=start, pole=rng.normal(size=(300, 3))), goals, rotations)


def test_each_answer_is_the_same_alone_as_in_a_batch():
    chain = human("arm")
    start, goals = legal_poses(chain, 19), np.random.default_rng(3).normal((0, 1.3, 0), 0.4, (19, 3))
    together = solve(chain, goals, start=start).pose
    for i in range(19):
        assert apart(chain, solve(chain, goals[i], start=start[i]).pose, together[i]) < 1e-5
    assert solve(chain, goals[:0]).pose.shape == (0,)


@pytest.mark.parametrize("chain", [stick(), stick(knee=KNEE), stick(0.45, 0.45, knee=Hinge(X, -np.inf, np.inf))])
def test_the_knee_does_not_snap_at_full_reach(chain):
    goals = np.linspace(0.7, 1.1, 801)[:, None] * vector.normalize(np.array([0.1, -1, 0.3]))
    soft, hard = (solve(chain, goals, softness=softness).pose for softness in (0.02, 0))
    assert apart(chain, soft[1:], soft[:-1]).max() < 0.006 < 0.03 < apart(chain, hard[1:], hard[:-1]).max()
    assert apart(chain, soft[:360], hard[:360]).max() < 1e-5  # it is exact short of the last 2%
    assert vector.length(end_of(chain, soft[-1])) == pytest.approx(0.9, abs=1e-6)


@pytest.mark.parametrize("limited", [False, True])
@pytest.mark.parametrize("way", [X, -X, Z, X + Z])
def test_the_knee_does_not_flip_as_the_goal_passes_the_pole(limited, way):
    chain = human("leg") if limited else stick(knee=KNEE)
    hip = chain.skeleton.rest.positions(chain.joints[:1])[0]
    goals = hip - 0.6 * Y + np.linspace(-0.25, 0.25, 2001)[:, None] * way
    result = solve(chain, goals, pole=hip - 2 * Y)
    assert apart(chain, result.pose[1:], result.pose[:-1]).max() < 0.08
    assert result.reached.mean() > 0.99


def test_a_pole_that_circles_a_leg_never_flips_it():
    chain, angles = human("leg"), np.linspace(0, 2 * np.pi, 1000)
    result = solve(chain, (0.1, 0.35, 0.1), pole=np.c_[np.sin(angles), np.full(1000, 0.5), np.cos(angles)])
    assert result.reached.all()
    assert apart(chain, result.pose[1:], result.pose[:-1]).max() < 0.03


def test_an_arm_goes_smoothly_from_hanging_to_overhead_and_past():
    chain, angles = human("arm"), np.linspace(0, 1.05 * np.pi, 1000)
    start = chain.skeleton.rest.turned("rightUpperArm", Z, np.radians(85))
    shoulder = start.positions(chain.joints[:1])[0]
    result = solve(chain, shoulder + 0.45 * np.c_[np.full(1000, -0.05), -np.cos(angles), np.sin(angles)], start=start)
    assert apart(chain, result.pose[1:], result.pose[:-1]).max() < 0.02
    assert result.reached[:900].all()


@pytest.mark.parametrize("chain", [stick(), stick(knee=KNEE)])
def test_the_default_pole_is_the_start_s(chain):
    angles = np.linspace(0, 6, 13)
    start = chain.skeleton.rest.turned("knee", X, 0.5).turned("hip", X, -0.22).turned("hip", Y, angles)
    knees = solve(chain, -0.6 * Y, start=start).pose.positions(["knee"])[:, 0]
    assert vector.normalize(knees[:, ::2]) == pytest.approx(np.c_[np.sin(angles), np.cos(angles)], abs=1e-4)


def test_a_knee_with_no_limit_still_bends_about_one_axis():
    rotations = solve(stick(), np.random.default_rng(4).normal(0, 0.25, (200, 3))).pose.rotations[:, 1]
    axes = vector.normalize(rotations[quaternion.angle(rotations) > 0.01, :3])
    assert axes == pytest.approx(np.broadcast_to(axes[0], axes.shape), abs=1e-4)


def test_a_goal_out_of_reach_gives_the_nearest_legal_pose():
    result = solve(stick(knee=Hinge(X, 0.5, 2)), [(0, 0, 5), (0, 0, 0.1), (0, 1e9, 0)])
    longest, shortest = np.sqrt(0.41 + 0.4 * np.cos([0.5, 2]))
    assert not result.reached.any()
    assert result.error == pytest.approx([5 - longest, shortest - 0.1, 1e9], rel=1e-5)
    stiff_hip = solve(stick(hip=Cone(-Y, -1, 1, 0.5), knee=KNEE), (0, 0, 0.9))
    assert stiff_hip.pose.positions()[2] == pytest.approx(0.9 * np.array([0, -np.cos(0.5), np.sin(0.5)]), abs=1e-4)


@pytest.mark.parametrize("bones", [(0, 0.4), (0.5, 0), (0, 0), (0.5, 0.5), (1e-4, 2e-4), (60, 40)])
@pytest.mark.parametrize("limits", [{}, {"knee": KNEE, "hip": Cone(-Y, -1, 1, 1), "foot": Hinge(Z, 0, 0)}])
def test_bones_of_no_length_and_goals_on_the_base_or_in_line(bones, limits):
    chain = stick(*bones, **limits)
    goals = np.array([0 * Y, 1e-9 * X, Y, -Y, X, -Z, 0.5 * Y]) * chain.reach
    for pole in (None, 0 * Y, goals, -goals):
        assert_sound(chain, solve(chain, goals, pole=pole, softness=0.02), goals)


def test_hinged_and_locked_joints():
    planar, angles = stick(hip=Hinge(X, -3, 3), knee=KNEE), np.linspace(-1.5, 2, 30)
    goals = 0.6 * np.c_[0 * angles, -np.cos(angles), np.sin(angles)]
    assert solve(planar, goals).reached.all()
    assert solve(planar, goals + 0.2 * X).error == pytest.approx(0.2, abs=1e-5)
    assert solve(stick(hip=Hinge(X, 0, 0), knee=KNEE), (0, -0.5, -0.4)).reached
    assert solve(stick(knee=Hinge(X, 0, 0)), [(0.9, 0, 0), (0.5, 0, 0)]).error == pytest.approx([0, 0.4], abs=1e-5)


def test_the_forearm_rolls_where_the_wrist_cannot():
    chain = human("arm")
    start = chain.skeleton.rest.turned("rightLowerArm", Y, 1)
    elbow, wrist = start.positions(chain.joints[-2:])
    rolled = start.turned("rightHand", wrist - elbow, np.radians([-140, -30, 30, 140]))
    assert solve(chain, wrist, rolled.orientations(["rightHand"])[:, 0], start=start).reached.all()


@pytest.mark.parametrize("scale", [(2, 2, 2), (-1, 1, 1), (-0.01, -0.01, -0.01), (1.1, 0.95, 1)])
def test_scaled_mirrored_and_sheared_limbs(scale):
    chain = stick(scales=[scale, (1, 1, 1), (1, 1, 1)], offset=(0, 0, 0.1), knee=KNEE)
    rng = np.random.default_rng(5)
    posed = chain.skeleton.rest.with_joint("knee", rotation=quaternion.from_axis_angle(X, rng.uniform(1, 2, 50)))
    goals = end_of(chain, posed.with_joint("hip", rotation=random_rigs.rotations(rng, 50)))
    result = solve(chain, goals)
    assert_sound(chain, result, goals)
    assert result.reached.all()


def test_bone_axes_make_no_difference():
    plain, goals = human("arm"), np.random.default_rng(6).normal((-0.3, 1.3, 0.2), 0.15, (100, 3))
    rolled = ik.Chain(remodel.rerolled(supple.load("mannequin")), *LIMBS["arm"])
    a, b = (solve(chain, goals).pose.positions(chain.joints) for chain in (plain, rolled))
    assert a == pytest.approx(b, abs=1e-3)


def test_twist_bones_ride_along_within_their_limits():
    names, limits = ["hip", "twist", "knee", "roll", "foot"], {"twist": Hinge(Y, -0.2, 0.2), "knee": KNEE}
    chain = ik.Chain(Skeleton(names, range(-1, 4), [0 * Y, *[-0.2 * Y] * 4], limits=limits), "foot")
    start = chain.skeleton.rest.turned("twist", Y, 1).turned("roll", Y, 0.7)
    result = solve(chain, (0.2, -0.4, 0.3), start=start)
    assert result.reached
    assert quaternion.angle(result.pose.rotations[[1, 3]]) == pytest.approx([0.2, 0.7], abs=1e-5)


@pytest.mark.parametrize("name", ["quaternius_robot.glb", "kaykit_knight.glb", "m2m_male.glb"])
def test_real_legs_whose_feet_may_be_loose(name):
    chain = ik.Chain(supple.load(corpus(f"characters/{name}")), *LIMBS["leg"])
    rest = chain.skeleton.rest
    goals = end_of(chain, rest) + chain.reach * np.random.default_rng(7).uniform((-0.1, 0.15, 0), 0.3, (20, 3))
    rotations = np.tile(rest.orientations(["leftFoot"]), (20, 1))
    result = solve(chain, goals, rotations)
    assert_sound(chain, result, goals, rotations)
    assert result.error.max() < 2e-5
    shins = (np.diff(pose.positions(["leftLowerLeg", "leftFoot"]), axis=-2) for pose in (result.pose, rest))
    assert vector.length(next(shins)) == pytest.approx(vector.length(next(shins))[0], rel=1e-4)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    ("name", "wrong", "words"),
    [
        *((name, wrong, "finite") for name in ("positions", "rotations", "pole") for wrong in (np.nan, -np.inf)),
        *((name, wrong, "within") for name in ("positions", "pole") for wrong in (2e9, -2e9)),
        *(("rotations", wrong, "unit") for wrong in (0, 1e30)),
    ],
)
def test_one_bad_goal_in_a_batch_is_refused(name, wrong, words, dtype):
    goals = {"positions": -Y / 2, "rotations": quaternion.IDENTITY, "pole": Z}
    goals = {key: np.tile(goal, (20, 1)).astype(dtype) for key, goal in goals.items()}
    goals[name][13, -1] = wrong
    with pytest.raises(InvalidValueError, match=f"{name} must be {words}"):
        solve(stick(), **goals)


def test_what_is_no_limb_is_refused():
    robot = Skeleton(list("abcd"), range(-1, 3), [Y] * 4, limits={"b": KNEE, "c": KNEE})
    for chain, reason in (
        (ik.Chain(robot, "b"), "fewer than three"),
        (ik.Chain(robot, "d"), "2 hinges"),
        (stick(knee=Slider(Y, 0, 1)), "slider"),
        (ik.Chain(human("arm").skeleton, "rightHand"), "does not begin at rightUpperArm"),
    ):
        with pytest.raises(InvalidValueError, match=f'{reason}.*"dls"'):
            solve(chain, Y)
