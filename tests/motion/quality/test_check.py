"""Clean clips pass, and each fault that is planted in one is found where it was put."""

import dataclasses
import functools

import numpy as np
import pytest

import supple
from supple.model.placement import Trajectory
from supple.motion import gaits
from supple.motion.quality import check
from support.faults import changed, frames_of, moved, plateau, rebuilt, resampled, turned
from support.outside import corpus, judge_module

X, Y, Z = np.eye(3)
HUMANS = [
    "gdquest_mannequiny.glb",
    "quaternius_ual/AnimationLibrary_Godot_Standard.gltf",
    "m2m_male.glb",
    "m2m_zombie.glb",
]
CAPTURES = [
    "bvh/cmu_12_01_walk.bvh",
    "bvh/cmu_02_01_walk.bvh",
    "bvh/cmu_16_35_jog_from_amc.bvh",
    "asf/16/16_35_jog.amc",
]


@functools.cache
def loaded(name):
    return supple.load(corpus(name) if "/" in name else name)


@functools.cache
def clean(name):
    """(clip, character), some three seconds long."""
    motion, fps = name.split("@")
    if motion == "capture":
        hero = loaded("characters/m2m_male.glb")
        return resampled(supple.retarget(loaded("bvh/cmu_12_01_walk.bvh").clips[0], hero), int(fps), end=3), hero
    return resampled(getattr(gaits, motion)(cycles=1 if motion == "idle" else 5), int(fps), end=3), loaded("mannequin")


@pytest.fixture(params=["idle@24", "idle@120", "walk@30", "walk@60", "run@120", "capture@120"])
def take(request):
    return clean(request.param)


def found(clip, character, kind):
    """The findings, which must be some, and all of this kind."""
    findings = check(clip, character, loop=False).findings
    assert {finding.kind for finding in findings} == {kind}, findings
    return findings


def at(clip, seconds):
    return round(seconds * clip.fps)


def test_the_takes_are_clean(take):
    assert check(*take, loop=False).findings == ()


@pytest.mark.parametrize("gait", [gaits.idle, gaits.walk, gaits.run])
def test_built_in_gaits_pass_on_every_human(gait):
    for clip in (gait(), gait(cycles=3)):
        for report in (check(clip), check(clip, loaded("mannequin"))):
            assert report.loop
            assert report.findings == ()
    for hero in (loaded(f"characters/{name}") for name in HUMANS):
        assert check(supple.retarget(gait(), hero), hero).findings == ()


@pytest.mark.parametrize("name", CAPTURES)
def test_a_locked_capture_passes_and_the_raw_one_slides(name):
    raw, hero = loaded(name).clips[0], loaded("mannequin")
    assert check(supple.retarget(raw, raw.skeleton)).findings == ()
    assert check(supple.retarget(raw, hero), hero).findings == ()
    assert "slide" in {finding.kind for finding in check(raw).findings}


def test_a_captures_glitch_is_all_that_is_found():
    raw = loaded("asf/16/16_15_walk.amc").clips[0]
    (glitch,) = check(supple.retarget(raw, raw.skeleton)).findings
    assert (glitch.kind, glitch.joint) == ("pop", "lhumerus")
    assert glitch.last < 10


@pytest.mark.parametrize("speed", [0.15, 0.5, 1.5])
def test_slide(take, speed):
    clip, hero = take
    first, last = at(clip, 1), at(clip, 2)
    drift = np.cumsum(plateau(clip, first, last, at(clip, 0.1))) * speed / clip.fps
    findings = found(moved(clip, drift[:, None] * X), hero, "slide")
    assert first - at(clip, 0.15) <= min(f.first for f in findings) <= first + at(clip, 0.35)
    assert last - at(clip, 0.35) <= max(f.last for f in findings) <= last + at(clip, 0.15)
    assert max(f.size for f in findings) == pytest.approx(speed, rel=0.25)
    assert {f.mend for f in findings} == {"--foot-lock"}


