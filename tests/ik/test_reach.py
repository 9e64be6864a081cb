"""The modifiers `Reach` and `FullBody`, and the signals that drive them."""

import functools

import numpy as np
import pytest

import supple
from supple import motion
from supple.errors import InvalidValueError, UnknownNameError
from supple.graph import Animator
from supple.ik import Chain, FullBody, Reach, centre_of_mass
from supple.ik.modifiers.signals import signal
from supple.maths import quaternion, transform, vector
from supple.model import Clip, Context, Placement, Pose, PoseBuffers, Sphere
from supple.model.posing import replaced
from support.outside import corpus

X, Y, Z = np.eye(3)
HAND, FEET = ["rightHand"], ["leftFoot", "rightFoot"]
NEAR, FAR, GRIP = np.array([-0.2, 1.4, 0.4]), np.array([-0.1, 1.1, 0.8]), quaternion.from_axis_angle(Y, 1.5)


@functools.cache
def standing():
    rest = supple.load("mannequin").skeleton.rest
    for side, sign in (("left", 1), ("right", -1)):
        rest = rest.turned(f"{side}LowerArm", Y, -0.3 * sign).turned(f"{side}UpperArm", Z, -1.3 * sign)
    return rest


def limited(pose):
    skeleton = Chain(pose.skeleton, "rightHand").skeleton
    return Pose(skeleton, pose.translations, pose.rotations, pose.scales).limited()


def applied(modifier, count=1, *, pose=None, placement=None, time=0.0, **written):
    pose = replaced(pose or standing(), (count,))
    buffers, state = PoseBuffers.of(pose), modifier.bind(pose.skeleton, count)
    for name, value in written.items():
        state[name][:] = value
    placement = placement or Placement(heading=np.zeros(count))
    context = Context(
        dt=0.1, time=time, placement=placement, contacts=np.ones((count, 2)), teleported=np.zeros(count, bool)
    )
    modifier.apply(state, buffers, context)
    return buffers.pose, state


def test_signals_ease_between_keys_and_hold_beyond():
    weight = signal("weight", {3: 1, 1: 0}, ())
    assert [weight(time) for time in (0, 1.5, 2, 9)] == pytest.approx([0, 0.15625, 0.5, 1])
    turn = signal("rotation", {0: (0, 0, 0, 2), 1: -quaternion.from_axis_angle(Y, 1)}, (4,))
    assert quaternion.angle(turn(0.5)) == pytest.approx(0.5)
    assert signal("position", lambda time: [time * X, Y], (3,))(2).tolist() == [[2, 0, 0], [0, 1, 0]]


@pytest.mark.parametrize("wrap", [lambda reach: reach, FullBody])
def test_goals_are_in_the_world_and_weight_0_changes_nothing(wrap):
    placement = Placement([(5, 0, 1), (-300, 2, 40), (0, 0, 0)], [1, -2, 0])
    reach = Reach("rightHand", placement.to_world(NEAR), quaternion.multiply(placement.rotation, GRIP))
    pose, state = applied(wrap(reach), 3, placement=placement, weight=[1, 1, 0])
    assert state["reached"].tolist() == [True, True, False]
    assert pose.positions(HAND)[:2, 0] == pytest.approx(np.array([NEAR, NEAR]), abs=3e-3)
    assert quaternion.angle(quaternion.relative(pose.orientations(HAND)[:2, 0], GRIP)).max() < 0.02
    assert np.array_equal(pose.rotations[2], standing().rotations)
    assert np.array_equal(pose.translations[2], standing().translations)


