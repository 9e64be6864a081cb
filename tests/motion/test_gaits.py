import functools
import re

import numpy as np
import pytest
from scipy.spatial import KDTree

from supple.errors import InvalidValueError
from supple.maths import quaternion, vector
from supple.motion.gaits import idle, run, walk
from supple.rig.mannequin import mannequin
from support import outside

FIGURE = mannequin()
SKELETON = FIGURE.skeleton
SHELL = FIGURE.meshes[0]
CARRIER = np.array(SKELETON.names)[SHELL.skin.slots[:, 0]]
LEFT_FOOT = np.isin(CARRIER, ("leftFoot", "leftToes"))


def stride_range(gait, speed):
    with pytest.raises(InvalidValueError) as refusal:
        gait(speed=speed, stride=100)
    return [float(number) for number in re.search(r"from (\S+) to (\S+) m,", str(refusal.value)).groups()]


def cases(*rows):
    return [pytest.param(gait, options, id=f"{gait.__name__}{options}") for gait, options in rows]


USUAL = cases(
    *((walk, {"speed": speed}) for speed in (0.3, 0.8, 1.4, 2.2)), *((run, {"speed": speed}) for speed in (2, 4, 8))
)
EXTREME = cases(
    *(
        (gait, {"speed": speed, "stride": stride, "bounce": bounce})
        for gait, speeds in ((walk, (0.1, 1.4, 2.5)), (run, (1.5, 4, 10)))
        for speed in speeds
        for stride in stride_range(gait, speed)
        for bounce in (0, 2)
    )
)
STANDING = cases(
    (idle, {"speed": 4}), (idle, {"speed": 5, "stance": 0.6, "bounce": 2}), (idle, {"speed": 5, "stance": 0.12})
)


def joints(clip, times=None):
    """Each joint's path (frame, 3), by name."""
    positions = clip.sample(clip.times if times is None else times).positions().astype(float)
    return dict(zip(SKELETON.names, positions.swapaxes(0, 1), strict=True))


def left_foot(clip, times):
    return FIGURE.deform(clip.sample(times))[0].positions[:, LEFT_FOOT]


def slant(top, bottom, forward=vector.FORWARD):
    """Degrees by which a bone points forwards from hanging."""
    return np.degrees(np.arctan2((bottom - top) @ forward, (top - bottom)[:, 1]))


def leg_angles(hip, knee, ankle, forward=vector.FORWARD):
    thigh = slant(hip, knee, forward)
    return thigh, thigh - slant(knee, ankle, forward)


def left_leg(clip, times=None):
    at = joints(clip, times)
    return leg_angles(at["leftUpperLeg"], at["leftLowerLeg"], at["leftFoot"])


@pytest.mark.parametrize("gait", [idle, walk, run])
def test_a_gait_is_a_clip_of_its_name_for_the_mannequin(gait):
    clip = FIGURE.with_clips(gait()).clips[gait.__name__]
    assert np.diff(clip.times).max() < 1 / 60 + 1e-9


@pytest.mark.parametrize(("gait", "speed", "stride"), [(walk, 1.1, 1.3), (run, 5, 3)])
def test_the_root_travels_as_asked(gait, speed, stride):
    clip = gait(speed=speed, stride=stride, cycles=3)
    assert clip.duration == pytest.approx(3 * stride / speed)
    assert joints(clip)["root"] == pytest.approx(np.outer(clip.times, (0, 0, speed)), abs=1e-5)


@pytest.mark.parametrize(("gait", "options"), USUAL + STANDING)
def test_a_cycle_loops_in_pose_and_velocity(gait, options):
    clip = gait(**options)
    positions = clip.sample(clip.times).positions()
    positions = positions - positions[:, :1]
    assert np.abs(positions[-1] - positions[0]).max() < 1e-5
    steps = np.diff(positions, axis=0)
    jolts = vector.length(steps - np.roll(steps, 1, axis=0))
    assert (jolts[0] <= 1.3 * np.maximum(jolts[1], jolts[-1]) + 2e-5).all()


