from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import supple
from supple import Clip, SuppleError
from supple.graph import Animator, Blend1D, Blend2D, Layer, Play
from supple.maths import vector
from support import graphs, reference
from support.graphs import RIG, degrees_of, held, swinging, wobbling

seeds = st.integers(0, 2**32 - 1).map(np.random.default_rng)


def posed(graph, time=0.3, **parameters):
    count = max((np.size(values) for values in parameters.values()), default=1)
    animator = Animator(RIG, graph, count=count)
    for name, values in parameters.items():
        animator.params[name] = values
    return animator.step(time).copy()


def nested(rng):
    a, b, c, d, e, f = (wobbling(rng, duration) for duration in (1, 0.5, 2, 1.5, 1, 0.75))
    upper = Layer(Blend1D("y", {0: b, 1: c}, sync=False), d, mask=["a"], weight="w")
    return Layer(Blend1D("x", {-1: a, 0.3: upper, 1: e}, sync=False), f, mask=["a2", "b"], weight="v", additive=True)


@given(seeds)
def test_a_crowd_agrees_with_plain_numpy(rng):
    graph, starts = nested(rng), rng.uniform(0, 5, 4)
    parameters = {"x": rng.uniform(-1.3, 1.3, 4), **dict(zip("ywv", rng.random((3, 4)).round(1), strict=True))}
    crowd = Animator(RIG, graph, count=4)
    for name, values in parameters.items():
        crowd.params[name][:] = values
    crowd.seek(starts)
    frame = crowd.step(0.37)
    for i, start in enumerate(starts):
        expected = graphs.evaluate(graph, start + 0.37, {name: values[i] for name, values in parameters.items()})
        np.testing.assert_allclose(frame.matrices[i], reference.matrices(expected), atol=2e-4)
        np.testing.assert_allclose(frame.pose[i].matrices(), frame.matrices[i], atol=1e-5)
        np.testing.assert_allclose(frame.pose.weights[i], expected.weights, atol=1e-5)


@given(seeds)
def test_blends_have_unit_length_and_ignore_signs_and_order(rng):
    places, clips = [(0, 0), (1, 0), (0, 1), (1, 1.5)], [wobbling(rng, 1) for _ in range(4)]
    flipped = [
        replace(
            clip,
            tracks=[
                replace(t, values=-t.values) if t.channel == "rotation" and rng.random() < 0.5 else t
                for t in clip.tracks
            ],
        )
        for clip in clips
    ]
    x, y = rng.uniform(-0.2, 1.2, (2, 20))
    first = posed(Blend2D(("x", "y"), dict(zip(places, clips, strict=True))), x=x, y=y)
    second = posed(Blend2D(("x", "y"), {places[i]: flipped[i] for i in rng.permutation(4)}), x=x, y=y)
    np.testing.assert_allclose(vector.length(first.pose.rotations), 1, atol=1e-6)
    np.testing.assert_allclose(first.matrices, second.matrices, atol=1e-5)


@given(seeds)
def test_nested_blends_are_continuous_in_their_weights(rng):
    sweep = np.linspace(-1.5, 1.5, 3001)
    frame = posed(nested(rng), x=sweep, y=sweep[::-1], w=sweep + 0.2, v=1 - np.abs(sweep))
    assert np.abs(np.diff(frame.matrices, axis=0)).max() < 0.01


@pytest.mark.parametrize("first", [0, 135, -170])
def test_two_poses_a_quarter_turn_apart_blend_the_short_way(first):
    found = degrees_of(posed(Blend1D("x", {0: held(first), 1: held((first + 90 + 180) % 360 - 180)}), x=0.5))
    assert np.cos(np.radians(found - first - 45)) == pytest.approx(1)


def test_a_blend_in_the_plane_gives_each_sample_at_its_place_and_stays_between_them():
    samples = {(0, 0): 0, (1, 0): 10, (-2, 0.3): 20, (0.1, 1): 30, (0.5, -3): 40}
    blend = Blend2D(("x", "y"), {place: held(degrees) for place, degrees in samples.items()})
    x, y = np.transpose(list(samples))
    np.testing.assert_allclose(degrees_of(posed(blend, x=x, y=y)), list(samples.values()), atol=1e-3)
    turn = np.linspace(0, 7, 2000)
    found = degrees_of(posed(blend, x=turn * np.cos(5 * turn), y=turn * np.sin(5 * turn)))
    assert -1e-3 < found.min() < found.max() < 40.001
    assert np.abs(np.diff(found)).max() < 3


