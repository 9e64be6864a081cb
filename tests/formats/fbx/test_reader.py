import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import supple
from supple.formats import table
from support.fbx import Scene, array, layer

SQUARE, FACE = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]), [(0, 1, 2, 3)]


@pytest.fixture
def read(tmp_path):
    return lambda scene: table.read(scene.save(tmp_path / "scene.fbx"))


def turn(degrees):
    return Rotation.from_euler("xyz", degrees, degrees=True)


def at(*place):
    matrix = np.eye(4)
    matrix[:3, 3] = place
    return matrix


def test_pivots_and_pre_and_post_rotations_are_baked_into_one_joint(read):
    scene, pivot, pre, post = Scene(), np.array([1.0, 2, 3]), (10.0, 20, 30), (0.0, 40, 5)
    door = scene.node("door", t=(5.0, 0, 0), RotationPivot=pivot, PreRotation=pre, PostRotation=post)
    scene.node("handle", door, t=(0.0, 0, 7))
    scene.take("open", 0, 1, {(door, "r"): {0: (0, 0, 0), 1: (30, 270, 0)}})
    character = read(scene)
    assert character.skeleton.names == ("door", "handle")
    for time in (0, 0.3, 0.7, 1):  # the long way round, as the angles say
        whole = turn(pre) * turn(time * np.array([30, 270, 0])) * turn(post).inv()
        wanted = np.add((5, 0, 0), pivot) + whole.apply((0, 0, 7) - pivot)
        assert character.clips[0].sample(time).positions()[1] == pytest.approx(wanted, abs=1e-4)


@pytest.mark.parametrize("scale", [(2.0, 2, 2), (3.0, 1, 0.5), (0.0, 0, 0), (-1.0, 1, 1)])
@pytest.mark.parametrize("mode", ["RrSs", "RSrs", "Rrs"])
@pytest.mark.filterwarnings("ignore:.*RrSs")
def test_each_mode_of_scale_inheritance(read, mode, scale):
    scene, own = Scene(), np.diag([1.0, 2, 1])
    parent = scene.bone("parent", r=(0.0, 20, 0))
    kind = ["RrSs", "RSrs", "Rrs"].index(mode)
    scene.bone("child", parent, t=(1.0, 2, 3), r=(0.0, 0, 50), s=np.diag(own), InheritType=kind)
    scene.take("grow", 0, 1, {(parent, "s"): {0: (1, 1, 1), 1: scale}})
    character = read(scene)
    outer, inner, grown = turn((0, 20, 0)).as_matrix(), turn((0, 0, 50)).as_matrix(), np.diag(scale)
    wanted = outer @ {"RrSs": inner @ grown, "RSrs": grown @ inner, "Rrs": inner}[mode] @ own
    [got] = character.clips[0].sample(1).matrices(["child"])
    assert got[:3, :3] == pytest.approx(wanted, abs=1e-5)
    assert got[:3, 3] == pytest.approx(outer @ grown @ (1, 2, 3), abs=1e-5)
    assert ("parent_scale" in character.skeleton.names) == (mode != "RSrs" and scale != (2, 2, 2))


def test_a_take_is_cut_to_its_span_and_starts_at_zero(read):
    scene = Scene()
    curve = {(scene.node("box"), "t"): {0: (0, 0, 0), 10: (10, 0, 0)}}
    scene.take("part", 2, 5, curve)
    scene.take("part", 0, 0, curve)
    scene.take("jump", 0, 10, curve, stepped=True)
    part, unspanned, jump = read(scene).clips
    assert (part.duration, unspanned.duration, unspanned.name) == (3, 10, "part_2")
    assert part.sample([0, 3]).positions()[:, 0, 0] == pytest.approx((2, 5))
    assert jump.sample([9.99, 10]).positions()[:, 0, 0] == pytest.approx((0, 10))


