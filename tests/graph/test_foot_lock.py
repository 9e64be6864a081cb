import numpy as np
import pytest

import supple
from supple import motion
from supple.graph import Animator, Blend1D, FootLock
from supple.maths import vector
from supple.rig import mannequin
from support import eight
from support.graphs import RIG
from support.outside import corpus

HERO = mannequin()
LEG = ["leftUpperLeg", "leftLowerLeg", "leftFoot"]


def dragged(velocity):
    def drag(animator):
        animator.placement.translation[:] += np.array(velocity) / 60

    return drag


def leg_of(clip):
    return clip.sample(np.arange(0, clip.duration, 1 / 60)).positions(LEG)


def test_it_holds_the_feet_of_a_blend_that_is_pushed_aside():
    def slide(modifiers):
        animator = Animator(HERO, Blend1D("v", {0: motion.walk(speed=1), 1: motion.walk(speed=2)}), modifiers=modifiers)
        animator.params["v"] = 0.5
        return eight.slides(HERO, animator.bake(4, each_step=dragged((0.2, 0, 0)))).mean()

    assert slide([FootLock()]) < 0.03 < 0.15 < slide([])


def test_past_its_limit_it_lets_go_with_no_pop_and_takes_hold_again():
    animator = Animator(HERO, motion.idle(), modifiers=[FootLock(limit=0.2)])
    hip, knee, ankle = leg_of(animator.bake(5, each_step=dragged((0, 0, 0.3)))).swapaxes(0, 1)
    speeds = vector.length(np.diff(ankle, axis=0)) * 60
    assert np.abs(hip - ankle)[:, 2].max() < 0.25
    assert np.mean(speeds < 0.03) > 0.5
    assert speeds.max() < 2
    assert np.degrees(np.abs(np.diff(vector.angle(knee - hip, ankle - knee)))).max() < 8


def test_one_who_has_stopped_awry_steps_back_under_the_hips_a_foot_at_a_time():
    animator, free = Animator(HERO, motion.idle(), modifiers=[FootLock()]), Animator(HERO, motion.idle())
    for each in (animator, free):
        each.bake(0.5, each_step=dragged((0, 0, 0.4)))
    feet, wanted = (
        a.bake(1.5).sample(np.arange(90) / 60).positions(["leftFoot", "rightFoot"]) for a in (animator, free)
    )
    gaps = vector.length(feet - wanted)
    assert gaps[0].min() > 0.15 > 0.04 > gaps[-1].max()
    assert (vector.length(np.diff(feet, axis=0)) * 60).min(1).max() < 0.15


def test_a_turn_on_the_spot_does_not_cross_the_legs():
    def turn(animator):
        animator.placement.heading[:] += 2 / 60

    clip = Animator(HERO, motion.idle(), modifiers=[FootLock()]).bake(3, each_step=turn)
    joints = ["leftFoot", "rightFoot", "leftUpperLeg", "rightUpperLeg"]
    places = clip.sample(np.linspace(0, 3, 90)).positions(joints)
    assert vector.angle(places[:, 0] - places[:, 1], places[:, 2] - places[:, 3]).max() < 0.7


def test_a_foot_in_flight_is_not_seized_when_a_cut_says_that_it_is_planted():
    def feet(modifiers):
        run = motion.run(speed=5)
        animator = Animator(HERO.with_clips(run, motion.idle()), count=20, modifiers=modifiers).play("run")
        animator.seek(np.linspace(0, run.duration, 20))
        for _ in range(30):
            animator.step(1 / 60)
        animator.play("idle", fade=0.3, inertial=True)
        return np.array([animator.step(1 / 60).pose.positions(["leftFoot", "rightFoot"]) for _ in range(2)])

    free, locked = feet([]), feet([FootLock()])
    aloft = free[0, ..., 1] > 0.33  # an ankle so high has its toes well off the floor
    assert vector.length(locked - free)[:, aloft].max() < 0.05  # the last hold is still dying away


def test_weights_are_each_characters_own_and_a_teleport_forgets():
    lock = FootLock()
    animator, free = Animator(HERO, motion.idle(), count=3, modifiers=[lock]), Animator(HERO, motion.idle())
    animator.modifier_state(lock)["weight"][:] = 0, 0.5, 1

    def shifts():
        return (animator.step(1 / 60).pose.positions(LEG) - free.step(1 / 60).pose.positions(LEG))[:, 2, 0]

    for _ in range(5):
        shifts()
    for _ in range(30):
        dragged((0.2, 0, 0))(animator)
        last = shifts()
    assert last == pytest.approx([0, -0.05, -0.1], abs=0.005)
    animator.place((0.2, 0, 0))
    assert shifts() == pytest.approx([0, 0, 0], abs=1e-3)


def test_a_loose_foot_is_held_and_stays_on_its_shin():
    hero = supple.load(corpus("characters/quaternius_robot.glb"))
    assert hero.skeleton.index(LEG[2]) not in hero.skeleton.subtree(LEG[1])
    size = vector.length(np.subtract(*hero.skeleton.rest.positions(LEG[::2])))
    animator = Animator(hero, supple.retarget(motion.idle(), hero), modifiers=[FootLock()])
    hip, knee, ankle = leg_of(animator.bake(1, each_step=dragged((0.15 * size, 0, 0))))[5:].swapaxes(0, 1)
    assert np.ptp(ankle[:, 0]) < 0.01 * size < 0.1 * size < np.ptp(hip[:, 0])
    assert np.ptp(vector.length(ankle - knee)) < 0.002 * size


def test_mistakes_are_refused():
    with pytest.raises(supple.NotHumanoidError):
        Animator(RIG, modifiers=[FootLock()])
    with pytest.raises(supple.InvalidValueError, match="limit"):
        FootLock(limit=0)
    animator = Animator(HERO, modifiers=[lock := FootLock()])
    animator.modifier_state(lock)["weight"][:] = np.nan
    with pytest.raises(supple.InvalidValueError, match="weight"):
        animator.step(0.1)
