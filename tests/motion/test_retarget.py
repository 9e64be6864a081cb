from dataclasses import replace

import numpy as np
import pytest

import supple
from supple import Character, Clip, NotHumanoidError, Skeleton
from supple.maths import quaternion, vector
from supple.model import Skin, Track
from supple.motion import run, walk
from support import remodel
from support.outside import corpus, judge_module
from support.reference import degrees_apart

PAIRS = [
    ("characters/gdquest_mannequiny.glb", "cmu_02_01_walk"),
    ("characters/m2m_zombie.glb", "cmu_09_01_run_from_amc"),
    ("characters/m2m_male.glb", "cmu_16_15_walk_asfnames"),
    ("characters/m2m_male.glb", "fair_wave_hello"),
    ("characters/kaykit_knight.glb", "cmu_10_03_kick_daz"),
    ("gltf/RiggedFigure.glb", "cmu_jumping_jacks"),
    ("vrm/godette_vrm0.vrm", "fair_dab"),
    ("vrm/cool_loops_vrm0.vrm", "cmu_12_01_walk"),
]


@pytest.mark.parametrize(("character", "motion"), PAIRS)
def test_the_judge_passes(character, motion, tmp_path):
    judge, matrix = judge_module("judge"), judge_module("matrix")
    motion = corpus(f"bvh/{motion}.bvh")
    supple.save(supple.animate(corpus(character), motion), tmp_path / "out.glb")
    figures = judge.score(motion, tmp_path / "out.glb")
    bars = matrix.STYLISED_BARS if character in matrix.STYLISED else judge.BARS
    assert {name: figures[name] for name, bar in bars.items() if (figures[name] or 0) > bar} == {}


def test_the_rest_pose_the_other_clips_the_duration_and_both_ends_are_kept():
    hero, source = supple.load(corpus("characters/gdquest_mannequiny.glb")), supple.load(corpus("bvh/fair_dab.bvh"))
    result = supple.animate(hero, source)
    assert result.skeleton is hero.skeleton
    assert list(result.clips[:-1]) == list(hero.clips)
    assert result.clips[-1].times[[0, -1]].tolist() == [0, source.clips[0].duration]
    assert result.clips[-1].fps == pytest.approx(60, rel=0.01)


def test_an_added_t_pose_is_left_out():
    result = supple.animate("mannequin", corpus("bvh/cmu_12_01_walk.bvh")).clips[0]
    first, second = result.sample(result.times[:2])
    assert degrees_apart(first.rotations, second.rotations).max() < 3


def test_so_are_the_frames_in_which_the_arms_fall_from_it():
    result = supple.animate("mannequin", corpus("bvh/cmu_10_03_kick_daz.bvh")).clips[0]
    arms = result.sample([0, 0.1]).orientations(["leftUpperArm", "rightUpperArm"])
    assert degrees_apart(*arms).max() < 15


@pytest.mark.parametrize("frames", [1, 2, 3])
def test_a_clip_of_a_frame_or_two_retargets(frames):
    source = walk()
    clip = remodel.from_pose(source.sample(source.times[:frames]), source.times[:frames])
    hero = remodel.rerolled(supple.load("mannequin"))
    result = supple.retarget(clip, hero)
    assert result.duration == clip.duration
    assert min(part.positions[:, 1].min() for part in hero.deform(result.sample(0))) == pytest.approx(0, abs=0.002)


def test_travel_is_carried_between_rigs_with_and_without_a_root_bone():
    rootless = supple.load(corpus("bvh/cmu_02_01_walk.bvh"))
    there = supple.retarget(walk(speed=1.5, cycles=2), rootless)
    back = supple.retarget(there, supple.load("mannequin"))
    start, end = back.sample([0, back.duration]).positions(["hips"])[:, 0]
    np.testing.assert_allclose(end - start, (0, 0, 1.5 * back.duration), atol=0.005)


def test_fingers_curl_as_the_sources_do():
    source, hero = run(), supple.load(corpus("characters/m2m_male.glb"))
    finger = ["leftHand", "leftIndexProximal", "leftIndexIntermediate", "leftIndexDistal"]
    theirs, ours = (
        np.diff(clip.sample(0.3).positions(finger), axis=0) for clip in (source, supple.retarget(source, hero))
    )
    assert np.degrees(vector.angle(theirs[0], theirs[2])) > 60
    assert np.degrees(vector.angle(theirs[1:], ours[1:])).max() < 1


