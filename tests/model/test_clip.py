import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from supple import Clip, InvalidValueError, Skeleton
from supple.maths import quaternion
from supple.model import Track
from support import random_rigs, reference

ARM = Skeleton(["shoulder", "hand"], [-1, 0], [(0, 0, 0), (1, 0, 0)], morph_names=["smile"])
WIDTHS = {"translation": 3, "rotation": 4, "scale": 3, "weight": 1}


def random_tracks(rng, rig):
    shared = [np.linspace(0, 2, 9), np.sort(rng.uniform(0, 2, 6)), np.array([0.5]), np.array([0, 1, 1, 2.0])]
    for channel, width in WIDTHS.items():
        for target in range(len(rig.morph_names) if channel == "weight" else len(rig)):
            times, mode = shared[rng.choice(4, p=[0.7, 0.1, 0.1, 0.1])], rng.choice(["linear"] * 3 + ["step", "cubic"])
            values = random_rigs.rotations(rng, len(times))[:, :width]
            tangents = rng.normal(size=(len(times), 2, width)) if mode == "cubic" else None
            if rng.random() < 0.9:
                yield Track(channel, target, times, values, mode, tangents)


@given(st.integers(0, 2**32 - 1))
def test_sampling_agrees_with_numpy(seed):
    rng = np.random.default_rng(seed)
    rig = random_rigs.skeleton(rng, joints=int(rng.integers(1, 40)), morphs=3)
    clip = Clip(rig, list(random_tracks(rng, rig)))
    times = np.concatenate([rng.uniform(-0.5, 2.5, 20), np.linspace(0, 2, 9)])
    pose = clip.sample(times)
    for track in clip.tracks:
        found = getattr(pose, f"{track.channel}s")[:, track.target].reshape(len(times), -1)
        expected = reference.sample_track(track, times)
        if track.channel == "rotation":
            expected *= np.sign((found * expected).sum(1, keepdims=True))
        np.testing.assert_allclose(found, expected, atol=5e-5 if track.interpolation == "cubic" else 2e-6)


def test_what_has_no_track_is_at_rest_and_any_shape_of_times_is_kept():
    clip = Clip(ARM, [Track("weight", 0, [0, 2], [[0], [1]])])
    pose = clip.sample(np.ones((2, 3)))
    assert (pose.shape, clip.sample(1.0).shape, clip.duration) == ((2, 3), (), 2)
    np.testing.assert_array_equal(pose.weights, np.full((2, 3, 1), 0.5))
    np.testing.assert_array_equal(pose.translations[1, 2], ARM.offsets)


def test_a_cubic_rotation_through_zero_stays_a_rotation():
    clip = Clip(ARM, [Track("rotation", 0, [0, 1], [(0, 0, 0, 1), (0, 0, 0, -1)], "cubic", np.zeros((2, 2, 4)))])
    np.testing.assert_allclose(np.abs(clip.sample([0.25, 0.5, 0.75]).rotations[:, 0, 3]), 1, atol=1e-6)


def test_a_clip_from_a_function_of_time():
    clip = Clip.from_function(lambda t: ARM.rest.turned("shoulder", (0, 0, 1), 2 * t), 4.0, name="spin")
    times = np.linspace(0, 4, 37)
    expected = np.stack([np.cos(2 * times), np.sin(2 * times), 0 * times], axis=1)
    np.testing.assert_allclose(clip.sample(times).positions()[:, 1], expected, atol=1e-5)
    assert (clip.name, clip.duration, clip.fps, len(clip.tracks)) == ("spin", 4, 60, 1)


def test_a_smooth_clip_passes_through_its_poses_and_never_overshoots():
    keys = {time: ARM.rest.with_morph("smile", weight) for time, weight in {2.0: 1, 0.0: 0, 0.2: 0.9, 3.0: 0}.items()}
    clip = Clip.from_poses(keys)
    np.testing.assert_allclose(clip.sample([0, 0.2, 2, 3]).weights[:, 0], [0, 0.9, 1, 0], atol=1e-6)
    curve = clip.sample(np.linspace(0, 3, 3001)).weights[:, 0]
    assert 0 <= curve.min() <= curve.max() <= 1
    assert np.abs(np.diff(curve, 2)).max() < 2e-4


def test_smooth_keys_ignore_the_signs_of_quaternions():
    turn = quaternion.from_axis_angle((0, 0, 1), 1.0)
    clip = Clip.from_poses({0: ARM.rest, 1: ARM.rest.with_joint("shoulder", rotation=-turn)})
    assert quaternion.angle(clip.sample(0.5).rotations[0]) == pytest.approx(0.5, abs=1e-5)


def test_a_clip_from_arrays_keeps_its_duration_even_at_rest():
    clip = Clip.from_arrays(ARM, fps=25, rotations=np.tile(ARM.rotations, (51, 1, 1)))
    assert clip.duration == 2


@pytest.mark.parametrize("fps", [24, 29.97, 120])
def test_the_rate_is_found_from_rounded_times_with_keys_missing(fps):
    times = (np.delete(np.arange(300), [5, 6, 40]) / fps).astype(np.float32)
    assert Clip(ARM, [Track("weight", 0, times, np.zeros((297, 1)))]).fps == pytest.approx(fps, rel=1e-5)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Clip(ARM, []).sample(np.nan), "finite"),
        (lambda: Track("scale", 0, [1, 0], np.ones((2, 3))), "never fall"),
        (lambda: Clip(ARM, [Track("scale", 2, [0], np.ones((1, 3)))]), "only 2"),
        (lambda: Clip(ARM, [Track("scale", 1, [0], np.ones((1, 3)))] * 2), "two scale tracks"),
        (lambda: Clip.from_arrays(ARM, rotations=np.ones((3, 2, 4))), "fps or times"),
        (lambda: Clip.from_arrays(ARM, fps=0, rotations=np.ones((3, 2, 4))), "above zero"),
        (lambda: Clip.from_function(lambda t: ARM.rest, 1e9), "limit"),
    ],
)
def test_bad_input_is_refused(make, cause):
    with pytest.raises(InvalidValueError, match=cause):
        make()