@pytest.mark.parametrize(
    "modifier",
    [
        Reach("rightHand", (-0.25, 1.9, 0.1), GRIP),
        Reach("rightHand", (-0.25, 1.9, 0.1), method="dls"),
        FullBody(Reach("rightHand", (-0.25, 1.9, 0.1))),
    ],
)
def test_a_hand_eases_in_smoothly_and_on_an_arc(modifier):
    pose, _ = applied(modifier, 201, weight=np.linspace(0, 1, 201))
    shoulder, hand = pose.positions(["rightUpperArm", "rightHand"]).swapaxes(0, 1)
    assert vector.length(np.diff(hand, axis=0)).max() < 0.015
    assert vector.length(hand - shoulder).min() > 0.4  # a straight line would pass through the shoulder
    assert hand[-1] == pytest.approx((-0.25, 1.9, 0.1), abs=5e-3)


def test_the_two_weights_are_separate():
    start = standing()
    wanted = start.turned("rightHand", X, 0.6).orientations(HAND)[0]
    reach = Reach("rightHand", NEAR, wanted, weight=[0, 0, 1], rotation_weight=[1, 0.5, 0])
    pose, state = applied(reach, 3, pose=start)
    assert pose.positions(HAND)[:, 0] == pytest.approx(np.array([*start.positions(HAND)[[0, 0]], NEAR]), abs=1e-4)
    left = quaternion.angle(quaternion.relative(pose.orientations(HAND)[:2, 0], wanted))
    assert left == pytest.approx([0, 0.3], abs=1e-3)
    assert pose.rotations[2, start.skeleton.index("rightHand")] == pytest.approx(
        start.rotations[start.skeleton.index("rightHand")], abs=1e-6
    )
    assert state["reached"].tolist() == [True, False, True]


def test_goals_and_poles_in_the_state_are_for_those_who_have_them():
    none = np.full(3, np.nan)
    pose, state = applied(Reach("rightHand"), 4, position=[none, NEAR, NEAR, 9 * Z], pole=[none, none, -9 * X, none])
    assert np.array_equal(pose.rotations[0], standing().rotations)
    assert state["reached"].tolist() == [False, True, True, False]
    assert state["error"][3] > 8
    elbows = pose.positions(["rightLowerArm"])[:, 0]
    assert elbows[2, 0] < elbows[1, 0] - 0.03


@pytest.mark.parametrize("wrap", [lambda reach: reach, FullBody])
@pytest.mark.parametrize("rotation", [None, GRIP])
def test_the_end_point_may_be_off_the_joint(wrap, rotation):
    pose, state = applied(wrap(Reach("rightHand", NEAR, rotation, offset=(-0.08, -0.02, 0))))
    assert transform.apply(pose.matrices(HAND)[0, 0], np.array([-0.08, -0.02, 0])) == pytest.approx(NEAR, abs=5e-3)
    assert state["reached"].all()


def test_another_joint_moves_only_its_own_part_of_the_body():
    goal = standing().turned("spine", X, 0.4).positions(["head"])[0]
    pose, state = applied(Reach("head", goal))
    assert state["reached"].all()
    assert np.array_equal(pose.positions(FEET)[0], standing().positions(FEET))


def test_a_loose_foot_stays_on_its_shin_as_it_eases():
    rest = supple.load(corpus("characters/quaternius_robot.glb")).skeleton.rest
    hip, foot = rest.positions(["leftUpperLeg", "leftFoot"])
    goal = hip + 0.7 * vector.length(foot - hip) * (Z - Y / 2)
    pose, state = applied(Reach("leftFoot", goal), 5, pose=rest, weight=np.linspace(0, 1, 5))
    shins = vector.length(np.diff(pose.positions(["leftLowerLeg", "leftFoot"]), axis=1))
    assert shins == pytest.approx(shins[0, 0], rel=1e-3)
    assert state["reached"][-1]


@pytest.mark.filterwarnings("ignore:.*left out some meshes")
def test_a_robot_s_arm_eases_to_a_pose_within_its_limits():
    arm = Chain(supple.load(corpus("urdf/panda.urdf")), "panda_hand")
    there = arm.pose({"panda_joint1": 0.8, "panda_joint2": 0.4, "panda_joint7": 0.5})
    reach = Reach("panda_hand", there.positions(["panda_hand"])[0], there.orientations(["panda_hand"])[0])
    pose, state = applied(reach, 101, pose=arm.pose(), weight=np.linspace(0, 1, 101))
    assert state["reached"][-1]
    assert quaternion.angle(quaternion.relative(pose.rotations[1:], pose.rotations[:-1])).max() < 0.03
    assert quaternion.angle(quaternion.relative(pose.rotations, pose.limited().rotations)).max() < 1e-5