def test_twist_bones_share_the_hands_twist_by_their_place_along_the_forearm():
    mannequin = supple.load("mannequin")
    rig = mannequin.skeleton
    for share in (0.25, 0.75):
        rig = rig.with_new_joint(f"twist {share}", "leftLowerArm", offset=share * rig.offsets[rig.index("leftHand")])
    skin = Skin([len(rig) - 2, len(rig) - 1], np.tile(np.eye(4), (2, 1, 1)), [[0], [1], [1]], np.ones((3, 1)))
    hero = Character(rig, [*mannequin.meshes, supple.Mesh(np.eye(3), [(0, 1, 2)], skin=skin)])
    rest = mannequin.skeleton.rest
    clip = Clip.from_poses({0: rest, 1: rest.turned("leftHand", (1, 0, 0), 1.2)})
    turns = supple.retarget(clip, hero, foot_lock=False).sample(1).orientations(["leftLowerArm", -2, -1, "leftHand"])
    np.testing.assert_allclose(quaternion.twist_angle(turns, vector.LEFT), [0, 0.3, 0.9, 1.2], atol=0.03)


def test_skin_on_a_copy_of_the_spine_that_hangs_from_the_root_follows_the_spine():
    mannequin = supple.load("mannequin")
    rig, parent, copies = mannequin.skeleton, "root", np.arange(len(mannequin.skeleton))
    for joint in ("hips", "spine", "chest", "upperChest"):
        copies[rig.index(joint)] = len(rig)
        rig, parent = rig.with_new_joint(f"DEF-{joint}", parent, offset=rig.offsets[rig.index(joint)]), f"DEF-{joint}"
    meshes = [replace(mesh, skin=replace(mesh.skin, joints=copies[mesh.skin.joints])) for mesh in mannequin.meshes]
    found, expected = (
        hero.deform(supple.retarget(run(), hero).sample(0.3))[0].positions
        for hero in (Character(rig, meshes), remodel.rerolled(mannequin))
    )
    np.testing.assert_allclose(found, expected, atol=1e-4)


@pytest.mark.parametrize("bones", [1, 6])
def test_a_spine_of_any_number_of_bones_bends_evenly(bones):
    names, parents = ["hips", *(f"s{i}" for i in range(bones))], list(range(-1, bones))
    offsets, roles = [(0, 1, 0)] + [(0, 0.4 / bones, 0)] * bones, {"hips": "hips"}
    for side, x in (("left", 1), ("right", -1)):
        for top, limb in (
            (0, {"UpperLeg": (0.1 * x, 0, 0), "LowerLeg": (0, -0.45, 0), "Foot": (0, -0.45, 0)}),
            (bones, {"UpperArm": (0.2 * x, 0.1, 0), "LowerArm": (0.3 * x, 0, 0)}),
        ):
            parents += [top, *range(len(names), len(names) + len(limb) - 1)]
            names, offsets = [*names, *(side + part for part in limb)], [*offsets, *limb.values()]
    rig = Skeleton(names, parents, offsets, humanoid=roles | {name: name for name in names[bones + 1 :]})
    bowed = rest = supple.load("mannequin").skeleton.rest
    for joint in ("spine", "chest", "upperChest"):
        bowed = bowed.turned(joint, (1, 0, 0), 0.3)
    result = supple.retarget(Clip.from_poses({0: rest, 1: bowed}), rig, foot_lock=False)
    before, after = result.sample([0, 1]).orientations(range(bones + 1))
    bends = quaternion.twist_angle(quaternion.change(before, after), vector.LEFT)
    assert bends[[0, -1]] == pytest.approx([0, 0.9], abs=0.01)
    assert (np.diff(bends) > 0.05).all()


def test_morph_weights_of_the_same_name_are_carried():
    rig = supple.load("mannequin").skeleton
    theirs, ours = (
        replace(rig, morph_names=["a", "smile"], morph_weights=None),
        replace(rig, morph_names=["smile"], morph_weights=None),
    )
    result = supple.retarget(Clip(theirs, [Track("weight", 1, [0, 1], [[0], [1]])]), ours)
    assert result.sample(0.25).weights == pytest.approx([0.25])


@pytest.mark.parametrize(
    "name", ["characters/m2m_horse.glb", "characters/m2m_spider.glb", "characters/m2m_bird.glb", "gltf/Fox.glb"]
)
def test_a_beast_is_refused_with_the_way_to_give_a_map(name):
    with pytest.raises(NotHumanoidError, match=r"is not a humanoid: .*--map"):
        supple.animate(corpus(name), "walk")