@pytest.mark.parametrize("height", [0.02, 0.08, 0.3, -0.02, -0.15])
@pytest.mark.parametrize("throughout", [False, True])
def test_hover_and_sink(take, height, throughout):
    clip, hero = take
    first, last = (0, frames_of(clip)[-1]) if throughout else (at(clip, 1), at(clip, 2))
    lifted = moved(clip, height * plateau(clip, first, last, at(clip, 0.25))[:, None] * Y)
    findings = found(lifted, hero, "hover" if height > 0 else "sink")
    assert abs(min(f.first for f in findings) - first) <= at(clip, 0.35)
    assert abs(max(f.last for f in findings) - last) <= at(clip, 0.35)
    assert max(f.size for f in findings) == pytest.approx(abs(height), abs=0.005)


@pytest.mark.parametrize(
    ("joint", "degrees"), [("leftUpperArm", 12), ("rightLowerArm", 20), ("head", 30), ("spine", 60)]
)
@pytest.mark.parametrize("stays", [False, True])
def test_pop(take, joint, degrees, stays):
    clip, hero = take
    frames, frame = frames_of(clip), at(clip, 1.5)
    amounts = np.radians(degrees) * (frames >= frame if stays else frames == frame)
    (pop,) = found(turned(clip, joint, amounts[:, None] * (X + Z) / 2**0.5), hero, "pop")
    assert (pop.joint, pop.first, pop.last, pop.mend) == (hero.skeleton.humanoid[joint], frame, frame, "--smooth")
    assert pop.start == pytest.approx(1.5)


def test_pop_of_a_finger_and_of_the_root():
    hero = loaded("characters/m2m_male.glb")
    clip = resampled(supple.retarget(gaits.idle(), hero), 30, end=3)
    spike = (frames_of(clip) == 40)[:, None]
    (pop,) = found(turned(clip, "leftIndexProximal", spike * X * 0.7), hero, "pop")
    assert (pop.joint, pop.first) == (hero.skeleton.humanoid["leftIndexProximal"], 40)
    (pop,) = (f for f in check(moved(clip, spike * Z * 0.04), hero, loop=False).findings if f.kind == "pop")
    assert (pop.joint, pop.first, pop.size) == (hero.skeleton.humanoid["hips"], 40, pytest.approx(0.04, rel=0.05))


def test_a_pop_is_still_one_after_resampling():
    clip, hero = clean("idle@24")
    popped = turned(clip, "leftUpperArm", (frames_of(clip) >= 36)[:, None] * Z * 0.3)
    (pop,) = found(resampled(popped, 72), hero, "pop")
    assert pop.start == pytest.approx(1.5, abs=0.03)


def test_an_added_t_pose_is_a_pop_to_trim():
    raw = loaded("bvh/cmu_12_01_walk.bvh").clips[0]
    (pop,) = (finding for finding in check(raw).findings if finding.kind == "pop")
    assert (pop.first, pop.last, pop.mend) == (0, 0, "--trim")


@pytest.mark.parametrize("name", ["idle@24", "idle@120"])
def test_a_punch_is_no_pop(name):
    clip, hero = clean(name)
    swing = 1.5 * plateau(clip, at(clip, 1), at(clip, 1.3), 0.12 * clip.fps)
    assert check(turned(clip, "leftUpperArm", swing[:, None] * Z), hero, loop=False).findings == ()


def test_steps_that_are_keyed_as_steps_are_meant():
    clip, hero = clean("idle@24")
    popped = turned(clip, "leftUpperArm", (frames_of(clip) >= 36)[:, None] * Z)
    stepped = [dataclasses.replace(track, interpolation="step") for track in popped.tracks]
    assert check(dataclasses.replace(popped, tracks=stepped), hero, loop=False).findings == ()