def test_a_far_reach_bends_the_body_and_the_feet_stay_all_the_way():
    assert not applied(Reach("rightHand", FAR))[1]["reached"].any()
    pose, state = applied(FullBody(Reach("rightHand", FAR)), 41, weight=np.linspace(0, 1, 41))
    assert state["reached"][-1]
    assert np.abs(pose.positions(FEET) - standing().positions(FEET)).max() < 2e-3
    assert (np.diff(pose.positions(["head"])[:, 0, 2]) > -1e-3).all()  # it leans in, and never away first


def test_each_goal_of_a_body_has_its_own_weight_and_a_foot_stays_until_called():
    lifted = standing().positions(["leftFoot"])[0] + (0, 0.2, 0.1)
    body = FullBody(Reach("rightHand", NEAR), Reach("leftFoot"), balance=False)
    pose, state = applied(body, 3, position=lifted, goal_weight=[(1, 0), (1, 0.5), (1, 1)])
    assert pose.positions(HAND)[:, 0] == pytest.approx(np.tile(NEAR, (3, 1)), abs=3e-3)
    assert state["error"][:, 1] == pytest.approx([0, 0.11, 0], abs=0.02)
    assert pose.positions(FEET)[0] == pytest.approx(standing().positions(FEET), abs=2e-3)


def test_obstacles_are_in_the_world():
    placement, reach = Placement([(10, 0, 3)], [2]), Reach("rightHand")
    goal = placement.to_world(NEAR)
    free, _ = applied(FullBody(reach), placement=placement, position=goal)
    ball = placement.to_world(free.positions(["rightLowerArm"])[0, 0] + (-0.02, -0.03, 0))[0]
    pose, state = applied(FullBody(reach, obstacles=[Sphere(ball, 0.06)]), placement=placement, position=goal)
    assert state["reached"].all()
    assert vector.length(placement.to_world(pose.positions(["rightLowerArm"])[:, 0]) - ball) > 0.06
    assert pose.positions(FEET)[0] == pytest.approx(standing().positions(FEET), abs=2e-3)


def test_a_far_reach_does_not_sway_with_the_steps_of_a_walk():
    walk = motion.walk(cycles=2)
    velocity = np.diff(walk.sample([0, walk.duration]).positions(["hips"]), axis=0)[0, 0] / walk.duration
    reaching, times = FullBody(Reach("rightHand", lambda time: FAR + velocity * time)), np.arange(60) / 30
    pose = motion.bake(walk, [reaching], fps=30).sample(times)
    hips, hand = (pose.positions(["hips", "rightHand"]) - velocity * times[:, None, None]).swapaxes(0, 1)
    assert np.ptp(hips[:, 2]) < 0.08  # over its feet, as when standing, it goes to and fro by 0.3
    assert np.abs(hand - FAR).max() < 0.01
    assert np.abs(pose.positions(FEET) - walk.sample(times).positions(FEET)).max() < 3e-3


def test_a_figure_that_stands_in_a_clip_is_balanced_over_its_feet():
    idle, reaching = motion.idle(), FullBody(Reach("rightHand", (0, 1, 3)))
    animator = Animator(supple.load("mannequin"), idle, modifiers=[reaching])
    for _ in range(10):
        pose = animator.step(0.1).pose
    assert not animator.modifier_state(reaching)["striding"].any()
    assert centre_of_mass(pose)[0, 2] - pose.positions(FEET)[0, :, 2].mean() < 0.11


