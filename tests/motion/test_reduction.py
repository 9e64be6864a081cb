"""Reduced clips are saved, and then read by programs that share nothing with Supple."""

import json
import struct
from dataclasses import replace

import numpy as np
import pytest

import supple
from supple import Character, Clip, Mesh, Skeleton
from supple.errors import InvalidValueError, SuppleWarning
from supple.maths import quaternion
from supple.model import Morphs, Skin, Track, Trajectory
from supple.motion.reduction import reduce
from supple.motion.reduction.error import ball_errors, worst_error
from supple.motion.reduction.storage import stored_bytes
from support import node, outside, random_rigs

MM = 1e-3
ARM = Skeleton(["root", "upper", "lower", "hand"], [-1, 0, 1, 2], [(0, 1, 0), (0.2, 0.3, 0), (0.3, 0, 0), (0.25, 0, 0)])


def directions(count=200):
    points = np.random.default_rng(0).normal(size=(count, 3))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def swaying(skeleton=ARM, frames=121, fps=60):
    """A cycle that turns every joint and moves the first."""
    rng, phase = np.random.default_rng(1), np.linspace(0, 2 * np.pi, frames)[:, None, None]
    waves = np.sin(phase % (2 * np.pi) + rng.uniform(0, 6, (len(skeleton), 3)))
    translations = np.tile(skeleton.offsets, (frames, 1, 1))
    translations[:, 0] += 0.2 * waves[:, 0]
    rotations = quaternion.from_rotation_vector(0.6 * waves)
    return Clip.from_arrays(skeleton, fps=fps, translations=translations, rotations=rotations)


def saved(path, clip, character=None):
    supple.save((character or Character(clip.skeleton)).without_clips().with_clips(clip), path)
    return path


def oracle(path):
    return outside.judge_module("readers").Gltf(path)


def oracle_error(folder, clip, reduced, character=None, times=None):
    times = clip.times if times is None else times
    files = [oracle(saved(folder / f"{i}.glb", each, character)) for i, each in enumerate((clip, reduced))]
    if character:
        return np.linalg.norm(files[0].vertices(times) - files[1].vertices(times), axis=-1).max()
    difference = (files[0].world(times) - files[1].world(times))[..., :3, :]
    return np.linalg.norm(difference[..., :3] @ (0.03 * directions().T) + difference[..., 3:], axis=-2).max()


def animation_bytes(path):
    raw = path.read_bytes()
    document = json.loads(raw[20 : 20 + struct.unpack_from("<I", raw, 12)[0]])
    used = {
        s[end] for animation in document["animations"] for s in animation["samplers"] for end in ("input", "output")
    }
    widths, sizes = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}, {5122: 2, 5126: 4}
    return sum(
        a["count"] * widths[a["type"]] * sizes[a["componentType"]] for a in (document["accessors"][i] for i in used)
    )


def test_the_amc_takes_are_far_smaller_and_within_a_millimetre(tmp_path):
    raw = small = 0
    for name in outside.corpus_names("asf/*/*.amc")[1::6]:
        clip = supple.load(outside.corpus(name)).clips[0]
        reduced = reduce(clip, MM)
        error = oracle_error(tmp_path, clip, reduced)
        assert 0.8 * MM < error <= MM
        assert worst_error(clip, reduced) == pytest.approx(error, rel=0.02)
        assert stored_bytes(reduced) == animation_bytes(tmp_path / "1.glb")
        raw, small = raw + 31 * 40 * len(clip.times), small + stored_bytes(reduced)
    assert raw / small > 7.5


@pytest.mark.parametrize("name", ["kaykit_knight.glb", "godot_robot.glb", "kenney_rigid/character.glb"])
def test_no_vertex_of_a_character_strays(tmp_path, name):
    character = supple.load(outside.corpus(f"characters/{name}"))
    clip = max(character.clips, key=stored_bytes)
    reduced = reduce(clip, MM, character)
    times = np.union1d(clip.times[::2], np.linspace(0, clip.duration, 23))
    assert oracle_error(tmp_path, clip, reduced, character, times) <= min(
        MM, worst_error(clip, reduced, character) * 1.1
    )
    assert animation_bytes(tmp_path / "1.glb") < animation_bytes(tmp_path / "0.glb")