@given(seeds)
def test_a_base_plus_its_own_difference_gives_the_original(rng):
    base, original, time = wobbling(rng, 1), wobbling(rng, 1), int(rng.integers(120)) / 60
    frame = posed(Layer(base, original, additive=True, reference=base), time)
    np.testing.assert_allclose(frame.matrices[0], original.sample(time % 1).matrices(), atol=2e-5)
    np.testing.assert_allclose(frame.pose.weights[0], original.sample(time % 1).weights, atol=1e-5)


def test_the_upper_body_is_overridden_while_the_legs_run_and_carry_it():
    hero = supple.load("run")
    raised = hero.skeleton.rest.turned("rightUpperArm", (0, 0, 1), -1)
    aim, run = Clip.from_poses({0: raised, 1: raised}), Animator(hero, "run").step(0.3)
    both = Animator(hero, Layer("run", aim, mask="upper_body")).step(0.3)
    upper = np.isin(np.arange(len(hero.skeleton)), hero.skeleton.subtree("spine"))
    expected = np.where(upper[:, None], raised.rotations, run.pose.rotations[0])
    assert reference.degrees_apart(both.pose.rotations[0], expected).max() < 0.01
    np.testing.assert_allclose(both.root_motion.translation, run.root_motion.translation)


def test_a_mask_gives_weights_and_a_smaller_part_overrules_a_larger():
    overlay = Clip.from_poses(
        {0: RIG.rest.turned("a", (0, 0, 1), 0.2).turned("a2", (0, 0, 1), 0.2).with_morph("smile", 1)}
    )
    frame = posed(Layer(None, overlay, mask={"a2": 0.5, "a": 1, "smile": 0.25}))
    np.testing.assert_allclose(np.radians([degrees_of(frame), degrees_of(frame, "a2")]).ravel(), [0.2, 0.1], atol=1e-5)
    assert frame.pose.weights[0, 0] == 0.25


@pytest.mark.parametrize(
    ("options", "clock"),
    [
        ({}, lambda t: t % 1),
        ({"speed": 0.5}, lambda t: t / 2 % 1),
        ({"mode": "once"}, lambda t: np.minimum(t, 1)),
        ({"mode": "ping-pong"}, lambda t: 1 - np.abs(t % 2 - 1)),
        ({"backwards": True}, lambda t: 1 - t % 1),
        ({"speed": -2, "mode": "once"}, lambda t: np.maximum(1 - 2 * t, 0)),
    ],
)
def test_the_ways_to_play_a_clip(options, clock):
    animator = Animator(RIG, Play(swinging(lambda t: t), **options))
    found = [degrees_of(animator.step(0.173))[0] for _ in range(20)]
    np.testing.assert_allclose(np.radians(found), clock(0.173 * np.arange(1, 21)), atol=1e-4)


def test_a_speed_parameter_is_each_characters_own_and_may_turn_round():
    animator = Animator(RIG, Play(swinging(lambda t: t), speed="rate"), count=2)
    animator.step(0.5)
    animator.params["rate"] = [0.5, -1]
    np.testing.assert_allclose(np.radians(degrees_of(animator.step(0.2))), [0.6, 0.3], atol=1e-4)


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        (Blend1D("x", {}), "one sample or more"),
        (Blend1D("x", {np.nan: None}), "finite"),
        (Blend2D("xy", {(0, 0): None}), "two parameters"),
        (Layer(None, None, mask="arm"), "upper_body.*root, a, a2"),
        (Layer(None, None, mask="upper_body"), "needs a humanoid"),
        (Play(held(0), mode="bounce"), "loop, once, ping-pong"),
        (Play(held(0), markers=[0.5, 2]), "once round the clip"),
        ("Walk", "no clip named 'Walk'"),
        (Clip(supple.Skeleton(["x"], [-1], [(0, 0, 0)]), []), "retarget"),
        (3, "made of clips"),
    ],
)
def test_a_bad_graph_is_refused(graph, cause):
    with pytest.raises(SuppleError, match=cause):
        Animator(RIG, graph)
