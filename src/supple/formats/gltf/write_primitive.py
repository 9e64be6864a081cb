"""A `Mesh` as a glTF primitive: the model's arrays, and whichever of the file's own still fit them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from supple.errors import warn
from supple.formats.gltf.accessors import INDEX_DATA, VERTEX_DATA, Accessor
from supple.formats.gltf.carried import MeshData, carried_by
from supple.formats.gltf.read_meshes import TRIANGLES, rgba
from supple.formats.gltf.skin_extras import with_method
from supple.formats.gltf.tree import Json, put, without
from supple.formats.gltf.write_materials import Materials
from supple.maths import vector
from supple.maths.arrays import Floats, Ints
from supple.model import Mesh, Skin

_POINTS = 0
_SKINNING = ("JOINTS_", "WEIGHTS_")
_UNIT_TOLERANCE = 1e-4


def primitive(mesh: Mesh, morphs: Sequence[int], materials: Materials, token: str | None) -> Json:
    """`mesh` with a target for each of the skeleton's `morphs`, for the file that `token` names."""
    data = carried_by(mesh.carried, MeshData)
    old = _fitting(mesh, data)
    spec = without(old, "attributes", "indices", "mode", "material", "targets")
    if data and data.token != token:
        spec.pop("extensions", None)  # they hold the indices of another file
    uv_sets = 0, 0
    if mesh.material:
        spec["material"] = materials.index(mesh.material)
        uv_sets = materials.uv_sets(spec["material"])
    attributes = old.get("attributes", {})
    if mesh.skin or (data and data.skin is not None):
        attributes = {name: value for name, value in attributes.items() if not name.startswith(_SKINNING)}
    attributes = _with_uvs(_with_shape(attributes, mesh), mesh, *uv_sets)
    spec["attributes"] = attributes | (_influences(mesh.skin) if mesh.skin else {})
    put(spec, "targets", _targets(mesh, morphs, old.get("targets", []), attributes))
    return with_method(spec, mesh.skin) | _topology(mesh, old)


def unit_length(vectors: Floats, fallback: Sequence[float]) -> Floats:
    """`vectors` (n, k) as glTF wants them, and bit for bit the same where they were so already."""
    lengths = vector.length(vectors.astype(np.float64))[:, None]
    if not (off := np.abs(lengths - 1) > _UNIT_TOLERANCE).any():
        return vectors
    units = np.where(lengths > 0, vectors / np.where(lengths > 0, lengths, 1), fallback)
    return np.where(off, units, vectors).astype(np.float32)


