"""Where the camera goes. None of this needs OpenGL."""

from dataclasses import replace

import numpy as np
import pytest

import supple
from supple.model import Placement, Trajectory
from supple.render import framing, overlays
from supple.render.subject import Subject
from support.outside import corpus

SIZE = (320, 180)


def moved(character, placement):
    clip = character.clips[0]
    pose = placement.carry(clip.sample(clip.times))
    arrays = {"translations": pose.translations, "rotations": pose.rotations}
    return Subject(character, supple.Clip.from_arrays(character.skeleton, times=clip.times, **arrays))


@pytest.mark.parametrize("view", framing.VIEWS)
@pytest.mark.parametrize("name", ["gltf/Fox.glb", "gltf/MorphStressTest.glb", "characters/m2m_male.glb"])
def test_the_subject_is_never_cropped_and_is_not_small(name, view):
    character = supple.load(corpus(name))
    if not character.clips:
        character = supple.animate(character, corpus("bvh/cmu_02_01_walk.bvh"))
    subject = Subject(character, clip := character.clips[-1])
    dolly = framing.follow(subject, view, SIZE, subject.times)
    shares = np.concatenate(
        [
            dolly.at(time).project(part.positions, SIZE) / SIZE
            for time in np.linspace(0, clip.duration, 23)
            for part in character.deform(clip.sample(time))
        ]
    )
    assert 0.02 < shares.min() < shares.max() < 0.98
    assert np.ptp(shares, axis=0).max() > (0.3 if view == "top" else 0.5)


def test_the_camera_follows_a_walk_without_bobbing():
    take = supple.load(corpus("bvh/cmu_12_01_walk.bvh"))
    subject = Subject(take, take.clips[0])
    dolly = framing.follow(subject, "side", SIZE, subject.times)
    eyes = np.array([dolly.at(time).eye for time in subject.times])
    hips = take.clips[0].sample(subject.times).positions(["hips"])[:, 0]
    assert np.ptp(eyes[:, 1]) < 1e-9
    assert np.ptp(eyes - hips, axis=0).max() < 0.3 < 2 < np.ptp(hips, axis=0).max()
    assert np.abs(np.diff(eyes, 2, axis=0)).max() < 0.1 * np.abs(np.diff(hips, 2, axis=0)).max()


@pytest.mark.parametrize("heading", [0, 0.8, np.pi, -2.2])
def test_front_is_wherever_the_figure_heads(walker, heading):
    subject = moved(walker, Placement((40, 0, -7), heading))
    camera = framing.follow(subject, "front", SIZE, subject.times).at(0.3)
    assert camera.axes[2] @ (np.sin(heading), 0, np.cos(heading)) > 0.98


def test_an_old_vrm_at_rest_is_seen_from_minus_z():
    subject = Subject(supple.load(corpus("vrm/godette_vrm0.vrm")), None)
    assert framing.follow(subject, "front", SIZE, subject.times).at(0).axes[2, 2] < -0.98


@pytest.mark.parametrize(("lift", "ground"), [(0, 0), (-0.05, 0), (0.6, 0), (-0.9, -0.9)])
def test_the_ground_is_at_zero_unless_the_figure_is_buried_in_it(walker, lift, ground):
    assert moved(walker, Placement((0, lift, 0))).ground == pytest.approx(ground, abs=0.01)


def test_root_motion_carries_the_figure_and_a_cycle_goes_on():
    idler = supple.load("idle")
    clip = idler.clips[0]
    subject = Subject(idler, replace(clip, root_motion=Trajectory([0, clip.duration], [(0, 0, 0), (6, 0, 0)])))
    for laps in (0.5, 1.25):
        assert subject.figure(laps * clip.duration).placement.translation[0, 0] == pytest.approx(6 * laps, abs=1e-3)
        assert subject.track(laps * clip.duration)[0] == pytest.approx(6 * laps, abs=0.05)


def test_contact_rings_are_round_the_feet_that_stand_still(walker):
    subject = Subject(walker, clip := walker.clips[0])
    rings, seen = overlays.contacts(subject, 2), set()
    for time in np.linspace(0.05, clip.duration - 0.05, 12):
        before, toes = clip.sample([time - 0.01, time]).positions(["leftToes", "rightToes"])
        slowest = np.linalg.norm(toes - before, axis=1).argmin()
        centres = [ring.starts.mean(0) for ring in rings(time)]
        assert min(np.linalg.norm(centre - toes[slowest]) for centre in centres) < 0.15
        seen.add(len(centres))
    assert 1 in seen


def test_trails_end_at_their_joints_and_the_skeleton_joins_them(walker):
    subject = Subject(walker, clip := walker.clips[0])
    elbow, hand = clip.sample(0.5).positions(["leftLowerArm", "leftHand"])
    (trail,), bones = overlays.trails(subject, 2)(0.5), overlays.skeleton(subject, 2)(0.5)[0]
    assert np.linalg.norm(trail.ends - hand, axis=1).min() < 1e-5
    assert np.linalg.norm(trail.starts - clip.sample(0.2).positions(["leftHand"]), axis=1).min() < 0.02
    assert (np.linalg.norm(bones.starts - elbow, axis=1) + np.linalg.norm(bones.ends - hand, axis=1)).min() < 1e-5


def test_a_landscape_is_left_out_of_the_framing():
    skeleton = supple.Skeleton(["land", "ball"], [-1, -1], np.zeros((2, 3)))
    land, ball = (supple.Mesh(np.eye(3) * size, [(0, 1, 2)], joint=i) for i, size in enumerate((50, 1)))

    def size(travel):
        poses = {0: skeleton.rest, 1: skeleton.rest.with_joint("ball", translation=(0, 0, travel))}
        return Subject(supple.Character(skeleton, [land, ball]), supple.Clip.from_poses(poses)).size

    assert (size(10), size(0.5)) == pytest.approx((1, 50))