@pytest.mark.parametrize(("joint", "degrees"), [("leftUpperArm", 1), ("rightLowerArm", 2), ("head", 8)])
def test_jitter(take, joint, degrees):
    clip, hero = take
    first, last = at(clip, 1), at(clip, 2)
    noise = np.random.default_rng(3).normal(0, np.radians(degrees), (len(frames_of(clip)), 3))
    (shake,) = found(turned(clip, joint, noise * plateau(clip, first, last, 1)[:, None]), hero, "jitter")
    assert shake.joint == hero.skeleton.humanoid[joint]
    assert (shake.start, shake.end) == pytest.approx((1, 2), abs=0.25)


@pytest.mark.parametrize("fps", [30, 60, 120])
def test_jitter_is_measured_alike_at_any_rate(fps):
    clip, hero = clean(f"idle@{fps}")
    noise = np.random.default_rng(0).normal(0, 0.01, len(frames_of(clip)))
    assert 0.007 < check(moved(clip, noise[:, None] * X), hero).jitter < 0.022


@pytest.mark.parametrize("channel", ["translation", "scale"])
@pytest.mark.parametrize("share", [0.03, -0.25])
def test_stretch(take, channel, share):
    clip, hero = take
    factor = 1 + share * plateau(clip, at(clip, 1), at(clip, 2), at(clip, 0.2))[:, None]
    (stretch,) = found(changed(clip, "leftLowerArm", channel, lambda values: values * factor), hero, "stretch")
    assert (stretch.joint, stretch.size) == (
        hero.skeleton.humanoid["leftLowerArm"],
        pytest.approx(abs(share), rel=0.02),
    )
    assert (stretch.start, stretch.end) == pytest.approx((0.9, 2.1), abs=0.11)


def test_feet_that_hang_from_the_root_do_not_stretch():
    robot = loaded("characters/quaternius_robot.glb")
    stretched = {f.joint for f in check(robot.clips["Robot_Walking"], robot).findings if f.kind == "stretch"}
    assert not stretched & {robot.skeleton.humanoid[role] for role in ("hips", "leftFoot", "rightFoot")}


@pytest.mark.parametrize("gait", [gaits.idle, gaits.walk, gaits.run])
@pytest.mark.parametrize("name", ["walk", "clip"])
def test_seam(gait, name):
    clip, hero = gait().renamed(name), loaded("mannequin")
    phase = frames_of(clip)[:, None] / frames_of(clip)[-1]
    loop = True if gait is gaits.idle else None  # it is too long to be taken for a loop by its name
    (gap,) = check(turned(clip, "leftUpperArm", 0.04 * phase * Z), hero, loop=loop).findings
    assert (gap.kind, gap.joint, gap.first, gap.unit) == ("seam", "leftUpperArm", len(phase) - 1, "m")
    bounce = 0.3 * np.sin(np.pi * phase) * clip.duration
    report = check(turned(clip, "head", bounce * Z), hero, loop=True)
    assert [(f.kind, f.joint, f.unit) for f in report.findings] == [("seam", "head", "m/s")]
    assert report.seam < 0.001


def test_a_seam_is_measured_always_and_a_fault_only_in_a_loop():
    hero, cut = loaded("mannequin"), resampled(gaits.walk(), 60, end=0.7)
    assert check(cut, hero).passed
    assert check(cut, hero).seam > 0.1
    for name, is_loop in {"Walk": True, "wave_Loop": True, "16_15_walk": False, "walk_to_idle": False}.items():
        assert check(cut.renamed(name), hero).passed != is_loop
    assert check(cut.renamed("Walk"), hero, loop=False).passed


def test_travel_and_turn_are_no_seam():
    clip = gaits.idle()
    circle = Trajectory([0, clip.duration], [(0, 0, 0), (0, 0, 0)], [0, 2.0])
    report = check(dataclasses.replace(clip, root_motion=circle), loaded("mannequin"))
    assert report.seam < 0.005
    assert report.seam_velocity < 0.05


