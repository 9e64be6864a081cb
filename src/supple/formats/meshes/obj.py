"""Wavefront OBJ. It is parsed here since trimesh cuts concave polygons wrongly, and loses groups within objects."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from supple.errors import unknown_name, warn
from supple.formats.files import ReadOptions
from supple.formats.meshes.looks import linear
from supple.formats.meshes.mtl import read_materials
from supple.formats.polygons import smooth_normals, triangulate
from supple.formats.text import LARGEST_NUMBER, line_error, not_a_number, number, quoted, read_text_bytes
from supple.maths import vector
from supple.maths.arrays import Floats, Ints
from supple.model import Mesh

_KINDS = {"v": "vertex", "vt": "texture coordinate", "vn": "normal"}
_CORNER = re.compile(r"(-?[0-9]{1,9})(?:/(-?[0-9]{1,9})?(?:/(-?[0-9]{1,9})?)?)?")
_NOT_FACES = ("l", "p", "curv", "surf")


class _Part(NamedTuple):
    """What the faces of one mesh have in common."""

    object: str = ""
    group: str = ""
    material: str = ""

    @property
    def names(self) -> list[str]:
        """A `g` line lists several groups, though some exporters mean one name with spaces."""
        return [name for name in (self.group, *self.group.split(), self.object) if name]


@dataclass
class _Statements:
    """A file's lines, sorted by kind. Each row and face begins with the number of its line."""

    rows: dict[str, list[tuple[int, str]]] = field(default_factory=lambda: {kind: [] for kind in _KINDS})
    faces: list[tuple[int, int, int]] = field(default_factory=list)  # then its part, and how many corners it has
    corners: list[str] = field(default_factory=list)
    parts: dict[_Part, int] = field(default_factory=dict)
    libraries: list[str] = field(default_factory=list)


def read_obj(path: Path, options: ReadOptions) -> list[Mesh]:
    """One mesh for each object, group and material that is wanted, in the file's order."""
    found = _statements(path)
    if not found.faces:
        return []
    wanted = _wanted(list(found.parts), options.groups)
    lines, owners, sizes = np.array(found.faces).T
    corners = _corners(path, found, np.repeat(lines, sizes))
    vertices = _numbers(path, found.rows["v"], 3, 6)
    # A corner with no UV or normal has the index -1, and finds this last row.
    uvs = np.vstack([_numbers(path, found.rows["vt"], 1, 2), (np.nan, np.nan)])
    normals = np.vstack([np.nan_to_num(_numbers(path, found.rows["vn"], 3, 3, lenient=True)), (0, 0, 0)])
    positions, colors = vertices[:, :3], _colors(vertices[:, 3:])

    kept = np.isin(owners, [found.parts[part] for part in wanted])
    triangles, polygons = triangulate(positions[corners[:, 0]], (np.cumsum(sizes) - sizes)[kept], sizes[kept])
    smooth, owners = smooth_normals(positions, corners[triangles, 0]), owners[kept][polygons]
    materials = read_materials(path, found.libraries, (part.material for part in wanted), options)
    order = np.argsort(owners, kind="stable")
    meshes = []
    for part, own in zip(wanted, np.split(triangles[order], np.flatnonzero(np.diff(owners[order])) + 1), strict=True):
        distinct, indices = np.unique(corners[own.ravel()], axis=0, return_inverse=True)
        v, vt, vn = distinct.T
        given = vector.normalize(normals[vn])
        mesh = Mesh(
            positions[v],
            indices.reshape(-1, 3),
            name=part.group or part.object or path.stem,
            normals=np.where(given.any(1, keepdims=True), given, smooth[v]),
            uvs=np.nan_to_num(uvs[vt]) * (1, -1) + (0, 1) if (vt >= 0).any() else None,
            colors=None if colors is None else colors[v],
            material=materials.get(part.material),
        )
        meshes.append(mesh)
    return meshes


