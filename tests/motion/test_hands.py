"""Retargeted hands stay out of a bulky body, and together where the source's touch."""

import functools
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import KDTree

import supple
from supple import Clip
from supple.maths import curves, quaternion, vector
from support import remodel
from support.cli import invoke
from support.hands import buried, fattened, hand_skins
from support.outside import corpus
from support.reference import degrees_apart

BUNNY, KNIGHT = "characters/m2m_big_buck_bunny.glb", "characters/kaykit_knight.glb"
ARM = ["leftUpperArm", "rightUpperArm", "leftLowerArm", "rightLowerArm", "leftHand", "rightHand"]


@functools.cache
def character(name):
    if name == "fat":
        return remodel.rerolled(fattened())  # so that the mannequin's clips are not its own
    return supple.load(corpus(name))


def take(name):
    return character(f"bvh/{name}.bvh").clips[0]


def both(clip, hero):
    return (supple.retarget(clip, hero, hands=hands) for hands in (False, True))


def gesture(amounts, pose_at, seconds=4.0):
    """The mannequin, in `pose_at(amount)` for each of the `amounts(time)`."""
    times = np.linspace(0, seconds, round(60 * seconds) + 1)
    return remodel.from_pose(pose_at(amounts(times)), times)


def arms(down, inward, bend):
    pose = supple.load("mannequin").skeleton.rest
    for side, sign in (("left", 1), ("right", -1)):
        pose = pose.turned(f"{side}LowerArm", (0, -sign, 0), bend).turned(f"{side}UpperArm", (0, 0, -sign), down)
        pose = pose.turned(f"{side}UpperArm", (0, -sign, 0), inward)
    return pose


def bump(times):
    """0, and then 1 at two seconds, and 0 again."""
    return curves.smoothstep(np.abs(times - 2), 0.5, 0)


def clapping(amount):
    return arms(np.pi / 2, 0.62 * amount, np.pi / 2)


def gap(hero, pose):
    (left,), (right,) = hand_skins(hero, pose)
    return KDTree(left).query(right)[0].min()


def broadened(width):
    """The mannequin, with each arm this much further out."""
    hero = supple.load("mannequin")
    offsets = hero.skeleton.offsets.copy()
    offsets[[hero.skeleton.index(joint) for joint in ARM[:2]], 0] += width, -width
    return replace(hero, skeleton=replace(hero.skeleton, offsets=offsets))


@pytest.mark.parametrize(
    ("name", "motion", "left"),
    [
        ("fat", "cmu_12_01_walk", 0.15),
        ("fat", "cmu_16_35_jog_from_amc", 0.15),
        (BUNNY, "cmu_02_01_walk", 0.2),
        (BUNNY, "cmu_09_01_run_from_amc", 0.3),
        (KNIGHT, "cmu_16_35_jog_from_amc", 0.6),  # its arms would have to stand out further than is allowed for long
    ],
)
def test_hands_come_out_of_a_bulky_body(name, motion, left):
    before, after = (buried(character(name), clip, frames=6) for clip in both(take(motion), character(name)))
    assert before > 0.1
    assert after < left * before


def test_a_hand_comes_out_of_a_large_head():
    hero = character("characters/m2m_zombie.glb")
    clip = gesture(bump, lambda amount: arms(-0.9 * amount, 0, 0).turned("leftLowerArm", (0, 0, 1), 1.3 * amount))
    before, after = (buried(hero, supple.motion.trim(result, 1.9, 2.1), frames=3) for result in both(clip, hero))
    assert before > 0.1
    assert after < 0.2 * before


@pytest.mark.parametrize("width", [0.08, -0.05])
def test_a_clap_meets_on_wider_and_on_narrower_shoulders(width):
    source, hero, clip = supple.load("mannequin"), broadened(width), gesture(bump, clapping)
    assert gap(source, clip.sample([2])) < 0.01
    theirs, before, after = (np.subtract(*result.sample(2).positions(ARM[4:])) for result in (clip, *both(clip, hero)))
    assert vector.length(before - theirs) > 0.09
    assert vector.length(after - theirs) < 0.012


@pytest.mark.parametrize("name", [BUNNY, "vrm/cool_loops_vrm0.vrm"])
def test_two_hands_on_a_pistol_stay_together(name):
    clip = character("characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf").clips["Pistol_Idle_Loop"]
    before, after = (gap(character(name), result.sample([0.5])) for result in both(clip, character(name)))
    assert before > 0.1
    assert after < 0.15 * before


