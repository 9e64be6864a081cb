from dataclasses import replace

import numpy as np
import pytest

import supple
from supple import Clip, InvalidValueError, UnknownNameError, ik, motion
from supple.graph import Animator
from supple.maths import quaternion
from supple.motion import Bounce, StretchBone, StretchFigure, stretchable
from support import node
from support.outside import corpus
from support.solids import tube, volume

RATIOS = np.array([0.7, 0.85, 1.2, 1.5])
SHEARED = pytest.mark.filterwarnings("ignore:stretching")
SQUARE = quaternion.quarter_turns()[[5, 9, 14, 20]]
ASKEW = [quaternion.from_rotation_vector(np.random.default_rng(seed).normal(size=(4, 3))) for seed in range(4)]


def posed(character, *modifiers, count=4, graph=None):
    return Animator(character, graph, count=count, modifiers=modifiers).step(0.3).copy().pose


def held(pose, seconds=1.0):
    return Clip.from_poses({0: pose, seconds: pose})


def skin(character, pose=None):
    return np.concatenate([part.positions for part in character.deform(pose)], axis=-2)


@pytest.mark.parametrize("turns", [None, SQUARE, *ASKEW])
@pytest.mark.parametrize("sleeved", [False, True])
@SHEARED
def test_a_stretched_bone_keeps_the_volume_however_its_axes_lie(turns, sleeved):
    rig = stretchable(tube(turns), ["b"]) if sleeved else tube(turns)
    pose = posed(rig, StretchBone("b", RATIOS))
    assert volume(rig, pose) / volume(rig) == pytest.approx(1, abs=0.02)
    assert pose.positions(["c"])[:, 0] == pytest.approx(np.outer(1 + RATIOS, (0, 1, 0)), abs=1e-5)


@pytest.mark.parametrize(
    ("rig", "bend"), [(tube(SQUARE), 0), (tube(), np.pi / 2), (stretchable(tube(ASKEW[0]), "b"), 0.7)]
)
def test_the_bone_thins_by_the_root_of_the_ratio_and_its_child_is_only_moved(rig, bend):
    start = rig.skeleton.rest.turned("c", (0, 0, 1), bend)
    was, now = skin(rig, start), skin(rig, posed(rig, StretchBone("b", RATIOS), graph=held(start)))
    height = rig.meshes[0].positions[:, 1]
    own, child = np.abs(height - 1.5) < 0.3, height > 2.2
    for ratio, points in zip(RATIOS, now, strict=True):
        scale = ratio**-0.5, ratio, ratio**-0.5
        assert points[own] == pytest.approx((was[own] - (0, 1, 0)) * scale + (0, 1, 0), abs=1e-5)
        assert points[child] == pytest.approx(was[child] + (0, ratio - 1, 0), abs=1e-5)


@pytest.mark.parametrize("axis", [(0, 1, 0), (1, 2, -2)])
@pytest.mark.parametrize("name", ["mannequin", "askew"])
def test_the_figure_gets_one_linear_map_about_the_floor(name, axis):
    rig = supple.load(name) if name == "mannequin" else stretchable(tube(ASKEW[1]))
    was, now = skin(rig), skin(rig, posed(rig, StretchFigure(RATIOS, axis=axis)))
    along = np.outer(axis, axis) / np.dot(axis, axis)
    for ratio, points in zip(RATIOS, now, strict=True):
        assert points == pytest.approx(was @ (ratio * along + (np.eye(3) - along) / ratio**0.5), abs=0.01)


@pytest.mark.parametrize("turns", ASKEW)
def test_a_figure_whose_root_is_askew_and_skinned_keeps_its_volume(turns):
    rig = tube(turns)
    pose = posed(rig, StretchFigure(RATIOS))
    assert volume(rig, pose) / volume(rig) == pytest.approx(1, abs=1e-4)
    assert (np.diff(pose.positions(["end"])[:, 0, 1]) > 0).all()