def test_on_the_spot_with_a_belt_or_with_root_motion():
    walk, hero = gaits.walk(cycles=2), loaded("mannequin")
    travel = np.subtract(*walk.sample([walk.duration, 0]).positions(["hips"])[:, 0])
    spot = moved(walk, -np.linspace(0, 1, len(frames_of(walk)))[:, None] * travel).renamed("clip")
    report = check(spot, hero)
    assert (report.findings, report.loop) == ((), True)
    assert f"{travel[2] / walk.duration:.2f} m/s" in report.notes[0]
    right, wrong = (Trajectory([0, walk.duration], [0 * travel, share * travel]) for share in (1, 1.2))
    assert check(dataclasses.replace(spot, root_motion=right), hero).notes == ()
    assert found(dataclasses.replace(spot, root_motion=wrong), hero, "slide")


@pytest.mark.parametrize("name", ["asf/14/14_21_climb_3_steps.amc", "asf/16/16_03_high_jump.amc"])
def test_stairs_and_flight_are_no_hover(name):
    hero = loaded("mannequin")
    assert check(supple.retarget(loaded(name).clips[0], hero), hero).hover < 0.01


@pytest.mark.parametrize("factor", [0.05, 100])
def test_the_characters_size_does_not_matter(factor):
    clip, _ = clean("walk@30")
    faulty = turned(moved(clip, frames_of(clip)[:, None] * X * 0.005), "head", (frames_of(clip) == 40)[:, None] * X)
    pose = faulty.sample(faulty.times)
    skeleton = dataclasses.replace(clip.skeleton, offsets=clip.skeleton.offsets * factor)
    scaled = rebuilt(supple.Pose(skeleton, pose.translations * factor, pose.rotations), 30)
    small, large = ([(f.kind, f.joint, f.first, f.last) for f in check(each).findings] for each in (faulty, scaled))
    assert {kind for kind, *_ in small} == {"slide", "pop"}
    assert small == large


def test_a_creature_gets_the_checks_that_need_no_feet():
    fox = loaded("gltf/Fox.glb")
    clip = fox.clips["Survey"]
    report = check(turned(clip, "b_Tail01_012", (frames_of(clip) == 30)[:, None] * Z * 0.5), fox)
    assert [(f.kind, f.joint, f.first) for f in report.findings] == [("pop", "b_Tail01_012", 30)]
    assert (report.feet_checked, report.slide, report.hover, report.sink) == (False, None, None, None)
    assert "feet were not checked" in report.notes[0]


@pytest.mark.parametrize("frames", [1, 2, 3, 5])
def test_a_very_short_clip(frames):
    hero = loaded("mannequin")
    report = check(rebuilt(gaits.idle().sample(np.arange(frames) / 30), 30), hero)
    assert (report.frames, report.findings) == (frames, ())


def test_bad_arguments_are_refused():
    with pytest.raises(supple.InvalidValueError, match="takes a Clip"):
        check(loaded("walk"))
    with pytest.raises(supple.SuppleError, match="retarget"):
        check(gaits.walk(), loaded("gltf/Fox.glb"))


@pytest.mark.parametrize("character", ["characters/m2m_male.glb", "characters/kaykit_knight.glb"])
def test_slide_is_ranked_as_the_judge_ranks_it(character, tmp_path):
    hero, ours, theirs = loaded(character).without_clips(), [], []
    for motion in ("bvh/cmu_02_01_walk.bvh", "bvh/cmu_16_35_jog_from_amc.bvh"):
        for lock in (True, False):
            clip = supple.retarget(loaded(motion).clips[0], hero, foot_lock=lock)
            supple.save(hero.with_clips(clip), tmp_path / "result.glb")
            theirs.append(judge_module("judge").score(corpus(motion), tmp_path / "result.glb")["slide_cm_s"])
            ours.append(check(clip, hero).slide)
    assert np.array_equal(*(np.reshape(slides, (2, 2)).argsort() for slides in (ours, theirs)))
    assert max(ours[::2]) < min(ours[1::2])
