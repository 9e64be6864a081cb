"""Skeletons fitted to points, against the motions that the points were taken from."""

import warnings

import numpy as np
import pytest

import supple
from supple import SuppleError, SuppleWarning, motion
from supple.maths import quaternion
from supple.model import Skeleton
from support.outside import corpus
from support.points import COCO, LAYOUTS, MEDIAPIPE, SMPL, observed, performance, spoiled

DANCE = "cmu_05_20_dance.bvh"
BONES = [side + part for side in ("left", "right") for part in ("UpperLeg", "LowerLeg", "UpperArm", "LowerArm")]


def solved(points, layout=None, fps=30, **options):
    """The poses at the frames, and all that was said."""
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always", SuppleWarning)
        clip = motion.from_points(points, layout, fps=fps, **options)
    return clip.sample(clip.times), "\n".join(str(each.message) for each in said)


def distances(a, b):
    return np.linalg.norm(a - b, axis=-1)


def degrees(a, b):
    return np.degrees(quaternion.angle(quaternion.change(a, b)))


def centred(points, names):
    return points - points[:, [names.index("left_hip"), names.index("right_hip")]].mean(1, keepdims=True)


@pytest.mark.parametrize(
    "file",
    [DANCE, "cmu_09_01_run_from_amc.bvh", "cmu_10_03_kick_daz.bvh", "fair_dab.bvh", "pybvh_zup_mixed_orders.bvh"],
)
def test_a_bvh_comes_back_from_its_positions_and_survives_noise_and_gaps(file):
    clip = supple.load(corpus(f"bvh/{file}")).clips[0]
    points = clip.sample(clip.times[1:]).positions()
    bones = [(parent, i) for i, parent in enumerate(clip.skeleton.parents) if parent >= 0]
    clean, said = solved(points, bones, clip.fps)
    assert not said
    assert distances(clean.positions(), points).mean() < 0.001

    noisy, said = solved(spoiled(points), bones, clip.fps)
    assert "filled in" in said
    places, (tops, ends) = noisy.positions(), np.transpose(bones)
    assert np.ptp(distances(places[:, tops], places[:, ends]), axis=0).max() < 1e-5
    assert distances(places, points).mean() < 0.012
    assert degrees(noisy.orientations(BONES), clean.orientations(BONES)).max() < 45


@pytest.mark.parametrize("lost", [None, "leftHand", "rightLowerArm", "leftUpperArm", "leftUpperLeg", "leftToes"])
@pytest.mark.parametrize("way", [1, -1])
def test_no_gap_or_blur_reaches_across_a_cut(lost, way):
    clip = supple.load(corpus(f"bvh/{DANCE}")).clips[0]  # which opens with a T-pose
    points = clip.sample(clip.times[:120]).positions()
    bones = [(parent, i) for i, parent in enumerate(clip.skeleton.parents) if parent >= 0]
    damaged = spoiled(points, missing=0)
    if lost:
        damaged[0, clip.skeleton.index(lost)] = np.nan
    clean, noisy = (solved(each[::way], bones, clip.fps)[0] for each in (points, damaged))
    assert degrees(noisy.orientations(BONES), clean.orientations(BONES)).max() < 30
    assert distances(noisy.positions(BONES), clean.positions(BONES)).max() < 0.08


def test_the_noise_in_a_shot_of_one_frame_is_not_taken_for_a_bend():
    clip = supple.load(corpus(f"bvh/{DANCE}")).clips[0]
    points = clip.sample(clip.times[:100]).positions()
    bones = [(parent, i) for i, parent in enumerate(clip.skeleton.parents) if parent >= 0]
    clean = solved(points, bones, clip.fps)[0].orientations(BONES)
    for seed in range(100, 125):
        assert degrees(solved(spoiled(points, seed=seed), bones, clip.fps)[0].orientations(BONES), clean).max() < 45