def _fitting(mesh: Mesh, data: MeshData | None) -> Json:
    """The primitive that `mesh` was read from, less its arrays if the vertices are no longer the same ones."""
    if data is None:
        return {}
    attributes = data.primitive["attributes"]
    if len(attributes["POSITION"].values) == len(mesh.positions):
        return data.primitive
    modelled = ("POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "COLOR_0", *_SKINNING)
    if lost := [name for name in attributes if not name.startswith(modelled)]:
        warn(f"dropped {', '.join(lost)} from mesh {mesh.name!r}, whose number of vertices has changed")
    return without(data.primitive, "attributes", "indices", "mode", "targets", "extensions")


def _vertex_data(values: Floats | Ints) -> Accessor:
    return Accessor(values, f"VEC{values.shape[1]}", target=VERTEX_DATA)


def _with_shape(old: Json, mesh: Mesh) -> Json:
    attributes = without(old, "NORMAL", "COLOR_0")
    attributes["POSITION"] = replace(_vertex_data(mesh.positions), bounded=True)
    if mesh.normals is not None:
        attributes["NORMAL"] = _vertex_data(unit_length(mesh.normals, (0, 1, 0)))
    if "NORMAL" in old and (mesh.normals is None or not np.array_equal(mesh.normals, old["NORMAL"].floats())):
        attributes.pop("TANGENT", None)  # made for other normals; a renderer works out its own
    if mesh.colors is not None:
        unchanged = "COLOR_0" in old and np.array_equal(mesh.colors, rgba(old["COLOR_0"]))
        attributes["COLOR_0"] = old["COLOR_0"] if unchanged else _vertex_data(np.clip(mesh.colors, 0, 1))
    elif "COLOR_1" in old:  # sets are numbered without gaps, and white changes nothing
        attributes["COLOR_0"] = _vertex_data(np.ones_like(mesh.positions))
    return attributes


def _with_uvs(old: Json, mesh: Mesh, base_set: int, needed: int) -> Json:
    """The mesh's own set goes where its material looks for it, and stands in for any that is missing."""
    attributes = without(old, f"TEXCOORD_{base_set}")
    own = _vertex_data(np.zeros((len(mesh.positions), 2), np.float32) if mesh.uvs is None else mesh.uvs)
    if mesh.uvs is not None or f"TEXCOORD_{base_set + 1}" in old:
        needed = max(needed, base_set + 1)
    return {f"TEXCOORD_{i}": own for i in range(needed)} | attributes


def _influences(skin: Skin) -> Json:
    slots, weights = skin.slots, skin.weights.copy()
    for later in range(1, slots.shape[1]):  # a vertex may name a joint only once
        same = (slots[:, :later] == slots[:, later, None]) & (weights[:, :later] > 0) & (weights[:, later, None] > 0)
        rows, earlier = np.nonzero(same)
        weights[rows, earlier] += weights[rows, later]
        weights[rows, later] = 0
    if slots.shape[1] > 4:  # the heaviest go first, for engines that read only four
        order = np.argsort(-weights, axis=1, kind="stable")
        slots, weights = np.take_along_axis(slots, order, 1), np.take_along_axis(weights, order, 1)
    padding = (0, 0), (0, -slots.shape[1] % 4)
    slots = np.pad(np.where(weights > 0, slots, 0), padding).astype(np.uint8 if len(skin.joints) <= 256 else np.uint16)
    weights = np.pad(np.minimum(weights, 1), padding)
    return {
        f"{name}{i}": _vertex_data(values[:, 4 * i : 4 * i + 4])
        for i in range(slots.shape[1] // 4)
        for name, values in zip(_SKINNING, (slots, weights), strict=True)
    }


def _targets(mesh: Mesh, morphs: Sequence[int], old: list[Json], attributes: Json) -> list[Json]:
    """The primitives of a mesh must all have the same targets, so those that this one lacks do nothing."""
    own: dict[int, list[int]] = {}
    for row, morph in enumerate(mesh.morphs.indices.tolist() if mesh.morphs else []):
        own.setdefault(morph, []).append(row)
    stacks = {"POSITION": mesh.morphs.positions if mesh.morphs else mesh.positions[None][:0]}
    if mesh.morphs and mesh.morphs.normals is not None and "NORMAL" in attributes:
        stacks["NORMAL"] = mesh.morphs.normals
    same_targets = len(old) == len(stacks["POSITION"])
    targets = []
    for rows in (own.get(morph, []) for morph in morphs):
        others = without(old[rows[0]], "NORMAL") if rows and same_targets else {}
        target = {name: value for name, value in others.items() if name in attributes}
        for name, stack in stacks.items():
            target[name] = replace(_vertex_data(stack[rows].sum(0)), bounded=name == "POSITION", thin=True)
        targets.append(target)
    return targets


def _topology(mesh: Mesh, old: Json) -> Json:
    if len(mesh.triangles):
        dtype = np.uint16 if len(mesh.positions) < 2**16 else np.uint32  # the largest value restarts a strip
        return {"indices": Accessor(mesh.triangles.reshape(-1, 1).astype(dtype), "SCALAR", target=INDEX_DATA)}
    if old.get("mode", TRIANGLES) < TRIANGLES:
        return {key: old[key] for key in ("mode", "indices") if key in old}
    return {"mode": _POINTS}
