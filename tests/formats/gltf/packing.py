"""Plain twins of compressed files, made by decoders that share no code with Supple."""

import struct

import numpy as np
from formats.gltf.documents import CODES, Document, json_of

from support import node

DRACO = "KHR_draco_mesh_compression"
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
SIZES = {code: np.dtype(name).itemsize for name, code in CODES.items()}


def unpacked(paths, folder):
    """The path of a plain copy of each file."""
    documents, work = [], []
    for path in paths:
        documents.append(d := Document())
        d.update(json_of(path))
        buffers = d.pop("buffers")
        assert all("uri" not in buffer for buffer in buffers[1:])
        d.binary = (path.parent / buffers[0]["uri"]).read_bytes() if "uri" in buffers[0] else _chunk(path)
        d.binary += bytes(-len(d.binary) % 4)
        work += [*_meshopt_work(d), *_draco_work(d)]
        for key in ("extensionsUsed", "extensionsRequired"):
            d[key] = [name for name in d.get(key, ()) if not name.endswith("_compression")]
    for (_, d, spec), data in zip(work, node.codecs(job for job, _, _ in work), strict=True):
        view = d.view(data)
        if "buffer" in spec:
            spec |= d["bufferViews"].pop()
        else:
            spec |= {"bufferView": view, "count": len(data) // WIDTHS[spec["type"]] // SIZES[spec["componentType"]]}
    return [d.save(folder / f"{i}.glb") for i, d in enumerate(documents)]


def assert_same_meshes(ours, theirs):
    """To the last place of an 8-bit normal, in which meshopt lets decoders differ."""
    for a, b in zip(ours.meshes, theirs.meshes, strict=True):
        np.testing.assert_array_equal(a.triangles, b.triangles)
        np.testing.assert_allclose(a.positions, b.positions, rtol=1e-6, atol=1e-6)
        pairs = [(a.normals, b.normals, 0.01), (a.uvs, b.uvs, 1e-6), (a.colors, b.colors, 0.004)]
        if b.skin:
            pairs += [(a.skin.slots, b.skin.slots, 0), (a.skin.weights, b.skin.weights, 1e-6)]
        if b.morphs:
            pairs += [(a.morphs.positions, b.morphs.positions, 0)]
        for one, other, tolerance in pairs:
            assert (one is None) == (other is None)
            if one is not None:
                np.testing.assert_allclose(one, other, atol=tolerance, rtol=0)


def _chunk(path):
    data = path.read_bytes()
    return data[28 + struct.unpack_from("<I", data, 12)[0] :]


def _bytes(d, spec):
    return d.binary[spec.get("byteOffset", 0) :][: spec["byteLength"]]


def _meshopt_work(d):
    for view in d["bufferViews"]:
        for spec in view.pop("extensions", {}).values():
            yield ("unmeshopt", _bytes(d, spec), spec), d, view


def _draco_work(d):
    for primitive in (primitive for mesh in d.get("meshes", ()) for primitive in mesh["primitives"]):
        if spec := primitive.get("extensions", {}).pop(DRACO, None):
            stream, indices = _bytes(d, d["bufferViews"][spec["bufferView"]]), d["accessors"][primitive["indices"]]
            indices["componentType"] = CODES["uint32"]
            yield ("undraco", stream, None, None), d, indices
            for name, number in spec["attributes"].items():
                accessor = d["accessors"][primitive["attributes"][name]]
                yield ("undraco", stream, number, accessor["componentType"]), d, accessor