def mixamo_like(oriented):
    """A bare skeleton in centimetres, saved in a crouch, with an empty take before the real one."""
    scene, curves, places = Scene(), {}, {}

    def bone(name, parent, place, axes=(0, 0, 0), bend=(0, 0, 0)):
        number, origin, frame = places.get(parent, (0, np.zeros(3), turn((0, 0, 0))))
        pre, posed = frame.inv() * turn(axes), turn(bend)
        pre, posed = (pre, posed) if oriented else (turn((0, 0, 0)), pre * posed)
        pre, posed = (rotation.as_euler("xyz", degrees=True) for rotation in (pre, posed))
        offset = frame.inv().apply(place - origin)
        number = scene.bone(f"mixamorig:{name}", number, t=offset, PreRotation=pre, r=posed)
        places[name], curves[number, "r"] = (number, np.array(place), turn(axes)), {0: posed, 1: posed + 5}

    bone("Hips", None, (0, 100, 0), bend=(20, 30, 0))
    for name, parent, height in (("Spine", "Hips", 115), ("Neck", "Spine", 150), ("Head", "Neck", 160)):
        bone(name, parent, (0, height, 0))
    for side, x in (("Left", 1), ("Right", -1)):
        for name, parent, reach in (
            ("Arm", "Spine", 18),
            ("ForeArm", f"{side}Arm", 45),
            ("Hand", f"{side}ForeArm", 70),
        ):
            bone(side + name, parent, (x * reach, 145, 0), (0, 0, -90 * x), (25, 0, 10))
        for name, parent, y in (("UpLeg", "Hips", 95), ("Leg", f"{side}UpLeg", 50), ("Foot", f"{side}Leg", 8)):
            bone(side + name, parent, (x * 9, y, 0), (0, 0, 180), (-15, 0, 0))
    scene.take("Take 001", 0, 3)
    scene.take("mixamo.com", 0, 1, curves)
    return scene, {f"mixamorig:{name}": place for name, (_, place, _) in places.items()}


def test_a_bare_skeleton_rests_in_the_pose_that_it_was_built_in(tmp_path):
    (scene, built), (plain, _) = mixamo_like(True), mixamo_like(False)
    character, other = supple.load(scene.save(tmp_path / "a.fbx")), supple.load(plain.save(tmp_path / "b.fbx"))
    assert character.clips.names == ("mixamo.com",)
    assert character.skeleton.humanoid["leftHand"] == "mixamorig:LeftHand"
    assert character.skeleton.rest.positions([*built]) * 100 == pytest.approx(np.array([*built.values()]), abs=1e-3)
    saved = character.clips[0].sample(0).positions()
    assert other.clips[0].sample(0).positions() == pytest.approx(saved, abs=1e-5)
    assert other.skeleton.rest.positions() == pytest.approx(saved, abs=1e-5)  # unturned, it would fold up


def test_a_skin_keeps_all_its_weights_and_its_node_carries_what_has_none(read):
    scene = Scene()
    mesh = scene.mesh(scene.node("cloth", t=(0.0, 0, 9)), SQUARE, FACE)
    bones = [scene.bone(f"bone{i}", t=(0.0, float(i), 0)) for i in range(6)]
    scene.skin(mesh, {bone: ([0, 1, 2], [0.5, 1.0 * (i == 5), 0.0], at(0, 0, 0)) for i, bone in enumerate(bones)})
    [part] = read(scene).deform()
    moves = part.positions - SQUARE
    assert moves == pytest.approx(np.array([(0, 2.5, 0), (0, 5, 0), (0, 0, 9), (0, 0, 9)]), abs=1e-5)


def test_a_joint_rests_as_bound_and_a_take_without_keys_for_it_leaves_it_as_saved(read):
    scene = Scene()
    bone, other = scene.bone("bone", t=(0.0, 3, 0), r=(0.0, 0, 40)), scene.node("other")
    scene.skin(scene.mesh(scene.node("cloth"), SQUARE, FACE), {bone: (range(4), [1.0] * 4, at(0, 1, 0))})
    scene.take("bend", 0, 1, {(bone, "r"): {0: (0, 0, 0), 1: (0, 0, 90)}})
    scene.take("else", 0, 1, {(other, "t"): {0: (0, 0, 0), 1: (1, 0, 0)}})
    character = read(scene)
    assert character.deform()[0].positions == pytest.approx(SQUARE, abs=1e-6)
    wanted = turn((0, 0, 40)).apply(SQUARE - (0, 1, 0)) + np.array((0, 3, 0))
    assert character.deform(character.clips["else"].sample(0))[0].positions == pytest.approx(wanted, abs=1e-5)


