import numpy as np
import pytest

import supple
from supple.maths import curves, quaternion
from supple.motion import run, walk
from support import remodel
from support.feet import foot_points, heights_and_slides, leg_length
from support.outside import corpus
from support.reference import degrees_apart

SIDES = ("left", "right")
LIBRARY = "characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf"


def assert_walks(hero, clip, ground_velocity=(0, 0, 0), share=0.4):
    """Each sole is down for a `share` of the time, still when it is, never under the floor, and sometimes up."""
    leg = leg_length(hero.skeleton)
    for side in SIDES:
        heights, slides = heights_and_slides(hero, clip, side, ground_velocity=ground_velocity)
        down = heights < 0.001 * leg
        assert down.mean() > share
        assert np.median(slides[down]) < 0.005 * leg
        assert np.percentile(slides[down], 80) < 0.03 * leg
        assert heights.min() > -0.005 * leg
        assert heights.max() > 0.03 * leg


def test_locking_stops_the_slide_that_plain_retargeting_has():
    hero, source = supple.load("mannequin"), supple.load(corpus("bvh/cmu_12_01_walk.bvh")).clips[0]
    locked = supple.retarget(source, hero)
    assert_walks(hero, locked)
    down = heights_and_slides(hero, locked, "left")[0] < 0.001
    assert np.median(heights_and_slides(hero, supple.retarget(source, hero, foot_lock=False), "left")[1][down]) > 0.02


@pytest.mark.parametrize("name", ["quaternius_robot.glb", "quaternius_bunny.gltf"])
def test_feet_that_hang_from_the_root_walk_and_stay_on_their_shins(name):
    hero = supple.load(corpus(f"characters/{name}"))
    clip = supple.retarget(supple.load(corpus("bvh/cmu_12_01_walk.bvh")).clips[0], hero)
    assert_walks(hero, clip)
    for side in SIDES:
        joints = [f"{side}LowerLeg", f"{side}Foot"]
        assert hero.skeleton.index(joints[0]) not in hero.skeleton.ancestors(joints[1])
        matrices = supple.Pose.stack([hero.skeleton.rest, *clip.sample(clip.times[::10])]).matrices(joints)
        ankle_on_shin = (np.linalg.inv(matrices[:, 0]) @ matrices[:, 1])[:, :3, 3]
        assert np.abs(ankle_on_shin - ankle_on_shin[0]).max() < 0.01 * np.linalg.norm(ankle_on_shin[0])


@pytest.mark.parametrize(
    "name", ["characters/m2m_male.glb", "characters/m2m_big_buck_bunny.glb", "vrm/godette_vrm0.vrm"]
)
def test_each_stair_keeps_its_scaled_height(name):
    hero, climb = supple.load(corpus(name)), supple.load(corpus("asf/14/14_21_climb_3_steps.amc")).clips[0]
    times, levels = np.arange(0, climb.duration, 1 / 30), []
    result, scale = supple.retarget(climb, hero).sample(times), leg_length(hero.skeleton) / leg_length(climb.skeleton)
    for side in SIDES:
        toe = climb.sample(times).positions([f"{side}Toes"])[:, 0]
        still = np.linalg.norm(np.gradient(toe, times, axis=0), axis=1) < 0.08
        holds = [slice(start, end) for start, end in curves.runs(still) if end - start > 8]
        soles = foot_points(hero, result, side)[..., 1].min(1)
        for hold in holds:
            levels.append(np.median(toe[hold, 1]) - np.median(toe[holds[0], 1]))
            assert np.median(soles[hold]) == pytest.approx(
                levels[-1] * scale, abs=0.02 * leg_length(hero.skeleton) / 0.9
            )
    assert len({round(level / 0.22) for level in levels}) == 4


def test_a_walk_on_the_spot_stays_there_with_its_feet_on_a_steady_belt():
    hero, source = supple.load(corpus("characters/m2m_zombie.glb")), walk(speed=1.4, cycles=2)
    clip = supple.retarget(remodel.moved(source, source.times[:, None] * (0, 0, -1.4)), hero)
    assert np.ptp(clip.sample(clip.times).positions(["hips"])[..., 2]) < 0.06
    assert_walks(hero, clip, (0, 0, -1.4 * leg_length(hero.skeleton) / leg_length(source.skeleton)))


@pytest.mark.parametrize("name", ["Walk_Loop", "Sprint_Loop", "Idle_Loop", "Dance_Loop"])
def test_a_cycle_still_closes(name):
    def gap(clip):
        return np.abs(np.diff(clip.sample([0, clip.duration]).positions(), axis=0)).max()

    source = supple.load(corpus(LIBRARY)).clips[name]
    assert gap(supple.retarget(source, supple.load("mannequin"))) < gap(source) + 0.001


def test_a_tilted_capture_floor_is_levelled():
    hero, source = supple.load(corpus("characters/m2m_male.glb")), walk(cycles=10)
    pose = source.sample(source.times)
    tilt = quaternion.from_axis_angle((1, 0, 0), np.radians(1.5))
    pose = pose.with_joint(0, translation=quaternion.rotate(tilt, pose.translations[:, 0]), rotation=tilt)
    assert_walks(hero, supple.retarget(remodel.from_pose(pose, source.times), hero))


def test_a_jump_leaves_the_ground():
    hero, jump = supple.load("mannequin"), supple.load(corpus("asf/16/16_03_high_jump.amc")).clips[0]
    clip = supple.retarget(jump, hero)
    soles = np.minimum(*(heights_and_slides(hero, clip, side)[0] for side in SIDES))
    assert soles.max() > 0.25
    assert np.abs(soles[[0, -1]]).max() < 0.002


@pytest.mark.parametrize("gait", [walk, run])
@pytest.mark.parametrize("name", ["characters/m2m_male.glb", "characters/m2m_zombie.glb"])
def test_smooth_input_gives_smooth_output(name, gait):
    source, times = gait(cycles=2), np.arange(0, 1.2, 1 / 30)[:, None] + [0, 1 / 90, 2 / 90]
    roles = [side + part for side in SIDES for part in ("LowerLeg", "Foot", "Hand")]

    def worst_acceleration(clip):
        return np.linalg.norm(np.diff(clip.sample(times).positions(roles), 2, axis=0), axis=-1).max() / leg_length(
            clip.skeleton
        )

    assert worst_acceleration(supple.retarget(source, supple.load(corpus(name)))) < 1.5 * worst_acceleration(source)


def test_locking_a_clip_that_is_already_planted_hardly_changes_it():
    hero, source = supple.load("mannequin"), walk(cycles=2)
    before, after = source.sample(source.times), supple.retarget(source, hero).sample(source.times)
    assert np.abs(before.positions() - after.positions()).max() < 0.03  # a swinging foot clears the floor by its toes
    assert degrees_apart(before.rotations, after.rotations).mean() < 0.5


@pytest.mark.parametrize(
    ("name", "clip"),
    [
        (LIBRARY, "Swim_Fwd_Loop"),
        (LIBRARY, "Fixing_Kneeling"),
        ("characters/kaykit_knight.glb", "Sit_Chair_Down"),
        ("characters/kaykit_knight.glb", "Sit_Chair_Idle"),
    ],
)
def test_feet_that_rest_in_the_air_or_on_their_toes_are_not_taken_for_the_floor(name, clip):
    hero = supple.load(corpus(name))
    before, after = (
        c.sample([0, c.duration]).positions(["hips"])
        for c in (hero.clips[clip], supple.retarget(hero.clips[clip], hero))
    )
    assert np.abs(after - before)[..., 1].max() < 0.1 * leg_length(hero.skeleton)
