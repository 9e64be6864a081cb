"""Root motion, events and footfall sync."""

import functools
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import supple
from supple import motion
from supple.graph import Animator, Blend1D, Layer, Play, StateMachine
from supple.maths import vector
from supple.model import Placement
from support import remodel
from support.graphs import RIG, degrees_of, held, swinging, travelling
from support.outside import corpus

steps = st.lists(
    st.one_of(st.floats(0, 0.05), st.floats(0, 4), st.sampled_from([0.25, 0.5, 1.0])), min_size=1, max_size=20
)
GAITS = ["Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop"]


@functools.cache
def library():
    return supple.load(corpus("characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf"))


@given(steps, st.sampled_from(["loop", "once", "ping-pong"]), st.booleans())
def test_summed_root_motion_is_the_clips_travel_for_any_steps(dts, mode, backwards):
    animator = Animator(RIG, Play(travelling(1.0, speed=2), mode=mode, backwards=backwards))
    total, time = sum(animator.step(dt).root_motion.translation[0].copy() for dt in dts), sum(dts)
    played = {"loop": time, "once": min(time, 1), "ping-pong": 1 - abs(time % 2 - 1)}[mode]
    np.testing.assert_allclose(total, (0, 0, -2 * played if backwards else 2 * played), atol=1e-5)
    np.testing.assert_allclose(animator.placement.translation[0], total, atol=1e-9)


@given(steps, st.sampled_from([1.0, -1.0]))
def test_a_turning_loop_goes_round_its_circle(dts, rate):
    animator, walked = Animator(RIG, Play(travelling(1.0, speed=2, turn=1.2), speed="rate")), Placement()
    animator.params["rate"] = rate
    for dt in dts:
        frame = animator.step(dt)
        walked = walked @ frame.root_motion[0]
    angle = 1.2 * rate * sum(dts)
    root = frame.placement.to_world(frame.matrices[:, 0, :3, 3])[0]
    np.testing.assert_allclose(root, 2 / 1.2 * np.array([1 - np.cos(angle), 0, np.sin(angle)]), atol=1e-3)
    np.testing.assert_allclose(walked.matrices(), frame.placement[0].matrices(), atol=1e-9)


def test_a_seek_or_a_restart_adds_no_travel_and_no_event():
    animator = Animator(RIG, count=2).play(travelling(1.0, 2).with_event("step", 0.5), loop=False, fade=0)
    animator.step(0.2)
    animator.seek([0.9, 0.1])
    frame = animator.step(0.05)
    assert not len(frame.events)
    np.testing.assert_allclose(frame.placement.translation[:, 2], 0.5, atol=1e-6)


def test_the_placement_times_the_pose_is_the_take():
    take = supple.load(corpus("asf/16/16_17_walk_turn90_left.amc")).clips[0]
    animator = Animator(take.skeleton, Play(take, mode="once"))
    frames = [animator.step(dt).copy() for dt in (0, 3.0)]
    first, later = (frame.placement.matrices() @ frame.matrices[0] for frame in frames)
    origin = take.sample(0).matrices()[0] @ np.linalg.inv(first[0])
    np.testing.assert_allclose(origin @ later, take.sample(3.0).matrices(), atol=1e-3)
    assert vector.length(frames[1].matrices[0, 0, ::2, 3][:2]) < 0.15


def test_travel_is_blended_as_the_pose_is():
    animator = Animator(RIG, Blend1D("x", {0: travelling(1, 1), 1: travelling(1, 3)}), count=3)
    animator.params["x"] = [0, 0.25, 1]
    np.testing.assert_allclose(animator.step(0.5).root_motion.translation[:, 2], [0.5, 0.75, 1.5], atol=1e-6)


def test_each_axis_can_stay_in_the_pose_or_be_left_to_physics():
    leap = remodel.moved(source := travelling(1, 2), np.sin(np.pi * source.times)[:, None] * (0, 1, 0))

    def at_the_top(**axes):
        frame = Animator(RIG, leap, **axes).step(0.5)
        return [frame.matrices[0, 0, 1:3, 3], frame.root_motion.translation[0, 1:], frame.placement.translation[0, 1:]]

    np.testing.assert_allclose(at_the_top(), [(1, 0), (0, 1), (0, 1)], atol=1e-5)
    np.testing.assert_allclose(at_the_top(root_motion=()), [(1, 1), (0, 0), (0, 0)], atol=1e-5)
    np.testing.assert_allclose(at_the_top(root_motion=("y", "z"), moves=("z",)), [(0, 0), (1, 1), (0, 1)], atol=1e-5)