def test_instances_have_their_own_materials_and_geometric_transforms_which_children_do_not_share(read):
    scene = Scene()
    first, second = scene.node("first"), scene.node("second", GeometricScaling=(-2.0, 1, 1), t=(0.0, 0, 4))
    scene.node("child", second, t=(1.0, 0, 0))
    scene.connect(scene.mesh(first, SQUARE, FACE, layer("Normal", "Normals", [(0.0, 0, 3)] * 4)), second)
    scene.material(first, "red", DiffuseColor=(1.0, 0, 0))
    scene.material(second, "glass", DiffuseColor=(0.0, 0, 1), DiffuseFactor=0.5, Opacity=0.25)
    character = read(scene)
    red, glass = character.deform()
    assert (red.mesh.material.color, red.mesh.material.alpha_mode) == ((1, 0, 0, 1), "opaque")
    assert (glass.mesh.material.color, glass.mesh.material.alpha_mode) == ((0, 0, 0.5, 0.25), "blend")
    assert glass.positions == pytest.approx(SQUARE * (-2, 1, 1) + (0, 0, 4))
    a, b, c = glass.positions[glass.mesh.triangles.T]
    assert (np.cross(b - a, c - a)[:, 2] > 0).all()
    assert glass.normals == pytest.approx(np.tile((0, 0, 1), (4, 1)))
    assert character.skeleton.rest.positions(["child"])[0] == pytest.approx((1, 0, 4))


def test_corners_are_split_only_where_they_differ_and_polygons_by_material(read):
    scene = Scene()
    node, faces = scene.node("strip"), [(0, 1, 2), (0, 2, 3), (3, 2, 1), (0, 1)]
    uvs = [(0.0, 0), (1, 0), (1, 1), (0, 0), (0.5, 0.25), (0, 1), *[(0, 0)] * 5]
    layers = layer("UV", "UV", uvs) + layer("Color", "Colors", [(0.5, 1, 0, 1)] * 4, "ByVertice")
    layers += layer("Normal", "Normals", np.zeros((11, 3))) + layer("Material", "Materials", [0, 0, 1, 0], "ByPolygon")
    scene.mesh(node, SQUARE, faces, layers)
    for name in "ab":
        scene.material(node, name)
    a, b = read(scene).meshes
    assert [(m.material.name, len(m.positions), len(m.triangles)) for m in (a, b)] == [("a", 5, 2), ("b", 3, 1)]
    assert a.uvs[a.triangles[1]].tolist() == [[0, 1], [0.5, 0.75], [0, 0]]
    assert a.colors[0] == pytest.approx((0.214, 1, 0, 1), abs=1e-3)
    assert (a.normals[0, 2], b.normals[0, 2]) == (1, -1)


def test_a_blend_shape_rests_at_its_saved_weight(read):
    scene = Scene()
    blend = scene.add("Deformer", "face", "BlendShape", "", scene.mesh(scene.node("face"), SQUARE, FACE))
    body = "DeformPercent: 75\n" + array("FullWeights", [50.0, 100.0])
    channel = scene.add("Deformer", "smile", "BlendShapeChannel", body, blend)
    for shift in ((0.0, 0, 2), (4.0, 0, 0)):
        scene.add("Geometry", "", "Shape", array("Indexes", [2]) + array("Vertices", shift), channel)
    character = read(scene)
    assert character.skeleton.morph_names == ("smile@50", "smile")
    assert character.deform()[0].positions[2] == pytest.approx((3, 1, 1))


@pytest.mark.parametrize(
    ("settings", "place"),
    [
        ({}, (100, 200, 300)),
        ({"UnitScaleFactor": 100.0, "UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1}, (1, -3, 2)),
        ({"UpAxis": 2, "FrontAxis": 0, "CoordAxis": 1}, (300, 100, 200)),
        ({"FrontAxisSign": -1}, (100, 200, -300)),
    ],
    ids=["y-up", "z-up-metres", "facing-x", "left-handed"],
)
def test_units_and_axes(tmp_path, settings, place):
    scene = Scene(**settings)
    root = scene.node("root")
    scene.mesh(scene.node("mark", root), np.array(place) * [[1], [2], [3]], [(0, 1, 2)])
    scene.take("go", 0, 1, {(root, "t"): {0: (0, 0, 0), 1: place}})
    character = supple.load(scene.save(tmp_path / "mark.fbx"))
    assert character.deform()[0].positions[0] == pytest.approx((1, 2, 3), abs=1e-5)
    assert character.deform(character.clips[0].sample(1))[0].positions[0] == pytest.approx((2, 4, 6), abs=1e-5)


def test_hidden_meshes_colliders_and_lower_detail_are_left_out_with_a_warning(read):
    scene = Scene()
    group = scene.node("levels")
    scene.add("NodeAttribute", "", "LodGroup", "", group)
    for node in ("LOD0", group), ("LOD1", group), ("UCX_body", 0):
        scene.mesh(scene.node(*node), SQUARE, FACE)
    scene.mesh(scene.node("ghost", Visibility=0.0), SQUARE, FACE)
    with pytest.warns(supple.SuppleWarning, match="left out: 'LOD1', 'UCX_body', 'ghost'"):
        assert [mesh.name for mesh in read(scene).meshes] == ["LOD0"]
