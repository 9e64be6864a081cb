from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import KDTree

import supple
from supple import Character, Mesh, Skeleton, rig
from supple.maths import vector
from supple.rig.surface import Surface
from support.node import validate
from support.outside import corpus, corpus_names


def dense(character, meshes=None):
    """(vertex, joint) over the skinned meshes."""
    rows = []
    for skin in (mesh.skin for mesh in meshes or character.meshes if mesh.skin):
        rows.append(np.zeros((len(skin.slots), len(character.skeleton))))
        np.add.at(rows[-1], (np.arange(len(skin.slots))[:, None], skin.joints[skin.slots]), skin.weights)
    return np.concatenate(rows)


def tube(start, end, radius, rings=21, capped=True):
    """Along Y, from one (x, y) to another."""
    turn, heights = np.linspace(0, 2 * np.pi, 16, endpoint=False), np.linspace(0, 1, rings)
    radii = np.full(rings, radius)
    if capped:
        heights, radii = np.pad(heights, 1, "edge"), np.pad(radii, 1)
    centres = np.outer(1 - heights, (*start, 0)) + np.outer(heights, (*end, 0))
    points = centres[:, None] + radii[:, None, None] * np.stack([np.sin(turn), 0 * turn, np.cos(turn)], 1)
    a = np.arange(len(heights) - 1)[:, None] * 16 + np.arange(16)
    b = np.roll(a, -1, axis=1)
    return Mesh(points.reshape(-1, 3), np.stack([a, b, b + 16, a, b + 16, a + 16], -1).reshape(-1, 3))


def together(*meshes):
    return Character(Skeleton(["all"], [-1], [(0, 0, 0)]), meshes)


ARM = Skeleton(["upper", "lower", "tip"], [-1, 0, 1], [(0, 0.05, 0), (0, 0.95, 0), (0, 0.98, 0)])


@pytest.mark.parametrize(
    ("name", "bar"), [("gltf/CesiumMan.glb", 0.33), ("gltf/Fox.glb", 0.5), ("characters/gdquest_mannequiny.glb", 0.14)]
)
def test_new_weights_are_near_the_artists(name, bar):
    hero = supple.load(corpus(name))
    new = rig.reweight(hero)
    assert np.abs(dense(new) - dense(hero)).sum(1).mean() <= bar
    assert new.clips.names == hero.clips.names
    assert new.skeleton is hero.skeleton


@pytest.mark.filterwarnings("ignore::supple.SuppleWarning")
@pytest.mark.parametrize("name", corpus_names("characters/*.gl*", "characters/*.fbx", "vrm/*0.vrm", "gltf/Rigged*.glb"))
def test_every_vertex_of_a_character_follows_bones_near_it_that_deformed_before(name, monkeypatch):
    monkeypatch.delattr("supple.rig.weighting.heat._nearest")  # the last resort must not be needed
    hero = supple.load(corpus(name))
    new = rig.reweight(hero)
    before, after = dense(hero), dense(new)
    assert (after > 0).sum(1).max() <= 4
    assert not after[:, ~before.any(0)].any()
    points = np.concatenate([shape.positions for shape in new.deform() if shape.mesh.skin])
    places, size = hero.skeleton.rest.positions(), np.ptp(points, axis=0).max()
    further = vector.length(places[after.argmax(1)] - points) - vector.length(places[before.argmax(1)] - points)
    assert further.max() < 0.4 * size  # a vertex that was left behind would follow the first joint


def test_a_reweighted_file_is_valid_and_stands_as_it_did(tmp_path):
    hero = supple.load(corpus("characters/gdquest_mannequiny.glb"))
    supple.save(rig.reweight(hero), tmp_path / "out.glb")
    assert not validate([tmp_path / "out.glb"])[0]
    for old, new in zip(hero.deform(), supple.load(tmp_path / "out.glb").deform(), strict=True):
        np.testing.assert_allclose(new.positions, old.positions, atol=1e-4)


