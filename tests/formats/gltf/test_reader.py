"""What a document means, in closed form."""

import codecs

import numpy as np
import pytest
from formats.gltf.documents import QUARTER_TURN, TRIANGLE, Document, image, rich, vertices
from numpy.testing import assert_allclose, assert_array_equal

from supple.errors import SuppleWarning
from supple.formats import table

FIRST = [[1, 0, 0, 0]] * 3
ZEROS = [[0, 0, 0, 0]] * 3


def test_only_joints_move_skinned_vertices(tmp_path):
    d = Document()
    mesh = d.mesh(attributes=d.influences(ZEROS, FIRST))
    d["nodes"] = [{"translation": [0, 0, 5]}, {"mesh": mesh, "skin": 0, "translation": [9, 9, 9], "scale": [3, 3, 3]}]
    d.add("skins", joints=[0])
    assert_allclose(vertices(d.load(tmp_path)), np.add(TRIANGLE, [0, 0, 5]))


def test_one_mesh_takes_each_of_its_skins_by_index_not_by_name(tmp_path):
    d = Document()
    mesh = d.mesh(attributes=d.influences(ZEROS, FIRST))
    d["nodes"] = [{"name": "bone", "translation": [x, 0, 0]} for x in (1, 2)]
    for joint, bound_at in ((0, [0, 0, 0]), (1, [0, 0, 0]), (1, [2, 3, 0])):
        d.add("nodes", mesh=mesh, skin=d.skin([joint], [bound_at]))
    character = d.load(tmp_path)
    assert_allclose(vertices(character)[::3], [[1, 0, 0], [2, 0, 0], [0, -3, 0]])
    assert character.meshes[0].positions is character.meshes[2].positions


def test_accessors_may_be_strided_sparse_normalised_or_all_zero(tmp_path):
    d = Document(nodes=[{"mesh": 0}])
    rows = np.array([[9, 32767, 0, 0, 9, 9], [9, 0, -32768, 0, 9, 9], [9, 0, 0, 32767, 9, 9]], "<i2")
    shape = {"type": "VEC3", "count": 3}
    sparse = {
        "count": 1,
        "indices": {"bufferView": d.view(bytes([2])), "componentType": 5121},
        "values": {"bufferView": d.view(np.array([0, 32767, 32767], "<i2").tobytes())},
    }
    packed = {**shape, "componentType": 5122, "normalized": True, "sparse": sparse}
    strided = d.add("accessors", bufferView=d.view(rows.tobytes()[:-4], byteStride=12), byteOffset=2, **packed)
    targets = [
        {"POSITION": d.add("accessors", **packed)},
        {"POSITION": d.add("accessors", componentType=5126, **shape)},
    ]
    d.add("meshes", primitives=[{"attributes": {"POSITION": strided}, "targets": targets}])
    mesh = d.load(tmp_path).meshes[0]
    assert_array_equal(mesh.positions, [[1, 0, 0], [0, -1, 0], [0, 1, 1]])
    assert_array_equal(mesh.morphs.positions, [[[0, 0, 0], [0, 0, 0], [0, 1, 1]], np.zeros((3, 3))])


def test_all_sets_of_weights_are_kept_and_normalised_together(tmp_path):
    d = Document(nodes=[{"translation": [x, 0, 0]} for x in range(6)])
    sets = d.influences([[0, 1, 2, 3]] * 3, [[1] * 4] * 3) | d.influences([[4, 5, 255, 0]] * 3, [[2, 4, 0, 0]] * 3, 1)
    d.add("nodes", mesh=d.mesh(attributes=sets), skin=d.add("skins", joints=list(range(6))))
    assert_allclose(vertices(d.load(tmp_path))[0], [(1 + 2 + 3 + 2 * 4 + 4 * 5) / 10, 0, 0], rtol=1e-6)


