"""A scene's meshes: one for each material of each node that shows one."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from supple.formats.fbx import shapes
from supple.formats.fbx.materials import Materials
from supple.formats.fbx.nodes import Nodes
from supple.formats.fbx.process import Record, matrix
from supple.formats.fbx.skins import read_skin
from supple.formats.files import MAX_DECODED_BYTES, check_limit
from supple.formats.polygons import triangulate
from supple.maths import transform, vector
from supple.maths.arrays import Floats, Ints, check_indices, finite
from supple.model import Mesh, Morphs

_COLLIDERS = ("UCX_", "UBX_", "USP_", "UCP_")  # Unreal's names for them
_BYTES_PER_CORNER = 64


class Meshes:
    """Builds the meshes of a scene.

    Attributes:
        channels: the blend shapes of those built so far, in the order of their morphs.
    """

    def __init__(self, path: Path, scene: Record, nodes: Nodes, materials: Materials) -> None:
        self._path, self._scene, self._nodes, self._materials = path, scene, nodes, materials
        self._triangulated: dict[int, tuple[Ints, Ints]] = {}
        self._spent = self._morph_count = 0
        self.channels: list[shapes.Channel] = []

    def on(self, joint: int) -> Iterator[Mesh]:
        """The meshes of one node."""
        node, name = self._nodes.records[joint], self._nodes.saved.names[joint]
        record = self._scene["meshes"][node["mesh"]]
        self._spend(_BYTES_PER_CORNER * len(record["corners"]))
        positions = finite(f"the vertices of {name!r}", record["positions"])
        if node["mesh"] not in self._triangulated:
            self._triangulated[node["mesh"]] = _triangles(record, name)
        triangles, slots = self._triangulated[node["mesh"]]
        if not len(triangles):
            return
        skin, morphs = read_skin(record, joint, self._nodes, self._spend), self._morphs(record)
        normals, colors = _by_corner(record["normals"], record), _colors(record)
        slots = np.where(slots < len(node["materials"]), slots, 0)
        for slot in np.unique(slots).tolist():
            number = node["materials"][slot] if node["materials"] else None
            looks = {} if number is None else self._scene["materials"][number]
            attributes = {"normals": normals, "uvs": _uvs(record, looks), "colors": colors}
            present = {key: values for key, values in attributes.items() if values is not None}
            corners, welded = _weld(triangles[slots == slot], record["corners"], list(present.values()))
            vertices = record["corners"][corners]
            self._spend(len(vertices) * (24 * len(morphs.indices) if morphs else 0))
            self._spend(len(vertices) * (16 * skin.slots.shape[1] if skin else 0))
            mesh = Mesh(
                positions[vertices],
                welded,
                name=name,
                material=None if number is None else self._materials[number],
                joint=joint,
                skin=skin and replace(skin, slots=skin.slots[vertices], weights=skin.weights[vertices]),
                morphs=morphs and _picked(morphs, vertices, normals is not None),
                **{key: values[corners] for key, values in present.items()},  # type: ignore[arg-type]
            )
            yield _with_unit_normals(mesh if skin else _placed(mesh, matrix(node["geometry"])))

    def _morphs(self, record: Record) -> Morphs | None:
        first, channels = self._morph_count, []
        for slider in record["channels"]:
            if (channel := shapes.Channel.of(slider, self._morph_count)).shapes:
                channels.append(channel)
                self._morph_count += len(channel.shapes)
        if not channels:
            return None
        self.channels += channels
        count = len(record["positions"])
        self._spend(24 * count * (self._morph_count - first))
        has_normals = any(shape["normals"].any() for channel in channels for shape in channel.shapes)
        normals = np.nan_to_num(shapes.offsets(channels, "normals", count)) if has_normals else None
        return Morphs(np.arange(first, self._morph_count), shapes.offsets(channels, "positions", count), normals)

    def _spend(self, size: int) -> None:
        self._spent += size
        check_limit(self._path, "bytes of meshes", self._spent, MAX_DECODED_BYTES)


def shown(nodes: Nodes) -> tuple[list[int], list[int]]:
    """The joints whose meshes are meant to be seen; and the rest: hidden, colliders and lower levels of detail."""
    unseen, detailed = set[int](), set[int]()
    for joint, parent in enumerate(nodes.parents):
        if parent in unseen or parent in detailed:
            unseen.add(joint)
        elif parent >= 0 and nodes.records[parent]["kind"] == "LOD_GROUP":
            detailed.add(parent)
    unseen |= {j for j, node in enumerate(nodes.records) if not node["visible"] or node["name"].startswith(_COLLIDERS)}
    every = [joint for joint, node in enumerate(nodes.records) if node["mesh"] is not None]
    seen = [joint for joint in every if joint not in unseen]
    return (seen, [joint for joint in every if joint in unseen]) if seen else (every, [])


def _triangles(record: Record, name: str) -> tuple[Ints, Ints]:
    """(triangle, 3) corners, and (triangle,) which of the node's materials each has."""
    starts, sizes = record["faces"].astype(np.intp).T
    check_indices(f"the corners of {name!r}", record["corners"], len(record["positions"]))
    check_indices(f"the polygons of {name!r}", starts + sizes, len(record["corners"]) + 1)
    triangles, faces = triangulate(record["positions"][record["corners"]], starts, sizes)
    slots = record["face_materials"]
    return triangles, slots[faces] if len(slots) == len(starts) else np.zeros_like(faces)


