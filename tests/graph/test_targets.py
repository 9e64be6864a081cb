"""`Animator.match_target`."""

import copy

import numpy as np
import pytest

import supple
from supple import Clip, InvalidValueError, UnknownNameError, motion
from supple.graph import Animator, Blend1D, FootLock, Play, StateMachine, Transition
from supple.maths import quaternion
from supple.model import Placement
from support.feet import heights_and_slides
from support.graphs import RIG, travelling

DT = 1 / 60
Y = (0, 1, 0)
HERO = supple.load("mannequin")
IDLE, WALK, RUN = motion.idle(), motion.walk(), motion.run()


def stopping(**how):
    """It walks for two strides, and then stands."""
    walk = Play(motion.walk(cycles=2), mode="once")
    return StateMachine({"walk": walk, "idle": IDLE}, [Transition("walk", "idle", exit_time=0.8, duration=0.4, **how)])


def run_for(animator, seconds, dt=DT):
    for _ in range(round(seconds / dt)):
        frame = animator.step(dt)
    return frame


def place(frame, joint):
    return frame.placement.to_world(frame.pose.positions([joint])[:, 0])


def path_of(animator, seconds):
    return np.array([animator.step(DT).placement.translation.copy() for _ in range(round(seconds / DT))])


@pytest.mark.parametrize(
    "graph",
    [WALK, Blend1D("speed", {0: IDLE, 1.4: WALK, 4: RUN}), stopping(), stopping(inertial=True)],
    ids=["clip", "blend", "machine", "inertial"],
)
@pytest.mark.parametrize("dt", [1 / 30, 1 / 240])
def test_each_arrives_at_its_own_place_and_time(graph, dt):
    rng, count = np.random.default_rng(1), 5
    crowd = Animator(HERO, graph, count=count)
    crowd.place(rng.normal(size=(count, 3)), rng.normal(size=count))
    if "speed" in crowd.params:
        crowd.params["speed"] = np.linspace(0.8, 3, count)
    seconds, headings = np.array([1.0, 2.5, 1.8, 0.5, 2.5]), crowd.placement.heading + rng.uniform(-1, 1, count)
    positions = crowd.placement.to_world(seconds[:, None] * (0.3, 0, 1.2) + (0, 1, 0))
    crowd.match_target("rightHand", positions, headings, seconds=seconds)
    arrivals = 0
    while crowd.time_to_target.any():
        frame = crowd.step(dt)
        for row in np.flatnonzero(np.abs(seconds - frame.time) < 1e-6):
            assert place(frame, "rightHand")[row] == pytest.approx(positions[row], abs=1e-5)
            assert frame.placement.heading[row] == pytest.approx(headings[row], abs=1e-9)
            arrivals += 1
    assert arrivals == count


def test_a_rotation_is_the_joints_and_only_its_heading_is_matched():
    rotation = motion.walk().sample(0.7).orientations(["rightHand"])[0]
    animator = Animator(HERO, WALK)
    animator.match_target(
        "rightHand", (1, 1, 1), quaternion.multiply(quaternion.from_axis_angle(Y, 0.9), rotation), seconds=0.7
    )
    assert run_for(animator, 0.7).placement.heading == pytest.approx(0.9, abs=2e-3)


def test_it_goes_as_the_clip_edit_does():
    clip = travelling(4, 1.0, turn=0.6)
    offline = motion.match_target(clip, "a2", (2, 2.3, 3), 1.2, start=0.5, end=3)
    animator = Animator(RIG, Play(clip, mode="once"))
    animator.match_target("a2", (2, 2.3, 3), 1.2, seconds=3, after=0.5)
    times, live = np.linspace(0, 4, 41), animator.bake(4)
    assert live.sample(times).positions() == pytest.approx(offline.sample(times).positions(), abs=0.02)


def test_the_correction_is_in_the_root_motion():
    animator, summed = Animator(HERO, WALK), Placement([(1, 0, 2)], [0.4])
    animator.place(summed.translation, summed.heading)
    animator.match_target("head", (3, 2, 4), -0.5, seconds=2)
    for _ in range(130):
        summed = summed @ animator.step(DT).root_motion
    assert summed.translation == pytest.approx(animator.placement.translation, abs=1e-9)
    assert summed.heading == pytest.approx(-0.5)


