"""Dual-quaternion skinning on the processor: closed forms, laws and plain NumPy."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from supple import Character, Mesh, Skeleton, SuppleError
from supple.graph import Animator
from supple.model import Morphs, Skin
from supple.model.deform import picked, skinned_points
from support import random_rigs
from support.tubes import dual_deform, holding, posed, tube, volume

LINEAR = tube()
DUAL = LINEAR.with_skinning("dual-quaternion")
STILL, TWIST, BEND = (0, 0, 0), (0, 170, 0), (20, 40, 100)


def cloud(rng, count):
    """Random vertices, each on three random joints of a random tree."""
    names, parents = [f"j{i}" for i in range(9)], [-1, *(int(rng.integers(joint)) for joint in range(1, 9))]
    rig = Skeleton(names, parents, rng.normal(size=(9, 3)), rotations=random_rigs.rotations(rng, 9))
    slots, weights = rng.random((count, 9)).argsort(1)[:, :3], rng.random((count, 3))
    skin = Skin(np.arange(9), np.linalg.inv(rig.rest.matrices()), slots, weights, "dual-quaternion")
    points, normals = rng.normal(size=(2, count, 3))
    return Character(rig, [Mesh(points, [(0, 1, 2)], normals=normals, skin=skin)])


def test_a_twisted_cylinder_keeps_the_volume_that_linear_skinning_loses():
    pose, whole = posed(DUAL, lower=(TWIST, 1)), volume(DUAL.deform()[0])
    assert whole == pytest.approx(2 * np.pi * 0.25**2, rel=0.02)
    assert 0.95 < volume(DUAL.deform(pose)[0]) / whole < 1.05
    assert volume(LINEAR.deform(pose)[0]) / whole < 0.4


@pytest.mark.parametrize("start", range(0, 360, 40))
def test_a_twist_goes_the_short_way_round_whatever_the_quaternions_signs(start):
    [part] = DUAL.deform(posed(DUAL, root=((0, start, 0), 1), lower=(TWIST, 1)))
    middle, turn = part.mesh.positions[:, 1] == 1, Rotation.from_euler("y", start + 85, degrees=True).as_matrix()
    assert_allclose(part.positions[middle], part.mesh.positions[middle] @ turn.T, atol=1e-5)
    assert_allclose(part.normals[middle], part.mesh.vertex_normals[middle] @ turn.T, atol=1e-5)


@pytest.mark.parametrize("even", [True, False])
@pytest.mark.parametrize("count", [61, 62, 63, 64])
def test_it_matches_plain_numpy(count, even):
    rng = np.random.default_rng(count)
    character = cloud(rng, count)
    poses = random_rigs.pose(rng, character.skeleton, (2, 2), even)
    [part] = character.deform(poses)
    for index in np.ndindex(2, 2):
        points, normals = dual_deform(part.mesh, poses[index])
        assert_allclose(part.positions[index], points, atol=1e-4)
        assert_allclose(part.normals[index], normals, atol=1e-4)


@pytest.mark.parametrize("scale", [(0.01,) * 3, (100,) * 3, (-1, 1, 1), (-100, -100, -100), (0.01, -0.01, -0.01)])
def test_a_scale_or_a_mirror_above_the_joints_does_only_that(scale):
    [plain] = DUAL.deform(posed(DUAL, lower=(BEND, (1.3, 0.6, 1.1))))
    [scaled] = DUAL.deform(posed(DUAL, root=(STILL, scale), lower=(BEND, (1.3, 0.6, 1.1))))
    assert_allclose(scaled.positions / scale, plain.positions, atol=1e-5)
    assert_allclose(scaled.normals * np.sign(scale), plain.normals, atol=1e-4)


@pytest.mark.parametrize("scale", [2, (0.5, 3, 1), 0, (1, 0, 1), (0, 1, 0)])
@pytest.mark.parametrize("above", [1, (-1, 1, 1)])
def test_scale_alone_blends_linearly(scale, above):
    pose = posed(DUAL, root=(BEND, above), lower=(STILL, scale))
    assert_allclose(DUAL.deform(pose)[0].positions, LINEAR.deform(pose)[0].positions, atol=1e-5)


@pytest.mark.parametrize("scale", [0, (-1, 1, 1), (1, 0, 1), (0, 1, 0), (1, 1e-4, -1e-4), (1e-3, 1, 1e3), 1e-20])
def test_a_vertex_on_one_joint_follows_it_under_any_scale(scale):
    pose = posed(DUAL, root=(TWIST, 1), lower=(BEND, scale))
    [dual], [linear] = DUAL.deform(pose), LINEAR.deform(pose)
    ends = np.isin(dual.mesh.positions[:, 1], (0, 2))
    assert np.isfinite([dual.positions, dual.normals]).all()
    assert_allclose(dual.positions[ends], linear.positions[ends], atol=1e-5 * max(1, np.max(scale)))


def test_the_meshs_own_unit_and_origin_do_not_matter():
    [mesh], into = DUAL.meshes, np.array([(0, 100, 0, 300), (0, 0, 100, -700), (100, 0, 0, 50), (0, 0, 0, 1)])
    skin = replace(mesh.skin, bind_matrices=mesh.skin.bind_matrices @ np.linalg.inv(into))
    other = replace(DUAL, meshes=[replace(mesh, positions=mesh.positions @ into[:3, :3].T + into[:3, 3], skin=skin)])
    pose = posed(DUAL, lower=(BEND, (1.5, 0.5, 2)))
    assert_allclose(other.deform(pose)[0].positions, DUAL.deform(pose)[0].positions, atol=1e-4)


def test_a_few_picked_vertices_go_where_the_mesh_has_them():
    pose, chosen = posed(DUAL, lower=(BEND, 1.2)), np.arange(3, 1000, 77)
    points = skinned_points(picked(DUAL.meshes[0], chosen), pose)
    assert_allclose(points, DUAL.deform(pose)[0].positions[chosen], atol=1e-6)


def test_no_vertices_and_no_poses_give_empty_arrays():
    skin = Skin([1], np.eye(4)[None], np.empty((0, 2), int), np.empty((0, 2)), "dual-quaternion")
    bare = replace(DUAL, meshes=[Mesh(np.empty((0, 3)), np.empty((0, 3), int), skin=skin)])
    assert bare.deform()[0].positions.shape == (0, 3)
    assert DUAL.deform(DUAL.skeleton.rest[None][:0])[0].positions.shape == (0, 1027, 3)


def test_an_unknown_method_is_refused():
    with pytest.raises(SuppleError, match="did you mean 'dual-quaternion'"):
        Character(DUAL.skeleton).with_skinning("dual_quaternion")
    with pytest.raises(SuppleError, match="choose from linear, dual-quaternion"):
        replace(DUAL.meshes[0].skin, method=None)


@pytest.mark.parametrize("even", [True, False])
def test_a_crowd_is_skinned_as_each_character_is(even):
    rng = np.random.default_rng(5)
    character = cloud(rng, 1203)
    rig = replace(character.skeleton, morph_names=["swell"], morph_weights=[0.6])
    mesh = replace(character.meshes[0], morphs=Morphs([0], rng.normal(size=(1, 1203, 3))))
    character = holding(Character(rig, [mesh]), random_rigs.pose(rng, rig, (), even))
    crowd = Animator(character, character.clips[0], count=70, threads=2)
    crowd.place(rng.normal(size=(70, 3)), rng.normal(size=70))
    frame, buffers = crowd.step(0.1).copy(), np.empty((2, 70, 1203, 3), np.float32)
    [expected] = character.deform(frame.pose)
    frame.skin(mesh, *buffers)
    assert_allclose(buffers, [expected.positions, expected.normals], atol=2e-4)
    in_world = frame.placement[:, None].to_world(expected.positions)
    assert_allclose(frame.skin(mesh, world=True)[0], in_world, atol=2e-4)
