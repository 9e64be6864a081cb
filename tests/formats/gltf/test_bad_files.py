"""Every bad file gets a one-line error that says where the fault is."""

import copy
import json
import random
import tracemalloc
import warnings

import numpy as np
import pytest
from formats.gltf.documents import Document, data_uri, refusal, rich

from supple.errors import FileError, SuppleWarning
from supple.formats import files, gltf, table


def attributes(d):
    return d["meshes"][0]["primitives"][0]["attributes"]


def sampler(d):
    return d["animations"][0]["samplers"][0]


def needing(d, owner):
    d["extensionsRequired"], owner["extensions"] = ["X_new"], {"X_new": {}}


FAULTS = [
    (lambda d: d.pop("asset"), "no glTF file"),
    (lambda d: d["asset"].update(version="1.0"), "version '1.0'"),
    (lambda d: d.update(nodes={}), "nodes must be a list"),
    (lambda d: d["nodes"][0].update(children=[1]), "its own ancestor"),
    (lambda d: d["nodes"][4].update(children=[4]), "nodes[4] is its own ancestor"),
    (lambda d: d["nodes"][4].update(children=[0]), "nodes[0] has two parents"),
    (lambda d: d["nodes"][4].update(children=[-1]), "nodes[4].children[0] must be the index"),
    (lambda d: d["nodes"][4].update(mesh=10**30), "nodes[4].mesh must be the index"),
    (lambda d: d["nodes"][4].update(mesh=True), "nodes[4].mesh must be the index"),
    (lambda d: d["nodes"][4].update(scale=[1, 1]), "nodes[4].scale must be a list of 3"),
    (lambda d: d["nodes"][4].update(scale=[1, 1, 1e39]), "finite"),
    (lambda d: d["nodes"][4].update(scale=[1, 1, float("nan")]), "NaN"),
    (lambda d: d["nodes"][4].update(rotation=[0] * 4), "nodes[4].rotation"),
    (lambda d: d["accessors"][1].pop("count"), "accessors[1].count is missing"),
    (lambda d: d["accessors"][1].update(count=4), "accessors[1] ends at byte"),
    (lambda d: d["bufferViews"][0].update(byteLength=10**6), "bufferViews[0] ends at byte"),
    (lambda d: d["bufferViews"][d["accessors"][1]["bufferView"]].update(byteStride=4), "stride"),
    (lambda d: next(a for a in d["accessors"] if "sparse" in a).update(count=1), "sparse value for element 1"),
    (lambda d: attributes(d).update(POSITION=d.array([[0, 0, np.nan]] * 3)), "positions must be finite"),
    (lambda d: attributes(d).update(POSITION=d.array([[0, 0]] * 3)), "meshes[0].primitives[0]"),
    (lambda d: attributes(d).update(_HEAT=d.array([1, 2])), "2 values for 3 vertices"),
    (lambda d: attributes(d).update(JOINTS_0=d.array([[2, 0, 0, 0]] * 3, "uint8")), "JOINTS holds the index 2"),
    (lambda d: attributes(d).pop("WEIGHTS_0"), "needs VEC4 weights"),
    (lambda d: d["meshes"][1]["primitives"][0].update(indices=d.array([0, 3], "uint8")), "holds the index 3"),
    (lambda d: d["skins"][0]["joints"].append(2), "skins[0] needs 3"),
    (lambda d: d["animations"][0]["channels"][0].update(sampler=9), "sampler 9"),
    (lambda d: sampler(d).update(input=d.array([1, 0])), "rising order"),
    (lambda d: sampler(d).update(input=d.array([0, np.inf])), "finite"),
    (lambda d: sampler(d).update(input=d.array([0, 1, 2])), "needs 3 values"),
    (lambda d: sampler(d).update(output=d.array([[np.nan] * 4] * 2)), "rotation keys of 'tip' must be finite"),
    (lambda d: sampler(d).update(output=d.array([[0] * 4] * 2)), "unit quaternions"),
    (lambda d: sampler(d).update(interpolation="SMOOTH"), "must be one of LINEAR"),
    (lambda d: d["nodes"][0].update(extras=json.loads("[" * 200 + "]" * 200)), "nested"),
    (lambda d: needing(d, d["accessors"][1]), "needs the extension 'X_new'"),
    (lambda d: needing(d, d["meshes"][0]["primitives"][0]), "needs the extension 'X_new'"),
    (lambda d: needing(d, sampler(d)), "needs the extension 'X_new'"),
]


@pytest.mark.parametrize(("spoil", "words"), FAULTS)
def test_an_inconsistent_file_is_refused(tmp_path, spoil, words):
    spoil(d := rich())
    assert words in refusal(d.save(tmp_path / "bad.glb"))


def test_a_required_extension_that_moves_nothing_rides_along(tmp_path):
    needing(d := rich(), d["materials"][0])
    table.write(d.load(tmp_path), tmp_path / "out.gltf")
    assert json.loads((tmp_path / "out.gltf").read_text())["extensionsRequired"] == ["X_new"]


@pytest.mark.parametrize(
    "data",
    [b"", b" ", b"[]", b"{}", b"\x89PNG\r\n\x1a\n\xff\0", b"HIERARCHY\n", b'{"a":' * 100_000, b"glTF\1\0\0\0\0\0\0\0"],
    ids=range(8),
)
def test_what_is_no_gltf_is_refused(tmp_path, data):
    (tmp_path / "bad.glb").write_bytes(data)
    assert refusal(tmp_path / "bad.glb")