def test_physics_that_follows_the_root_motion_arrives():
    animator = Animator(HERO, WALK, moves=["turn"])
    animator.match_target("head", (1, 1.6, 3), 0.5, seconds=2)
    for _ in range(120):
        before = Placement(animator.placement.translation, animator.placement.heading)
        frame = animator.step(DT)
        assert np.array_equal(frame.placement.translation, before.translation)
        animator.placement.translation[:] = before.to_world(frame.root_motion.translation)
    assert place(frame, "head")[0] == pytest.approx((1, 1.6, 3), abs=1e-5)


@pytest.mark.parametrize("inertial", [False, True])
def test_it_does_not_glide_once_it_has_stopped(inertial):
    animator = Animator(HERO, stopping(inertial=inertial))
    animator.match_target("rightHand", (0.5, 0, 3), 0.4, seconds=4, weights=(1, 0, 1))
    path = path_of(animator, 4)[:, 0]
    assert np.ptp(path[170:], axis=0).max() < 1e-3
    assert not path[:, 1].any()


def test_uneven_steps_arrive_smoothly():
    steps = np.random.default_rng(0).uniform(0.005, 0.04, 90)
    animator = Animator(RIG, travelling(1, 1.0))
    animator.match_target("a2", (1, 2, 2.5), 0.5, seconds=steps.sum())
    frames = [animator.step(dt).copy() for dt in steps]
    assert place(frames[-1], "a2")[0] == pytest.approx((1, 2, 2.5), abs=1e-5)
    velocities = np.array([frame.root_motion.translation[0] for frame in frames]) / steps[:, None]
    assert np.abs(np.diff(velocities, axis=0) / steps[1:, None]).max() < 6
    assert velocities[-1] == pytest.approx((0, 0, 1), abs=0.05)


def test_an_arrival_between_two_steps_is_passed_through():
    animator = Animator(RIG, travelling(1, 1.0))
    animator.match_target("root", (1, 0, 2), 0.0, seconds=1.505)
    assert run_for(animator, 2).placement.translation[0] == pytest.approx((1, 0, 2.495), abs=1e-5)


def test_it_aims_again_when_a_parameter_changes():
    animator = Animator(HERO, Blend1D("speed", {1.4: WALK, 4: RUN}))
    animator.match_target("hips", (1, 0.9, 6), seconds=3)
    run_for(animator, 1)
    animator.params["speed"] = 2.5
    speeds = np.linalg.norm(np.diff(path_of(animator, 2 - DT)[:, 0], axis=0), axis=1) / DT
    assert place(animator.step(DT), "hips")[0] == pytest.approx((1, 0.9, 6), abs=1e-5)
    assert np.abs(np.diff(speeds[10:])).max() < 0.1


def test_weights_make_up_a_share_of_each_axis():
    animator = Animator(RIG, travelling(1, 1.0), count=2)
    animator.match_target("root", (1, 1, 4), weights=(1, 0, 0.25), seconds=2, who=0)
    animator.match_target("root", (0, 0, 2), 1.0, rotation_weight=0.5, seconds=2, who=1)
    frame = run_for(animator, 2)
    assert frame.placement.translation == pytest.approx(np.array([(1, 0, 2.5), (0, 0, 2)]), abs=1e-6)
    assert frame.placement.heading == pytest.approx([0, 0.5])


def test_height_is_gained_in_the_leap():
    flight = RUN.sample(0.25 * RUN.duration)
    leap = Clip.from_function(lambda t: flight.with_joint("root", translation=(0, 4.9 * t * (0.6 - t), 4 * t)), 0.6)
    clip = motion.join(motion.trim(motion.run(cycles=2), 0, 1.25 * RUN.duration), leap, blend=0.1)
    animator = Animator(HERO, Play(clip, mode="once"))
    animator.match_target("head", (0, 2.6, 5), seconds=1.3)
    heights = path_of(animator, 1.3)[:, 0, 1]
    assert not heights[:45].any()
    assert heights[-1] > 0.4
    assert 0 <= np.diff(heights).min() + 1e-9 < np.diff(heights).max() < 0.05


