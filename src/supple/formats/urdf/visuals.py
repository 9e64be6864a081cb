"""What a robot looks like: each `<visual>` as rigid meshes on its link."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from supple.errors import warn
from supple.formats.files import MAX_JOINTS, ReadOptions, check_limit
from supple.formats.meshes.looks import material, read_image
from supple.formats.meshes.wrapper import Companions, moved
from supple.formats.text import read_text_bytes
from supple.formats.urdf import solids
from supple.formats.urdf.elements import Element
from supple.formats.urdf.mesh_files import read_meshes
from supple.formats.urdf.packages import Packages, UnavailableError
from supple.formats.urdf.tree import Link, read_origin
from supple.maths import transform
from supple.model import Material, Mesh

MAX_VISUALS = MAX_JOINTS
MAX_TRIANGLES = 20_000_000  # a file's are counted at each use

_PLAIN = material("plain", (0.8, 0.8, 0.8, 1))
_REASONS_TOLD = 4
_SHAPES = "box, cylinder, sphere, capsule or mesh"


class Visuals:
    """Reads each file once, and notes those that it cannot."""

    def __init__(self, robot: Element, links: list[Link], options: ReadOptions) -> None:
        self._path, self._options = robot.path, options
        self._packages = Packages(robot.path, options.allow_outside)
        self._visuals = [(i, link, visual) for i, link in enumerate(links) for visual in link.element.all("visual")]
        check_limit(robot.path, "visuals", len(self._visuals), MAX_VISUALS)
        # A material that is spelled out in one link may be used by name in any other.
        owners = [robot, *(visual for _, _, visual in self._visuals)]
        described = [spec for owner in owners for spec in owner.all("material") if spec.children]
        self._named = {name: spec for spec in reversed(described) if (name := spec.text("name", ""))}
        self._materials: dict[Element, Material] = {}
        self._files: dict[Path, list[Mesh]] = {}
        self._left_out: dict[str, str] = {}  # why, by the name of each file

    def meshes(self) -> list[Mesh]:
        """All that can be read, with one warning for the rest."""
        meshes, triangles = [], 0
        for joint, link, visual in self._visuals:
            parts, scale = self._geometry(visual.need("geometry"))
            triangles += sum(len(part.triangles) for part in parts)
            check_limit(self._path, "triangles", triangles, MAX_TRIANGLES)
            matrix = transform.compose(*read_origin(visual), np.array(scale))
            for part in parts:
                look = part.material or self._material(visual, part)
                meshes.append(replace(moved(part, matrix), name=link.name, joint=joint, material=look))
        if self._left_out:
            warn(f"{self._path}: {self._losses()}")
        return meshes

    def _geometry(self, geometry: Element) -> tuple[list[Mesh], tuple[float, ...]]:
        if not geometry.children:
            raise geometry.error(f"<geometry> is empty; give it a {_SHAPES}")
        shape = geometry.children[0]
        if shape.tag == "mesh":
            is_even = len(shape.text("scale", "1").split()) == 1
            scale = shape.numbers("scale", 1, "1") * 3 if is_even else shape.numbers("scale", 3)
            return self._mesh_file(shape.text("filename")), scale
        if shape.tag == "box":
            solid = solids.box(_sizes(shape, "size", 3))
        elif shape.tag == "sphere":
            solid = solids.capsule(_sizes(shape, "radius")[0], 0)
        elif shape.tag in ("cylinder", "capsule"):
            solid = getattr(solids, shape.tag)(*_sizes(shape, "radius"), *_sizes(shape, "length"))
        else:
            self._left_out[f"<{shape.tag}>"] = f"not a shape of URDF; use a {_SHAPES}"
            return [], (1, 1, 1)
        return [solid] if solid.positions.any() else [], (1, 1, 1)

    def _mesh_file(self, name: str) -> list[Mesh]:
        if name not in self._left_out:
            with self._noting(name):
                if (file := self._packages.find(name)) not in self._files:
                    self._files[file] = read_meshes(file, Companions(partial(self._companion, file)), self._options)
                return self._files[file]
        return []

    def _companion(self, mesh_file: Path, name: str) -> bytes:
        with self._noting(name):
            file = self._packages.find(name, beside=mesh_file)
            return read_text_bytes(file) if file.suffix.lower() == ".mtl" else _image(file)
        raise FileNotFoundError(name)

    def _material(self, visual: Element, mesh: Mesh) -> Material:
        own = visual.optional("material")
        if (spec := own if own.children else self._named.get(own.text("name", ""))) is None:
            return _PLAIN
        if spec not in self._materials:
            rgba = np.array(spec.optional("color").numbers("rgba", 4, "1 1 1 1"))
            if rgba[:3].max() > 2:  # counted to 255, as a colour picker does
                rgba = np.where([True, True, True, rgba[3] > 1], rgba / 255, rgba)
            self._materials[spec] = material(spec.text("name", ""), rgba, self._texture(spec.optional("texture")))
        look = self._materials[spec]
        return replace(look, texture=None) if look.texture and mesh.uvs is None else look

    def _texture(self, texture: Element) -> bytes | None:
        if name := texture.text("filename", ""):
            with self._noting(name):
                return _image(self._packages.find(name))
        return None

    @contextlib.contextmanager
    def _noting(self, name: str) -> Iterator[None]:
        """Leave the block, and go on, if the file of this `name` cannot be used."""
        try:
            yield
        except UnavailableError as reason:
            self._left_out[name] = str(reason)

    def _losses(self) -> str:
        names: dict[str, list[str]] = {}
        for name, reason in self._left_out.items():
            names.setdefault(reason, []).append(name)
        sentences = [
            f"{first!r:.200}{f' and {len(others)} more' * bool(others)}: {reason}"
            for reason, (first, *others) in list(names.items())[:_REASONS_TOLD]
        ]
        return f"left out some meshes or materials, and read the rest. {'. '.join(sentences)}"


def _sizes(shape: Element, attribute: str, count: int = 1) -> tuple[float, ...]:
    if min(sizes := shape.numbers(attribute, count)) < 0:
        raise shape.error(f"the {attribute} of {shape} cannot be below zero")
    return sizes


def _image(file: Path) -> bytes:
    if (image := read_image(file)) is None:
        raise UnavailableError("unreadable as an image; save it as a PNG file")
    return image
