"""Streams from meshoptimizer's encoder, against what was encoded and against three.js's decoder."""

import itertools

import numpy as np
import pytest
from formats.gltf.documents import TRIANGLE, Document, refusal, vertices
from formats.gltf.packing import assert_same_meshes, unpacked
from scipy.spatial import KDTree

from supple.errors import InvalidValueError
from supple.formats import table
from supple.formats.gltf import meshopt
from supple.formats.gltf.looks import placed_uvs
from support import node, outside


def spec_of(mode, count, stride, name="NONE"):
    return {"mode": mode, "count": count, "byteStride": stride, "filter": name}


def decoded(stream, spec):
    try:
        return bytes(meshopt.decode(memoryview(stream), spec))
    except InvalidValueError:
        return None


def elements(rng, count, stride):
    """Channels that suit each way of taking differences, and each number of bits."""
    steps = rng.normal(size=(count, 4)) * (1 + 30 * (rng.random((count, 1)) < 0.05))
    kinds = [
        lambda: (steps * rng.choice([0, 0.3, 1, 4, 99], 4)).astype(int).cumsum(0).astype("u1"),
        lambda: (steps[:, :2] * 150).cumsum(0).astype(int).astype("u2"),
        lambda: rng.integers(0, 256, (count, 1), "u4") << np.uint32(rng.choice([3, 5, 14])),
        lambda: np.linspace(1, 2, count, dtype="f4")[:, None],
    ]
    return np.hstack([kinds[rng.integers(4)]().view("u1") for _ in range(stride // 4)]).tobytes()


def meshes(rng):
    """Indices of a grid, of it in the order of first use, of two such in a row, and of noise."""
    corner = np.arange(144).reshape(12, 12)[:-1, :-1].reshape(-1, 1)
    grid = (corner + np.array([0, 1, 12, 12, 1, 13])).ravel()
    ordered = np.argsort(list(dict.fromkeys(grid)))[grid]
    return [grid, grid[::-1], ordered, np.tile(ordered, 2), rng.integers(0, 20, 600), rng.integers(0, 2**16, 90)]


@pytest.fixture(scope="module")
def streams():
    """(plain bytes, stream, spec) for every mode and version that the encoder writes."""
    rng, cases = np.random.default_rng(1), []
    for count, stride, version in itertools.product((1, 16, 17, 300, 700), (4, 12, 48, 256), (0, 1)):
        plain = elements(rng, count, stride)
        cases.append((plain, ("attributes", plain, count, stride, 3, version), spec_of("ATTRIBUTES", count, stride)))
    for indices, stride, mode in itertools.product(meshes(rng), (2, 4), ("TRIANGLES", "INDICES")):
        plain = (indices * (9999 if stride == 4 and len(indices) == 90 else 1)).astype(f"u{stride}").tobytes()
        cases.append((plain, (mode.lower(), plain, len(indices), stride), spec_of(mode, len(indices), stride)))
    encoded = node.codecs(job for _, job, _ in cases)
    return [(plain, stream, spec) for (plain, _, spec), stream in zip(cases, encoded, strict=True)]


def test_what_was_encoded_comes_back(streams):
    for plain, stream, spec in streams:
        if spec["mode"] == "TRIANGLES":  # the encoder may begin a triangle at any corner
            ours, given = (
                np.frombuffer(data, f"u{spec['byteStride']}").reshape(-1, 3) for data in (decoded(stream, spec), plain)
            )
            assert np.any([(np.roll(ours, turn, 1) == given).all(1) for turn in range(3)], axis=0).all()
        else:
            assert decoded(stream, spec) == plain, spec


def test_those_streams_have_every_kind_of_channel(streams):
    modes = {mode for _, stream, spec in streams if stream[0] == 0xA1 for mode in stream[-spec["byteStride"] // 4 :]}
    assert {0, 1} < modes
    assert len({mode >> 4 for mode in modes if mode & 15 == 2}) > 2


def test_older_versions_and_damaged_streams_fare_as_in_three(streams):
    rng, cases = np.random.default_rng(2), []
    for _, stream, spec in (case for case in streams if len(case[1]) < 4000):
        cases += [(bytes([stream[0] ^ 1]) + stream[1:], spec), (stream[:-1], spec), (stream[:9], spec)]
        for _ in range(12):
            damaged = bytearray(stream)
            damaged[rng.integers(1, max(len(stream) - spec["byteStride"] // 4, 2))] = rng.integers(256)
            cases.append((bytes(damaged), spec))
    expected = node.codecs(("unmeshopt", *case) for case in cases)
    assert 0.2 < expected.count(None) / len(cases) < 0.8
    assert any(stream[0] == 0xE0 and plain for (stream, _), plain in zip(cases, expected, strict=True))
    for case, plain in zip(cases, expected, strict=True):
        assert decoded(*case) == plain, case[1]


def test_an_unknown_kind_of_channel_is_refused(streams):
    _, stream, spec = next(case for case in streams if case[1][0] == 0xA1)
    assert [decoded(stream[:-1] + bytes([mode]), spec) is None for mode in (0x12, 3, 0x10)] == [False, True, True]


def test_filters_give_back_what_was_encoded_and_agree_with_three():
    rng, count = np.random.default_rng(3), 200
    turns = rng.normal(size=(count, 4))
    tangents = np.hstack([turns[:, :3] / np.linalg.norm(turns[:, :3], axis=1, keepdims=True), np.sign(turns[:, 3:])])
    turns /= np.linalg.norm(turns, axis=1, keepdims=True)
    turns *= np.sign(np.take_along_axis(turns, np.abs(turns).argmax(1)[:, None], 1))
    colors, floats = rng.random((count, 4)), rng.normal(size=(count, 4)) * 10.0 ** rng.integers(-9, 9, (count, 1))
    cases = [
        *(
            ("Oct", "OCTAHEDRAL", tangents, dtype, bits)
            for dtype, bits in (("i1", 5), ("i1", 8), ("i2", 11), ("i2", 16))
        ),
        *(("Quat", "QUATERNION", turns, "i2", bits) for bits in (6, 12, 16)),
        *(("Color", "COLOR", colors, dtype, bits) for dtype, bits in (("u1", 5), ("u1", 8), ("u2", 10), ("u2", 16))),
        *(("Exp", "EXPONENTIAL", floats, "f4", bits) for bits in (8, 24)),
    ]
    specs = [spec_of("ATTRIBUTES", count, 4 * int(dtype[1]), name) for _, name, _, dtype, _ in cases]
    filtered = node.codecs(
        ("filter", short, values.astype("f4").tobytes(), count, 4 * int(dtype[1]), bits, "Separate")
        for short, _, values, dtype, bits in cases
    )
    streams = node.codecs(("attributes", data, count, len(data) // count, 2, 1) for data in filtered)
    threes = node.codecs(("unmeshopt", *pair) for pair in zip(streams, specs, strict=True))
    for (_, name, values, dtype, bits), stream, spec, three in zip(cases, streams, specs, threes, strict=True):
        ours, theirs = (
            np.frombuffer(data, dtype).reshape(-1, 4).astype(float) for data in (decoded(stream, spec), three)
        )
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=dtype != "f4", err_msg=name)
        if dtype == "f4":
            np.testing.assert_allclose(ours, values, rtol=2.0 ** (2 - bits))
        else:
            np.testing.assert_allclose(ours / np.iinfo(dtype).max, values, atol=2.0 ** (2.5 - bits), err_msg=name)


@pytest.fixture(scope="module")
def stream():
    return node.codecs([("attributes", np.array(TRIANGLE, "f4").tobytes(), 3, 12, 2, 1)])[0]


def triangle(stream, **changes):
    d = Document(nodes=[{"mesh": 0}], extensionsRequired=["KHR_meshopt_compression"])
    d.mesh()
    d.view(stream)
    spec = d["bufferViews"].pop() | spec_of("ATTRIBUTES", 3, 12) | changes
    d["bufferViews"][0] |= {"buffer": 1, "extensions": {"KHR_meshopt_compression": spec}}
    d["buffers"] = [{"byteLength": len(d.binary)}, {"byteLength": 36, "uri": "not-shipped.bin"}]
    return d


def test_a_plain_copy_that_is_missing_is_not_needed(stream, tmp_path):
    assert vertices(triangle(stream).load(tmp_path)).tolist() == TRIANGLE


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"count": 10**8}, "too short for its count"),
        ({"count": 10**12}, "over the limit"),
        ({"count": 0}, "too long for its count"),
        ({"byteLength": 0}, "does not begin as version 0 or 1"),
        ({"byteLength": 999}, "ends at byte"),
        ({"byteStride": 10}, "cannot have elements of 10 bytes"),
        ({"filter": "QUATERNION"}, "cannot have elements of 12 bytes"),
        ({"mode": "INDICES", "filter": "COLOR"}, "takes no filter"),
        ({"mode": "ZIP"}, "mode must be one of ATTRIBUTES"),
        ({"buffer": 1, "byteLength": 4}, "missing or empty"),
    ],
)
def test_a_bad_view_is_refused_with_its_cause(stream, tmp_path, changes, cause):
    assert cause in refusal(triangle(stream, **changes).save(tmp_path / "bad.glb"))


def textured_places(character, pose):
    """(vertex, 5): each vertex's place, and where it is on its texture after the material's transform."""
    uvs = [
        placed_uvs(mesh.uvs, mesh.material) if mesh.material.texture else np.zeros((len(mesh.positions), 2))
        for mesh in character.meshes
    ]
    return np.hstack([vertices(character, pose) / np.ptp(vertices(character), axis=0).max(), np.vstack(uvs)])


def test_quantised_and_packed_files_match_their_plain_twins(tmp_path):
    twins = [outside.corpus(f"gltf/{name}.glb") for name in ("Fox", "MorphStressTest")]
    ways = [[], ["-c"], ["-cz", "-ce", "khr"], ["-cc", "-vpf", "-vtf", "-vnf"], ["-cc", "-vpn", "-vi"]]
    cases = [(twin, way, tmp_path / f"{twin.stem}{''.join(way)}.glb") for twin in twins for way in ways]
    node.codecs(("gltfpack", str(twin), str(path), [*way, "-af", "0", "-ar", "16"]) for twin, way, path in cases)
    for (twin, _, path), other in zip(cases, unpacked([path for *_, path in cases], tmp_path), strict=True):
        plain, packed = table.read(twin), table.read(path)
        assert_same_meshes(packed, table.read(other))
        table.write(packed, path)
        for character, time in itertools.product((packed, table.read(path)), (0.13, 0.6)):
            ours, theirs = (textured_places(one, one.clips[-1].sample(time)) for one in (character, plain))
            assert KDTree(theirs).query(ours)[0].max() < 3e-3, path  # the vertices are in another order
            assert KDTree(ours).query(theirs)[0].max() < 3e-3, path
    assert node.validate(path for *_, path in cases) == [[]] * len(cases)
