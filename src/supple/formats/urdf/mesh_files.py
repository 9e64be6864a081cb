"""The triangles in the mesh files that a robot names, with Z up. trimesh parses all but glTF."""

import importlib
import io
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from supple.formats import gltf
from supple.formats.files import ReadOptions, read_bytes, without_mark
from supple.formats.text import read_text_bytes
from supple.formats.urdf.looks import encoded, material
from supple.formats.urdf.packages import UnavailableError
from supple.maths import transform, vector
from supple.maths.arrays import Floats
from supple.model import Material, Mesh
from supple.model.deform import deform

_GLTF = (".glb", ".gltf")
_LOADERS = {".stl": ("stl", "load_stl"), ".obj": ("obj", "load_obj"), ".dae": ("dae", "load_collada")}
_SHOWN = re.compile(rb'<instance_geometry\s[^<>]*?url="#([^"<>]*)"')
_BINDINGS = re.compile(rb"<bind_material>.*?(?:</bind_material>|\Z)", re.DOTALL)
_Y_UP_TO_Z_UP = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])


@dataclass(frozen=True)
class Companions:
    """What trimesh calls a resolver. Through `get` alone does a mesh file reach its materials and images."""

    get: Callable[[str], bytes]

    def __getitem__(self, name: str) -> bytes:
        return self.get(name)


def read_meshes(file: Path, companions: Companions, options: ReadOptions) -> list[Mesh]:
    """One for each material or part. A mesh has a material only if the file gives it one."""
    if (suffix := file.suffix.lower()) not in (*_LOADERS, *_GLTF):
        raise UnavailableError(f"this kind is not read; convert it to one of {', '.join([*_LOADERS, *_GLTF])}")
    try:
        parts = _from_gltf(file, options) if suffix in _GLTF else _through_trimesh(file, companions)
        meshes = [mesh for mesh in parts if len(mesh.triangles)]
    except ImportError:
        raise UnavailableError("trimesh or pycollada is needed; install them with: pip install 'supple[rig]'") from None
    except Warning:  # the caller asked for it to be raised
        raise
    except Exception as error:  # a damaged file makes trimesh raise anything
        reason = " ".join(str(error).removeprefix(f"{file}: ").split())
        raise UnavailableError(f"unreadable ({reason:.200}); export it again") from None
    if not meshes:
        raise UnavailableError("damaged, or without triangles; export it again")
    return meshes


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


def _from_gltf(file: Path, options: ReadOptions) -> Iterator[Mesh]:
    character = gltf.read(file, options)
    matrices = _Y_UP_TO_Z_UP @ character.skeleton.rest.matrices()
    for mesh in character.meshes:
        rigid = replace(mesh, skin=None, morphs=None, carried={})
        if mesh.skin or mesh.morphs:
            part = deform(mesh, character.skeleton.rest)
            yield moved(replace(rigid, positions=part.positions, normals=part.normals), _Y_UP_TO_Z_UP)
        else:
            yield moved(rigid, matrices[mesh.joint])


def _through_trimesh(file: Path, companions: Companions) -> list[Mesh]:
    suffix = file.suffix.lower()
    module, function = _LOADERS[suffix]
    loader = getattr(importlib.import_module(f"trimesh.exchange.{module}"), function)

    def load(data: bytes) -> Any:
        with warnings.catch_warnings(action="ignore"):
            return loader(io.BytesIO(data), resolver=companions)

    if suffix == ".dae":
        loaded = _collada(read_bytes(file), load)
    else:
        loaded = load((suffix == ".stl" and _binary_stl(read_bytes(file))) or read_text_bytes(file))
    parts = loaded.get("geometry", {"": loaded})
    meshes = []
    for node in loaded.get("graph") or [{"geometry": name} for name in parts]:
        if len((part := parts[node["geometry"]]).get("faces", ())):
            # As in ROS, a COLLADA file's unit counts and its up axis does not.
            matrix = np.diag([*[_metres(part)] * 3, 1]) @ node.get("matrix", np.eye(4))
            meshes.append(moved(_mesh(part), matrix))
    return meshes


def _binary_stl(data: bytes) -> bytes | None:
    """Without the padding that some exporters add. In a text file, the count of triangles is far too large."""
    end = 84 + 50 * int.from_bytes(data[80:84], "little")
    return data[:end] if end <= len(data) else None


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


def _mesh(part: dict[str, Any]) -> Mesh:
    positions, triangles, normals = part["vertices"], np.asarray(part["faces"]), part.get("vertex_normals")
    triangles = np.concatenate([triangles[:, [0, i - 1, i]] for i in range(2, triangles.shape[1])])
    uvs = getattr(part.get("visual"), "uv", None)
    uvs = None if uvs is None or not np.isfinite(uvs).all() else uvs[:, :2] * (1, -1) + (0, 1)
    if normals is None or not (vector.length(normals) > 0).all():
        # Machined parts have edges, so each triangle gets corners of its own, and with them a flat normal.
        corners = triangles.ravel()
        positions, uvs = positions[corners], None if uvs is None else uvs[corners]
        triangles, normals = np.arange(len(corners)).reshape(-1, 3), None
    return Mesh(positions, triangles, normals=normals, uvs=uvs, material=_material(part, uvs is not None))


def _material(part: dict[str, Any], has_uvs: bool) -> Material | None:
    given = getattr(part.get("visual"), "material", None)
    image = getattr(given, "baseColorTexture", None) or getattr(given, "image", None)
    if given is None or (isinstance(image, Image.Image) and image.format is None):  # trimesh's own stand-in
        return None
    texture = encoded(image) if image and has_uvs else None
    return material(given.name or "", (1, 1, 1, 1) if texture else given.main_color / 255, texture)
