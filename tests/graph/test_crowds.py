import copy
import pickle
import tracemalloc

import numpy as np
import pytest

import supple
from supple import SuppleError, motion
from supple.graph import Animator, Blend1D, Layer, OneShot, Play, StateMachine, Transition
from support.graphs import RIG, held, travelling, wobbling


def controller():
    rng = np.random.default_rng(0)
    move = Blend1D(
        "speed", {0: wobbling(rng, 1), 1: travelling(0.7, 2, 0.5).with_event("step", 0.1), 2: wobbling(rng, 2)}
    )
    rules = [
        Transition("move", "rest", when="speed < 0.3", inertial=True),
        Transition("rest", "move", when="speed > 0.6"),
    ]
    return OneShot(
        StateMachine({"move": move, "rest": wobbling(rng, 1.5)}, rules), wobbling(rng, 0.5), "wave", mask="a"
    )


def drive(animator, seeds, steps=range(40)):
    """Each character's input depends on its seed alone."""
    for step in steps:
        animator.params["speed"] = 1 + np.sin(seeds * 1.7 + step * 0.3)
        animator.trigger("wave", who=(seeds + step) % 13 == 0)
        frame = animator.step(0.03)
    return frame


def assert_same(frame, rows, other):
    np.testing.assert_array_equal(frame.matrices[rows], other.matrices)
    np.testing.assert_array_equal(frame.placement[rows].matrices(), other.placement.matrices())


def test_a_crowd_equals_single_animators_and_threads_change_no_bit():
    graph, seeds = controller(), np.arange(700)
    frame = drive(Animator(RIG, graph, count=700, threads=1), seeds)
    for threads in (2, 5):
        assert_same(frame, seeds, drive(Animator(RIG, graph, count=700, threads=threads), seeds))
    for seed in seeds[::97]:
        assert_same(frame, [seed], drive(Animator(RIG, graph), seeds[[seed]]))


def test_characters_come_and_go_without_touching_the_others():
    graph = controller()
    crowd, undisturbed = Animator(RIG, graph, count=5), drive(Animator(RIG, graph, count=5), np.arange(5))
    drive(crowd, crowd.ids, range(17))
    crowd.remove([0, 3])
    assert crowd.add(2).tolist() == [5, 6]
    frame = drive(crowd, crowd.ids, range(17, 40))
    assert (frame.ids.tolist(), crowd.rows(4)) == ([1, 2, 4, 5, 6], 2)
    np.testing.assert_array_equal(frame.matrices[:3], undisturbed.matrices[[1, 2, 4]])
    assert_same(frame, [4], drive(Animator(RIG, graph), np.array([6]), range(17, 40)))
    crowd.remove(crowd.ids)
    assert crowd.step(0.1).matrices.shape == (0, 6, 4, 4)


@pytest.mark.parametrize("save", [copy.deepcopy, lambda animator: pickle.loads(pickle.dumps(animator))])
def test_a_saved_animator_goes_on_as_the_original_does(save):
    crowd = Animator(RIG, controller(), count=9, modifiers=[Hover()])
    drive(crowd, crowd.ids, range(17))
    frame, later = (drive(animator, crowd.ids, range(17, 40)) for animator in (crowd, save(crowd)))
    assert_same(frame, crowd.ids, later)
    np.testing.assert_array_equal(frame.pose.rotations, later.pose.rotations)


def test_a_mask_finds_its_rows():
    assert Animator(RIG, count=3).rows(np.array([True, False, True])).tolist() == [0, 2]


def test_events_name_a_character_by_its_id():
    crowd = Animator(RIG, held(0).with_event("beat", 0.5), count=3)
    crowd.seek([0, 0, 0.45])
    crowd.remove(0)
    assert crowd.step(0.1).events[["character", "name", "row"]].tolist() == [(2, "beat", 1)]


def test_a_step_allocates_nothing_that_grows_with_the_crowd():
    crowd = Animator(RIG, controller(), count=50_000)
    crowd.step(0.01)
    tracemalloc.start()
    frame = crowd.step(0.01)
    assert frame.matrices.shape[0] == len(frame.root_motion.translation) == 50_000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25_000