def test_a_rest_pose_that_is_not_the_bind_pose_changes_nothing():
    arm = rig.bind(tube((0, 0), (0, 2), 0.15), ARM)
    bent = replace(ARM, rotations=ARM.rest.turned("lower", (0, 0, 1), 2).rotations)
    np.testing.assert_allclose(dense(rig.reweight(replace(arm, skeleton=bent))), dense(arm), atol=1e-4)


@pytest.mark.parametrize("scale", [1, 1e-3, 1e3])
def test_a_tube_blends_smoothly_at_its_joint_and_the_tip_does_not_deform(scale):
    mesh = tube((0, 0), (0, 2 * scale), 0.15 * scale, rings=41)
    lower = dense(rig.bind(mesh, replace(ARM, offsets=ARM.offsets * scale)))[:, 1].reshape(-1, 16)[1:-1].mean(1)
    assert lower[[0, 10, 20, 30, 40]] == pytest.approx([0, 0, 0.5, 1, 1], abs=0.01)
    assert 0 <= np.diff(lower).min() + 1e-6 <= np.diff(lower).max() < 0.35


def test_seams_islands_shells_and_degenerate_triangles_leave_no_vertex_behind():
    whole = tube((0, 0), (0, 2), 0.15)
    soup = Mesh(whole.positions[whole.triangles].reshape(-1, 3), np.arange(whole.triangles.size).reshape(-1, 3))
    button, sleeve = tube((0.2, 1.6), (0.2, 1.65), 0.02, rings=2), tube((0, 0.2), (0, 1.8), 0.2, capped=False)
    rubbish = Mesh([(0, 1.7, 0.3), (0, 1.75, 0.3), (0, 1.8, 0.3), (0.3, 1.9, 0)], [(0, 1, 2), (0, 0, 1), (1, 1, 1)])
    inside_out = replace(sleeve, triangles=sleeve.triangles[:, ::-1])
    bound = rig.bind(together(soup, button, inside_out, rubbish), ARM)
    clean = dense(rig.bind(whole, ARM))
    np.testing.assert_allclose(dense(bound, bound.meshes[:1]), clean[whole.triangles.ravel()], atol=1e-3)
    heights = np.concatenate([mesh.positions[:, 1] for mesh in bound.meshes])
    assert dense(bound)[heights > 1.55, 1].min() > 0.97
    assert dense(bound)[heights < 0.45, 0].min() > 0.97


def test_fingers_beside_a_thigh_do_not_follow_it_nor_it_them():
    skeleton = Skeleton(
        ["thigh", "knee", "finger", "nail"], [-1, 0, -1, 2], [(0, 0.05, 0), (0, 0.9, 0), (0.23, 0.41, 0), (0, 0.18, 0)]
    )
    thigh, finger = tube((0, 0), (0, 1), 0.2), tube((0.23, 0.4), (0.23, 0.6), 0.025)
    bound = rig.bind(together(thigh, finger), skeleton, joints=["thigh", "finger"])
    assert dense(bound, bound.meshes[:1])[:, 0].min() == dense(bound, bound.meshes[1:])[:, 2].min() == 1


def test_a_hand_that_hangs_by_the_hip_of_one_skin_keeps_to_itself():
    hero = supple.load(corpus("gltf/CesiumMan.glb"))
    pose = hero.skeleton.rest.turned("leftUpperArm", (0, 0, 1), -0.95)
    hanging = replace(hero, skeleton=replace(hero.skeleton, rotations=pose.rotations), clips=[])
    before = dense(hero)
    after = dense(rig.bind(hanging, hanging.skeleton, joints=np.flatnonzero(before.any(0))))
    arm, leg = (hero.skeleton.subtree(joint) for joint in ("leftLowerArm", "leftUpperLeg"))
    in_arm, in_leg, points = before[:, arm].sum(1) > 0.9, before[:, leg].sum(1) > 0.5, hanging.deform()[0].positions
    assert KDTree(points[in_arm]).query(points[in_leg])[0].min() < 0.04
    assert after[in_arm][:, leg].max() < 0.01
    assert after[in_leg][:, arm].max() < 0.01


