"""Characters that were changed or built by hand. Every file written here goes through Khronos's validator."""

import pickle
import warnings
from dataclasses import replace

import numpy as np
import pytest
from formats.gltf.documents import QUARTER_TURN, TRIANGLE, Document, image, json_of, oracle, rich, vertices
from numpy.testing import assert_allclose, assert_array_equal

from supple.errors import FileError, SuppleWarning
from supple.formats import gltf, table
from supple.model import Character, Clip, Material, Mesh, Morphs, Skeleton, Skin, Track
from support import node

FACE = [[0, 1, 2]]
TIMES = np.array([0, 0.2, 0.45, 0.7, 1])
ARM = Skeleton(["a", "b", "c"], [None, "a", "b"], [[0, 1, 0], [1, 0, 0], [1, 0, 0]], morph_names=["x", "y", "z"])
BEND = Clip(ARM, [Track("rotation", 1, [0, 1], [[0, 0, 0, 1], QUARTER_TURN])], "bend")


def skin(joints, slots, weights):
    bind = np.tile(np.eye(4), (len(joints), 1, 1))
    bind[:, 0, 3] = np.arange(len(joints))
    return Skin(joints, bind, [slots] * 3, [weights] * 3)


def morphing(*indices, **fields):
    return Mesh(TRIANGLE, FACE, morphs=Morphs(indices, [np.eye(3) * (i + 1) for i in indices]), **fields)


def with_body(hero, **changes):
    return replace(hero, meshes=[hero.meshes[0], replace(hero.meshes[1], **changes)])


def moved_onto(hero, skeleton):
    """`hero` on a skeleton that has its joints, by name, at other indices."""
    new = np.array([skeleton.index(name) if name in skeleton.names else -1 for name in hero.skeleton.names])
    meshes = [
        replace(mesh, joint=new[mesh.joint], skin=mesh.skin and replace(mesh.skin, joints=new[mesh.skin.joints]))
        for mesh in hero.meshes
        if new[mesh.joint] >= 0
    ]
    tracks = [t if t.channel == "weight" else replace(t, target=new[t.target]) for t in hero.clips[0].tracks]
    return replace(
        hero, skeleton=skeleton, meshes=meshes, clips=[replace(hero.clips[0], skeleton=skeleton, tracks=tracks)]
    )


def wrapped(hero):
    old = hero.skeleton
    rest = {"rotations": [QUARTER_TURN, *old.rotations], "scales": [[0.01] * 3, *old.scales]}
    morphs = {"morph_names": old.morph_names, "morph_weights": old.morph_weights}
    return moved_onto(
        hero, Skeleton(["top", *old.names], [-1, *old.parents + 1], [[1, 2, 3], *old.offsets], **rest, **morphs)
    )


def pruned(hero):
    skeleton = Skeleton(["base", "tip", "body"], [None, "base", None], np.eye(3), morph_names=hero.skeleton.morph_names)
    return moved_onto(hero, skeleton)


def renamed(hero):
    skeleton = replace(hero.skeleton, names=tuple("vwxyz"), original_names=None)
    return replace(hero, skeleton=skeleton, clips=[replace(hero.clips[0], skeleton=skeleton)])


def reposed(hero):
    skeleton = replace(hero.skeleton, offsets=hero.skeleton.offsets + 1, morph_weights=[0.1, 0.2])
    return replace(hero, skeleton=skeleton, clips=[replace(hero.clips[0], skeleton=skeleton)])


def repainted(hero):
    changes = {"color": (0, 1, 0, 0.5), "texture": image("green", "JPEG"), "alpha_mode": "blend", "roughness": 0.5}
    return with_body(hero, material=replace(hero.meshes[1].material, **changes))


def weights(*tracks):
    clip = Clip(ARM, [Track("weight", i, t, np.reshape(v, (-1, 1)), *rest) for i, t, v, *rest in tracks])
    return Character(ARM, [morphing(0, 1, 2)], [clip])