@pytest.mark.parametrize(
    ("make", "pose_at"),
    [(lambda: character("fat"), lambda amount: arms(0.6 + 0.9 * amount, 0, 0.2)), (lambda: broadened(0.08), clapping)],
)
def test_a_correction_eases_in_and_leaves_other_frames_and_joints_exactly_alone(make, pose_at):
    hero, clip = make(), gesture(bump, pose_at)
    before, after = (result.sample(clip.times) for result in both(clip, hero))
    change = degrees_apart(before.rotations, after.rotations)
    assert change.max() > 5
    assert np.abs(np.diff(change, 2, axis=0)).max() < 0.4  # a step of one degree would give 1
    far, others = (
        np.abs(clip.times - 2) > 1.2,
        np.setdiff1d(range(len(hero.skeleton)), [hero.skeleton.index(j) for j in ARM]),
    )
    np.testing.assert_array_equal(after.rotations[far], before.rotations[far])
    np.testing.assert_array_equal(after.rotations[:, others], before.rotations[:, others])
    np.testing.assert_array_equal(after.translations, before.translations)


def test_a_take_that_needs_nothing_is_unchanged():
    before, after = (clip.sample(clip.times) for clip in both(take("cmu_02_01_walk"), supple.load("mannequin")))
    np.testing.assert_array_equal(after.rotations, before.rotations)


def test_hands_that_are_in_the_sources_own_body_are_left_there():
    clip = gesture(bump, lambda amount: arms(1.3 + 0.55 * amount, 0, 0))
    hero = remodel.rerolled(supple.Character(clip.skeleton))
    before, after = (result.sample(2).positions(ARM[4:]) for result in both(clip, hero))
    assert np.abs(before[:, 0]).max() < 0.08
    np.testing.assert_allclose(after, before, atol=1e-4)


def test_a_cycle_stays_closed():
    before, after = (clip.sample([0, clip.duration]).rotations for clip in both(supple.motion.walk(), character(BUNNY)))
    assert degrees_apart(before, after).max() > 3
    assert degrees_apart(*after).max() < 0.05


@pytest.mark.parametrize(
    ("change", "scale"),
    [
        (lambda rig: remodel.arms_lowered(rig, 45), 1),
        (lambda rig: remodel.wrapped(rig, quaternion.from_axis_angle((1, 0, 0), np.pi / 2), 100), 100),
    ],
)
def test_the_targets_rig_does_not_show_in_a_correction(change, scale):
    hero, clip = character("fat"), take("cmu_12_01_walk")
    expected, found = (supple.retarget(clip, rig).sample([1, 2, 3]).positions(ARM) for rig in (hero, change(hero)))
    np.testing.assert_allclose(found / scale, expected, atol=0.004)


def test_a_rig_with_no_hands_keeps_its_forearms_out():
    hero = character("fat")
    handless = hero.with_humanoid(
        {
            role: name
            for role, name in hero.skeleton.humanoid.items()
            if hero.skeleton.index(name)
            not in {*hero.skeleton.subtree("leftHand"), *hero.skeleton.subtree("rightHand")}
        }
    )
    clip = Clip.from_poses({0: arms(1.5, 0, 0), 1: arms(1.5, 0, 0)})
    before, after = (
        result.sample(0).positions([hero.skeleton.index("leftHand")])[0, 0] for result in both(clip, handless)
    )
    assert after > before + 0.05


def test_hands_that_hang_from_the_root_stay_on_their_wrists():
    hero, clip = character("fat"), take("cmu_12_01_walk")
    rig, hands = hero.skeleton, [hero.skeleton.index(hand) for hand in ARM[4:]]
    parents, offsets = rig.parents.copy(), rig.offsets.copy()
    parents[hands], offsets[hands], rotations = -1, rig.rest.positions(hands), rig.rotations.copy()
    rotations[hands] = rig.rest.orientations(hands)
    loose = replace(hero, skeleton=replace(rig, parents=parents, offsets=offsets, rotations=rotations))
    before, after = (result.sample(result.times).positions(ARM) for result in both(clip, loose))
    assert vector.length(after - before)[:, 4:].max() > 0.1
    np.testing.assert_allclose(*(vector.length(at[:, 4:] - at[:, 2:4]) for at in (before, after)), atol=1e-3)


@pytest.mark.parametrize("frames", [1, 2, 3])
def test_a_clip_of_a_frame_or_two_is_corrected(frames):
    clip = remodel.from_pose(arms(np.full(frames, 1.5), 0, 0), np.arange(frames) / 60)
    before, after = (buried(character("fat"), result, frames=1) for result in both(clip, character("fat")))
    assert before > 0.3
    assert after < 0.1


def test_the_command_has_a_switch(tmp_path, capsys):
    def left_in_the_body(*options):
        files = corpus(BUNNY), corpus("bvh/cmu_02_01_walk.bvh")
        assert invoke(capsys, "animate", *files, "-o", tmp_path / "out.glb", *options).status == 0
        result = supple.load(tmp_path / "out.glb")
        return buried(result, result.clips[-1], frames=6)

    assert left_in_the_body() < 0.1 < 0.3 < left_in_the_body("--no-hands")


def test_animate_has_a_switch():
    hero, clip = character("fat"), take("cmu_16_35_jog_from_amc")
    for hands, expected in zip((False, True), both(clip, hero), strict=True):
        found = supple.animate(hero, clip, hands=hands).clips[-1]
        np.testing.assert_array_equal(found.sample(0.5).rotations, expected.sample(0.5).rotations)