def test_a_frame_is_read_only_and_goes_stale_unless_it_is_copied():
    animator = Animator(RIG, travelling(1, 2))
    frame, later = animator.step(0.25), None
    kept = frame.copy()
    with pytest.raises(ValueError, match="read-only"):
        frame.matrices[0] = 0
    unread, later = animator.step(0.25), animator.step(0.25)
    assert (kept.placement.translation[0, 2], later.placement.translation[0, 2]) == pytest.approx((0.5, 1.5))
    with pytest.raises(SuppleError, match="stale"):
        unread.pose.positions()


class Hover:
    """Raises the root by its weight, and counts teleports."""

    def bind(self, skeleton, count):
        return {"weight": np.ones(count), "jumps": np.zeros(count, int)}

    def apply(self, state, buffers, context):
        buffers.translations[:, 0, 1] += state["weight"]
        state["jumps"] += context.teleported


def test_modifiers_run_after_the_graph_with_state_for_each_character():
    hover = Hover()
    crowd = Animator(RIG, held(90), count=3, modifiers=[hover])
    crowd.modifier_state(hover)["weight"][:] = [0, 0.5, 2]
    crowd.step(0.1)
    crowd.remove(0)
    crowd.place((5, 0, 0), who=2)
    frame = crowd.step(0.1)
    np.testing.assert_allclose(frame.matrices[:, 2, :3, 3], [(-1, 1.5, 0), (-1, 3, 0)], atol=1e-6)
    np.testing.assert_allclose(frame.pose.matrices(), frame.matrices, atol=1e-6)
    assert crowd.modifier_state(hover)["jumps"].tolist() == [1, 2]


def test_a_baked_run_plays_as_the_live_one_did():
    hero, graph = supple.load("mannequin"), Blend1D("speed", {0: motion.walk(), 2: motion.run()})

    def speed_up(animator):
        animator.params["speed"] = animator.time

    clip, live = Animator(hero, graph).bake(2, fps=50, each_step=speed_up), Animator(hero, graph)
    for dt in [0] + [0.02] * 100:
        speed_up(live)
        frame = live.step(dt)
    np.testing.assert_allclose(clip.sample(2).matrices(), (frame.placement.matrices() @ frame.matrices)[0], atol=1e-4)
    assert (clip.duration, len(clip.events) > 3) == (2, True)
    assert clip.sample(2).positions(["hips"])[0, 2] > 4


@pytest.mark.parametrize("dt", [np.nan, np.inf, -0.1, "1", None])
def test_a_bad_step_is_refused(dt):
    with pytest.raises(SuppleError, match="dt must be"):
        Animator(RIG).step(dt)


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e300])
def test_a_bad_parameter_is_refused_and_nothing_moves(value):
    crowd = Animator(RIG, controller(), count=3)
    crowd.params["speed"][1] = value
    with pytest.raises(SuppleError, match=r"'speed' is .* row 1"):
        crowd.step(0.1)
    assert crowd.time == 0


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda crowd: crowd.params["sped"], "choose from speed"),
        (lambda crowd: crowd.remove(7), "no character has the id 7"),
        (lambda crowd: crowd.seek([1, 2]), r"shape \(\) or \(3,\)"),
        (lambda crowd: crowd.add(-1), "whole number"),
        (lambda crowd: Animator(RIG, root_motion=["yaw"]), "x, y, z, turn"),
        (lambda crowd: Animator(RIG, root_motion=False), "root_motion must be a list"),
        (lambda crowd: Animator(RIG, modifiers=Hover()), "modifiers must be a list"),
        (lambda crowd: Animator(RIG, Layer(held(0), held(1), mask=3)), "must be a list"),
        (lambda crowd: Animator(RIG, Play(held(0), markers=0.5)), "markers must be a list"),
        (lambda crowd: Animator(RIG, Play(held(0), speed=1e308)), "speed must be smaller"),
        (lambda crowd: crowd.remove(None), "give animator.ids"),
        (lambda crowd: crowd.bake(1, who=[0, 1]), "one character, not 2"),
    ],
)
def test_mistakes_are_named(act, cause):
    with pytest.raises(SuppleError, match=cause):
        act(Animator(RIG, controller(), count=3))
