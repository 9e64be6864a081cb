"""A document's meshes and skins."""

from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from supple.errors import InvalidValueError, warn
from supple.formats.gltf import textures
from supple.formats.gltf.accessors import INDEX_DATA, VERTEX_DATA, Accessor, Accessors
from supple.formats.gltf.carried import KEY, MeshData
from supple.formats.gltf.read_nodes import Rig
from supple.formats.gltf.skin_extras import read_method
from supple.formats.gltf.tree import Json, put
from supple.maths import vector
from supple.maths.arrays import Floats, Ints, check_indices, checked, frozen
from supple.model import Material, Mesh, Morphs, Skin
from supple.model.fields import trusted

TRIANGLES, _STRIP, _FAN = 4, 5, 6

Record = TypeVar("Record", Mesh, Morphs, Skin)

_QUANTISABLE = ("POSITION", "NORMAL", "TANGENT", "TEXCOORD_")


def embed_arrays(document: Json, accessors: Accessors) -> None:
    """Put an `Accessor` in place of each index of one in the meshes and skins of `document`."""
    attributes: dict[tuple[str, int, bool], Accessor] = {}  # primitives often share their vertices

    def embedded(indices: Json, in_target: bool) -> Json:
        for name, index in indices.items():
            if (name, index, in_target) not in attributes:
                attributes[name, index, in_target] = _attribute(name, accessors.carried(index), in_target)
        return {name: attributes[name, index, in_target] for name, index in indices.items()}

    for mesh in document.get("meshes", ()):
        for primitive in mesh["primitives"]:
            primitive["attributes"] = embedded(primitive["attributes"], False)
            put(primitive, "targets", [embedded(target, True) for target in primitive.get("targets", ())])
            put(primitive, "extensions", primitive.get("extensions"))
            if "indices" in primitive:
                primitive["indices"] = accessors.carried(primitive["indices"], target=INDEX_DATA)
    for skin in document.get("skins", ()):
        if "inverseBindMatrices" in skin:
            skin["inverseBindMatrices"] = accessors.carried(skin["inverseBindMatrices"])


class MeshReader:
    """Makes the meshes of a document whose arrays are embedded. Instances of a mesh share their arrays."""

    def __init__(self, path: Path, document: Json, rig: Rig, materials: Sequence[Material], token: str) -> None:
        self._path, self._document, self._rig, self._materials, self._token = path, document, rig, materials, token
        self._skins = [_binding(skin, f"skins[{i}]", rig) for i, skin in enumerate(document.get("skins", ()))]
        self._shapes: dict[tuple[int, int], Mesh | None] = {}
        self._weights: dict[tuple[int, int], Skin] = {}

    def meshes(self) -> list[Mesh]:
        """One for each primitive on each node, in the order of the nodes."""
        found = []
        for node, spec in enumerate(self._document["nodes"]):
            for number in range(len(self._document["meshes"][spec["mesh"]]["primitives"]) if "mesh" in spec else 0):
                place = f"meshes[{spec['mesh']}].primitives[{number}]"
                try:
                    found.append(self._instance(node, (spec["mesh"], number), place))
                except InvalidValueError as error:
                    raise InvalidValueError(f"{place} on nodes[{node}]: {error}") from None
        return [mesh for mesh in found if mesh]

    def _instance(self, node: int, key: tuple[int, int], place: str) -> Mesh | None:
        spec, mesh = self._document["nodes"][node], self._document["meshes"][key[0]]
        primitive, morphs = mesh["primitives"][key[1]], self._rig.morphs[node]
        if key not in self._shapes:
            self._shapes[key] = self._shape(primitive, place)
        if (shape := self._shapes[key]) is None:
            return None
        joint, skeleton = self._rig.joints[node], self._rig.skeleton
        skin = spec.get("skin") if "JOINTS_0" in primitive["attributes"] else None
        name, names = mesh.get("name") or skeleton.names[joint], skeleton.morph_names[morphs.start : morphs.stop]
        return _changed(
            shape,
            name=name,
            joint=joint,
            skin=None if skin is None else self._skin(key, primitive, skin, place),
            morphs=shape.morphs
            and _changed(shape.morphs, indices=frozen(shape.morphs.indices + morphs.start, np.int32)),
            carried={KEY: MeshData(self._token, name, key[0], mesh, primitive, skin, names)},
        )

    def _shape(self, primitive: Json, place: str) -> Mesh | None:
        attributes, material = primitive["attributes"], primitive.get("material")
        if "POSITION" not in attributes or not (count := len(attributes["POSITION"].values)):
            warn(f"{self._path}: dropped {place}, which has no positions")
            return None
        for name, accessor in (item for part in (attributes, *primitive.get("targets", ())) for item in part.items()):
            if len(accessor.values) != count:
                raise InvalidValueError(f"{name!r:.40} has {len(accessor.values):,} values for {count:,} vertices")
        uv_set = 0 if material is None else textures.base_uv_set(self._document["materials"][material])
        normals, uvs, colors = (attributes.get(name) for name in ("NORMAL", f"TEXCOORD_{uv_set}", "COLOR_0"))
        return Mesh(
            attributes["POSITION"].floats(),
            self._triangles(primitive, count, place),
            normals=normals and normals.floats(),
            uvs=uvs and uvs.floats(),
            colors=colors and rgba(colors),
            material=None if material is None else self._materials[material],
            morphs=_morphs(primitive["targets"], count) if "targets" in primitive else None,
        )

    def _triangles(self, primitive: Json, count: int, place: str) -> Ints:
        corners = (
            _whole(primitive["indices"], "SCALAR", "indices")[:, 0] if "indices" in primitive else np.arange(count)
        )
        check_indices("the list of indices", corners, count)
        mode = primitive.get("mode", TRIANGLES)
        if mode == TRIANGLES:
            if spare := len(corners) % 3:
                warn(f"{self._path}: dropped an incomplete last triangle from {place}")
            return corners[: len(corners) - spare].reshape(-1, 3)
        first = np.arange(len(corners) - 2 if mode in (_STRIP, _FAN) else 0)
        if mode == _STRIP:
            return corners[np.stack([first, first + 1 + first % 2, first + 2 - first % 2], axis=1)]
        return corners[np.stack([first + 1, first + 2, 0 * first], axis=1)]

    def _skin(self, key: tuple[int, int], primitive: Json, index: int, place: str) -> Skin:
        joints, bind_matrices = self._skins[index]
        if key not in self._weights:
            slots, weights = _influences(primitive["attributes"], len(joints))
            if (weights < 0).any():
                warn(f"{self._path}: raised the negative skin weights of {place} to zero")
            method = read_method(self._path, primitive, place)
            self._weights[key] = Skin(joints, bind_matrices, slots, np.maximum(weights, 0), method)
        check_indices("JOINTS", self._weights[key].slots, len(joints))
        return _changed(self._weights[key], joints=joints, bind_matrices=bind_matrices)