@pytest.mark.parametrize("title", ["Human3.6M-17", "Human3.6M-32"])
@pytest.mark.parametrize("file", [DANCE, "cmu_jumping_jacks.bvh", "cmu_02_01_walk.bvh"])
def test_a_human36m_head_nods_as_the_performers_did(title, file):
    truth = performance(file)
    clip = motion.from_points(observed(truth, LAYOUTS[title]), "h36m", fps=30)
    ours = supple.retarget(clip, supple.load("mannequin")).sample(clip.times)
    gazes = [quaternion.rotate(each.orientations(["head"]), np.array([0.0, 0, 1])) for each in (ours, truth)]
    assert np.degrees(np.abs(np.subtract(*np.arcsin(gazes)[..., 1]))).mean() < 5


@pytest.mark.parametrize("title", LAYOUTS)
@pytest.mark.parametrize(("noise", "bar"), [(0, 0.004), (0.01, 0.012)])
def test_each_layout_is_recognised_and_followed(title, noise, bar):
    truth = performance(DANCE)
    points = observed(truth, LAYOUTS[title])
    poses, said = solved(spoiled(points, noise, 5 * noise), names=[f"p{i}" for i in range(points.shape[1])])
    assert said.endswith(f"guessed layout {title}")
    assert distances(poses.positions([f"p{i}" for i in range(points.shape[1])]), points).mean() < bar
    assert distances(poses.positions(BONES), truth.positions(BONES)).mean() < bar
    errors = degrees(poses.orientations(BONES), truth.orientations(BONES))
    assert errors.mean() < 10
    assert errors[:, [0, 1, 4, 5]].max() < 35


def test_the_rest_pose_is_a_symmetric_t_pose_on_the_floor():
    skeleton = solved(spoiled(observed(performance(), COCO)))[0].skeleton
    parts = ["UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand"]
    left, right = (skeleton.rest.positions([side + part for part in parts]) for side in ("left", "right"))
    true = supple.load("mannequin").skeleton.rest.positions(["left" + part for part in parts])
    assert distances(left, true).max() < 0.03
    lengths = [distances(side[[0, 1, 3, 4]], side[[1, 2, 4, 5]]) for side in (left, right)]
    np.testing.assert_allclose(*lengths, atol=1e-5)


def test_the_trunk_twists_and_the_head_turns_as_the_points_do():
    rest = supple.load("mannequin").skeleton.rest
    rotations = np.tile(rest.rotations, (20, 1, 1))
    for role, axis in (("spine", (0, 1, 0)), ("head", (1, -1, 0))):
        rotations[:, rest.skeleton.index(role)] = quaternion.from_axis_angle(axis, np.linspace(-0.7, 0.7, 20))
    truth = supple.Pose(rest.skeleton, rotations=rotations)
    poses, _ = solved(observed(truth, COCO), "coco")
    roles = ["hips", "upperChest", "head"]
    errors = degrees(poses.orientations(roles), truth.orientations(roles)).max(0)
    assert errors.tolist() == pytest.approx([0, 0, 0], abs=6)


def test_an_arm_keeps_its_roll_while_it_is_straight():
    rest = supple.load("mannequin").skeleton.rest
    rotations, index = np.tile(rest.rotations, (90, 1, 1)), rest.skeleton.index
    rotations[:, index("leftUpperArm")] = quaternion.from_axis_angle((1, 0, 0), -1.2)
    bends = np.interp(np.arange(90), (10, 25, 65, 80), (1.3, -0.1, -0.1, 1.3))  # a little past straight
    rotations[:, index("leftLowerArm")] = quaternion.from_axis_angle((0, -1, 0), bends)
    truth = supple.Pose(rest.skeleton, rotations=rotations)
    poses, _ = solved(spoiled(observed(truth, SMPL), missing=0), "smpl")
    assert degrees(poses.orientations(["leftUpperArm"]), truth.orientations(["leftUpperArm"])).max() < 15


@pytest.mark.parametrize(
    ("change", "phrase"),
    [
        (lambda p: p * 1000, "unit mm"),
        (lambda p: p * (1, -1, -1), "-Y up"),
        (lambda p: p[..., [0, 2, 1]] * (100, -100, 100), "unit cm; Z up"),
        (lambda p: p * (1, 1, -1), "mirrored"),
        (lambda p: p + np.array((2, -3, 5)), "the floor"),
    ],
)
def test_other_conventions_are_found_and_reported(change, phrase):
    points = observed(performance(), COCO)
    poses, said = solved(change(points), "coco")
    assert phrase in said
    found = poses.positions(COCO)
    if phrase == "-Y up":  # which way it then faces is a convention
        found = found * (-1, 1, -1)
    assert distances(found - found[0, 0] * (1, 0, 1), points - points[0, 0] * (1, 0, 1)).mean() < 0.02