CASES = {
    "unchanged": lambda hero: hero,
    "pickled": lambda hero: pickle.loads(pickle.dumps(hero)),
    "wrapped": wrapped,
    "pruned": pruned,
    "renamed": renamed,
    "reposed": reposed,
    "repainted": repainted,
    "reshaped": lambda hero: with_body(hero, positions=np.eye(3), normals=np.zeros((3, 3)), colors=np.full((3, 4), 2)),
    "stripped": lambda hero: with_body(hero, normals=None, uvs=None, colors=None, skin=None),
    "reskinned": lambda hero: with_body(hero, skin=skin([0, 1, 2], [0, 1, 2], [1, 2, 3])),
    "without its first mesh": lambda hero: replace(hero, meshes=hero.meshes[1:]),
    "without clips": lambda hero: hero.without_clips(),
    "with its own mesh as a prop": lambda hero: hero.with_prop(hero, "tip", offset=(0, 1, 0)),
    "as a prop": lambda hero: Character(ARM, clips=[BEND]).with_prop(hero, "c"),
    "its meshes alone": lambda hero: Character(hero.skeleton, hero.meshes),
    "a skeleton alone": lambda _: Character(ARM),
    "mocap": lambda _: Character(ARM, clips=[BEND]),
    "unnamed mocap": lambda _: Character(replace(ARM, original_names=[None] * 3), clips=[BEND]),
    "same-named mocap": lambda _: Character(replace(ARM, original_names=["a.b c"] * 3), clips=[BEND]),
    "two flat roots": lambda _: Character(Skeleton(["a", "b"], [-1, -1], np.eye(3)[:2], scales=np.zeros((2, 3)))),
    "an empty clip": lambda _: Character(ARM, clips=[Clip(ARM, [])]),
    "one cubic key": lambda _: Character(
        ARM, clips=[Clip(ARM, [Track("scale", 0, [0.5], [[1, 2, 3]], "cubic", np.ones((1, 2, 3)))])]
    ),
    "long quaternions": lambda _: Character(
        ARM, clips=[Clip(ARM, [Track("rotation", 1, [0, 1], [[0, 0, 0, 2], [0, 0, 3, 3]])])]
    ),
    "repeated times": lambda _: Character(
        ARM, clips=[Clip(ARM, [Track("translation", 0, [0, 0.5, 0.5, 0.5 + 1e-12, 1, 1], np.arange(18).reshape(6, 3))])]
    ),
    "rigid and two skins on one joint": lambda _: Character(
        ARM,
        [Mesh(TRIANGLE, FACE, skin=s) for s in (None, skin([1], [0], [1]), skin([2, 1], [0, 1], [1, 3]))],
        [BEND],
    ),
    "six weights with repeats": lambda _: Character(
        ARM, [Mesh(TRIANGLE, FACE, skin=skin([0, 1, 2, 2, 1], [0, 1, 2, 3, 4, 1], [1, 2, 3, 4, 5, 6]))], [BEND]
    ),
    "a skin over two roots": lambda _: Character(
        Skeleton(["a", "b"], [-1, -1], np.eye(3)[:2]), [Mesh(TRIANGLE, FACE, skin=skin([0, 1], [0, 1], [1, 1]))]
    ),
    "a webp texture and no uvs": lambda _: Character(
        ARM, [Mesh(TRIANGLE, FACE, material=Material(texture=image("red", "WEBP"), alpha_mode="mask"))]
    ),
    "one morph keyed": lambda _: weights((1, [0, 1], [0, 1], "cubic", np.ones((2, 2, 1)))),
    "morphs keyed apart": lambda _: weights((0, [0, 0.3, 0.3, 1], [0, 1, 0, 1]), (2, [0.1, 0.6], [1, 0.5], "step")),
    "morphs stepped apart": lambda _: weights((0, [0, 0.3], [0, 1], "step"), (2, [0.1, 0.6], [1, 0.5], "step")),
    "morphs shared by meshes": lambda _: replace(
        weights((0, [0, 1], [0, 1]), (2, [0, 1], [1, 0])), meshes=[morphing(0), morphing(2, 1), morphing(0, joint=2)]
    ),
}


@pytest.fixture(scope="module")
def hero(tmp_path_factory):
    return rich().load(tmp_path_factory.mktemp("hero"))


@pytest.fixture(scope="module")
def written(hero, tmp_path_factory):
    folder = tmp_path_factory.mktemp("written")
    found = {name: (make(hero), folder / f"{name}.glb") for name, make in CASES.items()}
    for character, path in found.values():
        table.write(character, path)
    return found


def in_order(points):
    """(time, vertex, 3) sorted, as a file's meshes go by node."""
    return np.sort(points @ [1, 10, 100], axis=-1)


@pytest.mark.parametrize("name", CASES)
def test_the_file_moves_as_the_model_does(written, name):
    character, path = written[name]
    assert_allclose(in_order(oracle(path).vertices()[0]), in_order(vertices(character)), atol=1e-3)
    for clip in character.clips:
        pose, read = clip.sample(TIMES), oracle(path)
        assert_allclose(in_order(read.vertices(TIMES)), in_order(vertices(character, pose)), atol=1e-3)
        assert read.duration == pytest.approx(clip.duration)
        if len(set(read.names)) == len(read.names):
            nodes = [read.names.index(joint) for joint in character.skeleton.names]
            assert_allclose(read.world(TIMES)[:, nodes], pose.matrices(), atol=1e-4)