def test_the_validator_and_three_js_accept_it(tmp_path):
    clip = supple.load(outside.corpus("asf/16/16_43_jog_turn90_right.amc")).clips[0]
    paths = [saved(tmp_path / "a.glb", clip), saved(tmp_path / "b.glb", reduce(clip, MM))]
    assert node.validate(paths[1:]) == [[]]
    before, after = node.three_play([(path, 0, clip.times) for path in paths])
    assert 0.3 * MM < np.linalg.norm(before.positions - after.positions, axis=-1).max() <= MM


def test_a_reduced_file_is_saved_again_bit_for_bit(tmp_path):
    reduced = reduce(swaying(), MM)
    loaded = supple.load(saved(tmp_path / "a.glb", reduced))
    supple.save(loaded, tmp_path / "b.glb")
    first, second = oracle(tmp_path / "a.glb"), oracle(tmp_path / "b.glb")
    assert sum(a["componentType"] == 5122 for a in second.doc["accessors"]) == len(ARM)
    assert first.buffers == second.buffers
    for ours, theirs in zip(reduced.tracks, loaded.clips[0].tracks, strict=True):
        assert np.array_equal(ours.values, theirs.values)


def test_a_cycle_keeps_its_seam_duration_events_and_root_motion():
    travel = Trajectory([0, 2], [(0, 0, 0), (0, 0, 3)], [0, 0])
    clip = replace(swaying().with_event("step", 0.7), root_motion=travel, name="sway")
    reduced = reduce(clip, 5 * MM)
    assert stored_bytes(reduced) < stored_bytes(clip) / 4
    assert (reduced.name, reduced.duration, reduced.events) == ("sway", clip.duration, clip.events)
    assert reduced.root_motion is travel
    assert np.array_equal(*reduced.sample([0, clip.duration]).matrices())


def test_a_straight_line_needs_two_keys_and_stillness_one_or_none():
    times = np.arange(91) / 30
    tracks = [
        Track("translation", 0, times, np.outer(times, (1, 0, 0.5))),
        Track("rotation", 1, times, quaternion.from_axis_angle((0, 1, 1), 0.5 * times)),
        Track("rotation", 2, times, np.tile((0.6, 0, 0, 0.8), (91, 1))),
        Track("scale", 2, times, np.ones((91, 3))),
    ]
    assert [len(track.times) for track in reduce(Clip(ARM, tracks), MM).tracks] == [2, 2, 1]
    for still in tracks[2:]:
        reduced = reduce(Clip(ARM, [still]), MM)
        assert (reduced.duration, [len(track.times) for track in reduced.tracks]) == (3, [2])


