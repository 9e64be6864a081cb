from dataclasses import replace

import numpy as np
import pytest
import trimesh
from scipy.spatial import KDTree

import supple
from supple import Character, Clip, Mesh, Skeleton, SuppleError
from supple.maths import quaternion
from supple.motion import morph_into
from support import node
from support.outside import corpus
from support.solids import ball, volume

BOX = trimesh.creation.box((2, 2, 2))
CUBE = Mesh(np.add(BOX.vertices, (0, 1, 0)), BOX.faces, name="cube")


def morphed(character):
    return character.skeleton.rest.with_morph(-1 + len(character.skeleton.morph_names), 1)


def test_the_same_topology_is_met_exactly_under_a_scaled_node_and_other_seams():
    mesh, turn = ball(8), quaternion.from_rotation_vector((0.3, 1, 0))
    skeleton = Skeleton(["node"], [None], [(1, 0, 0)], rotations=[turn], scales=[(0.01, 0.02, 0.01)])
    egg = (mesh.positions * (1, 2, 3))[mesh.triangles].reshape(-1, 3)
    outward = (egg - (0, 2, 0)) / (1, 4, 9)
    outward /= np.linalg.norm(outward, axis=1, keepdims=True)
    soup = Mesh(egg, np.arange(len(egg)).reshape(-1, 3), normals=outward)
    result = morph_into(Character(skeleton, [mesh]), soup, "egg", method="topology")
    (part,) = result.deform(morphed(result))
    assert part.positions[mesh.triangles.ravel()] == pytest.approx(egg, abs=1e-4)
    assert part.normals[mesh.triangles.ravel()] == pytest.approx(outward, abs=1e-4)


def test_a_ball_becomes_a_cube_with_its_corners_and_no_seam_tears():
    result = morph_into(ball(), CUBE)
    (part,) = result.deform(morphed(result))
    assert np.abs(part.positions - (0, 1, 0)).max(1) == pytest.approx(1, abs=1e-5)
    assert KDTree(part.positions).query(CUBE.positions)[0].max() < 1e-5
    assert volume(result, morphed(result)) == pytest.approx(8, rel=0.005)
    twins = KDTree(ball().positions).query_pairs(1e-6, output_type="ndarray").T
    assert twins.size
    assert part.positions[twins[0]] == pytest.approx(part.positions[twins[1]], abs=1e-6)
    on_top = (np.abs(part.positions - (0, 2, 0)) < (0.6, 1e-4, 0.6)).all(1)
    assert part.normals[on_top, 1] == pytest.approx(1, abs=1e-3)


def test_a_ball_grows_the_cows_legs_and_horns():
    cow = trimesh.load(corpus("meshes/spot_cow.obj"), force="mesh")
    result = morph_into(ball(40), Mesh(cow.vertices, cow.faces))
    (part,) = result.deform(morphed(result))
    assert KDTree(part.positions).query(cow.vertices)[0].max() < 0.05 * cow.extents.max()
    assert volume(result, morphed(result)) == pytest.approx(cow.volume, rel=0.03)


def test_separate_pieces_get_a_warning():
    pair = [ball(4), replace(ball(4), positions=np.add(ball(4).positions, 3))]
    with pytest.warns(supple.SuppleWarning, match="2 separate pieces"):
        morph_into(Character(Skeleton(["a"], [None], [(0, 0, 0)]), pair), CUBE)


def test_fit_stands_the_target_where_the_mesh_is():
    result = morph_into(ball(8), replace(ball(8), positions=ball(8).positions * (50, 25, 50) + 7), fit=True)
    assert result.deform(morphed(result))[0].positions == pytest.approx(ball(8).positions * (1, 0.5, 1), abs=1e-5)


def test_a_skinned_character_keeps_its_clips_and_saves_with_the_morph(tmp_path):
    fox = supple.load(next(corpus("").rglob("Fox.glb")))
    result, path = morph_into(fox, CUBE, fit=True), tmp_path / "fox.glb"
    assert result.deform(result.clips[0].sample(0.3))[0].positions == pytest.approx(
        fox.deform(fox.clips[0].sample(0.3))[0].positions
    )
    supple.save(result.with_clips(Clip.from_poses({0: result.skeleton.rest, 1: morphed(result)})), path)
    assert node.validate([path]) == [[]]
    back = supple.load(path)
    assert back.skeleton.morph_names == ("cube",)
    assert np.ptp(back.deform(back.clips[-1].sample(1))[0].positions, axis=0) == pytest.approx(154.7, abs=0.1)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: morph_into(ball(4), CUBE, method="topology"), "projection"),
        (lambda: morph_into(ball(4), CUBE, method="near"), "no method named"),
        (lambda: morph_into(ball(4), CUBE, meshes=["head"]), "no mesh named"),
        (lambda: morph_into(ball(4), "cube.obj"), "supple.load"),
        (lambda: morph_into(ball(4), Character(Skeleton(["a"], [None], [(0, 0, 0)]))), "no surface"),
        (lambda: morph_into(morph_into(CUBE, CUBE), CUBE), "already"),
    ],
)
def test_bad_input_is_named(make, words):
    with pytest.raises(SuppleError, match=words):
        make()
