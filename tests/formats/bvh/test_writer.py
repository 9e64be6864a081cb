from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from supple.errors import SuppleWarning
from supple.formats import table
from supple.model import Character, Clip, Mesh, Skeleton, Skin, Track
from support import outside
from support.mocap import BVH, frames, loaded, oracle

NAMES, PARENTS = ["armature", "hips", "spine", "head", "leg", "foot"], [-1, 0, 1, 2, 1, 4]
TIMES = np.arange(7) / 30


def saved(character, folder):
    table.write(character, folder / "out.bvh")
    return folder / "out.bvh"


def rig(*, names=NAMES, parents=PARENTS, scale=1.0, **animated):
    """A skeleton with rest rotations, whose every joint turns."""
    random, count = np.random.default_rng(1), len(names)
    scales = np.ones((count, 3))
    scales[0] = scale
    rest = Rotation.from_rotvec(random.normal(size=(count, 3))).as_quat()
    skeleton = Skeleton(names, parents, random.normal(size=(count, 3)), rotations=rest, scales=scales)
    turns = Rotation.from_rotvec(random.normal(size=(len(TIMES) * count, 3))).as_quat().reshape(-1, count, 4)
    return Character(skeleton, clips=[Clip.from_arrays(skeleton, times=TIMES, rotations=turns, **animated)])


def assert_same_positions(character, path):
    truth, expected = oracle(path), frames(character)[..., :3, 3]
    found = truth.world(character.clips[-1].times)[:, [truth.names.index(name) for name in character.skeleton.names]]
    np.testing.assert_allclose(found[..., :3, 3], expected, rtol=0, atol=2e-5 * np.abs(expected).max())


@pytest.mark.parametrize("name", outside.corpus_names("bvh/*.bvh"))
def test_a_file_comes_back_as_it_was(tmp_path, name):
    before = oracle(outside.corpus(name))
    after = oracle(saved(table.read(outside.corpus(name)), tmp_path))
    for part in ("names", "parents", "channels", "frame_time", "duration"):
        assert getattr(after, part) == getattr(before, part)
    np.testing.assert_allclose(after.offsets, before.offsets, atol=1e-4)
    times = np.linspace(0, before.duration, 7)
    np.testing.assert_allclose(after.world(times), before.world(times), atol=1e-3)


@pytest.mark.parametrize(
    "channels",
    [
        "Yrotation Xposition Zrotation",
        "Xrotation Yscale Zposition",
        "Xscale Yscale Zscale",
        "Zposition Yposition Xposition",
    ],
)
def test_unusual_channels_come_back_with_their_values(tmp_path, channels):
    text = BVH.replace("Zrotation Yrotation Xrotation", channels).replace("Arm", "Hips")
    lines = saved(loaded(tmp_path, text), tmp_path).read_text().splitlines()
    assert [line.split() for line in lines[5:9:3]] == [["JOINT", "Hips"], ["CHANNELS", "3", *channels.split()]]
    np.testing.assert_allclose(np.loadtxt(lines[-3:]), np.loadtxt(text.splitlines()[-3:]), atol=1e-4)


def test_a_read_file_gains_the_channels_that_a_new_clip_needs(tmp_path):
    character = loaded(tmp_path, BVH.replace("Zrotation Yrotation Xrotation", "Zrotation Xposition Yposition"))
    random = np.random.default_rng(0)
    rotations = Rotation.from_rotvec(random.normal(size=(21, 3))).as_quat().reshape(7, 3, 4)
    clip = Clip.from_arrays(character.skeleton, fps=50, rotations=rotations, translations=random.normal(size=(7, 3, 3)))
    character = character.without_clips().with_clips(clip)
    assert_same_positions(character, saved(character, tmp_path))
    assert oracle(tmp_path / "out.bvh").frame_time == 0.02


@pytest.mark.parametrize("scale", [1, 0.01, 100, -1, (1, 2, 3)])
def test_rest_rotations_and_a_scaled_armature_leave_the_joints_in_place(tmp_path, scale):
    character = rig(scale=scale)
    assert_same_positions(character, saved(character, tmp_path))


