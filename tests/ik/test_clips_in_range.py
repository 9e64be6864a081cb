"""`animate --limits`."""

import numpy as np
import pytest

import supple
from supple import Pose
from supple.errors import SuppleWarning
from supple.ik import Muscles, anatomical_limits
from supple.maths import quaternion
from supple.model import Hinge
from support import feet, remodel
from support.cli import invoke
from support.outside import corpus

TIMES = np.linspace(0, 3, 181)


def turns(a, b):
    return np.degrees(quaternion.angle(quaternion.relative(a, b)))


def degrees_clamped(pose):
    skeleton = pose.skeleton.with_limits(anatomical_limits(pose.skeleton))
    return turns(Pose(skeleton, pose.translations, pose.rotations, pose.scales).limited().rotations, pose.rotations)


def kept(character, pose):
    clip = remodel.from_pose(pose, TIMES)
    return supple.animate(character, clip, limits=True, foot_lock=False).clips[-1].sample(TIMES)


@pytest.mark.parametrize(
    ("joint", "axis"), [("leftHand", (1, 0, 0)), ("leftHand", (0, 0, 1)), ("rightLowerArm", (0, 1, 0))]
)
def test_a_joint_that_goes_right_round_is_eased_from_one_end_of_its_range_to_the_other(joint, axis):
    hero = supple.load("mannequin")
    spun = hero.skeleton.rest.turned(joint, axis, np.linspace(0, 2 * np.pi, len(TIMES)))
    found = kept(hero, spun)
    assert degrees_clamped(spun).max() > 85
    assert degrees_clamped(found).max() < 0.02
    assert turns(found.rotations[1:], found.rotations[:-1]).max() < 20
    assert turns(found.rotations[:20], spun.rotations[:20]).max() < 0.02


def test_a_twist_that_passes_half_a_turn_and_comes_back_waits_at_its_limit():
    hero = supple.load("mannequin")
    angles = np.radians(220) * np.sin(np.linspace(0, np.pi, len(TIMES)))
    t_pose = Muscles(hero.skeleton).pose({})
    found = kept(hero, t_pose.turned("leftHand", (1, 0, 0), angles))
    expected = t_pose.turned("leftHand", (1, 0, 0), np.minimum(angles, np.radians(65)))
    assert turns(found.rotations, expected.rotations).max() < 0.5


def test_a_spine_whose_bones_are_each_legal_is_still_held_to_its_muscles_range():
    hero = supple.load("mannequin")
    pose = Muscles(hero.skeleton).pose({})
    for bone in ("spine", "chest", "upperChest"):
        pose = pose.turned(bone, (1, 0, 0), np.radians(np.full(len(TIMES), 40)))
    assert degrees_clamped(pose).max() < 0.02
    chest = kept(hero, pose).orientations(["upperChest"])
    assert turns(chest, Muscles(hero.skeleton).pose({}).orientations(["upperChest"])) == pytest.approx(90, abs=0.1)


def test_a_skeletons_own_limit_overrules_the_table():
    skeleton = supple.load("mannequin").skeleton.with_limits({"head": Hinge((0, 1, 0), -2, 0.1)})
    found = kept(supple.Character(skeleton), skeleton.rest.turned("head", (0, 1, 0), np.linspace(-1.5, 1, len(TIMES))))
    assert np.radians(turns(found.rotations, skeleton.rotations)[[0, -1], skeleton.index("head")]) == pytest.approx(
        [1.5, 0.1], abs=1e-3
    )


def test_a_clip_in_range_is_left_alone():
    plain, limited = (supple.animate("mannequin", "run", limits=limits).clips[-1] for limits in (False, True))
    np.testing.assert_allclose(
        limited.sample(plain.times).positions(), plain.sample(plain.times).positions(), atol=1e-4
    )


@pytest.mark.parametrize(
    ("character", "take"),
    [
        ("characters/quaternius_robot.glb", "bvh/cmu_05_20_dance.bvh"),
        ("characters/kaykit_knight.glb", "asf/16/16_49_run_veer_right.amc"),
    ],
)
def test_the_command_brings_a_capture_into_range_with_its_feet_planted(character, take, tmp_path, capsys):
    hero = supple.load(corpus(character))
    plain = supple.animate(hero, corpus(take)).clips[-1]
    assert invoke(capsys, "animate", corpus(character), corpus(take), "--limits", "-o", tmp_path / "a.glb").status == 0
    saved = supple.load(tmp_path / "a.glb")
    before, after = plain.sample(plain.times), saved.clips[-1].sample(plain.times)
    assert degrees_clamped(before).max() > 40
    assert degrees_clamped(after).max() < 0.05
    assert turns(after.rotations[1:], after.rotations[:-1]).max() < 35
    for side in ("left", "right"):
        was, slid = feet.heights_and_slides(hero, plain, side)
        heights, slides = feet.heights_and_slides(saved, saved.clips[-1], side)
        planted = (was < 0.002) & (slid < 0.01)
        assert heights.min() > -0.01
        assert heights[planted].max() < 0.01
        assert slides[planted].mean() < 0.02


def test_a_creature_is_left_as_it_is_with_a_warning():
    fox = supple.load(corpus("gltf/Fox.glb"))
    with pytest.warns(SuppleWarning, match="not kept within limits.*not a humanoid"):
        clip = supple.animate(fox, fox.clips[0], limits=True).clips[-1]
    np.testing.assert_array_equal(clip.sample(0.5).rotations, fox.clips[0].sample(0.5).rotations)