@pytest.mark.parametrize("sign", [1, -1])
def test_cubic_rotation_is_hermite_then_normalised(tmp_path, sign):
    start, end = np.array([0, 0, 0, 1]), sign * np.array(QUARTER_TURN)
    leaving, arriving = np.array([0.3, 0, 0.1, 0]), np.array([0, -0.2, 0, 0.1])
    d = Document(nodes=[{}])
    d.channel((0, "rotation"), [1, 3], [[9] * 4, start, leaving, arriving, end, [9] * 4], "CUBICSPLINE")
    t = np.linspace(0, 1, 9)[:, None]
    curve = (2 * t**3 - 3 * t**2 + 1) * start + (3 * t**2 - 2 * t**3) * end
    curve += 2 * (t**3 - 2 * t**2 + t) * leaving + 2 * (t**3 - t**2) * arriving
    sampled = d.load(tmp_path).clips[0].sample(1 + 2 * t[:, 0]).rotations[:, 0]
    assert_allclose(sampled, curve / np.linalg.norm(curve, axis=1, keepdims=True), atol=1e-6)


def test_children_first_no_names_a_channel_with_no_node_and_a_skin_with_no_mesh(tmp_path):
    d = Document(nodes=[{"translation": [0, 1, 0]}, {"name": "a"}, {"name": "a", "children": [0]}])
    d.add("skins", joints=[2, 0])
    d.channel((None, "translation"), [0], [[7, 7, 7]])
    d.channel((2, "translation"), [0], [[1, 0, 0]])
    character = d.load(tmp_path)
    assert character.skeleton.names == ("a", "a_2", "node_0")
    assert character.skeleton.original_names == ("a", "a", None)
    assert_allclose(character.clips[0].sample(0).positions(), [[0, 0, 0], [1, 0, 0], [1, 1, 0]])


def test_a_file_that_lists_parents_first_keeps_its_order(tmp_path):
    nodes = [{"name": "a", "children": [3, 1]}, {"name": "b", "children": [2]}, *({"name": name} for name in "cde")]
    assert Document(nodes=nodes).load(tmp_path).skeleton.names == tuple("abcde")


@pytest.mark.parametrize("factor", [0.01, 100, -1])
@pytest.mark.parametrize("as_matrix", [False, True])
def test_a_factor_and_a_quarter_turn_may_sit_above_the_hips(tmp_path, factor, as_matrix):
    matrix = [0, factor, 0, 0, -factor, 0, 0, 0, 0, 0, factor, 0, 0, 0, 0, 1]
    top = {"matrix": matrix} if as_matrix else {"rotation": QUARTER_TURN, "scale": [factor] * 3}
    d = Document(nodes=[{"children": [1], **top}, {"translation": [1 / factor, 0, 2 / factor]}])
    assert_allclose(d.load(tmp_path).skeleton.rest.positions()[1], [0, 1, 2], atol=1e-6)


@pytest.mark.parametrize(
    ("mode", "expected"),
    [(5, [[4, 3, 2], [3, 1, 2], [2, 1, 0]]), (6, [[3, 2, 4], [2, 1, 4], [1, 0, 4]]), (0, []), (3, [])],
)
def test_strips_and_fans_become_triangles_and_lines_keep_their_vertices(tmp_path, mode, expected):
    d = Document(nodes=[{"mesh": 0}])
    d.mesh(np.arange(15).reshape(5, 3), mode=mode, indices=d.array([4, 3, 2, 1, 0], "uint16"))
    mesh = d.load(tmp_path).meshes[0]
    assert (mesh.triangles.tolist(), len(mesh.positions)) == (expected, 5)


def test_each_instance_has_its_own_morphs(tmp_path):
    d = rich()
    d.add("nodes", mesh=0, weights=[0, 1])
    character = d.load(tmp_path)
    assert character.skeleton.morph_names == ("smile", "frown", "smile_2", "frown_2")
    assert_array_equal(character.clips[0].sample([0, 0.5]).weights, [[0, 1, 0, 1], [1, 0, 0, 1]])
    assert_array_equal(vertices(character)[-3:], TRIANGLE + 2 * np.eye(3))


