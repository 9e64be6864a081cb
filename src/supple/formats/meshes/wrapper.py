"""The one place where trimesh is asked to parse a file."""

import importlib
import io
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from supple.formats.files import read_bytes, without_mark
from supple.formats.meshes.looks import encoded, linear, material
from supple.formats.polygons import smooth_normals, triangulate
from supple.formats.text import read_text_bytes
from supple.maths import transform, vector
from supple.maths.arrays import Floats, check_indices
from supple.model import Material, Mesh

LOADERS = {
    ".stl": ("stl", "load_stl"),
    ".obj": ("obj", "load_obj"),
    ".dae": ("dae", "load_collada"),
    ".ply": ("ply", "load_ply"),
}
_SHOWN = re.compile(rb'<instance_geometry\s[^<>]*?url="#([^"<>]*)"')
_BINDINGS = re.compile(rb"<bind_material>.*?(?:</bind_material>|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Companions:
    """What trimesh calls a resolver. Through `get` alone does a mesh file reach its materials and images."""

    get: Callable[[str], bytes]

    def __getitem__(self, name: str) -> bytes:
        return self.get(name)


def moved(mesh: Mesh, matrix: Floats) -> Mesh:
    """`mesh` under a `matrix` (4, 4) that may stretch or mirror it, with its outside still outside."""
    axes = matrix[:3, :3].T
    mirrors = np.linalg.det(axes) < 0
    cofactors = vector.cross(np.roll(axes, -1, axis=0), np.roll(axes, -2, axis=0)) * (-1 if mirrors else 1)
    return replace(
        mesh,
        positions=transform.apply(matrix, mesh.positions),
        triangles=mesh.triangles[:, ::-1] if mirrors else mesh.triangles,
        normals=None if mesh.normals is None else vector.normalize(mesh.normals @ cofactors),
    )


def through_trimesh(file: Path, companions: Companions) -> list[Mesh]:
    """One for each material or part, in the file's own axes. A damaged file makes it raise anything."""
    suffix = file.suffix.lower()
    module, function = LOADERS[suffix]
    loader = getattr(importlib.import_module(f"trimesh.exchange.{module}"), function)

    def load(data: bytes) -> Any:
        with warnings.catch_warnings(action="ignore"):
            return loader(io.BytesIO(data), resolver=companions)

    if suffix == ".dae":
        loaded = _collada(read_bytes(file), load)
    elif suffix == ".ply":
        loaded = load(_ply(read_bytes(file)))
    else:
        loaded = load((suffix == ".stl" and _binary_stl(read_bytes(file))) or read_text_bytes(file))
    parts = loaded.get("geometry", {"": loaded})
    meshes = []
    for node in loaded.get("graph") or [{"geometry": name} for name in parts]:
        if (part := parts[node["geometry"]]).get("faces") is not None and len(part["faces"]):
            # As in ROS, a COLLADA file's unit counts and its up axis does not.
            matrix = np.diag([*[_metres(part)] * 3, 1]) @ node.get("matrix", np.eye(4))
            meshes.append(moved(_mesh(part, faceted=suffix != ".ply"), matrix))
    return meshes


def _binary_stl(data: bytes) -> bytes | None:
    """Without the padding that some exporters add. In a text file, the count of triangles is far too large."""
    end = 84 + 50 * int.from_bytes(data[80:84], "little")
    return data[:end] if end <= len(data) else None


def _ply(data: bytes) -> bytes:
    """Refuse a header that promises more than is there, of which trimesh would read a part in silence."""
    header, _, body = (data := without_mark(data)).partition(b"end_header")
    rows = sum(map(int, re.findall(rb"element\s+\S+\s+(\d+)", header)))
    if b"format ascii" not in header:
        if rows > len(body):
            raise ValueError("it is cut short")
        return data
    if rows > len(lines := [line for line in body.splitlines() if line.strip()]):
        raise ValueError("it is cut short")
    return b"\n".join([*header.splitlines(), b"end_header", *lines, b""])


def _collada(data: bytes, load: Callable[[bytes], Any]) -> Any:
    if b"<!ENTITY" in (text := without_mark(data)) or b"<COLLADA" not in text:
        raise ValueError("it must be plain COLLADA, with no XML entities")
    loaded = load(data)
    if {name.decode(errors="replace") for name in _SHOWN.findall(text)} <= loaded["geometry"].keys():
        return loaded
    # pycollada drops a whole part if one of its materials is broken, and a plain part is better than none.
    return max(loaded, load(_BINDINGS.sub(b"", data)), key=lambda scene: len(scene["geometry"]))


def _metres(part: dict[str, Any]) -> float:
    """From a unit that trimesh spells "0.001 * meters"."""
    factor, _, _ = part.get("metadata", {}).get("units", "").rpartition("*")
    return float(factor or 1)


def _mesh(part: dict[str, Any], faceted: bool) -> Mesh:
    positions, triangles, normals = part["vertices"], np.asarray(part["faces"]), part.get("vertex_normals")
    corners, (count, size) = triangles.ravel(), triangles.shape
    check_indices("faces", corners, len(positions))
    triangles = corners[triangulate(positions[corners], np.arange(count) * size, np.full(count, size))[0]]
    uvs = getattr(part.get("visual"), "uv", None)
    uvs = None if uvs is None or not np.isfinite(uvs).all() else uvs[:, :2] * (1, -1) + (0, 1)
    normals = normals if normals is not None and (vector.length(normals) > 0).all() else None
    colors = _colors(part.get("vertex_colors"))
    painted = _colors(part.get("face_colors")) if colors is None else None
    if normals is None and not faceted:
        normals = smooth_normals(positions, triangles)
    if normals is None or painted is not None:
        # Machined parts have edges, so each triangle gets corners of its own, and with them a flat normal.
        corners = triangles.ravel()
        positions, triangles = positions[corners], np.arange(len(corners)).reshape(-1, 3)
        uvs, normals, colors = (None if values is None else values[corners] for values in (uvs, normals, colors))
        if painted is not None and len(painted) == count:
            colors = np.repeat(painted, len(corners) // count, axis=0)
    return Mesh(
        positions, triangles, normals=normals, uvs=uvs, colors=colors, material=_material(part, uvs is not None)
    )


def _colors(given: Floats | None) -> Floats | None:
    """(n, 4) linear, from RGB or RGBA in whole numbers or from 0 to 1."""
    if given is None or np.ndim(given) != 2 or given.shape[1] < 3:
        return None
    return linear(given / (255 if given.dtype.kind != "f" or given.max() > 1 else 1))


def _material(part: dict[str, Any], has_uvs: bool) -> Material | None:
    given = getattr(part.get("visual"), "material", None)
    image = getattr(given, "baseColorTexture", None) or getattr(given, "image", None)
    if given is None or (isinstance(image, Image.Image) and image.format is None):  # trimesh's own stand-in
        return None
    texture = encoded(image) if image and has_uvs else None
    return material(given.name or "", (1, 1, 1, 1) if texture else given.main_color / 255, texture)
