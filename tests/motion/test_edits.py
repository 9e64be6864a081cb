import functools

import numpy as np
import pytest

import supple
from supple import Clip, InvalidValueError, Skeleton, SuppleWarning, motion
from supple.maths import quaternion, vector
from supple.model import Event, Track
from supple.model.roles import opposite
from supple.motion.edits.travel import ground_track
from support import remodel
from support.feet import heights_and_slides
from support.outside import corpus
from support.reference import degrees_apart

ARM = Skeleton(["shoulder", "hand"], [-1, 0], [(0, 0, 0), (1, 0, 0)], morph_names=["blink_L", "smile", "blink_R"])
LIBRARY = "characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf"
LIMBS = [side + part for side in ("left", "right") for part in ("LowerLeg", "Foot", "LowerArm", "Hand")]


@functools.cache
def load(name):
    return supple.load(corpus(name))


def take(name, clip=0):
    return load(name).clips[clip]


def swing(angle, duration=2.0, fps=120):
    times = np.arange(round(duration * fps) + 1) / fps
    return remodel.from_pose(ARM.rest.turned("shoulder", (0, 0, 1), angle(times)), times)


def angles(clip, times):
    return quaternion.twist_angle(clip.sample(times).rotations[:, 0], vector.FORWARD)


def places(clip, times, joints=None):
    pose = clip.sample(times)
    return (clip.root_motion.sample(times).carry(pose) if clip.root_motion else pose).positions(joints)


@pytest.mark.parametrize("clip", range(9))
@pytest.mark.parametrize("span", [(0.3, 1.4), (0.5, 1.0)])
def test_trimming_and_retiming_keep_step_linear_and_cubic_keys_exact(clip, span):
    whole, times = take("gltf/InterpolationTest.glb", clip), np.linspace(0.001, span[1] - span[0] - 0.001, 41)
    part = motion.retime(motion.trim(whole, *span), 2)
    assert part.duration == pytest.approx((span[1] - span[0]) / 2)
    np.testing.assert_allclose(part.sample(times / 2).matrices(), whole.sample(times + span[0]).matrices(), atol=1e-4)


def test_events_and_root_motion_follow_a_trim_and_a_change_of_speed():
    whole = motion.in_place(motion.walk(cycles=3)).with_event("step", 0.2, 1.5)
    part = motion.retime(motion.trim(whole, 1, 2), 2)
    assert part.events == (Event(0.25, "step"),)
    np.testing.assert_allclose(places(part, [0.1, 0.4]), places(whole, [1.2, 1.8]), atol=1e-5)


@pytest.mark.parametrize("span", [(-1, 1), (1, 1), (1.5, 0.5), (2, 3), (0, np.nan)])
def test_a_trim_outside_the_clip_is_refused(span):
    with pytest.raises(InvalidValueError):
        motion.trim(swing(np.sin), *span)


def test_resampling_gives_that_rate_and_keeps_the_end():
    source = swing(np.sin, duration=2.01, fps=100)
    clip = motion.resample(source, 24)
    np.testing.assert_allclose(np.diff(clip.times)[:-1], 1 / 24)
    assert (clip.fps, clip.duration) == (24, source.duration)
    np.testing.assert_allclose(angles(clip, clip.times), np.sin(clip.times), atol=1e-4)


MIRRORED = [
    ("bvh/cmu_05_20_dance.bvh", 0),
    ("bvh/rokoko_dance.bvh", 0),
    ("bvh/fair_dab.bvh", 0),
    ("asf/02/02_05_punch.amc", 0),
    ("characters/kaykit_knight.glb", "1H_Melee_Attack_Chop"),
    ("characters/quaternius_robot.glb", "Robot_Wave"),
    (LIBRARY, "Punch_Cross"),
    ("gltf/CesiumMan.glb", 0),
]


@pytest.mark.parametrize(("name", "clip"), [*MIRRORED, ("characters/m2m_horse.glb", "Kick"), ("gltf/Fox.glb", "Run")])
def test_mirroring_twice_gives_the_original(name, clip):
    source = take(name, clip)
    before, after = source.sample(source.times), motion.mirror(motion.mirror(source)).sample(source.times)
    assert degrees_apart(before.rotations, after.rotations).max() < 0.01
    np.testing.assert_allclose(after.positions(), before.positions(), atol=1e-5 * np.abs(before.positions()).max())


@pytest.mark.parametrize(("name", "clip"), MIRRORED)
def test_a_mirrored_limb_is_where_the_other_was_in_a_mirror(name, clip):
    source = take(name, clip)
    roles = [role for role in ("hips", "head", *LIMBS) if role in source.skeleton.humanoid]
    expected = source.sample(source.times).positions([opposite(role) for role in roles]) * (-1, 1, 1)
    found = motion.mirror(source).sample(source.times).positions(roles)
    assert np.abs(found - expected).mean() < 0.012 * np.ptp(expected[0, :, 1])