def test_steps_and_jumps_come_on_their_frames(tmp_path):
    times = np.arange(60) / 30  # float32 rounds many of these up
    steps = Track("rotation", 1, times, quaternion.from_axis_angle((0, 0, 1), np.arange(60) // 7 * 0.2), "step")
    jump = Track("translation", 0, times[[0, 1, 1, 59]], [(0, 0, 0), (0, 0, 0), (1, 0, 0), (1, 1, 0)])
    clip = Clip(ARM, [steps, jump])
    reduced = reduce(clip, MM)
    assert [(len(t.times), t.interpolation) for t in reduced.tracks] == [(10, "step"), (4, "linear")]
    places = oracle(saved(tmp_path / "a.glb", reduced)).world(times)[..., :3, 3]
    assert np.abs(places - clip.sample(times).positions()).max() < 0.1 * MM


@pytest.mark.parametrize(("every", "interpolation"), [(2, "smooth"), (30, "smooth"), (12, "linear")])
def test_the_bound_holds_between_cubic_or_sparse_keys(tmp_path, every, interpolation):
    source = swaying()
    clip = Clip.from_poses({t: source.sample(t) for t in source.times[::every]}, interpolation=interpolation)
    reduced = reduce(clip, MM)
    assert oracle_error(tmp_path, clip, reduced, times=np.linspace(0, 2, 701)) <= MM
    assert stored_bytes(reduced) <= stored_bytes(clip) / (2 if every == 2 else 1)


@pytest.mark.parametrize("seed", range(3))
def test_skin_morphs_and_uneven_scale_all_count(tmp_path, seed):
    rng = np.random.default_rng(seed)
    rig = random_rigs.skeleton(rng, joints=6, morphs=2)
    times = np.arange(121) / 60
    wave = np.sin(2 * times)[:, None]
    extra = [
        Track("weight", 0, times, wave**2),
        Track("weight", 1, times, wave),
        Track("scale", 1, times, 1 + wave * (0.3, -0.2, 0)),
    ]
    clip = Clip(rig, [*swaying(rig).tracks, *extra])
    skin = Skin(np.arange(6), np.linalg.inv(rig.rest.matrices()), rng.integers(0, 6, (40, 3)), rng.random((40, 3)))
    morphs = Morphs([0, 1], 0.1 * rng.normal(size=(2, 40, 3)))
    character = Character(rig, [Mesh(rng.normal(size=(40, 3)), [(0, 1, 2)], skin=skin, morphs=morphs)])
    reduced = reduce(clip, 10 * MM, character)
    error = oracle_error(tmp_path, clip, reduced, character)
    assert error <= 10 * MM
    assert worst_error(clip, reduced, character) == pytest.approx(error, rel=0.01)
    assert all(len(track.times) < 100 for track in reduced.tracks if track.channel == "weight")
    assert stored_bytes(reduced) < 0.7 * stored_bytes(clip)


def test_a_long_prop_makes_its_joint_keep_more_keys(tmp_path):
    pole = Character(ARM, [Mesh([(0, 0, 0), (0, 3, 0), (0.1, 3, 0)], [(0, 1, 2)], joint=3)])
    clip = swaying()
    assert oracle_error(tmp_path, clip, reduce(clip, MM, pole), pole) <= MM
    assert oracle_error(tmp_path, clip, reduce(clip, MM), pole) > 3 * MM


def test_a_joint_that_shrinks_to_nothing_is_no_trouble(tmp_path):
    clip = swaying()
    vanishing = Track("scale", 1, clip.times, np.outer(np.maximum(1 - clip.times, 0), np.ones(3)))
    clip = Clip(ARM, [*clip.tracks, vanishing])
    reduced = reduce(clip, MM)
    assert oracle_error(tmp_path, clip, reduced) <= MM
    assert stored_bytes(reduced) < stored_bytes(clip) / 2


def test_a_tolerance_finer_than_int16_gets_floats(tmp_path):
    clip = swaying(frames=1001, fps=500)
    reduced = reduce(clip, 0.03 * MM)
    assert oracle_error(tmp_path, clip, reduced) <= 0.03 * MM
    file = oracle(tmp_path / "1.glb")
    (root,) = (c for c in file.doc["animations"][0]["channels"] if c["target"] == {"node": 0, "path": "rotation"})
    assert (
        file.doc["accessors"][file.doc["animations"][0]["samplers"][root["sampler"]]["output"]]["componentType"] == 5126
    )
    assert stored_bytes(reduced) < stored_bytes(clip) / 2


def test_a_search_that_overshoots_is_caught_and_tried_again(tmp_path, monkeypatch):
    monkeypatch.setattr("supple.motion.reduction._AIM", 1.5)
    clip = swaying()
    reduced = reduce(clip, MM)
    assert oracle_error(tmp_path, clip, reduced) <= MM
    assert stored_bytes(reduced) < stored_bytes(clip) / 2


def test_what_cannot_be_reduced_comes_back():
    clip, empty = swaying(), Clip(ARM, [])
    with pytest.warns(SuppleWarning, match="not reduced"):
        assert reduce(clip, 1e-12) is clip
    assert reduce(empty, MM) is empty
    assert reduce(clip, 1e30).duration == clip.duration


@pytest.mark.parametrize("tolerance", [0, -1, np.nan, np.inf, "fine"])
def test_a_senseless_tolerance_is_refused(tolerance):
    with pytest.raises(InvalidValueError, match="tolerance"):
        reduce(swaying(), tolerance)


def test_another_rig_is_refused():
    with pytest.raises(supple.SuppleError, match="retarget"):
        reduce(swaying(), MM, Character(random_rigs.skeleton(np.random.default_rng(0))))


def test_a_balls_error_is_that_of_its_worst_point():
    rng = np.random.default_rng(0)
    differences, balls = rng.normal(size=(40, 4, 4)), np.abs(rng.normal(size=(1, 5, 4)))
    differences[:20, :3, :3] = quaternion.to_matrix(random_rigs.rotations(rng, 20)) - np.eye(3)
    points = balls[0, :, None, :3] + balls[0, :, None, 3:] * directions(4000)
    moved = np.einsum("tij,bpj->tbpi", differences[:, :3, :3], points) + differences[:, None, None, :3, 3]
    sampled, bound = np.linalg.norm(moved, axis=-1).max(-1), ball_errors(differences, balls)
    assert (bound >= sampled).all()
    assert bound[:20] == pytest.approx(sampled[:20], rel=0.005)
