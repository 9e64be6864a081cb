"""An MD2 file: one surface, whose vertices are a byte for each axis within each frame's own box."""

from pathlib import Path

import numpy as np

from supple.formats.files import check_limit
from supple.formats.quake.parts import MAX_POINTS, Part, Surface, in_metres
from supple.formats.quake.records import Records, names
from supple.maths import vector
from supple.maths.arrays import Floats, Ints

_MAX_SKINS = 256
_FRAME_HEADER_BYTES = 40
_TRIANGLE = np.dtype([("vertices", "<u2", 3), ("uvs", "<u2", 3)])


def parse(path: Path) -> Part:
    """The model in an .md2 file."""
    file = Records(path, b"IDP2", 8)
    width, height, frame_bytes, skin_count, vertex_count, uv_count, triangle_count, _, frame_count = file.integers(8, 9)
    skins_at, uvs_at, triangles_at, frames_at = file.integers(44, 4)
    file.check_frames(frame_count)
    if min(vertex_count, triangle_count) < 1:
        raise file.damaged("it has no triangles")
    if frame_bytes < _FRAME_HEADER_BYTES + 4 * vertex_count:
        raise file.damaged(f"frames of {frame_bytes:,} bytes cannot hold its {vertex_count:,} vertices")
    check_limit(path, "vertices in all frames", frame_count * max(vertex_count, 3 * triangle_count), MAX_POINTS)
    check_limit(path, "skins", skin_count, _MAX_SKINS)

    frames = file.table("frames", _frame(vertex_count, frame_bytes), frames_at, frame_count)
    scales, corners = file.numbers("frames' boxes", frames["box"]).swapaxes(0, 1)[:, :, None]
    points = in_metres(frames["vertices"][..., :3] * scales + corners)
    triangles = file.table("triangles", _TRIANGLE, triangles_at, triangle_count)
    faces = file.corners("vertex", triangles["vertices"], vertex_count)
    if uv_count:
        uvs = file.table("texture coordinates", ("<i2", 2), uvs_at, uv_count) / np.maximum([width, height], 1)
        uv_faces = file.corners("texture coordinate", triangles["uvs"], uv_count)
    else:
        uvs, uv_faces = np.zeros((1, 2)), np.zeros_like(faces)

    # A corner picks its place and its texture coordinate apart, so a vertex on a seam becomes several.
    pairs, split = np.unique(faces * len(uvs) + uv_faces, return_inverse=True)
    vertex, uv = np.divmod(pairs, len(uvs))
    skins = names(file.table("skins", "S64", skins_at, skin_count))
    normals = _normals(points, faces)
    surface = Surface(path.stem, skins, points[:, vertex], normals[:, vertex], uvs[uv], split.reshape(-1, 3))
    return Part(path, names(frames["name"]), [surface], [], (width, height))


def _frame(vertex_count: int, size: int) -> np.dtype[np.void]:
    formats = [("<f4", (2, 3)), "S16", ("u1", (vertex_count, 4))]
    return np.dtype({"names": ["box", "name", "vertices"], "formats": formats, "itemsize": size})


def _normals(points: Floats, faces: Ints) -> Floats:
    """(frame, vertex, 3), from the triangles: the file's own are only the nearest of 162 directions."""
    a, b, c = points.swapaxes(0, 1).astype(np.float64)[faces.T]
    areas = vector.cross(b - a, c - a)  # (triangle, frame, 3)
    sums, any_one = np.zeros((2, points.shape[1], len(points), 3))
    for corner in faces.T:
        np.add.at(sums, corner, areas)
        any_one[corner] = areas
    # The two sides of a wing or a cape may share their vertices, and cancel.
    sums = np.where((vector.length(sums) > 1e-3 * vector.length(any_one))[..., None], sums, any_one)
    sums[~sums.any(-1)] = vector.UP
    return vector.normalize(sums).swapaxes(0, 1).astype(np.float32)