def test_guesses_can_be_overruled():
    points = observed(performance(), COCO) * (1, 1, -1) + (0, 5, 0)
    poses, said = solved(points, "coco", unit="cm", up="y", mirrored=False, ground=False)
    assert not said
    assert distances(poses.positions(COCO), points / 100).mean() < 2e-4


@pytest.mark.parametrize(("names", "tilt"), [(MEDIAPIPE, 0), (COCO, 0), (MEDIAPIPE, 0.35)])
def test_points_centred_on_the_hips_walk_with_planted_feet(names, tilt):
    truth = performance()
    points = quaternion.rotate(quaternion.from_axis_angle((1, 0, 0), tilt), centred(observed(truth, names), names))
    poses, said = solved(spoiled(points * (1, -1, -1)))
    assert "centred on the hips" in said
    assert ("tilted" in said) == bool(tilt)
    ours, true = (each.positions(["leftUpperLeg"])[:, 0] for each in (poses, truth))
    assert distances(ours[-1], ours[0]) == pytest.approx(distances(true[-1], true[0]), rel=0.12)
    assert np.abs(ours - true)[:, 1].mean() < 0.025
    hero = supple.animate("mannequin", supple.Clip.from_arrays(
        poses.skeleton, fps=30, translations=poses.translations, rotations=poses.rotations
    ))  # fmt: skip
    assert motion.check(hero.clips[0], hero).slide < 0.03


@pytest.mark.parametrize("file", [DANCE, "cmu_09_01_run_from_amc.bvh", "cmu_jumping_jacks.bvh"])
def test_a_level_camera_is_not_taken_for_a_tilted_one(file):
    assert "tilted" not in solved(centred(observed(performance(file), COCO), COCO))[1]


def test_a_root_at_the_origin_is_no_gap():
    points = observed(performance(), SMPL)
    assert "filled" not in solved(points - points[:, :1])[1]


def test_every_kind_of_gap_is_filled_alike():
    points = observed(performance(), COCO)
    lost = np.zeros((*points.shape[:2], 1), bool)
    lost[20:26, 9] = lost[40] = True
    expected, said = solved(np.where(lost, np.nan, points), "coco")
    assert said == "filled in 23 missing of 1,462 points; the longest gap is 0.20 s, in left_wrist from frame 20"
    assert distances(expected.positions(COCO), points).max() < 0.04
    with_confidence = np.concatenate([np.where(lost, 7, points), ~lost], axis=2)
    for other in (np.where(lost, 0, points), with_confidence, np.ma.array(points, mask=lost.repeat(3, 2))):
        np.testing.assert_array_equal(solved(other, "coco")[0].rotations, expected.rotations)


def test_a_lost_arm_turns_with_the_body():
    pose = observed(performance()[:1], COCO)
    pose -= pose[0, 11] * (1, 0, 1)
    points = quaternion.rotate(quaternion.from_axis_angle((0, 1, 0), np.linspace(0, 5, 60))[:, None], pose)
    damaged = points.copy()
    damaged[5:55, [7, 9]] = np.nan
    assert distances(solved(damaged, "coco")[0].positions(COCO), points).max() < 0.005


def test_a_stray_point_is_mended_and_one_never_seen_left_out():
    points = observed(performance(), COCO)
    damaged = points.copy()
    damaged[30, 15] += (0.5, -0.5, 0)
    damaged[:, 3] = np.nan
    poses, said = solved(damaged, "coco")
    assert "1 stray" in said
    assert "left out left_ear: never seen" in said
    assert distances(poses.positions(COCO[5:]), points[:, 5:]).max() < 0.02


def test_arrays_of_every_shape_give_one_result():
    points = observed(performance()[:20], SMPL[:22])
    sure = np.concatenate([points, np.ones((20, 22, 1))], axis=2)
    expected = solved(points)[0].rotations
    shapes = [points.reshape(20, -1), sure, sure.reshape(20, -1), points[None], points[:, None], points.tolist()]
    for other in [*shapes, points.transpose(1, 2, 0)[None], points.reshape(1, 20, -1)]:
        np.testing.assert_array_equal(solved(other)[0].rotations, expected)
    assert solved(points[0])[0].shape == (1,)