@pytest.mark.parametrize(("gait", "options"), USUAL + EXTREME + STANDING)
def test_soles_neither_sink_nor_slide(gait, options):
    clip = gait(**options)
    times = np.linspace(0, clip.duration, 151)  # mostly between the keys
    foot = left_foot(clip, times)
    assert foot[..., 1].min() > -0.002
    touching = (foot[1:, :, 1] < 0.0003) & (foot[:-1, :, 1] < 0.0003)
    moves = np.where(touching, vector.length(np.diff(foot, axis=0) * vector.LEVEL), np.inf).min(1)
    down = touching.any(1)
    assert down.mean() > 0.1
    assert moves[down].sum() < 0.005


@pytest.mark.parametrize(("gait", "options"), USUAL + EXTREME + STANDING)
def test_knees_never_lock_or_jump(gait, options):
    clip = gait(**options)
    _, knee = left_leg(clip, np.linspace(0, clip.duration, 101))
    assert 3 < knee.min() < knee.max() < 150
    assert np.abs(np.diff(knee)).max() < (15 if "bounce" in options else 9)  # in a hundredth of a cycle


@pytest.mark.parametrize(("gait", "options"), USUAL)
def test_a_foot_rolls_from_heel_to_toe(gait, options):
    clip = gait(cycles=2, **options)
    touching = left_foot(clip, clip.times)[..., 1] < 1e-4
    changes = np.diff(touching.any(1).astype(int))
    first = np.argmax(changes > 0) + 1
    last = first + np.argmax(changes[first:] < 0)
    along = SHELL.positions[LEFT_FOOT, 2]
    assert along[touching[first]].max() < 0
    assert along[touching[last]].min() > 0.1
    assert touching[first:last].sum(1).max() == (SHELL.positions[LEFT_FOOT, 1] < 1e-4).sum()
    assert quaternion.angle(clip.sample(clip.times[last]).rotations[SKELETON.index("leftToes")]) > np.radians(15)


@pytest.mark.parametrize(("gait", "options"), USUAL + STANDING[:1])
def test_hands_and_legs_pass_clear(gait, options):
    clip = gait(**options)
    hand = SHELL.positions[:, 0] > 0.6
    hips = np.isin(CARRIER, ("hips", "spine", "leftUpperLeg"))
    left, right = ((SHELL.positions[:, 1] < 0.45) & (side * SHELL.positions[:, 0] > 0) for side in (1, -1))
    for points in FIGURE.deform(clip.sample(np.linspace(0, clip.duration, 24)))[0].positions:
        assert KDTree(points[hips]).query(points[hand])[0].min() > 0.015
        assert KDTree(points[left]).query(points[right])[0].min() > 0.01


@pytest.mark.parametrize("gait", [walk, run])
def test_the_upper_body_swings_against_the_legs(gait):
    at = joints(gait())
    thigh, arm = (slant(at[f"leftUpper{limb}"], at[f"leftLower{limb}"]) for limb in ("Leg", "Arm"))
    hips, shoulders = ((at[f"leftUpper{limb}"] - at[f"rightUpper{limb}"])[:, 2] for limb in ("Leg", "Arm"))
    assert np.corrcoef(thigh, arm)[0, 1] < -0.7
    assert np.corrcoef(thigh, hips)[0, 1] > 0.6
    assert np.corrcoef(hips, shoulders)[0, 1] < -0.7


def test_a_walker_is_highest_over_one_foot_and_a_runner_lowest():
    walking, running = (joints(gait())["hips"][:, 1] for gait in (walk, run))
    assert walking[0] == pytest.approx(walking.max(), abs=0.002)
    assert running[0] == pytest.approx(running.min(), abs=0.002)