def rgba(colors: Accessor) -> Floats:
    """(vertex, 4) from colours with or without alpha."""
    values = colors.floats()
    return np.pad(values, ((0, 0), (0, 1)), constant_values=1) if colors.kind == "VEC3" else values


def _attribute(name: str, accessor: Accessor, in_target: bool) -> Accessor:
    """Quantised attributes become floats, so that what is written needs no extension."""
    if name.startswith(_QUANTISABLE) and accessor.values.dtype.kind != "f":
        values = accessor.floats().copy()
        if name in ("NORMAL", "TANGENT") and not in_target:
            values[:, :3] = vector.normalize(values[:, :3])
        accessor = Accessor(frozen(values, np.float32), accessor.kind)
    return replace(accessor, target=VERTEX_DATA, bounded=name == "POSITION", thin=in_target)


def _binding(skin: Json, place: str, rig: Rig) -> tuple[Ints, Floats]:
    joints = frozen([rig.joints[node] for node in skin["joints"]], np.int32)
    if (given := skin.get("inverseBindMatrices")) is None:
        return joints, frozen(np.tile(np.eye(4), (len(joints), 1, 1)), np.float32)
    if given.kind != "MAT4" or len(given.values) < len(joints):
        raise InvalidValueError(f"{place} needs {len(joints)} MAT4 bind matrices, not {len(given.values)} {given.kind}")
    matrices = given.floats()[: len(joints)].reshape(-1, 4, 4).swapaxes(1, 2)
    return joints, checked(f"the bind matrices of {place}", matrices, (None, 4, 4))


def _influences(attributes: Json, slot_count: int) -> tuple[Ints, Floats]:
    slots, weights = [], []
    for name in sorted((name for name in attributes if name.startswith("JOINTS_")), key=lambda name: (len(name), name)):
        shares = attributes.get(name.replace("JOINTS_", "WEIGHTS_"))
        if shares is None or shares.kind != "VEC4":
            raise InvalidValueError(f"{name!r:.40} needs VEC4 weights to go with it")
        slots.append(_whole(attributes[name], "VEC4", "joints"))
        weights.append(checked("weights", shares.floats(), (None, 4)))
    all_slots, all_weights = np.hstack(slots), np.hstack(weights)
    # What an unused place holds does not matter, and some exporters leave 255 or 65535 there.
    all_slots = np.where((all_weights == 0) & (all_slots >= slot_count), 0, all_slots)
    check_indices("JOINTS", all_slots, slot_count)
    return all_slots, all_weights


def _morphs(targets: list[Json], count: int) -> Morphs:
    def stacked(name: str) -> Floats:
        if any(target[name].kind != "VEC3" for target in targets if name in target):
            raise InvalidValueError(f"the {name} of a morph target must be VEC3")
        none = np.zeros((count, 3), np.float32)
        return np.stack([target[name].floats() if name in target else none for target in targets])

    has_normals = any("NORMAL" in target for target in targets)
    return Morphs(np.arange(len(targets)), stacked("POSITION"), stacked("NORMAL") if has_normals else None)


def _whole(accessor: Accessor, kind: str, what: str) -> Ints:
    if accessor.kind != kind:
        raise InvalidValueError(f"{what} must be {kind}, not {accessor.kind}")
    if accessor.values.dtype.kind == "u":
        return accessor.values
    return checked(what, accessor.values, (None, None), np.uint32)


def _changed(record: Record, **changes: Any) -> Record:
    """`dataclasses.replace` without checking and copying the arrays again."""
    return trusted(type(record), **{field.name: getattr(record, field.name) for field in fields(record)} | changes)
