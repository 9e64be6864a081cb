import functools

import numpy as np
import pytest

import supple
from supple import ik, motion
from supple.maths import vector
from supple.model import Inertia, Sphere
from support.outside import corpus
from support.reference import degrees_apart

FEET = ["leftFoot", "rightFoot"]
RIGS = ["mannequin", "m2m_male.glb", "quaternius_bunny.gltf"]


@functools.cache
def standing(name="mannequin"):
    hero = supple.load(corpus(f"characters/{name}") if "." in name else name)
    return ik.Body(hero), supple.retarget(motion.idle(), hero).sample(0)


def leg_of(pose):
    return vector.length(np.diff(pose.positions(["leftUpperLeg", "leftLowerLeg", "leftFoot"]), axis=0)).sum()


def knee_bend(pose):
    hip, knee, ankle = np.moveaxis(pose.positions(["rightUpperLeg", "rightLowerLeg", "rightFoot"]), -2, 0)
    return np.degrees(vector.angle(knee - hip, ankle - knee))


def hand_of(body):
    return "rightHand" if "rightHand" in body.skeleton.humanoid else "rightLowerArm"


@pytest.mark.parametrize("name", RIGS)
def test_a_far_reach_leaves_the_feet_and_keeps_the_weight_over_them(name):
    body, start = standing(name)
    leg = leg_of(start)
    goals = np.random.default_rng(0).uniform((-3, 0, -2), (3, 3, 3), (60, 3)) * leg
    result = ik.solve_body(body, {hand_of(body): goals}, start=start)
    pose, feet = result.pose, start.positions(FEET)
    assert np.abs(pose.positions(FEET) - feet).max() < 1e-3 * leg
    assert degrees_apart(pose.orientations(FEET), start.orientations(FEET)).max() < 0.1
    off = (ik.centre_of_mass(pose) - feet.mean(0)) / leg
    assert np.abs(off[:, 0]).max() < np.ptp(feet[:, 0]) / leg / 2 + 0.09
    assert np.abs(off[:, 2] - 0.06).max() < np.ptp(feet[:, 2]) / leg / 2 + 0.09
    np.testing.assert_allclose(result.error, vector.length(pose.positions([hand_of(body)])[:, 0] - goals), atol=1e-3)
    own = supple.Pose(body.skeleton, pose.translations, pose.rotations)
    moved = degrees_apart(pose.rotations, start.rotations).max(0) > 0.01
    assert degrees_apart(own.limited().rotations, own.rotations)[:, moved].max() < 0.01


def test_without_balance_it_leans_further():
    body, start = standing()
    kept, free = (ik.solve_body(body, {"rightHand": (0, 1.1, 2)}, start=start, balance=b) for b in (True, False))
    assert ik.centre_of_mass(free.pose)[2] > ik.centre_of_mass(kept.pose)[2] + 0.15
    assert not kept.reached


def test_a_near_goal_takes_the_arm_and_a_low_one_the_back_and_the_knees():
    body, start = standing()
    result = ik.solve_body(body, {"rightHand": [(-0.2, 1.15, 0.35), (-0.2, 0.25, 0.45)]}, start=start)
    near, low = vector.length(result.pose.positions(["head"])[:, 0] - start.positions(["head"])[0])
    assert result.reached.all()
    assert near < 0.08 < 0.6 < low
    assert knee_bend(result.pose[1]) > 35
    assert degrees_apart(result.pose.rotations[1], start.rotations)[body.skeleton.index("spine")] > 5


def test_straight_knees_bend_forward_when_the_hips_are_lowered():
    body = standing()[0]
    rest = body.skeleton.rest
    result = ik.solve_body(body, {"hips": rest.positions(["hips"])[0] - (0, 0.3, 0)})
    assert result.reached
    assert (result.pose.positions(["leftLowerLeg", "rightLowerLeg"])[:, 2] > 0.2).all()


def test_five_goals_from_a_walk_are_met_cold_and_warm():
    body, start = standing()
    joints, walk = ["leftHand", "rightHand", *FEET, "head"], motion.walk().sample(np.linspace(0, 1, 60))
    places, turns = walk.positions(joints), walk.orientations(joints)
    goals = {joint: ik.Goal(places[:, i], turns[:, i]) for i, joint in enumerate(joints)}
    for follow in (False, True):
        result = ik.solve_body(body, goals, start=walk[0] if follow else start, follow=follow, balance=False)
        assert result.reached.all()
        assert np.abs(result.pose.positions(joints) - places).max() < 1e-3