@pytest.mark.parametrize("speed", [2.5, 4, 8])
def test_a_runner_falls_freely_between_steps(speed):
    clip = run(speed=speed)
    airborne = FIGURE.deform(clip.sample(clip.times))[0].positions[..., 1].min(1) > 1e-3
    flying = airborne[2:] & airborne[:-2]
    acceleration = np.diff(joints(clip)["hips"][:, 1], 2) / clip.times[1] ** 2
    assert flying.sum() > 4
    assert acceleration[flying] == pytest.approx(-9.81, abs=0.05)


@pytest.mark.parametrize("gait", [walk, run])
def test_bounce_scales_the_rise_and_fall(gait):
    none, usual, more = (np.ptp(joints(gait(bounce=bounce))["hips"][:, 1]) for bounce in (0, 1, 1.5))
    assert none == 0
    assert 0.025 < usual < 0.1
    assert more == pytest.approx(1.5 * usual, rel=1e-3)


def test_the_idle_shifts_its_weight_on_the_spot_at_its_tempo():
    clip = idle(speed=2, stance=0.3)
    at = joints(clip)
    assert clip.duration == pytest.approx(idle().duration / 2)
    assert np.abs(at["leftFoot"] - at["rightFoot"] - (0.3, 0, 0)).max() < 1e-5
    assert 0.03 < np.ptp(at["hips"][:, 0]) < 0.1
    assert not at["root"].any()


@pytest.mark.parametrize(
    ("gait", "speed", "capture", "degrees"),
    [(walk, 1.3, "cmu_02_01_walk.bvh", 7), (run, 3.5, "cmu_09_01_run_from_amc.bvh", 11)],
)
def test_leg_angles_follow_a_capture(gait, speed, capture, degrees):
    take = outside.judge_module("readers").read(outside.corpus(f"bvh/{capture}"))
    times = np.arange(2, len(take.rows)) * take.frame_time
    at = dict(zip(take.names, take.world(times)[..., :3, 3].swapaxes(0, 1), strict=False))
    names = ("LeftUpLeg", "LeftLeg", "LeftFoot") if "LeftLeg" in at else ("lfemur", "ltibia", "lfoot")
    hip, knee, ankle = (at[name] for name in names)
    real = np.array(leg_angles(hip, knee, ankle, vector.normalize((hip[-1] - hip[0]) * vector.LEVEL)))
    clip = gait(speed=speed)
    own = [functools.partial(np.interp, xp=clip.times / clip.duration, fp=angle, period=1) for angle in left_leg(clip)]
    # The person has a tempo and a phase of their own.
    phases = np.linspace(0.9, 1.1, 21)[:, None, None] * times / clip.duration + np.linspace(0, 1, 100)[:, None]
    errors = np.sqrt(np.mean([(curve(phases) - angle) ** 2 for curve, angle in zip(own, real, strict=True)], (0, 3)))
    assert errors.min() < degrees


@pytest.mark.parametrize(
    ("gait", "options", "message"),
    [
        (walk, {"speed": 4}, "the walk's speed must be from 0.1 to 2.5 m/s, not 4"),
        (run, {"speed": -3}, "the run's speed must be from 1.5 to 10 m/s, not -3"),
        (walk, {"stride": 0}, r"the walk's stride at 1.4 m/s must be from 0.85 to 1.85 m, not 0"),
        (run, {"bounce": 3}, "bounce must be from 0 to 2"),
        (idle, {"speed": 0}, "speed must be from 0.1 to 5"),
        (idle, {"stance": 2}, "stance must be from 0.12 to 0.6 m"),
        (walk, {"cycles": 0}, "cycles must be from 1 to"),
        (run, {"cycles": 10**9}, "cycles must be from 1 to"),
        (idle, {"cycles": 1.5}, "whole number"),
        (walk, {"speed": float("nan")}, "finite"),
        (walk, {"speed": "brisk"}, "number"),
    ],
)
def test_the_impossible_is_refused_with_what_is_possible(gait, options, message):
    with pytest.raises(InvalidValueError, match=message):
        gait(**options)