def test_weights_are_symmetric_where_the_mesh_is():
    hero = rig.reweight(supple.load(corpus("characters/m2m_horse.glb")))
    points, places, weights = hero.deform()[0].positions, hero.skeleton.rest.positions(), dense(hero)
    gaps, twins = KDTree(points).query(points * (-1, 1, 1))
    used = np.flatnonzero(weights.any(0))
    others = used[KDTree(places[used]).query(places[used] * (-1, 1, 1))[1]]
    assert np.mean(gaps < 1e-4) > 0.9
    assert np.abs(weights[:, used] - weights[twins][:, others])[gaps < 1e-4].max() < 1e-3


def test_rigid_gives_each_part_one_joint_and_influences_are_capped():
    parts = together(tube((0, 0), (0, 1.2), 0.15), tube((0, 0.8), (0, 2), 0.2))
    bound = rig.bind(parts, ARM, rigid=True)
    assert dense(bound, bound.meshes[:1])[:, 0].min() == dense(bound, bound.meshes[1:])[:, 1].min() == 1
    assert (dense(rig.reweight(supple.load("mannequin"), influences=2)) > 0).sum(1).max() == 2


def test_morphs_and_materials_survive_binding():
    cube = supple.load(corpus("gltf/AnimatedMorphCube.glb"))
    bound = rig.bind(cube, Skeleton(["box"], [-1], [(0, 0, 0)]))
    old, new = (each.deform(each.skeleton.rest.with_morph(1, 0.7))[0] for each in (cube, bound))
    np.testing.assert_allclose(new.positions, old.positions, atol=1e-5)
    assert new.mesh.material is old.mesh.material


def test_tight_clothes_move_with_the_skin_and_a_skirt_hangs_smoothly_between_the_legs():
    body = supple.animate(supple.load(corpus("gltf/CesiumMan.glb")), "walk")
    skin = body.deform()[0]
    suit = Mesh(skin.positions + 0.003 * skin.normals, skin.mesh.triangles)
    worn = rig.transfer_weights(body, suit)
    inner, outer = worn.deform(worn.clips["walk"].sample(np.linspace(0, 1, 5)))
    assert np.quantile(vector.length(outer.positions - inner.positions), 0.99) < 0.01

    hips = body.skeleton.rest.positions(["leftUpperLeg"])[0, 1]
    skirt = rig.transfer_weights(body, tube((0, 0.5 * hips), (0, 1.2 * hips), 0.17, capped=False))
    hem = dense(skirt, skirt.meshes[1:])[:16]
    left = hem[:, body.skeleton.subtree("leftUpperLeg")].sum(1)
    assert left[4] > 0.8 > 0.2 > left[12]
    assert np.abs(left - np.roll(left, 1)).max() < 0.45


def test_the_nearest_point_is_that_of_brute_force():
    from trimesh.triangles import closest_point

    mesh = supple.load(corpus("gltf/Fox.glb")).meshes[0]
    surface, points = Surface.of(mesh.positions, mesh.triangles), np.random.default_rng(0).normal(0, 30, (100, 3))
    corners, (triangles, shares) = surface.points[surface.triangles], surface.nearest(points)
    best = [vector.length(closest_point(corners, np.tile(point, (len(corners), 1))) - point).min() for point in points]
    found = np.einsum("nc,nci->ni", shares, corners[triangles])
    np.testing.assert_allclose(vector.length(found - points), best, atol=2e-3 * surface.size)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rig.reweight(together(tube((0, 0), (0, 1), 1))), "no skin"),
        (lambda: rig.bind(Character(ARM), ARM), "has one"),
        (lambda: rig.bind(tube((0, 0), (0, 1), 1), ARM, joints=["elbow"]), "lower"),
        (lambda: rig.bind(tube((0, 0), (0, 1), 1), ARM, influences=0), "influences"),
        (lambda: rig.transfer_weights(Character(ARM), tube((0, 0), (0, 1), 1)), "with a mesh"),
    ],
)
def test_mistakes_are_refused(call, message):
    with pytest.raises(supple.SuppleError, match=message):
        call()