def _by_corner(attribute: list[Floats] | None, record: Record) -> Floats | None:
    if attribute is None or not len(attribute[0]) or len(attribute[1]) != len(record["corners"]):
        return None
    values, indices = attribute
    return np.nan_to_num(values.astype(np.float32), posinf=0, neginf=0).take(indices, axis=0, mode="clip")


def _colors(record: Record) -> Floats | None:
    """Linear. A set that is all white or all black was never painted."""
    if (colors := _by_corner(record["colors"], record)) is None:
        return None
    rgb = np.clip(colors, 0, 1, out=colors)[:, :3]
    if not rgb.any() or (rgb > 0.99).all():
        return None
    rgb[:] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return colors


def _uvs(record: Record, material: Record) -> Floats | None:
    """The set that the material's image uses, tiled as it asks, from the top left corner."""
    texture = material.get("texture") or material.get("cutout") or {}
    sets = [attribute for name, attribute in record["uvs"] if name == texture.get("uv_set")]
    if (uvs := _by_corner(next(iter(sets + [attribute for _, attribute in record["uvs"]]), None), record)) is None:
        return None
    if texture.get("transform"):
        tiling = matrix(texture["transform"])
        uvs = uvs @ tiling[:2, :2].T + tiling[:2, 3]
    return np.column_stack([uvs[:, 0], 1 - uvs[:, 1]])


def _weld(triangles: Ints, vertices: Ints, attributes: list[Floats]) -> tuple[Ints, Ints]:
    """One corner for each set that is alike in every way, in the order of the vertices, and triangles of those."""
    corners = triangles.ravel()
    columns = [
        vertices[corners, None].astype(">u4"),
        *(values[corners].astype(np.float32) + 0 for values in attributes),
    ]
    rows = np.hstack([column.view(np.uint8) for column in columns])
    _, first, welded = np.unique(rows.view(f"V{rows.shape[1]}").ravel(), return_index=True, return_inverse=True)
    return corners[first], welded.reshape(-1, 3)


def _picked(morphs: Morphs, vertices: Ints, with_normals: bool) -> Morphs:
    normals = morphs.normals[:, vertices] if with_normals and morphs.normals is not None else None
    return Morphs(morphs.indices, morphs.positions[:, vertices], normals)


def _placed(mesh: Mesh, geometric: Floats) -> Mesh:
    """With its node's geometric transform, which moves the mesh but not the node's children."""
    if np.array_equal(geometric, np.eye(4)):
        return mesh
    linear, morphs = geometric[:3, :3], mesh.morphs
    volume = np.linalg.det(linear)
    for_normals = np.linalg.pinv(linear) * np.cbrt(abs(volume))
    if morphs:
        normals = None if morphs.normals is None else morphs.normals @ for_normals
        morphs = Morphs(morphs.indices, morphs.positions @ linear.T, normals)
    return replace(
        mesh,
        positions=transform.apply(geometric, mesh.positions),
        triangles=mesh.triangles[:, ::-1] if volume < 0 else mesh.triangles,
        normals=None if mesh.normals is None else mesh.normals @ for_normals,
        morphs=morphs,
    )


def _with_unit_normals(mesh: Mesh) -> Mesh:
    """Where the file has a normal of no length, the triangles give one."""
    if mesh.normals is None:
        return mesh
    normals = vector.normalize(mesh.normals.astype(np.float64))
    if (blank := ~normals.any(1)).any():
        normals[blank] = replace(mesh, normals=None).vertex_normals[blank]
        normals[~normals.any(1)] = 0, 1, 0
    return replace(mesh, normals=normals)
