import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from supple import Character, SuppleError
from supple.graph import Animator, Blend1D, Layer, OneShot, Play, StateMachine, Transition
from support.graphs import RIG, degrees_of, held, swinging

POSES = {"low": held(0, "low"), "mid": held(40, "mid"), "high": held(80, "high")}


def run(animator, seconds, dt=0.01):
    return np.array([degrees_of(animator.step(dt))[0] for _ in range(round(seconds / dt))])


def test_conditions_move_each_character_by_its_own_parameters():
    transitions = [
        Transition("low", "mid", when="x > 1 and not tired or x <= -1"),
        Transition("mid", "high", when="x == 2"),
    ]
    crowd = Animator(RIG, StateMachine(POSES, transitions), count=5)
    crowd.params["x"], crowd.params["tired"] = [0, 1.5, 1.5, -1, 2], [0, 0, 1, 1, 0]
    run(crowd, 0.5)
    assert crowd.state().tolist() == ["low", "mid", "low", "mid", "high"]
    np.testing.assert_allclose(degrees_of(crowd.step(0)), [0, 40, 0, 40, 80], atol=1e-3)


def test_a_cross_fade_eases_over_its_duration():
    animator = Animator(RIG, StateMachine(POSES, [Transition("*", "mid", trigger="go", duration=0.4)]))
    assert not run(animator, 0.2).any()
    animator.trigger("go")
    share = np.minimum(np.arange(1, 51) / 40, 1)
    np.testing.assert_allclose(run(animator, 0.5), 40 * share**2 * (3 - 2 * share), atol=0.2)


def test_a_trigger_lapses_unless_a_transition_waits_for_its_exit_time():
    transitions = [
        Transition("low", "mid", trigger="go", exit_time=0.5),
        Transition("high", "low", trigger="back"),
        Transition("mid", "high"),
    ]
    animator = Animator(RIG, StateMachine(POSES, transitions))
    animator.trigger("go")
    animator.trigger("back")
    states = [animator.step(0.1) and animator.state()[0] for _ in range(30)]
    assert states == ["low"] * 5 + ["mid"] * 10 + ["high"] * 15


def test_a_nested_machine_starts_afresh_when_its_state_is_entered():
    inner = StateMachine(
        {"mid": POSES["mid"], "high": POSES["high"]}, [Transition("mid", "high", duration=0)], name="inner"
    )
    rules = [Transition("low", "up", when="up", duration=0), Transition("*", "low", when="not up", duration=0)]
    animator = Animator(RIG, StateMachine({"low": POSES["low"], "up": inner}, rules))
    for _ in range(2):
        animator.params["up"] = 1
        np.testing.assert_allclose(run(animator, 1.5, 0.25), [40, 40, 40, 40, 80, 80], atol=1e-3)
        assert (animator.state()[0], animator.state("inner")[0]) == ("up", "high")
        animator.params["up"] = 0
        assert not run(animator, 0.5, 0.25).any()


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(1, 150), st.booleans()), min_size=1, max_size=12))
def test_transitions_that_interrupt_each_other_keep_pose_and_velocity_continuous(requests):
    """Halve the step, and the largest change of velocity within one must halve too."""
    states = {
        "a": swinging(lambda t: 0.5 * np.sin(2 * np.pi * t), fps=2000),
        "b": swinging(lambda t: 0.8 + 0.3 * np.cos(4 * np.pi * t), fps=2000),
        "c": Play(swinging(lambda t: -0.6 + 0.1 * t, 10), mode="once"),
    }
    kinks = []
    for split in (1, 2):
        animator, angles = Animator(RIG, StateMachine(states)), []
        for state, steps, inertial in [("a", 5, False), *requests, (requests[-1][0], 50, False)]:
            animator.play(state, fade=0.4, inertial=inertial)
            angles += [*run(animator, steps * 0.004, 0.004 / split)]
        kinks.append(np.abs(np.diff(angles, 2)).max() / (0.004 / split))
    assert kinks[1] < 0.65 * kinks[0]


def test_an_inertialized_transition_carries_the_old_velocity_and_then_arrives():
    animator = Animator(RIG, StateMachine({"rising": swinging(lambda t: t), "low": POSES["low"]}))
    before = run(animator, 0.5, 0.001)
    after = run(animator.play("low", fade=0.5, inertial=True), 1.0, 0.001)
    assert after[0] - before[-1] == pytest.approx(before[-1] - before[-2], rel=0.1)
    assert abs(after[499]) < 0.015 * before[-1]
    assert abs(after[-1]) < 0.01


def test_a_one_shot_plays_once_on_its_part_and_can_be_fired_again():
    animator = Animator(RIG, OneShot(held(20, joint="b"), swinging(lambda t: 0.5 + t / 2), "wave", mask="a"))
    assert not run(animator, 0.3).any()
    animator.trigger("wave")
    assert np.radians(run(animator, 0.6)[-1]) == pytest.approx(0.8, abs=1e-3)
    assert degrees_of(animator.step(0), "b") == pytest.approx(20)
    animator.trigger("wave")
    again = run(animator, 1.5)
    assert np.radians(again[39]) == pytest.approx(0.7, abs=1e-3)
    assert np.abs(np.diff(again)).max() < 5
    assert not again[102:].any()


def test_play_needs_no_graph():
    hero = Character(RIG, clips=[*POSES.values(), swinging(lambda t: t, name="rise")])
    crowd = Animator(hero, count=2).play("mid")
    np.testing.assert_allclose(degrees_of(crowd.step(0.01)), 40, atol=1e-3)
    for _ in range(10):  # as a game's loop would
        frame = crowd.play("high", fade=0.2, who=1).step(0.01)
    np.testing.assert_allclose(degrees_of(frame), [40, 60], atol=1e-3)
    crowd.play("rise", loop=False, speed=2, who=[0]).step(3)
    np.testing.assert_allclose(degrees_of(crowd.step(0)), [np.degrees(1), 80], atol=1e-2)
    assert crowd.state().tolist() == ["rise", "high"]