@pytest.mark.parametrize("named", [True, False])
def test_a_mirrored_beast_is_its_own_mirror_image(named):
    horse = load("characters/m2m_horse.glb")
    clip, rig = horse.clips["Walk"], horse.skeleton
    if not named:
        clip = Clip(
            Skeleton([f"j{i}" for i in range(len(rig))], rig.parents, rig.offsets, rotations=rig.rotations), clip.tracks
        )
    expected, found = clip.sample(0.3).positions() * (-1, 1, 1), motion.mirror(clip).sample(0.3).positions()
    assert vector.length(expected[:, None] - found).min(1).max() < 0.02
    assert vector.length(expected[:, None] - clip.sample(0.3).positions()).min(1).max() > 0.2


def test_morphs_and_events_change_sides():
    clip = motion.mirror(Clip(ARM, [Track("weight", 0, [0, 1], [[1], [1]])]).with_event("leftFoot", 0.5))
    assert (clip.sample(0).weights.tolist(), clip.events[0].name) == ([0, 0, 1], "rightFoot")


def seam(clip):
    """The gap in place and in step across the seam, and the largest change of step within the cycle; in metres."""
    poses = clip.sample(clip.times)
    lap = ground_track(poses)[-1] @ ground_track(poses)[0].inverse()
    inside, beyond = poses.positions(), lap.carry(poses[:2]).positions()
    roles = [clip.skeleton.index(role) for role in clip.skeleton.humanoid]
    kink = (beyond[1] - beyond[0]) - (inside[-1] - inside[-2])
    return [vector.length(x[..., roles, :]).max() for x in (beyond[0] - inside[-1], kink, np.diff(inside, 2, axis=0))]


@pytest.mark.parametrize("foot_lock", [True, False])
@pytest.mark.parametrize(
    ("name", "period"),
    [
        ("asf/16/16_15_walk.amc", 1.15),
        ("asf/16/16_35_jog.amc", 0.8),
        ("bvh/cmu_12_01_walk.bvh", 1.28),
        ("bvh/fair_zombie.bvh", 1.56),
    ],
)
def test_loop_finds_one_stride_and_closes_it(name, period, foot_lock):
    cycle = motion.loop(take(name), foot_lock=foot_lock)
    gap, kink, usual = seam(cycle)
    assert cycle.duration == pytest.approx(period, rel=0.12)
    assert gap < 1e-4
    assert kink < 0.5 * usual
    x, _, z = np.diff(ground_track(cycle.sample([0, cycle.duration])).translation, axis=0)[0]
    assert z > 5 * abs(x)


def test_loop_finds_the_period_of_any_rig_and_passes_over_stillness():
    clip = motion.loop(swing(lambda t: np.sin(2 * np.pi * np.maximum(t - 2, 0) / 1.3) * (1 + t / 100), duration=6))
    assert clip.duration == pytest.approx(1.3, abs=0.02)
    assert np.ptp(angles(clip, clip.times)) > 1.9


def test_a_take_with_no_cycle_is_closed_with_a_warning():
    with pytest.warns(SuppleWarning, match="does not come back"):
        clip = motion.loop(swing(lambda t: t * t / 2))
    assert np.ptp(angles(clip, [0, clip.duration])) < 1e-5


@pytest.mark.parametrize("name", ["asf/16/16_17_walk_turn90_left.amc", "walk", "robot"])
def test_in_place_keeps_the_travel_as_root_motion(name):
    if name == "robot":
        source = supple.retarget(take("bvh/cmu_02_01_walk.bvh"), load("characters/quaternius_robot.glb"))
    else:
        source = motion.walk() if name == "walk" else take(name)
    clip, roles = motion.in_place(source), list(source.skeleton.humanoid)
    hips, travel = (
        clip.sample(source.times).positions(["hips"]),
        np.ptp(places(source, source.times, ["hips"]), axis=0).max(),
    )
    assert np.abs(hips[..., ::2]).max() < 0.06 * travel
    np.testing.assert_allclose(places(clip, source.times, roles), places(source, source.times, roles), atol=1e-4)
    np.testing.assert_allclose(
        places(motion.with_travel(clip), source.times, roles), places(source, source.times, roles), atol=1e-4
    )


def test_smoothing_takes_out_jitter_and_keeps_slow_motion():
    times = np.linspace(0.2, 1.8, 100)
    noisy = swing(lambda t: np.sin(2 * t) + 0.05 * np.sin(2 * np.pi * 23 * t))
    np.testing.assert_allclose(angles(motion.smooth(noisy), times), np.sin(2 * times), atol=0.003)