def test_every_file_is_valid(hero, written, tmp_path):
    broken = rich()
    broken["images"][0] = {"uri": "gone.png"}
    broken.channel("/materials/1/extensions/KHR_materials_clearcoat/clearcoatTexture/texCoord", [0], [0])
    broken.channel("/cameras/0/perspective/yfov", [-1, 0, 0], [1, 2, 1])
    with warnings.catch_warnings(action="ignore", category=SuppleWarning):
        table.write(broken.load(tmp_path), tmp_path / "without an image é.gltf")
    table.write(Character(Skeleton([], [], np.zeros((0, 3)))), tmp_path / "nothing.gltf")
    paths = [hero.origin.path, *tmp_path.glob("*.gltf"), *(path for _, path in written.values())]
    assert {path.name: errors for path, errors in zip(paths, node.validate(paths), strict=True) if errors} == {}


def test_the_validator_can_fail(tmp_path):
    [errors] = node.validate([Document(nodes=[{"children": [0]}]).save(tmp_path / "loop.glb")])
    assert errors[0].startswith("NODE_LOOP")


def test_three_plays_mocap_as_bones_whatever_their_names(written):
    names = ["mocap", "unnamed mocap", "same-named mocap", "repeated times", "as a prop"]
    for name, played in zip(names, node.three_play([(written[name][1], 0, TIMES) for name in names]), strict=True):
        assert_allclose(played.positions, written[name][0].clips[0].sample(TIMES).positions(), atol=1e-5)
        assert all(played.bones) == (name != "as a prop")


@pytest.mark.parametrize("name", ["unchanged", "pickled", "wrapped", "renamed", "with its own mesh as a prop"])
def test_what_is_carried_keeps_its_indices(written, name):
    before, read = rich(), oracle(written[name][1])
    after = read.doc
    for key in ("materials", "textures", "samplers", "cameras", "extras", "extensionsUsed"):
        assert after[key] == before[key]
    for key in ("extras", "camera", "extensions", "mesh", "skin"):
        assert [spec.get(key) for spec in after["nodes"][:5]] == [spec.get(key) for spec in before["nodes"]]
    assert (after["asset"]["copyright"], after["scenes"][0]["extras"]) == ("nobody", {"floor": 2})
    assert (after["skins"][0]["name"], after["skins"][0]["skeleton"], after["nodes"][1]["children"]) == (
        "rig",
        1,
        [2, 0],
    )
    notes = after["extensions"]["X_notes"]
    assert read.buffers[0][after["bufferViews"][notes["bufferView"]]["byteOffset"] :].startswith(b"note")
    assert_array_equal(read.accessor(notes["accessor"]), [[7], [8]])
    body, wire = (mesh["primitives"][0] for mesh in after["meshes"][:2])
    assert (set(body["targets"][1]), body["extras"]) == ({"POSITION", "TANGENT"}, {"p": 1})
    assert_array_equal(read.accessor(body["attributes"]["_HEAT"]), [[1], [2], [3]])
    assert_array_equal(read.accessor(body["attributes"]["TEXCOORD_0"]), np.zeros((3, 2)))
    assert (wire["mode"], read.accessor(wire["indices"]).ravel().tolist()) == (1, [0, 1, 1, 2])
    wave = after["animations"][0]
    assert [spec["extras"] for spec in (wave, wave["channels"][0], wave["samplers"][0])] == [
        {"loop": True},
        {"c": 1},
        {"s": 1},
    ]
    assert wave["channels"][-1]["target"] == before["animations"][0]["channels"][-1]["target"]
    assert_array_equal(read.tracks[None, "pointer"][1], [[0.25], [0.75]])


def test_a_removed_node_keeps_its_place_only_where_an_extension_may_count_on_it(written, tmp_path):
    assert [spec.get("name") for spec in json_of(written["pruned"][1])["nodes"]] == ["tip", "base", None, "body", None]
    plain = rich()
    del plain["extensions"]["X_notes"], plain["animations"][0]["channels"][-1], plain["extensionsUsed"][1]
    table.write(pruned(plain.load(tmp_path)), tmp_path / "out.glb")
    after = json_of(tmp_path / "out.glb")
    assert ([spec["name"] for spec in after["nodes"]], len(after["meshes"])) == (["tip", "base", "body"], 1)


@pytest.mark.parametrize("name", ["repainted", "as a prop", "its meshes alone", "a webp texture and no uvs"])
def test_a_material_comes_back_as_the_model_has_it(written, name):
    character, path = written[name]
    before, after = character.meshes[-1], table.read(path).meshes[-1]
    assert vars(after.material) | {"carried": 0} == vars(before.material) | {"carried": 0}
    assert_array_equal(after.uvs, np.zeros((3, 2)) if before.uvs is None else before.uvs)