@pytest.mark.parametrize("lids", [True, False])
def test_a_bone_that_knows_its_skin_keeps_that_volume_even_if_it_has_holes(lids):
    closed = tube(blend=2.0)
    mesh = closed.meshes[0]
    rig = closed if lids else replace(closed, meshes=[replace(mesh, triangles=mesh.triangles[32:-32])])
    usual, knowing = (posed(rig, StretchBone("b", RATIOS, volume_of=known)) for known in (None, rig))
    assert np.abs(volume(closed, usual) / volume(closed) - 1).max() > 0.005
    assert volume(closed, knowing) / volume(closed) == pytest.approx(1, abs=0.001)


def test_a_child_that_is_sheared_keeps_its_direction_and_the_cure_is_named():
    start = tube().skeleton.rest.turned("c", (0, 0, 1), 0.7)
    with pytest.warns(supple.SuppleWarning, match="stretchable"):
        pose = posed(tube(), StretchBone("b", RATIOS), graph=held(start))
    bones = np.diff(pose.positions(["c", "end"]), axis=1)[:, 0]
    assert bones == pytest.approx(np.tile((-np.sin(0.7), np.cos(0.7), 0), (4, 1)), abs=1e-5)


def test_in_the_air_the_middle_stays():
    hero = supple.load("mannequin")
    aloft = hero.skeleton.rest.with_joint("hips", translation=(0, 3, 0))
    pose = posed(hero, StretchFigure(RATIOS), graph=held(aloft))
    assert pose.positions(["hips"])[:, 0, 1] == pytest.approx(3, abs=1e-5)


@pytest.mark.parametrize("modifier", [StretchBone("leftUpperArm", 1.4), StretchFigure(0.6, axis=(1, 1, 0))])
@SHEARED
def test_no_weight_leaves_the_pose_bit_for_bit(modifier):
    hero = supple.load("mannequin")
    crowd = Animator(hero, motion.walk(), count=2, modifiers=[modifier])
    crowd.modifier_state(modifier)["weight"][0] = 0
    pose, plain = crowd.step(0.3).pose, posed(hero, count=2, graph=motion.walk())
    for name in ("translations", "rotations", "scales"):
        assert np.array_equal(getattr(pose, name)[0], getattr(plain, name)[0])
    assert not np.array_equal(pose.scales[1], plain.scales[1])


@pytest.mark.parametrize("fps", [10, 30, 240])
@pytest.mark.parametrize("axis", [(0, 1, 0), "motion"])
def test_a_landing_rings_as_a_damped_spring_does_at_any_frame_rate(fps, axis):
    rig, modifier = tube(), StretchFigure(axis=axis, bounce=Bounce(frequency=2, damping=0.3, limit=100))
    crowd, shown = Animator(rig, modifiers=[modifier]), []
    times = np.arange(1, 1.5 * fps) / fps
    for time in times:
        crowd.placement.translation[0, 1] = max(3 * (0.5 - time), 0)
        crowd.step(1 / fps)
        shown.append(crowd.modifier_state(modifier)["shown"][0])
    since, rate = np.maximum(times - 0.5, 0), 4 * np.pi
    ring = rate * np.sqrt(1 - 0.3**2)
    lag = -3 / ring * np.exp(-0.3 * rate * since) * np.sin(ring * since)
    assert np.log(shown) == pytest.approx(lag / modifier._figure_of(rig.skeleton).size, abs=2e-4)


@pytest.mark.parametrize("damping", [0.2, 1, 3])
def test_steady_acceleration_gives_the_sag_of_a_spring(damping):
    modifier = StretchBone("b", bounce=Bounce(damping=damping, limit=100))
    crowd = Animator(tube(), modifiers=[modifier])
    for time in np.arange(300) / 100:
        crowd.placement.translation[0, 1] = 5 * time**2
        crowd.step(0.01)
    assert np.log(crowd.modifier_state(modifier)["shown"]) == pytest.approx(-10 / (6 * np.pi) ** 2, rel=0.01)


@pytest.mark.parametrize("modifier", [StretchBone("b", bounce=Bounce()), StretchFigure(axis="motion", bounce=Bounce())])
def test_steady_travel_a_pause_and_a_teleport_cause_none(modifier):
    crowd = Animator(tube(), modifiers=[modifier])
    for step, dt in enumerate([0.1, 0.1, 0.0, 0.05, 0.1, 0.1, 0.1]):
        crowd.placement.translation[0, 1] += 2 * dt
        if step == 4:
            crowd.place((5, 90, 0))
        assert crowd.step(dt).pose.scales == pytest.approx(1, abs=1e-6)