def test_the_others_and_the_graph_are_not_disturbed():
    graph = StateMachine({"walk": WALK, "run": RUN}, [Transition("walk", "run", trigger="go", duration=0.3)])
    plain, matching = (Animator(HERO, graph, count=3) for _ in range(2))
    matching.match_target("head", (1, 1.6, 3), 1.0, seconds=1, who=1)
    for step in range(70):
        if step == 12:
            plain.trigger("go"), matching.trigger("go")
        a, b = plain.step(DT), matching.step(DT)
        assert np.array_equal(a.matrices, b.matrices)
        assert np.array_equal(a.events, b.events)
        assert np.array_equal(a.placement.translation[::2], b.placement.translation[::2])


def test_targets_outlast_adding_removing_copying_and_new_clips():
    crowd = Animator(HERO, count=3).play(WALK)
    crowd.match_target("head", [(9, 9, 9), (1, 1.6, 3)], seconds=2, who=[0, 2])
    run_for(crowd, 0.5)
    crowd.remove(0), crowd.add(2), crowd.play(RUN), crowd.step(0)
    assert crowd.time_to_target == pytest.approx([0, 1.5, 0, 0])
    for each in (copy.deepcopy(crowd), crowd):
        assert place(run_for(each, 1.5), "head")[1] == pytest.approx((1, 1.6, 3), abs=1e-5)
        assert not each.time_to_target.any()


def test_a_target_is_cancelled_or_replaced():
    crowd = Animator(RIG, travelling(1, 1.0), count=2)
    crowd.match_target("root", (2, 0, 2), seconds=2, steer=False)
    half_way = run_for(crowd, 1).placement.translation[0].copy()
    crowd.cancel_target(0)
    crowd.match_target("root", (0, 0, 3), seconds=2, steer=False, who=1)
    assert half_way == pytest.approx((1, 0, 1))
    assert run_for(crowd, 2).placement.translation == pytest.approx(np.array([(1, 0, 3), (0, 0, 3)]), abs=1e-6)


def test_a_foot_lock_holds_the_feet_against_the_warp():
    def sliding(modifiers):
        animator = Animator(HERO, WALK, modifiers=modifiers)
        animator.match_target("hips", (0.7, 0, 4.6), 0.3, seconds=3, weights=(1, 0, 1))
        clip = animator.bake(3)
        assert clip.sample(3).positions(["hips"])[0, ::2] == pytest.approx((0.7, 4.6), abs=1e-4)
        heights, slides = heights_and_slides(HERO, clip, "left")
        return np.median(slides[heights < 0.005])

    assert sliding([FootLock()]) < 0.02 < 0.1 < sliding([])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seconds": 0}, "0 <= after < seconds"),
        ({"after": 2}, "0 <= after < seconds"),
        ({"seconds": np.inf}, "finite"),
        ({"position": np.zeros((3, 3))}, r"position must have shape \(3,\) or \(4, 3\)"),
        ({"rotation": (0, 0, 0, 1)}, "ambiguous"),
        ({"rotation": (0, 0, 0)}, "heading must have shape"),
        ({"rotation": np.zeros((4, 4))}, "unit quaternions"),
        ({"weights": (1, 1, 2)}, "from 0 to 1"),
    ],
)
def test_bad_arguments_leave_the_targets_as_they_were(options, message):
    crowd = Animator(RIG, travelling(1, 1.0), count=4)
    crowd.match_target("a", (0, 1, 3), np.zeros((4, 1)), seconds=3)
    with pytest.raises(InvalidValueError, match=message):
        crowd.match_target("a", **{"position": (0, 0, 0), "seconds": 1} | options)
    with pytest.raises(UnknownNameError):
        crowd.match_target("nose", (0, 0, 0), seconds=1)
    assert crowd.time_to_target.tolist() == [3] * 4
