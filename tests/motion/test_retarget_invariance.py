"""How a rig is built must not show in the result."""

import functools

import numpy as np
import pytest

import supple
from supple.maths import quaternion
from support import remodel
from support.outside import corpus
from support.reference import degrees_apart

QUARTER = np.pi / 2
CHANGES = {
    "A pose": lambda rig: remodel.arms_lowered(rig, 45),
    "arms down": lambda rig: remodel.arms_lowered(rig, 88),
    "bone rolls": remodel.rerolled,
    "Z up": lambda rig: remodel.wrapped(rig, quaternion.from_axis_angle((1, 0, 0), QUARTER)),
    "X up": lambda rig: remodel.wrapped(rig, quaternion.from_axis_angle((0, 0, 1), -QUARTER)),
    "at rest facing back": lambda rig: remodel.rebuilt(rig, rig.skeleton.rest.turned("hips", (0, 1, 0), np.pi)),
}


@functools.cache
def character(name):
    return supple.load(name if "/" not in name else corpus(name))


def skin(hero, clip, times=(0.1, 0.4, 0.65)):
    return np.concatenate([part.positions for part in hero.deform(clip.sample(times))], axis=1)


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("name", ["mannequin", "characters/gdquest_mannequiny.glb"])
def test_the_targets_rig_does_not_show(name, change):
    hero, walk = character(name).without_clips(), character("bvh/cmu_02_01_walk.bvh").clips[0]
    other = CHANGES[change](hero)
    expected = skin(hero, supple.retarget(walk, hero))
    assert np.abs(skin(other, supple.retarget(walk, other)) - expected).max() < 0.004


@pytest.mark.parametrize("change", [*CHANGES, "centimetres"])
@pytest.mark.parametrize("name", ["run", "bvh/cmu_02_01_walk.bvh"])
def test_the_sources_rig_does_not_show(name, change):
    hero, source = character("characters/m2m_male.glb"), character(name)
    other = remodel.wrapped(source, scale=100) if change == "centimetres" else CHANGES[change](source)
    expected = skin(hero, supple.retarget(source.clips[0], hero))
    assert np.abs(skin(hero, supple.retarget(other.clips[0], hero)) - expected).max() < 0.004


@pytest.mark.parametrize("scale", [0.01, 100])
def test_a_scaled_target_moves_as_a_scaled_copy(scale):
    hero, walk = character("mannequin"), character("bvh/cmu_02_01_walk.bvh").clips[0]
    other = remodel.wrapped(hero, quaternion.from_axis_angle((0, 1, 0), QUARTER), scale)
    expected = skin(hero, supple.retarget(walk, hero))
    assert np.abs(skin(other, supple.retarget(walk, other)) / scale - expected).max() < 0.001


def test_a_mirrored_target_walks_as_its_other_side_would():
    hero, walk = character("mannequin"), character("bvh/cmu_02_01_walk.bvh").clips[0]
    other = remodel.wrapped(hero, scale=np.array([-1, 1, 1]))
    found = supple.retarget(walk, other).sample(1.0).positions(["rightHand", "rightFoot"])
    np.testing.assert_allclose(
        found, supple.retarget(walk, hero).sample(1.0).positions(["leftHand", "leftFoot"]), atol=0.002
    )


def test_the_floor_is_found_under_a_take_that_is_high_and_far_away():
    hero, walk = character("mannequin"), character("bvh/cmu_02_01_walk.bvh").clips[0]
    near, far = (skin(hero, supple.retarget(clip, hero)) for clip in (walk, remodel.moved(walk, (300, 2.5, -200))))
    shift = (far - near).mean((0, 1), dtype=float)
    assert abs(shift[1]) < 0.001
    assert np.abs(far - near - shift).max() < 0.005


@pytest.mark.parametrize("name", ["bvh/cmu_12_01_walk.bvh", "bvh/cmu_01_01_jumps_turn.bvh", "bvh/fair_zombie.bvh"])
def test_trimming_leaves_the_remaining_frames_alone(name):
    hero, whole = character("mannequin"), character(name).clips[0]
    kept = whole.times[len(whole.times) // 8 : -len(whole.times) // 8]
    part = remodel.from_pose(whole.sample(kept), kept - kept[0])
    times = np.linspace(0.3, 0.7, 30) * part.duration
    before, after = supple.retarget(whole, hero).sample(times + kept[0]), supple.retarget(part, hero).sample(times)
    assert np.abs(before.positions() - after.positions()).max() < 0.01
    assert degrees_apart(before.rotations, after.rotations).mean() < 0.2


def test_a_rigs_own_clip_comes_back_unchanged():
    knight = character("characters/kaykit_knight.glb")
    clip = knight.clips["Running_A"]
    before, after = clip.sample(clip.times), supple.retarget(clip, knight, foot_lock=False).sample(clip.times)
    np.testing.assert_array_equal(before.matrices(), after.matrices())


def test_a_clip_on_a_rebuilt_copy_of_its_rig_puts_the_joints_where_they_were():
    source = character("characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf")
    clip, copy = source.clips["Dance_Loop"], remodel.rerolled(source.without_clips())
    roles = list(source.skeleton.humanoid)
    found = supple.retarget(clip, copy, foot_lock=False).sample(clip.times).positions(roles)
    assert np.abs(found - clip.sample(clip.times).positions(roles)).max() < 0.012