def test_a_prop_brings_all_its_textures_into_a_file_that_has_others(hero, tmp_path):
    d = Document(nodes=[{"name": "hand", "mesh": 0}])
    d.mesh(material=d.add("materials", pbrMetallicRoughness={"baseColorTexture": d.texture(image("white"))}))
    table.write(d.load(tmp_path).with_prop(hero, "hand"), tmp_path / "out.glb")
    read = oracle(tmp_path / "out.glb")
    own, brought = read.doc["materials"]

    def shows(reference, color):
        source = read.doc["images"][read.doc["textures"][reference["index"]]["source"]]
        return read.buffers[0][read.doc["bufferViews"][source["bufferView"]]["byteOffset"] :].startswith(image(color))

    assert own == d["materials"][0]
    assert shows(own["pbrMetallicRoughness"]["baseColorTexture"], "white")
    assert shows(brought["pbrMetallicRoughness"]["baseColorTexture"], "red")
    assert shows(brought["extensions"]["KHR_materials_clearcoat"]["clearcoatTexture"], "blue")
    assert (read.doc["samplers"], read.doc["extensionsUsed"]) == ([{"magFilter": 9728}], ["KHR_materials_clearcoat"])


def test_writing_is_repeatable_and_changes_nothing(written):
    for character, path in written.values():
        carried = pickle.dumps([part.carried for part in (character, *character.meshes, *character.clips)])
        assert gltf.encode(character, path) == {path: path.read_bytes()}
        assert pickle.dumps([part.carried for part in (character, *character.meshes, *character.clips)]) == carried


def test_saving_again_and_again_does_not_grow_a_file(written):
    path = written["unchanged"][1]
    assert gltf.encode(table.read(path), path) == {path: path.read_bytes()}


def test_clips_keep_the_names_that_they_had_unless_renamed(tmp_path):
    d = rich()
    d["animations"] += [d["animations"][0]] * 2 + [{k: v for k, v in d["animations"][0].items() if k != "name"}]
    hero = d.load(tmp_path)
    assert hero.clips.names == ("wave", "wave_2", "wave_3", "clip_3")
    table.write(hero.without_clips("wave_3").with_clips(hero.clips["wave_3"].renamed("hello")), tmp_path / "out.glb")
    assert [spec.get("name") for spec in json_of(tmp_path / "out.glb")["animations"]] == ["wave", "wave", None, "hello"]


def test_tracks_with_equal_times_share_one_accessor(tmp_path):
    clip = Clip(ARM, [Track("translation", joint, [0, 0.1, 1], np.eye(3)) for joint in range(3)])
    table.write(Character(ARM, clips=[clip]), tmp_path / "out.glb")
    assert len({sampler["input"] for sampler in json_of(tmp_path / "out.glb")["animations"][0]["samplers"]}) == 1


def test_a_morph_that_moves_few_vertices_takes_little_room(tmp_path):
    offsets = np.zeros((3, 70_000, 3))
    offsets[0, 66_000], offsets[1, 5] = 1, 2
    mesh = Mesh(np.ones((70_000, 3)), [[0, 65_535, 69_999]], morphs=Morphs([0, 1, 2], offsets))
    table.write(Character(ARM, [mesh]), tmp_path / "out.glb")
    assert (tmp_path / "out.glb").stat().st_size < 1.01 * mesh.positions.nbytes
    [again] = table.read(tmp_path / "out.glb").meshes
    assert_array_equal(again.morphs.positions, offsets)
    assert_array_equal(again.triangles, mesh.triangles)


@pytest.mark.parametrize(
    ("make", "warning"),
    [
        (lambda hero: Character(hero.skeleton, hero.meshes, hero.clips), "1 channels for things"),
        (lambda hero: replace(hero, meshes=()), "morphs that no mesh has"),
        (lambda _: Character(ARM, [Mesh(np.zeros((0, 3)), np.zeros((0, 3)))]), "no vertices"),
        (lambda _: weights((0, [0, 1], [0, 1], "cubic", np.ones((2, 2, 1))), (1, [0], [1])), "as linear"),
        (
            lambda hero: replace(hero, meshes=[Mesh(np.eye(4, 3), FACE, carried=hero.meshes[1].carried)], clips=()),
            "_HEAT",
        ),
    ],
)
def test_what_cannot_be_written_gets_a_warning(hero, tmp_path, make, warning):
    with pytest.warns(SuppleWarning, match=warning):
        table.write(make(hero), tmp_path / "out.glb")


def test_a_texture_that_is_no_image_is_refused_and_leaves_no_file(tmp_path):
    with pytest.raises(FileError, match="PNG, JPEG or WebP"):
        table.write(Character(ARM, [Mesh(TRIANGLE, FACE, material=Material(texture=b"?"))]), tmp_path / "out.gltf")
    assert not list(tmp_path.iterdir())