@pytest.mark.parametrize("name", GAITS[1:])
def test_a_cycle_made_on_the_spot_travels_at_its_feets_speed(name):
    animator = Animator(library(), name)
    frames = [animator.step(1 / 120).copy() for _ in range(240)]
    toes = np.array([frame.placement.to_world(frame.pose.positions(["leftToes"])[0])[0] for frame in frames])
    down = toes[1:, 1] < toes[:, 1].min() + 0.005
    speed = frames[-1].placement.translation[0, 2] / 2
    assert speed > 0.7
    assert abs(np.median(np.diff(toes[:, 2])[down] * 120)) < 0.05 * speed


@pytest.mark.parametrize("name", ["Idle_Loop", "Swim_Idle_Loop"])
def test_standing_and_treading_water_go_nowhere(name):
    assert not Animator(library(), name).step(3600).placement.translation.any()


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("quaternius_robot.glb", "Robot_Running"),  # its feet barely touch the ground
        ("godot_robot.glb", "run"),  # it lacks its closing key
        ("quaternius_ual/AnimationLibrary_Godot_Standard.gltf", "Push_Loop"),  # each foot lands twice
    ],
)
def test_an_untidy_gait_goes_straight_ahead_on_alternate_feet(file, name):
    hero = supple.load(corpus(f"characters/{file}"))
    frame = Animator(hero, name).step(4 * hero.clips[name].duration)
    (aside, _, ahead), stride = frame.placement.translation[0], hero.clips[name].sample(np.linspace(0, 3, 90))
    assert ahead > 4 * np.ptp(stride.positions(["leftFoot"])[..., 2])
    assert (abs(aside) < 0.05 * ahead, frame.placement.heading[0], len(frame.events)) == (True, 0, 8)
    assert (frame.events["name"][1:] != frame.events["name"][:-1]).all()


@pytest.mark.parametrize(
    "names", [("Sitting_Enter", "Sitting_Idle_Loop"), ("Spell_Simple_Enter", "Spell_Simple_Idle_Loop")]
)
def test_the_clip_after_a_change_of_stance_begins_where_that_ends(names):
    animator = Animator(library())
    frames = [animator.play(name, loop=False, fade=0).step(dt).copy() for name, dt in zip(names, (5, 0), strict=True)]
    end, start = (
        frame.placement.to_world(frame.pose.positions(["hips", "leftFoot", "rightFoot"])[0]) for frame in frames
    )
    np.testing.assert_allclose(start, end, atol=0.01)


def test_a_small_step_and_turn_into_the_same_stance_is_travel():
    hero, times = supple.load("mannequin"), np.linspace(0, 1, 31)
    way = Placement(times[:, None] * (0.3, 0, 0), 0.6 * times)
    poses = way.carry(hero.skeleton.rest[None][np.zeros(31, int)], [hero.skeleton.index("hips")])
    clip = supple.Clip.from_arrays(
        hero.skeleton, times=times, translations=poses.translations, rotations=poses.rotations
    )
    placement = Animator(hero, Play(clip, mode="once")).step(1).placement
    np.testing.assert_allclose([placement.translation[0, 0], placement.heading[0]], [0.3, 0.6], atol=0.02)


def test_a_straight_capture_that_is_looped_does_not_veer():
    take = supple.load(corpus("bvh/cmu_02_01_walk.bvh")).clips[0]  # it is cut with its body twisted either way
    aside, _, ahead = Animator(take.skeleton, take).step(10 * take.duration).placement.translation[0]
    assert abs(aside) < 0.1 * ahead


def test_a_roll_goes_the_way_that_its_root_does():
    travel = Animator(library(), Play("Roll_RM", mode="once")).step(2).placement.translation[0]
    np.testing.assert_allclose(travel, (0, 0, 5), atol=0.1)


def test_a_layer_that_leaves_the_legs_alone_has_no_footfalls():
    graphs = "Walk_Loop", Layer("Walk_Loop", "Sword_Attack", mask="upper_body")
    plain, layered = (Animator(library(), graph).step(4).events.tolist() for graph in graphs)
    assert len(plain) == 6
    assert layered == plain


def test_a_negative_speed_turns_the_users_markers_round():
    clip, other = swinging(lambda t: np.sin(2 * np.pi * t)), Play(swinging(lambda t: t), markers=[0, 0.5])
    ways = Play(clip, speed=-1, markers=[0.1, 0.3]), Play(clip, backwards=True, markers=[0.1, 0.3])
    animators = [Animator(RIG, Blend1D("x", {-1: way, 1: other})) for way in ways]
    np.testing.assert_array_equal(*(degrees_of(animator.step(0.3)) for animator in animators))