def test_the_axis_follows_the_motion_in_the_world():
    hero = supple.load("mannequin")
    crowd = Animator(hero, modifiers=[StretchFigure(1.5, axis="motion")])
    crowd.place(heading=np.pi / 2)
    for _ in range(20):
        crowd.placement.translation[0, 2] += 0.1
        pose = crowd.step(0.02).pose[0]
    assert np.ptp(skin(hero, pose), axis=0) / np.ptp(skin(hero), axis=0) == pytest.approx(
        1.5 ** np.r_[1, -0.5, -0.5], 1e-3
    )


@pytest.mark.parametrize("name", ["mannequin", "m2m_male.glb", "gdquest_mannequiny.glb"])
def test_a_stretchy_arm_reaches_smoothly_up_to_its_limit_and_keeps_the_volume(name):
    hero = supple.load(name if name == "mannequin" else corpus(f"characters/{name}"))
    joints = ["leftUpperArm", "leftLowerArm", "leftHand"]
    places = hero.skeleton.rest.positions(joints)
    length, far = np.linalg.norm(np.diff(places, axis=0), axis=1).sum(), np.linspace(0.7, 1.7, 201)
    goals = places[0] + np.outer(far * length, (0.8, 0, 0.6))
    pose = posed(hero, ik.Reach("leftHand", goals, stretch=1.5), count=len(far))
    now = pose.positions(joints)
    grown = np.linalg.norm(np.diff(now, axis=1), axis=2).sum(1) / length
    assert np.linalg.norm(now[:, 2] - goals, axis=1)[far < 1.39].max() < 2e-3 * length
    assert grown[[0, -1]] == pytest.approx((1, 1.5), abs=0.02)
    assert np.abs(np.diff(now[:, 1], 2, axis=0)).max() < 2e-3 * length
    assert volume(hero, pose[::20]) / volume(hero, pose[0]) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("rig", [tube(SQUARE), stretchable(tube(ASKEW[2]), ["a", "b", "c"])])
def test_any_chain_stretches_and_thins(rig):
    reach = ik.Reach("end", (0, 4, 0), base="a", stretch=2)
    pose = posed(rig, reach, count=1)[0]
    assert pose.positions(["end"])[0] == pytest.approx((0, 4, 0), abs=2e-3)
    assert volume(rig, pose) == pytest.approx(volume(rig), rel=0.02)


def test_a_baked_clip_plays_the_same_in_another_engine(tmp_path):
    hero = stretchable(supple.load("mannequin").with_clips(motion.run()), ["leftLowerArm"])
    modifiers = [
        ik.Reach("rightHand", (-0.9, 1.5, 0.4), stretch=1.4),
        StretchBone("leftLowerArm", {0: 1, 0.5: 1.6}),
        StretchFigure(axis="motion", bounce=Bounce(3)),
    ]
    clip, path = motion.bake(hero.clips[-1], modifiers), tmp_path / "baked.glb"
    supple.save(hero.with_clips(clip), path)
    times = clip.times[::5]
    assert node.validate([path]) == [[]]
    theirs, ours = node.three_vertices([(path, -1, times.tolist())])[0], skin(hero, clip.sample(times))
    assert np.sort(theirs, axis=1) == pytest.approx(np.sort(ours, axis=1), abs=1e-3)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: StretchBone("b", 0), "ratio must be from"),
        (lambda: StretchBone("b", weight=2), "from 0 to 1"),
        (lambda: StretchBone("knee"), "no joint named"),
        (lambda: StretchFigure(lambda _: -1), "ratio must be from"),
        (lambda: StretchFigure(axis=(0, 0, 0)), "must not be zero"),
        (lambda: StretchFigure(axis="up"), "motion"),
        (lambda: StretchFigure(bounce=2), "must be a Bounce"),
        (lambda: Bounce(limit=0.5), "above 1"),
        (lambda: ik.Reach("end", stretch=0.3), "1 or more"),
        (lambda: ik.FullBody(ik.Reach("end", stretch=2)), "cannot stretch"),
    ],
)
def test_bad_input_is_named(make, words):
    with pytest.raises((InvalidValueError, UnknownNameError), match=words):
        posed(tube(), make())