def test_goals_that_are_met_change_nothing():
    body, start = standing()
    pose = ik.solve_body(body, {"leftHand": start.positions(["leftHand"])[0]}, start=start).pose
    assert np.abs(pose.positions() - start.positions()).max() < 1e-5


@pytest.mark.parametrize("follow", [False, True])
def test_a_smooth_goal_gives_a_smooth_pose_in_and_out_of_reach(follow):
    body, start = standing()
    share = np.sin(np.linspace(0, np.pi, 800))[:, None] ** 2
    goals = (-0.2, 1.2, 0.4) + share * (0, 0, 1.2) + 4 * share * (1 - share) * (-0.3, -0.9, 0)
    places = ik.solve_body(body, {"rightHand": goals}, start=start, follow=follow).pose.positions()
    steps = vector.length(np.diff(places, axis=0)).max(1)
    assert (steps < 10 * vector.length(np.diff(goals, axis=0)) + 0.003).all()


def test_the_heavier_of_two_goals_in_conflict_wins():
    body, start = standing()
    goals = {"leftHand": ik.Goal((0.9, 1.3, 0), weight=[5, 1]), "rightHand": ik.Goal((-0.9, 1.3, 0), weight=[1, 5])}
    hands = ik.solve_body(body, goals, start=start).pose.positions(["leftHand", "rightHand"])
    np.testing.assert_allclose(hands[[0, 1], [0, 1], 0], (0.9, -0.9), atol=0.01)


def test_it_bends_round_an_obstacle():
    body, start = standing()
    ball, arm = Sphere((-0.25, 1.15, 0.27), 0.12), ["rightUpperArm", "rightLowerArm", "rightHand"]

    def clearance(**options):
        result = ik.solve_body(body, {"rightHand": (-0.2, 1.2, 0.5)}, start=start, **options)
        places = result.pose.positions(arm)
        assert result.reached
        return ball.distance(np.linspace(places[:-1], places[1:], 20)).min()

    assert clearance() < 0 < 0.02 < clearance(obstacles=[ball])


def test_a_creature_has_a_body_too():
    horse = supple.load(corpus("characters/m2m_horse.glb"))
    skeleton, places = horse.skeleton, horse.skeleton.rest.positions()
    tips = [j for j in range(len(skeleton)) if not skeleton.children(j) and len(skeleton.ancestors(j)) > 4]
    feet, nose = sorted(tips, key=lambda j: places[j, 1])[:4], max(tips, key=lambda j: places[j, 2])
    goal = places[nose] * (1, 0.3, 0.9)
    result = ik.solve_body(ik.Body(horse, feet=feet), {skeleton.names[nose]: goal})
    assert result.reached
    assert np.abs(result.pose.positions(feet) - places[feet]).max() < 2e-3


def test_the_centre_of_mass_goes_by_the_inertias():
    inertias = {"a": Inertia(1), "b": Inertia(3, (1, 0, 0))}
    skeleton = supple.Skeleton(["a", "b"], [-1, 0], [(0, 0, 0), (0, 2, 0)], inertias=inertias)
    pose = skeleton.rest.turned("b", (0, 0, 1), [0, np.pi / 2])
    np.testing.assert_allclose(ik.centre_of_mass(pose), [(0.75, 1.5, 0), (0, 2.25, 0)], atol=1e-6)


@pytest.mark.parametrize(
    ("goals", "options", "message"),
    [
        ({}, {}, "by joint"),
        ({"paw": (0, 0, 0)}, {}, "leftHand"),
        ({"head": ik.Goal((0, 0, 0), weight=-1)}, {}, "weight"),
        ({"head": ik.Goal()}, {}, "a position, a rotation or both"),
        ({"hips": (0, 0, 0)}, {"pinned": 999}, "999"),
        ({"leftFoot": (0, 0, 0)}, {"pinned": FEET}, "one goal or pin"),
        ({"head": np.ones((2, 3)), "hips": np.ones((3, 3))}, {}, "agree"),
    ],
)
def test_mistakes_are_refused(goals, options, message):
    with pytest.raises(supple.SuppleError, match=message):
        ik.solve_body(standing()[0], goals, **options)