@pytest.mark.parametrize("name", ["cut.glb", "cut.gltf"])
def test_a_file_cut_anywhere_is_refused(tmp_path, name):
    data = rich().save(tmp_path / name).read_bytes()
    for length in [*range(4, 24), *range(24, len(data), 97), len(data) - 1]:
        (tmp_path / name).write_bytes(data[:length])
        assert "cut short" in refusal(tmp_path / name)


def zeros(d, count, kind="VEC3"):
    return d.add("accessors", componentType=5126, type=kind, count=count)


def too_many_nodes(d):
    d["nodes"] = [{}] * (files.MAX_JOINTS + 1)


def too_deep(d):
    d["nodes"] = [*({"children": [i + 1]} for i in range(files.MAX_DEPTH)), {}]


def one_huge_accessor(d):
    d.add("nodes", mesh=d.add("meshes", primitives=[{"attributes": {"POSITION": zeros(d, 2**31)}}]))


def one_big_mesh_on_many_nodes(d):
    d["nodes"] = [{"mesh": d.add("meshes", primitives=[{"attributes": {"POSITION": zeros(d, 10**7)}}])}] * 1000


def many_empty_targets(d):
    primitive = {"attributes": {"POSITION": zeros(d, 10**7)}, "targets": [{}] * 1000}
    d.add("nodes", mesh=d.add("meshes", primitives=[primitive]))


def many_primitives_on_many_nodes(d):
    d["nodes"] = [{"mesh": d.add("meshes", primitives=[{"attributes": {"POSITION": zeros(d, 3)}}] * 1000)}] * 1000


def one_long_sampler_for_many_nodes(d):
    channels = [{"sampler": 0, "target": {"node": d.add("nodes"), "path": "scale"}} for _ in range(1000)]
    d.add("animations", channels=channels, samplers=[{"input": zeros(d, 10**7, "SCALAR"), "output": zeros(d, 10**7)}])


@pytest.mark.parametrize(
    "inflate",
    [
        too_many_nodes,
        too_deep,
        one_huge_accessor,
        one_big_mesh_on_many_nodes,
        many_empty_targets,
        many_primitives_on_many_nodes,
        one_long_sampler_for_many_nodes,
    ],
)
def test_limits_are_checked_before_memory_is_taken(tmp_path, inflate):
    inflate(d := Document())
    path = d.save(tmp_path / "big.glb")
    tracemalloc.start()
    try:
        assert "over the limit" in refusal(path)
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()


def test_the_deepest_tree_allowed_is_read_and_written(tmp_path):
    d = Document(nodes=[*({"children": [i + 1]} for i in range(files.MAX_DEPTH - 1)), {}])
    table.write(d.load(tmp_path), tmp_path / "out.glb")
    assert len(table.read(tmp_path / "out.glb").skeleton) == files.MAX_DEPTH


ODD_VALUES = [None, True, -1, 0, 1, 2, 3, 5, 255, 5121, 5122, 5125, 2**31, 10**40, 0.5, 3e38, -3e38, 1e-45]
ODD_VALUES += ["", "a\nb", "\ud800", "VEC2", "VEC4", "MAT3", "SCALAR", "CUBICSPLINE", "weights", "data:;base64,a"]
ODD_VALUES += [[], [[]], [0], [{}], [0, 0, 0], {}, {"a": None}, {"index": 0}, {"extensions": 1}]


def places(value):
    for key, part in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(part, dict | list):
            yield from places(part)


def mutant(d, rng):
    binary = bytearray(d.binary)
    for _ in range(rng.choice([0, 0, 0, 1, 4])):
        at = rng.randrange(len(binary) // 4) * 4
        binary[at : at + 4] = rng.choice([rng.randbytes(4), b"\xff\xff\x7f\x7f", b"\1\0\x80\x7f", bytes(4)])
    document = json.loads(d.text(data_uri(binary)))
    for _ in range(rng.choice([0, 1, 1, 1, 2, 3])):
        found = list(places(document))
        (owner, key), (other, other_key), action = rng.choice(found), rng.choice(found), rng.random()
        if action < 0.2:
            del owner[key]
        elif action < 0.4 and type(owner[key]) is int:
            owner[key] = rng.randrange(20)
        elif action < 0.5 and isinstance(owner, dict) and isinstance(other_key, str):
            owner[other_key] = copy.deepcopy(other[other_key])
        else:
            owner[key] = copy.deepcopy(rng.choice(ODD_VALUES))
    return json.dumps(document)


def outcome(path):
    """Whether the file and its copy are "read", or it is "refused". Anything else is raised."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SuppleWarning)
        try:
            character = table.read(path)
        except FileError:
            return refusal(path) and "refused"
        path.write_bytes(gltf.encode(character, path.with_suffix(".glb")).popitem()[1])
        assert len(table.read(path).meshes) == len(character.meshes)
    return "read"


def test_no_mutation_gets_past_with_another_kind_of_error(tmp_path):
    d, rng, outcomes = rich(), random.Random(1), []
    d["extensions"]["VRM"] = {"humanoid": {"humanBones": [{"bone": "hips", "node": 1}]}, "materialProperties": [{}, {}]}
    for _ in range(400):
        (tmp_path / "mutant.gltf").write_text(mutant(d, rng))
        outcomes.append(outcome(tmp_path / "mutant.gltf"))
    assert min(outcomes.count("read"), outcomes.count("refused")) > 100