@given(steps, st.sampled_from(["loop", "once", "ping-pong"]), st.booleans())
def test_each_event_fires_once_at_its_time_for_any_steps(dts, mode, backwards):
    clip = held(0).with_event("start", 0).with_event("middle", 0.25)
    animator = Animator(RIG, Play(clip, mode=mode, backwards=backwards))
    events = np.concatenate([animator.step(dt).events for dt in [*dts, 100.1 - sum(dts)]])
    first = {"start": 1.0 * backwards, "middle": 0.75 if backwards else 0.25}
    for name, time in first.items():
        expected = {"loop": np.arange(time, 100.1), "once": [time]}.get(mode)
        if mode == "ping-pong":
            expected = np.unique(
                [np.arange(time, 104, 2), np.arange(2 - time, 104, 2)[: len(np.arange(time, 104, 2))].tolist()]
                if name == "middle"
                else np.arange(time, 104, 2)
            )
        np.testing.assert_allclose(
            events["time"][events["name"] == name], np.extract(np.less(expected, 100.1), expected), atol=1e-6
        )


def test_an_interval_holds_its_start_and_not_its_end():
    animator = Animator(RIG, held(0).with_event("beat", 0.3), count=2)
    assert [animator.step(0.1).events["character"].tolist() for _ in range(5)] == [[], [], [], [0, 1], []]


def test_footfalls_alternate_through_a_sweep_of_a_blend():
    hero = supple.load("mannequin")
    animator, names = Animator(hero, Blend1D("speed", {1: motion.walk(cycles=2), 4: motion.run()})), []
    for speed in 2.5 + 2 * np.sin(np.linspace(0, 12, 600)):
        animator.params["speed"] = speed
        names += animator.step(1 / 60).events["name"].tolist()
    assert len(names) > 18
    assert {*itertools.pairwise(names)} == {("leftFoot", "rightFoot"), ("rightFoot", "leftFoot")}


def test_the_users_markers_keep_clips_of_any_length_and_start_in_step():
    slow, quick = swinging(lambda t: 0.5 * np.sin(np.pi * t), 2), swinging(lambda t: -0.5 * np.sin(4 * np.pi * t), 1)
    samples = {0: Play(slow, markers=[0, 1]), 1: Play(quick, markers=[0.25, 0.5, 0.75, 0])}
    animator = Animator(RIG, Blend1D("x", samples))
    animator.params["x"] = 0.5
    found = np.radians([degrees_of(animator.step(0.01))[0] for _ in range(300)])
    period = (2 + 0.5) / 2
    assert np.ptp(found) == pytest.approx(1, abs=0.01)
    np.testing.assert_allclose(found[125:], found[: -round(period * 100)], atol=1e-3)


def test_clips_with_no_markers_keep_step_by_their_lengths():
    animator = Animator(RIG, Blend1D("x", {0: swinging(lambda t: t, 1), 1: swinging(lambda t: t / 3, 3)}))
    animator.params["x"] = 0.5
    assert np.radians(degrees_of(animator.step(0.5))) == pytest.approx(0.25, abs=1e-4)


def hops(animator):
    """(count,): in how many frames both feet are off the ground while side by side. A run flies with them apart."""
    joints = ["leftFoot", "leftToes", "rightFoot", "rightToes"]
    places = np.array([animator.step(1 / 120).pose.positions(joints) for _ in range(1200)])
    heights = places[..., 1] - animator.character.skeleton.rest.positions(joints)[:, 1]
    return ((heights.min(-1) > 0.02) & (np.abs(places[..., 0, 2] - places[..., 2, 2]) < 0.15)).sum(0)


@pytest.mark.parametrize("sync", [True, False])
def test_a_sweep_of_speed_has_no_hop_that_the_clips_lack_unless_sync_is_off(sync):
    crowd = Animator(library(), Blend1D("speed", dict(enumerate(GAITS)), sync=sync), count=61)
    crowd.params["speed"] = np.linspace(0, 3, 61)
    found = hops(crowd)
    assert not found[::20].any(), "the clips themselves"
    assert found.any() != sync


@pytest.mark.parametrize("inertial", [False, True])
@pytest.mark.parametrize("wait", [0.1, 0.35, 0.6, 0.85])
def test_a_transition_keeps_the_feet_in_step(wait, inertial):
    run = motion.run(cycles=2)
    late = motion.trim(run, run.duration / 4, run.duration * 3 / 4)  # starts on the other foot
    animator = Animator(supple.load("mannequin"), StateMachine({"walk": motion.walk(), "run": late}))
    events = [animator.step(1 + wait).events]
    animator.play("run", fade=0.5, inertial=inertial)
    events = np.concatenate(events + [animator.step(0.01).events for _ in range(150)])
    assert (events["name"][1:] != events["name"][:-1]).all()
    assert 0.3 < np.diff(events["time"]).min() < np.diff(events["time"]).max() < 0.55