@pytest.mark.parametrize("wrapped", [False, True])
def test_play_takes_a_new_speed_every_frame_and_carries_on(wrapped):
    crowd, rise, speeds = Animator(RIG, count=2), swinging(lambda t: t, name="rise"), np.linspace(0, 1.5, 50)
    crowd.play(rise)
    for speed in speeds:
        (crowd.play(Play(rise, speed=speed), who=1) if wrapped else crowd.play(rise, speed=speed, who=1)).step(0.01)
    np.testing.assert_allclose(np.radians(degrees_of(crowd.step(0))), [0.5, speeds.sum() * 0.01], atol=1e-4)
    assert (crowd.state().tolist(), list(crowd.params)) == (["rise", "rise"], [])


def test_play_goes_into_a_nested_machine_unless_it_is_overruled():
    inner = StateMachine({"mid": POSES["mid"], "high": POSES["high"]}, name="inner")
    crowd = Animator(RIG, StateMachine({"low": POSES["low"], "up": inner}), count=2)
    crowd.step(0.1)
    crowd.play("high").play("low", who=1)
    assert crowd.state().tolist() == ["up", "low"]
    np.testing.assert_allclose(degrees_of(crowd.step(0.1)), [40, 0], atol=1e-3)
    np.testing.assert_allclose(degrees_of(crowd.play("up").step(1)), [80, 40], atol=1e-3)


def test_a_one_shot_does_not_hide_the_users_machine():
    switch = StateMachine({"off": None, "on": POSES["high"]})
    animator = Animator(RIG, Layer(OneShot(POSES["low"], POSES["mid"], "go"), switch)).play("on")
    assert (degrees_of(animator.step(0.5)), animator.state()[0]) == (pytest.approx(80), "on")


def test_a_one_shot_ends_in_the_lighter_sample_of_a_blend():
    animator = Animator(RIG, Blend1D("x", {0: POSES["low"], 1: OneShot(POSES["low"], POSES["high"], "go")}))
    animator.params["x"] = 0.3
    animator.trigger("go")
    angles = run(animator, 1.2)
    assert (angles[50] > 20, angles[-1]) == (True, 0)


def test_a_one_shot_fires_the_events_that_come_as_it_fades_out():
    animator = Animator(RIG, OneShot(POSES["low"], POSES["high"].with_event("done", 0.95), "go"))
    animator.trigger("go")
    assert [time for _ in range(120) for time in animator.step(0.01).events["time"]] == [pytest.approx(0.95)]


def test_a_one_shot_over_an_overlay_that_is_fading_in_keeps_the_scale():
    aim = StateMachine({"none": None, "aim": POSES["mid"]})
    animator = Animator(RIG, Layer(POSES["low"], OneShot(aim, POSES["high"], "go")))
    animator.step(0.1)
    animator.play("aim", fade=1).trigger("go")
    for _ in range(10):
        np.testing.assert_allclose(animator.step(0.05).pose.scales, 1, atol=1e-5)
    assert degrees_of(animator.step(0)) == pytest.approx(80, abs=1e-3)


def test_an_empty_overlay_state_reaches_its_exit_time():
    overlay = StateMachine({"none": None, "high": POSES["high"]}, [Transition("none", "high")])
    assert run(Animator(RIG, Layer(POSES["low"], overlay)), 0.3)[-1] == pytest.approx(80, abs=1e-3)


def test_what_a_seek_skips_counts_toward_an_exit_time():
    crowd = Animator(RIG, StateMachine(POSES, [Transition("low", "mid")]), count=2)
    crowd.seek([0.5, 0.9])
    run(crowd, 0.2)
    assert crowd.state().tolist() == ["low", "mid"]


def test_a_clip_that_is_held_at_an_end_turns_back_at_once():
    door = Animator(RIG, Play(swinging(lambda t: t), mode="once", speed="way"))
    for way, angle in [(-1, 0.75), (1, 0.25)]:
        door.step(5)
        door.params["way"] = way
        assert np.radians(degrees_of(door.step(0.25))) == pytest.approx(angle, abs=1e-4)


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda: Animator(RIG, StateMachine(POSES, [Transition("low", "top")])), "low, mid, high"),
        (lambda: Animator(RIG, StateMachine(POSES, start="top")), "low, mid, high"),
        (lambda: Animator(RIG, StateMachine(POSES)).play("top"), "low, mid, high"),
        (lambda: Animator(RIG, StateMachine(POSES, [Transition("low", "mid", when="x >")])), "cannot read 'x >'"),
        (lambda: Animator(RIG, StateMachine(POSES, [Transition("low", "mid", duration=-1)])), "0 or more"),
        (
            lambda: Animator(RIG, StateMachine(POSES, [Transition("low", "mid", trigger="go")])).trigger("Go"),
            "did you mean 'go'",
        ),
        (lambda: Animator(RIG, StateMachine({1: None})), "must be a string"),
        (lambda: Animator(RIG, StateMachine(POSES, Transition("low", "mid"))), "transitions must be a list"),
        (lambda: Animator(RIG, held(0)).play(held(1)), "with no graph"),
        (lambda: Animator(RIG).play([held(0)]), "one clip"),
        (lambda: Animator(RIG).play(StateMachine(POSES), speed=2), "speed is for a clip"),
        (lambda: Animator(RIG, Layer(held(0), OneShot(None, held(1), "go", mask="a"))), "never None"),
    ],
)
def test_mistakes_are_named(act, cause):
    with pytest.raises(SuppleError, match=cause):
        act()