def test_a_material_gives_its_base_colour_and_the_mesh_the_uvs_for_it(tmp_path):
    mesh = rich().load(tmp_path).meshes[1]
    assert (mesh.material.name, mesh.material.color) == ("paint", (1, 0.5, 0.25, 1))
    assert mesh.material.texture == image("red")
    assert_array_equal(mesh.uvs, [[0, 0], [1, 0], [0, 1]])
    assert_array_equal(mesh.colors, [[1, 0, 0, 1]] * 3)


def test_a_pointer_at_a_node_is_an_ordinary_track(tmp_path):
    d = Document(nodes=[{}])
    d.channel("/nodes/0/translation", [0, 2], [[0, 0, 0], [4, 0, 0]])
    assert_allclose(d.load(tmp_path).clips[0].sample(0.5).positions(), [[1, 0, 0]])


def test_a_mark_whole_floats_null_names_and_a_wrong_suffix_are_no_matter(tmp_path):
    d = rich()
    expected = vertices(d.load(tmp_path))
    d["accessors"][3]["count"], d["nodes"][2]["mesh"], d["nodes"][0]["name"] = 3.0, 1.0, None
    d["meshes"][0]["primitives"][0]["targets"][0] |= {"NORMAL": -1, "extras": {"name": "smile"}}
    text = d.save(tmp_path / "a.gltf").read_bytes()
    for data in (codecs.BOM_UTF8 + text, text.decode().encode("utf-16"), d.save(tmp_path / "a.glb").read_bytes()):
        (tmp_path / "b.GLTF").write_bytes(data)
        character = table.read(tmp_path / "b.GLTF")
        assert_array_equal(vertices(character), expected)
    assert (character.name, character.origin.format) == ("b", "glTF")


def test_a_plain_copy_beside_compressed_data_is_used(tmp_path):
    d = Document(nodes=[{"mesh": 0}], extensionsUsed=["EXT_meshopt_compression", "KHR_draco_mesh_compression"])
    d.mesh(extensions={"KHR_draco_mesh_compression": {"bufferView": d.view(b"DRACO"), "attributes": {"POSITION": 0}}})
    stream = {"buffer": 0, "byteLength": 4, "byteStride": 4, "count": 1, "mode": "ATTRIBUTES"}
    d["bufferViews"][-1]["extensions"] = {"EXT_meshopt_compression": stream}
    table.write(d.load(tmp_path), tmp_path / "out.glb")
    assert b"compression" not in (tmp_path / "out.glb").read_bytes()
    assert_array_equal(vertices(table.read(tmp_path / "out.glb")), TRIANGLE)


def test_shear_is_dropped_with_a_warning(tmp_path):
    d = Document(nodes=[{}, {"matrix": [1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 3, 0, 0, 1]}])
    with pytest.warns(SuppleWarning, match=r"shear .* nodes\[1\]"):
        assert_array_equal(d.load(tmp_path).skeleton.offsets[1], [3, 0, 0])


def test_a_clip_that_begins_before_zero_is_moved_whole(tmp_path):
    d = Document(nodes=[{}])
    d.channel((0, "translation"), [-1, 1], [[0, 0, 0], [2, 0, 0]])
    d.channel((0, "scale"), [0], [[1, 1, 1]])
    with pytest.warns(SuppleWarning, match="began at -1 s"):
        assert [track.times.tolist() for track in d.load(tmp_path).clips[0].tracks] == [[0, 2], [1]]


@pytest.mark.parametrize(
    ("spoil", "warning"),
    [
        (lambda d: d.channel((0, "rotation"), [0], [QUARTER_TURN]), "twice"),
        (lambda d: d.channel((0, "weights"), [0], [1]), "no morph targets"),
        (lambda d: d["meshes"][1]["primitives"][0].update(mode=4), "incomplete last triangle"),
        (lambda d: d["meshes"][1]["primitives"].append({"attributes": {}}), "no positions"),
        (lambda d: d["meshes"][0]["primitives"][0]["attributes"].update(WEIGHTS_0=d.array([[1, -1, 0, 0]] * 3)), "neg"),
    ],
)
def test_what_is_dropped_or_repaired_gets_a_warning(tmp_path, spoil, warning):
    spoil(d := rich())
    with pytest.warns(SuppleWarning, match=warning):
        assert len(d.load(tmp_path).meshes) == 2