def _statements(path: Path) -> _Statements:
    found, part, begun, dropped = _Statements(), _Part(), "", 0
    for line, raw in enumerate(read_text_bytes(path).splitlines(), 1):
        if (text := begun + raw.decode(errors="replace").strip()).endswith("\\") and not text.startswith("#"):
            begun = text[:-1] + " "
            continue
        keyword, rest, *_ = *text.split(None, 1), "", ""
        begun = ""
        if keyword in _KINDS:
            found.rows[keyword].append((line, rest.partition("#")[0]))
        elif keyword == "f" and len(words := rest.partition("#")[0].split()) >= 3:
            found.faces.append((line, found.parts.setdefault(part, len(found.parts)), len(words)))
            found.corners += words
        elif keyword == "f" or keyword in _NOT_FACES:
            dropped += 1
        elif keyword == "o":
            part = _Part(rest, "", part.material)
        elif keyword == "g":
            part = part._replace(group=rest)
        elif keyword == "usemtl":
            part = part._replace(material=rest)
        elif keyword == "mtllib":
            found.libraries.append(rest)
    if dropped and found.faces:
        warn(f"{path}: left out its lines, points and curves, {dropped:,} in all")
    return found


def _wanted(parts: list[_Part], groups: Sequence[str]) -> list[_Part]:
    valid = dict.fromkeys(name for part in parts for name in part.names)
    if unknown := [name for name in groups if name not in valid]:
        raise unknown_name("group or object", unknown[0], valid)
    return [part for part in parts if not groups or not set(groups).isdisjoint(part.names)]


def _numbers(path: Path, rows: list[tuple[int, str]], least: int, most: int, lenient: bool = False) -> Floats:
    """(row, most), with NaN for what a row leaves out, or if `lenient` has wrong."""
    table = np.full((len(rows), most), np.nan)
    try:
        plain = np.array([text.split()[:most] for _, text in rows], np.float64)
        if plain.ndim == 2 and plain.shape[1] >= least and (np.abs(plain) <= LARGEST_NUMBER).all():
            table[:, : plain.shape[1]] = plain
            return table
    except ValueError:
        pass  # rows of several lengths, decimal commas, or a fault to be found below
    for row, (line, text) in zip(table, rows, strict=True):
        values = [number(word) for word in text.split()[:most]]
        if None in values and not lenient:
            raise line_error(path, line, not_a_number(text.split()[values.index(None)]))
        if len(values) < least:
            raise line_error(path, line, f"expected {least} numbers, not {len(values)}; export the file again")
        row[: len(values)] = np.array(values, np.float64)
    return table


def _corners(path: Path, found: _Statements, lines: Ints) -> Ints:
    """(corner, 3) the vertex, UV and normal of each, from 0, or -1 for none. `lines` (corner,) are where they are."""
    places: dict[str, int] = {}  # most are spelled several times
    spellings = np.array([places.setdefault(word, len(places)) for word in found.corners])
    parsed = []
    for word in places:
        if not (match := _CORNER.fullmatch(word)):
            problem = f"{quoted(word)} is no corner, such as 7 or 7/2/5; export the file again"
            raise line_error(path, lines[found.corners.index(word)], problem)
        parsed.append([int(index) for index in match.groups("0")])
    given = np.array(parsed)[spellings]
    corners: Ints = given - 1
    for column, (kind, rows) in enumerate(found.rows.items()):
        if column and not rows:  # some exporters number what they never wrote
            corners[:, column] = -1
            continue
        backwards, own = given[:, column] < 0, corners[:, column]
        own[backwards] += 1 + np.searchsorted([line for line, _ in rows], lines[backwards])
        if (wrong := np.flatnonzero((own >= len(rows)) | ((own < 0) & (backwards | (column == 0))))).size:
            problem = f"there is no {_KINDS[kind]} {given[wrong[0], column]} among {len(rows):,}; export the file again"
            raise line_error(path, lines[wrong[0]], problem)
    return corners


def _colors(shown: Floats) -> Floats | None:
    """(vertex, 4) from what follows each position; white where that is no colour."""
    painted = ~np.isnan(shown.sum(1))
    if not painted.any():
        return None
    return linear(np.where(painted[:, None], shown / (255 if shown[painted].max() > 2 else 1), 1))