def test_an_elbow_that_must_change_sides_is_eased_across():
    still = Clip.from_arrays(standing().skeleton, times=[0, 3], rotations=[standing().rotations] * 2)
    behind, times = standing().positions(["rightUpperArm"])[0] + (0, 0, -0.18), np.arange(181) / 60
    path = behind + np.minimum(times - 1, 1)[:, None] * (0, 0.3, 0)

    def largest_step(pose):
        return vector.length(np.diff(pose.positions(["rightLowerArm"]), axis=0)).max()

    assert largest_step(applied(Reach("rightHand", path), len(path))[0]) > 0.3  # each with no past
    pose = motion.bake(still, [Reach("rightHand", lambda time: path[round(time * 60)])], fps=60).sample(times)
    assert largest_step(pose) < 0.08
    assert pose.positions(HAND)[-1, 0] == pytest.approx(path[-1], abs=1e-3)
    assert quaternion.angle(quaternion.relative(pose.rotations, limited(pose).rotations)).max() < 1e-3


def test_a_goal_that_jumps_is_met_at_once():
    reach = Reach("rightHand", lambda time: NEAR if time > 0.15 else (-0.3, 1.0, -0.1))
    animator = Animator(supple.load("mannequin"), motion.idle(), modifiers=[reach])
    for _ in range(3):
        animator.step(0.1)
        assert animator.modifier_state(reach)["reached"].all()


def test_a_creature_reaches_with_one_leg_and_not_from_its_root():
    rest, paw = supple.load(corpus("gltf/Fox.glb")).skeleton.rest, "b_RightHand_08"
    pose, state = applied(Reach(paw, rest.positions([paw])[0] + (0, 20, 20)), pose=rest)
    moved = vector.length(pose.positions()[0] - rest.positions()) > 1e-3
    assert state["reached"].all()
    assert [rest.skeleton.names[joint] for joint in np.flatnonzero(moved)] == ["b_RightForeArm_07", paw]


def test_keys_run_on_the_animator_s_clock():
    idle = Clip.from_arrays(standing().skeleton, times=[0, 1], rotations=[standing().rotations] * 2)
    reach = Reach("rightHand", NEAR, weight={0.1: 0, 0.5: 1})
    animator, reached = Animator(supple.load("mannequin"), idle, count=2, modifiers=[reach]), []
    for _ in range(4):
        frame = animator.step(0.15)
        reached.append(animator.modifier_state(reach)["reached"].all())
    assert reached == [False, False, False, True]
    assert frame.pose.positions(HAND)[1, 0] == pytest.approx(NEAR, abs=1e-4)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Reach("rightHand", (1, 2)), r"position must have shape \(3,\)"),
        (lambda: Reach("rightHand", NEAR, weight={0: 0, 1: 2}), "weight must be from 0 to 1, not 2"),
        (lambda: Reach("rightHand", NEAR, (0, 0, 0, 0)), "unit quaternions"),
        (lambda: Reach("rightHand", {}), "at least one key"),
        (lambda: applied(Reach("rightHand", lambda _: (0, np.nan, 0))), "position at 0 s must be finite"),
        (lambda: applied(Reach("rightHand", [NEAR] * 2), 3), "2 values, but there are 3 characters"),
        (lambda: applied(Reach("rightHand"), position=(0, np.inf, 0)), "finite, or all NaN"),
        (lambda: applied(Reach("rightHand", NEAR), weight=-1), "from 0 to 1"),
        (lambda: applied(Reach("head", NEAR, pole=X)), 'only for method="two-bone"'),
        (lambda: applied(Reach("rightHand", NEAR, method="magic")), "no method named"),
        (lambda: applied(Reach("rihgtHand", NEAR)), "no joint named"),
        (FullBody, "one Reach or more"),
        (lambda: FullBody(Reach("rightHand", pole=X)), "takes no pole"),
        (lambda: applied(FullBody(Reach("leftFoot"), pinned="leftFoot")), "only one goal or pin"),
    ],
)
def test_bad_input_is_refused(attempt, message):
    with pytest.raises((InvalidValueError, UnknownNameError), match=message):
        attempt()