@pytest.mark.parametrize(("name", "clip"), [("characters/m2m_horse.glb", "Kick"), ("gltf/Fox.glb", "Run")])
def test_beasts_that_share_joint_names_retarget_across_size_rolls_and_axes(name, clip):
    source = supple.load(corpus(name))
    clip = source.clips[clip]
    other = remodel.wrapped(
        remodel.rerolled(source.without_clips()), quaternion.from_axis_angle((1, 0, 0), np.pi / 2), 3
    )
    expected = 3 * source.deform(clip.sample(clip.times))[0].positions
    found = other.deform(supple.retarget(clip, other).sample(clip.times))[0].positions
    assert np.abs(found - expected).max() < 2e-3 * np.ptp(expected)


def test_beasts_with_other_names_retarget_by_a_map():
    source = supple.load(corpus("gltf/Fox.glb"))
    old, clip = source.skeleton, source.clips["Walk"]
    other = Skeleton([f"j{i}" for i in range(len(old))], old.parents, old.offsets, rotations=old.rotations)
    with pytest.raises(NotHumanoidError):
        supple.retarget(clip, other)
    result = supple.retarget(clip, other, pairs=dict(zip(other.names, old.names, strict=True)))
    np.testing.assert_allclose(result.sample(clip.times).positions(), clip.sample(clip.times).positions(), atol=0.05)


def test_a_root_bones_travel_goes_onto_the_targets_root_bone():
    result = supple.retarget(walk(speed=1.5), supple.load(corpus("characters/m2m_male.glb")))
    root, hips = np.diff(result.sample([0, result.duration]).positions(["root", "hips"]), axis=0)[0]
    np.testing.assert_allclose(root, hips, atol=1e-3)
    assert root[2] > 1.3


def test_a_prop_does_not_make_a_rigs_own_clips_foreign():
    knight = supple.load(corpus("characters/kaykit_knight.glb"))
    clip, armed = knight.clips["Walking_A"], knight.with_prop(supple.Mesh(np.eye(3), [(0, 1, 2)]), "rightHand")
    found = supple.retarget(clip, armed, foot_lock=False).sample(0.3).positions()
    np.testing.assert_array_equal(found[:-1], clip.sample(0.3).positions())


def test_an_arm_keeps_its_roll_as_it_straightens():
    source = supple.load(corpus("characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf")).clips["Punch_Cross"]
    result = supple.retarget(source, supple.load("mannequin"))
    theirs, ours = (clip.sample(result.times).orientations(["rightUpperArm"]) for clip in (source, result))
    assert degrees_apart(ours[1:], ours[:-1]).max() < 1.3 * degrees_apart(theirs[1:], theirs[:-1]).max()


@pytest.mark.parametrize(
    ("roles", "cause"),
    [
        ({"leftUpperLeg": "leftLowerLeg", "leftLowerLeg": "leftUpperLeg"}, "must hang below"),
        ({"leftToes": "leftHand"}, "must hang below"),
        ({"leftFoot": None}, "every humanoid needs it"),
    ],
)
def test_an_impossible_map_is_refused(roles, cause):
    with pytest.raises(supple.InvalidValueError, match=cause):
        supple.load("mannequin", bone_map=roles)


def collar_slopes(hero, motion):
    """In degrees, from each collar bone's rest, as the chest sees them: (time, side)."""
    clip = supple.retarget(motion, hero, hands=False)
    joints = [hero.skeleton.index(hero.skeleton.humanoid[f"{side}Shoulder"]) for side in ("left", "right")]
    bones = hero.skeleton.offsets[[hero.skeleton.children(joint)[0] for joint in joints]]
    moved = quaternion.rotate(clip.sample([0.3, 0.6]).rotations[:, joints], bones)
    return np.degrees(np.arcsin(vector.normalize(moved)[..., 1]) - np.arcsin(vector.normalize(bones)[:, 1]))


@pytest.mark.parametrize(("slope", "least", "most"), [(0, 10, 13), (-6, 5, 8), (-20, -1, 1)])
def test_level_shoulders_sink_with_hanging_arms_where_the_capture_has_none(slope, least, most):
    hero = supple.load("mannequin")
    offsets, (out, up) = hero.skeleton.offsets.copy(), 0.15 * np.array([1, np.tan(np.radians(slope))])
    offsets[[hero.skeleton.index(f"{side}UpperArm") for side in ("left", "right")]] = (out, up, 0), (-out, up, 0)
    hero = Character(replace(hero.skeleton, offsets=offsets))
    sunk = -collar_slopes(hero, supple.load(corpus("bvh/cmu_12_01_walk.bvh")).clips[0])
    assert least < sunk.min()
    assert sunk.max() < most
    assert -collar_slopes(hero, walk()) == pytest.approx(5, abs=2)  # its own are kept


def test_a_bare_mesh_is_told_how_to_get_a_skeleton():
    with pytest.raises(NotHumanoidError, match=r"bare mesh.*supple rig"):
        supple.animate(corpus("meshes/spot_cow.obj"), "walk")