@pytest.mark.parametrize("spell", [str.upper, lambda name: name.replace("left_", "L").replace("right_", "R")])
@pytest.mark.parametrize("names", [COCO, COCO[5:], [*SMPL[:22], "nose"]])
def test_names_say_which_point_is_which_in_any_order(names, spell):
    names = sorted(names)
    poses, _ = solved(observed(performance(), names), names=[*map(spell, names)])
    assert distances(poses.positions(BONES), performance().positions(BONES)).mean() < 0.004


def test_a_helper_bone_is_not_taken_for_its_namesake():
    names = ["__left_knee", *COCO]
    poses, _ = solved(observed(performance(), ["left_hip", *COCO]), names=names)
    assert poses.skeleton.humanoid["leftLowerLeg"] == "left_knee"


def test_a_rigs_bare_points_show_its_tree():
    poses, said = solved(observed(performance(DANCE), [name for name in SMPL[:22] if name != "spine2"]))
    assert "keep their distance" in said
    assert distances(poses.positions(BONES), performance(DANCE).positions(BONES)).mean() < 0.01


def test_bones_made_for_drawing_will_do():
    names = COCO[5:]
    pairs = [(0, 1), (6, 7), (0, 6), (1, 7), (0, 2), (2, 4), (1, 3), (3, 5), (6, 8), (8, 10), (7, 9), (9, 11)]
    points = observed(performance(), names)
    poses, said = solved(points, [(names[a], names[b]) for a, b in pairs], names=names)
    assert not said
    assert distances(poses.positions(names), points).mean() < 0.004


def test_bones_that_are_no_humanoids_are_followed():
    tail = Skeleton(list("abcd"), [-1, 0, 1, 2], [(0, 1, 0), (0.3, 0, 0), (0.2, 0.1, 0), (0, 0, 0.2)])
    turns = quaternion.from_rotation_vector(
        np.linspace(0, 1, 30)[:, None, None] * [(0, 1, 1), (1, 0, 1), (0, 1, 0), (0, 0, 0)]
    )
    points = supple.Pose(tail, rotations=turns).positions()
    poses, _ = solved(points, [(0, 1), (1, 2), (2, 3)], up="y")
    assert not poses.skeleton.humanoid
    assert distances(poses.positions(), points).max() < 1e-4


def test_a_wrong_layout_is_warned_of():
    assert "is the layout right?" in solved(observed(performance(), COCO), "h36m")[1]


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda p: p[..., :2], {}, "two dimensions"),
        (lambda p: np.dstack([p[..., :2] * 300, np.full(p.shape[:2], 0.9)]), {}, "pixels with confidences"),
        (lambda p: np.stack([p, p]), {}, "several takes or people"),
        (lambda p: p[:0], {}, "no frames"),
        (lambda p: p * 0, {}, "all its points are missing"),
        (lambda p: p[:, :7], {}, "cannot tell which joints its 7 points are; give --layout"),
        (lambda p: np.where(np.arange(17)[:, None] == 13, np.nan, p), {"layout": "coco"}, "left_knee cannot be seen"),
        (lambda p: p[:, [*range(13), 11, 14, 15, 16]], {"layout": "coco"}, "a limb has no length"),
        (lambda p: [["a"]], {}, "array of numbers"),
        (np.copy, {"layout": "smpl"}, "22 or 24 points a frame, and here there are 17"),
        (np.copy, {"layout": "cocco"}, "did you mean 'coco'"),
        (np.copy, {"layout": [(0, 17)]}, "no point number 17"),
        (np.copy, {"layout": [0, 1]}, "pairs of points"),
        (np.copy, {"names": ["a"]}, "1 names for 17 points"),
        (np.copy, {"fps": 0}, "fps must be above zero"),
        (np.copy, {"up": "north"}, "the up axis must be"),
    ],
)
def test_bad_input_names_the_cause(change, options, message):
    with pytest.raises(SuppleError, match=message):
        solved(change(observed(performance()[:10], COCO)), **options)
