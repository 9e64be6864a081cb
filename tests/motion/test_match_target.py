"""`match_target` on clips."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import supple
from supple import Clip, InvalidValueError, SuppleWarning, UnknownNameError, motion
from supple.maths import quaternion
from supple.model import Trajectory
from supple.motion import match_target
from support.feet import heights_and_slides, leg_length
from support.graphs import RIG, travelling
from support.outside import corpus

Y = (0, 1, 0)
HERO = supple.load("mannequin")
WALK = motion.walk(cycles=4)


def place(clip, joint, times):
    return motion.with_travel(clip).sample(times).positions([joint])[..., 0, :].astype(float)


def orientation(clip, joint, time):
    return motion.with_travel(clip).sample(time).orientations([joint])[0].astype(float)


def degrees_between(a, b):
    return np.degrees(quaternion.angle(quaternion.change(a, b)))


def sliding(character, clip, original):
    """The mean speed of the soles, in legs a second, in the steps in which the original has them down."""
    slides, leg = [], leg_length(character.skeleton)
    for side in ("left", "right"):
        heights, before = heights_and_slides(character, original, side)
        down = (heights < 0.01 * leg) & (before < 0.1 * leg)
        slides.append(heights_and_slides(character, clip, side)[1][down])
    return np.concatenate(slides).mean() / leg


def with_pause(seconds=1.0):
    """It goes 2 m, stands, and goes 1 m."""
    times = np.linspace(0, 3 + seconds, 241)
    gone = np.interp(times, [0, 2, 2 + seconds, 3 + seconds], [0, 2, 2, 3])
    pose = RIG.rest.with_joint("root", translation=gone[:, None] * (0, 0, 1))
    return Clip.from_arrays(RIG, times=times, translations=pose.translations)


@settings(max_examples=15)
@given(
    st.floats(0, 1.5), st.floats(2.5, 4), st.tuples(*[st.floats(-1, 1)] * 3), st.floats(-3, 3), st.sampled_from([0, 1])
)
def test_it_is_untouched_before_exact_at_the_end_and_rigid_after(start, end, shift, turn, as_root_motion):
    clip = motion.in_place(WALK) if as_root_motion else WALK
    position = place(clip, "rightHand", end) + shift
    rotation = quaternion.multiply(quaternion.from_axis_angle(Y, turn), orientation(clip, "rightHand", end))
    matched = match_target(clip, "rightHand", position, rotation, start=start, end=end)
    assert (matched.root_motion is not None) == as_root_motion
    assert (matched.duration, matched.fps) == pytest.approx((clip.duration, clip.fps))
    assert place(matched, "rightHand", end) == pytest.approx(position, abs=2e-4)
    assert degrees_between(orientation(matched, "rightHand", end), rotation) < 0.02

    old, new = motion.with_travel(clip), motion.with_travel(matched)
    early, late = WALK.times[start >= WALK.times], WALK.times[end <= WALK.times]
    assert new.sample(early).positions() == pytest.approx(old.sample(early).positions(), abs=1e-4)
    arms = old.sample(late).positions()[:, 1:] - place(clip, "rightHand", end)
    carried = position + quaternion.rotate(quaternion.from_axis_angle(Y, turn), arms)
    assert new.sample(late).positions()[:, 1:] == pytest.approx(carried, abs=5e-4)


def test_a_turn_bends_the_path_and_it_walks_on_the_way_it_faces():
    clip = travelling(4, 1.0)
    matched = match_target(clip, "root", (0, 0, 0), np.pi / 2, end=3, weights=(0, 0, 0))
    times = clip.times
    ways = np.diff(place(matched, "root", times), axis=0) * 60
    facing = quaternion.rotate(matched.sample(times[1:] - 1 / 120).orientations(["root"])[:, 0], (0, 0, 1))
    assert ways == pytest.approx(facing, abs=2e-3)
    assert ways[-1] == pytest.approx((1, 0, 0), abs=1e-4)


def test_it_steers_toward_a_target_to_one_side_and_does_not_sidle():
    def sidling(**options):
        matched = match_target(travelling(4, 1.0), "root", (1, 0, 4), **options)
        assert place(matched, "root", 4) == pytest.approx((1, 0, 4), abs=1e-5)
        assert degrees_between(orientation(matched, "root", 4), (0, 0, 0, 1)) < 1e-3
        ways = np.diff(place(matched, "root", matched.times), axis=0) * 60
        return np.abs(quaternion.rotate(quaternion.inverse(orientation(matched, "root", 2)), ways[120])[0])

    assert sidling() < 0.05 < 0.3 < sidling(steer=False)


def test_a_heading_is_the_way_that_a_humanoid_faces():
    matched = match_target(WALK, "hips", (2, 0, 3), 1.2, end=3, weights=(1, 0, 1))
    way = np.diff(place(matched, "root", [3, 4]), axis=0)[0]
    assert np.arctan2(way[0], way[2]) == pytest.approx(1.2, abs=0.05)


def test_it_stays_upright_unless_asked():
    clip, wanted = travelling(3, 1.0), quaternion.from_euler((0.8, 0.4, 0.3), "YXZ")
    upright = match_target(clip, "a2", (1, 2, 2), wanted, end=2)
    assert quaternion.rotate(orientation(upright, "a2", 2), Y) == pytest.approx(Y, abs=1e-6)
    turns = quaternion.from_axis_angle(Y, np.linspace(-np.pi, np.pi, 3600))
    assert degrees_between(orientation(upright, "a2", 2), wanted) <= degrees_between(turns, wanted).min() + 1e-3

    path = Trajectory([0, 3], [(0, 0, 0), (1, 0, 0)], [0.5, 1.5])
    for source in (clip, replace(clip, root_motion=path)):
        tilted = match_target(source, "a2", (1, 2, 2), wanted, end=2.01, upright=False)
        assert degrees_between(orientation(tilted, "a2", 2.01), wanted) < 0.01
        assert place(tilted, "a2", 2.01) == pytest.approx((1, 2, 2), abs=1e-4)
        gone = [np.linalg.norm(place(each, "b2", 3) - place(each, "a2", 2.01)) for each in (source, tilted)]
        assert gone[0] == pytest.approx(gone[1], abs=1e-4)


def test_weights_make_up_a_share_of_each_axis():
    clip = travelling(2, 1.0)
    assert place(match_target(clip, "root", (1, 1, 4), weights=(1, 0, 0.25)), "root", 2) == pytest.approx((1, 0, 2.5))
    half = match_target(clip, "root", (0, 0, 2), 1.0, rotation_weight=0.5)
    assert degrees_between(orientation(half, "root", 2), quaternion.from_axis_angle(Y, 0.5)) < 1e-3


def test_velocity_is_continuous():
    clip = motion.resample(travelling(4, 1.0), 240)
    matched = match_target(clip, "root", (1, 0.5, 3.5), 0.7, start=1, end=3)
    velocities = np.diff(place(matched, "root", clip.times), axis=0) * 240
    assert np.abs(np.diff(velocities, axis=0)).max() < 0.015  # an even spread would jump by 0.5 m/s


def test_a_figure_does_not_glide_while_it_stands():
    matched = match_target(with_pause(), "root", (1, 0, 4), steer=False)
    assert np.ptp(place(matched, "root", np.linspace(2.2, 2.8, 9)), axis=0).max() < 1e-3
    assert place(matched, "root", 2.5)[0] == pytest.approx(0.72, abs=0.03)  # two thirds of the way, eased


def test_height_is_gained_in_the_leap():
    run = motion.run(cycles=2)
    flight = run.sample(0.25 * run.duration / 2)
    leap = Clip.from_function(lambda t: flight.with_joint("root", translation=(0, 4.9 * t * (0.6 - t), 4 * t)), 0.6)
    clip = motion.join(motion.trim(run, 0, run.duration * 5 / 8), leap, blend=0.1)
    end, takeoff = clip.duration - 0.2, clip.duration - 0.6
    matched = match_target(clip, "head", place(clip, "head", end) + np.array([0, 0.5, 0]), end=end)
    times = np.linspace(0, takeoff - 0.15, 20)
    assert place(matched, "head", times) == pytest.approx(place(clip, "head", times), abs=1e-4)
    assert place(matched, "head", end)[1] - place(clip, "head", end)[1] == pytest.approx(0.5, abs=1e-4)


@pytest.mark.parametrize("rig", ["mannequin", "characters/quaternius_robot.glb", "characters/kaykit_knight.glb"])
@pytest.mark.parametrize("further", [-0.2, 0.2])
def test_feet_stay_planted(rig, further):
    hero = HERO if rig == "mannequin" else supple.load(corpus(rig))
    clip = supple.retarget(motion.walk(cycles=3), hero)
    hips = place(clip, "hips", 2.8)
    position = hips + hips[2] * np.array([0.2, 0, further])
    locked, free = (match_target(clip, "hips", position, 0.5, start=0.2, end=2.8, foot_lock=f) for f in (True, False))
    assert sliding(hero, locked, clip) < sliding(hero, clip, clip) + 0.01
    assert sliding(hero, free, clip) > 0.15
    assert place(locked, "hips", 2.8) == pytest.approx(position, abs=1e-4)


def test_a_clip_that_is_on_target_is_left_as_it_is():
    matched = match_target(WALK, "head", place(WALK, "head", 3), end=3)
    assert matched.sample(WALK.times).positions() == pytest.approx(WALK.sample(WALK.times).positions(), abs=1e-4)


def test_gliding_is_warned_of():
    idle = motion.idle()
    with pytest.warns(SuppleWarning, match="goes nowhere from 0 to 2 s"):
        matched = match_target(idle, "head", (1, 1.6, 0), end=2)
    assert place(matched, "head", 2) == pytest.approx((1, 1.6, 0), abs=1e-5)
    with pytest.warns(SuppleWarning, match="goes nowhere"):
        match_target(replace(motion.in_place(WALK), root_motion=None), "head", (1, 1.6, 0))
    with pytest.warns(SuppleWarning, match="keeps a foot planted"):
        match_target(WALK, "head", (1, 1.6, 0), end=0.2)


def test_events_and_the_name_are_kept():
    matched = match_target(WALK.with_event("grab", 3), "head", (0, 1.6, 4), end=3)
    assert (matched.name, [(event.time, event.name) for event in matched.events]) == ("walk", [(3, "grab")])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": 3, "end": 2}, "start must come before end"),
        ({"start": -1}, "runs from 0 to"),
        ({"end": 9}, "runs from 0 to"),
        ({"end": np.nan}, "finite"),
        ({"position": (0, 1)}, r"position must have shape \(3\)"),
        ({"rotation": (0, 1, 0)}, "quaternion .4,. or a heading"),
        ({"rotation": (0, 0, 0, 0)}, "unit quaternions"),
        ({"weights": (1, 2, 1)}, "weights must be from 0 to 1"),
        ({"rotation_weight": -1}, "rotation_weight must be from 0 to 1"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(InvalidValueError, match=message):
        match_target(WALK, "head", **{"position": (0, 0, 0)} | options)


def test_an_unknown_joint():
    with pytest.raises(UnknownNameError, match="haed"):
        match_target(WALK, "haed", (0, 0, 0))