@pytest.mark.parametrize("scale", [0.01, 100, -1])
def test_only_the_root_has_position_channels_and_every_leaf_an_end_site(tmp_path, scale):
    found = oracle(saved(rig(scale=scale), tmp_path))
    assert found.names == ["armature", "hips", "spine", "head", "head_end", "leg", "foot", "foot_end"]
    assert list(map(len, found.channels)) == [6, 3, 3, 3, 0, 3, 3, 0]


def test_several_roots_share_a_new_one_and_joints_are_listed_depth_first(tmp_path):
    character = rig(names=["Root", *NAMES[1:]], parents=[-1, -1, 0, 1, 0, 3])
    path = saved(character, tmp_path)
    assert path.read_text().count("ROOT") == 1
    assert_same_positions(character, path)


def test_animated_translations(tmp_path):
    character = rig(scale=0.01, translations=np.random.default_rng(2).normal(size=(7, 6, 3)))
    assert_same_positions(character, saved(character, tmp_path))


def test_animated_scale_is_dropped_but_still_places_the_joints(tmp_path):
    character = rig(scales=np.random.default_rng(2).uniform(0.5, 2, (7, 6, 3)))
    with pytest.warns(SuppleWarning, match="dropped the animated scale"):
        assert_same_positions(character, saved(character, tmp_path))


def test_names_are_made_to_fit_on_a_line(tmp_path):
    character = rig(names=["two\nlines", "two\rlines", " a {b} ", "", "左 腕", "End Site"])
    again = table.read(saved(character, tmp_path))
    joints = [i for i, name in enumerate(again.skeleton.names) if not name.endswith("_end")]
    names = [again.skeleton.original_names[i] for i in joints]
    assert names == ["two_lines", "two_lines_2", "a (b)", "joint_3", "左 腕", "End Site"]
    np.testing.assert_allclose(frames(again)[..., :3, 3][:, joints], frames(character)[..., :3, 3], atol=1e-4)


def test_with_no_clip_the_rest_pose_is_one_frame(tmp_path):
    character = rig(scale=100).without_clips()
    again = table.read(saved(character, tmp_path))
    joints = [again.skeleton.index(name) for name in NAMES]
    np.testing.assert_allclose(
        frames(again)[..., :3, 3][:, joints], character.skeleton.rest.positions()[None], atol=1e-3
    )


def test_the_last_of_several_clips_is_written(tmp_path):
    character = rig()
    character = replace(character, clips=[Clip(character.skeleton, (), "idle"), *character.clips])
    with pytest.warns(SuppleWarning, match="wrote 'clip' and dropped 'idle'"):
        assert_same_positions(character, saved(character, tmp_path))


def test_a_skinned_mesh_goes_with_the_node_that_only_held_it(tmp_path):
    skeleton = Skeleton(["hips", "body"], [-1, -1], np.zeros((2, 3)))
    skin = Skin(joints=[0], bind_matrices=np.eye(4)[None], slots=np.zeros((3, 1), int), weights=np.ones((3, 1)))
    character = Character(skeleton, [Mesh(np.eye(3), [[0, 1, 2]], joint=1, skin=skin)])
    with pytest.warns(SuppleWarning, match="dropped the meshes"):
        assert oracle(saved(character, tmp_path)).names == ["hips", "hips_end"]


def test_sparse_keys_become_frames_and_angles_run_on_past_a_whole_turn(tmp_path):
    skeleton = Skeleton(["wheel"], [-1], [[0, 0, 0]])
    keys = Rotation.from_euler("x", np.arange(7)[:, None] * 120, degrees=True).as_quat()
    clip = Clip(skeleton, [Track("rotation", 0, np.arange(7), keys)])
    found = oracle(saved(Character(skeleton, clips=[clip]), tmp_path))
    assert found.duration == pytest.approx(6)
    np.testing.assert_allclose(found.rows[:, 3:], np.linspace((0, 0, 0), (0, 720, 0), 181), atol=0.01)
