"""An MD3 file: surfaces whose vertices lie on a grid of 1/64 unit, and tags that other models hang from."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from supple.formats.files import check_limit
from supple.formats.quake.parts import AXES, MAX_POINTS, Part, Surface, Tag, in_metres
from supple.formats.quake.records import Records, names
from supple.maths import quaternion, vector
from supple.maths.arrays import Floats, Ints

_MAX_SURFACES = _MAX_TAGS = _MAX_SHADERS = 256
_MAX_TRIANGLES = 2_000_000
_MAX_MORPHS = 65_536  # frames times surfaces
_GRID = 64

_FRAME = np.dtype([("bounds", "<f4", 10), ("name", "S16")])
_TAG = np.dtype([("name", "S64"), ("origin", "<f4", 3), ("axes", "<f4", (3, 3))])
_SHADER = np.dtype([("name", "S64"), ("index", "<i4")])
_VERTEX = np.dtype([("place", "<i2", 3), ("normal", "u1", 2)])


def parse(path: Path) -> Part:
    """The model in an .md3 file."""
    file = Records(path, b"IDP3", 15)
    frame_count, tag_count, surface_count, _, frames_at, tags_at, surfaces_at = file.integers(76, 7)
    file.check_frames(frame_count)
    check_limit(path, "tags", tag_count, _MAX_TAGS)
    check_limit(path, "surfaces", surface_count, _MAX_SURFACES)
    check_limit(path, "frames of surfaces", surface_count * frame_count, _MAX_MORPHS)
    if surface_count < 0:
        raise file.damaged(f"it has {surface_count:,} surfaces")
    frame_names = names(file.table("frames", _FRAME, frames_at, frame_count)["name"])
    surfaces = list(_surfaces(file, path, surfaces_at, surface_count, frame_count))
    return Part(path, frame_names, surfaces, _tags(file, tags_at, tag_count, frame_count))


def _surfaces(file: Records, path: Path, start: int, count: int, frame_count: int) -> Iterator[Surface]:
    """Each begins where the last ends, and counts its offsets from its own start. Empty ones are passed over."""
    all_points = all_triangles = 0
    for _ in range(count):
        (name,) = names(file.table("surfaces", "S64", start + 4, 1))
        frames, shader_count, vertex_count, triangle_count = file.integers(start + 72, 4)
        triangles_at, shaders_at, uvs_at, vertices_at, start = (start + at for at in file.integers(start + 88, 5))
        if not vertex_count or not triangle_count:
            continue
        if frames != frame_count:
            raise file.damaged(f"it has {frame_count:,} frames, but its surface {name!r} has {frames:,}")
        all_points, all_triangles = all_points + frames * vertex_count, all_triangles + triangle_count
        check_limit(path, "vertices in all frames", all_points, MAX_POINTS)
        check_limit(path, "triangles", all_triangles, _MAX_TRIANGLES)
        check_limit(path, "shaders of one surface", shader_count, _MAX_SHADERS)
        vertices = file.table("vertices", _VERTEX, vertices_at, frames * vertex_count).reshape(frames, vertex_count)
        yield Surface(
            name,
            names(file.table("shaders", _SHADER, shaders_at, shader_count)["name"]),
            in_metres(vertices["place"] / np.float32(_GRID)),
            _normals(vertices["normal"]),
            file.numbers("texture coordinates", file.table("texture coordinates", ("<f4", 2), uvs_at, vertex_count)),
            file.corners("vertex", file.table("triangles", ("<i4", 3), triangles_at, triangle_count), vertex_count),
        )


def _normals(angles: Ints) -> Floats:
    """(..., 3) from two bytes: the angle down from straight up, and the angle to the left of straight ahead."""
    down, left = np.moveaxis(angles * np.float32(2 * np.pi / 255), -1, 0)
    return np.stack([np.sin(left) * np.sin(down), np.cos(down), np.cos(left) * np.sin(down)], axis=-1)


def _tags(file: Records, start: int, count: int, frame_count: int) -> list[Tag]:
    """As in the game, a tag turns what it carries and does not scale it."""
    tags = file.table("tags", _TAG, start, count * frame_count).reshape(frame_count, count)
    if not count:
        return []
    translations = in_metres(file.numbers("tags", tags["origin"]))
    axes = vector.normalize(file.numbers("tags", tags["axes"]))[..., AXES, :][..., AXES]
    axes[np.abs(np.linalg.det(axes)) < 1e-6] = np.eye(3)  # exporters leave zeros in a tag that only marks a point
    rotations = quaternion.from_matrix(axes.swapaxes(-1, -2))
    return [Tag(name, translations[:, i], rotations[:, i]) for i, name in enumerate(names(tags["name"][0]))]