def test_a_cycle_is_smoothed_across_its_seam():
    clip = motion.smooth(swing(lambda t: np.cos(2 * np.pi * t), duration=1), 0.1)
    gain = np.exp(-0.5 * (2 * np.pi * 0.1) ** 2)
    np.testing.assert_allclose(angles(clip, [0, 0.5, 1]), [gain, -gain, gain], atol=0.01)


@pytest.mark.parametrize("factor", [0, 0.5, 1, 2])
def test_exaggeration_scales_about_the_mean(factor):
    clip, times = swing(lambda t: 0.5 + 0.3 * np.sin(2 * np.pi * t)), np.linspace(0, 2, 25)
    expected = 0.5 + factor * 0.3 * np.sin(2 * np.pi * times)
    np.testing.assert_allclose(angles(motion.exaggerate(clip, factor), times), expected, atol=0.003)


def test_an_exaggerated_walk_turns_as_far_and_swings_further():
    source = take("asf/16/16_17_walk_turn90_left.amc")
    before, same, after = (
        motion.exaggerate(source, k).sample(source.times) if k else source.sample(source.times) for k in (0, 1, 1.5)
    )
    np.testing.assert_allclose(same.positions(), before.positions(), atol=1e-4)
    np.testing.assert_allclose(ground_track(after).heading, ground_track(before).heading, atol=0.2)
    knee = source.skeleton.index("leftLowerLeg")
    swings = [degrees_apart(pose.rotations[:, None, knee], pose.rotations[::5, knee]).max() for pose in (before, after)]
    assert swings[1] == pytest.approx(1.5 * swings[0], rel=0.02)


def test_joined_clips_carry_on_from_each_other_without_a_jump():
    hero = supple.load("mannequin")
    turn = supple.retarget(motion.trim(take("asf/16/16_17_walk_turn90_left.amc"), 0, 3.8), hero)
    walk = motion.walk(cycles=2).with_event("step", 0.5)
    clip = motion.join(walk, turn, walk)
    assert clip.duration == pytest.approx(2 * walk.duration + turn.duration)
    assert [event.time for event in clip.events] == pytest.approx([0.5, walk.duration + turn.duration + 0.5])
    times = np.arange(0, clip.duration, 1 / 60)
    assert vector.length(np.diff(places(clip, times, ["hips", *LIMBS]), axis=0)).max() < 0.12
    seams = np.arange(-0.25, 0.25, 1 / 60)[:, None] + [walk.duration, walk.duration + turn.duration]
    kinks = [
        vector.length(np.diff(places(c, seams, LIMBS), 2, axis=0)).max()
        for c in (clip, motion.join(walk, turn, walk, blend=0))
    ]
    assert kinks[0] < 0.032 < 0.3 < kinks[1]
    x, _, z = np.diff(places(clip, [clip.duration - 1, clip.duration], ["hips"]), axis=0).ravel()
    assert np.degrees(np.arctan2(x, z)) == pytest.approx(90, abs=15)


def test_foot_lock_plants_a_sliding_clip_and_refuses_a_beast():
    hero = supple.load("mannequin")
    sliding = supple.retarget(take("bvh/cmu_12_01_walk.bvh"), hero, foot_lock=False)
    heights, slides = heights_and_slides(hero, motion.foot_lock(sliding, hero), "left")
    assert np.median(slides[heights < 0.001]) < 0.005
    with pytest.raises(supple.NotHumanoidError):
        motion.foot_lock(take("gltf/Fox.glb"))


@pytest.mark.parametrize("name", ["bvh/cmu_02_01_walk.bvh", "asf/16/16_15_walk.amc", "asf/16/16_35_jog.amc"])
@pytest.mark.parametrize("hero", ["characters/kaykit_knight.glb", "vrm/godette_vrm0.vrm"])
def test_a_cycle_stays_closed_through_retargeting(hero, name):
    clip = supple.retarget(motion.loop(take(name), foot_lock=False), load(hero))
    assert "seam" not in {finding.kind for finding in motion.check(clip, load(hero), loop=True).findings}


def test_an_added_t_pose_is_not_blended_into_a_seam():
    walk = take("bvh/cmu_12_01_walk.bvh")
    hands = motion.join(walk, walk).sample(walk.duration + np.linspace(-0.3, 0.3, 20)).positions(["leftHand", "hips"])
    assert (hands[:, 0, 1] < hands[:, 1, 1] + 0.1).all()


def test_keys_off_any_rate_survive_going_in_place_and_back():
    run = take("gltf/Fox.glb", "Run")
    np.testing.assert_allclose(
        places(motion.with_travel(motion.in_place(run)), run.times), places(run, run.times), atol=0.01
    )


def test_an_edit_of_a_whole_character_is_refused():
    with pytest.raises(InvalidValueError, match="mirror takes a Clip"):
        motion.mirror(supple.load("walk"))
