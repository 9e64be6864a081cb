"""MD2 and MD3 files written and read with `struct` alone, sharing nothing with the readers."""

import struct

import numpy as np

TRIANGLE = np.array([(0, 0, 0), (0, 0, 8), (0, 8, 0)], float)  # clockwise from in front, which is +X
UVS = [(0, 1), (0, 0), (0.5, 1)]
STRAIGHT = np.eye(3)


def to_model(points, lift=0):
    """From forward, left and up in units to left, up and forward in metres."""
    forward, left, up = np.moveaxis(np.asarray(points, float), -1, 0)
    return np.stack([left, up + lift, forward], axis=-1) / 32


def md2_file(names, skins=(), size=(8, 4), triangles=((0, 1, 2),), shift=(0, 0, 0), padding=0):
    """Frame i is the triangle, i units further forward."""
    blocks = [
        b"".join(struct.pack("64s", skin.encode()) for skin in skins),
        b"".join(struct.pack("<2h", int(u * size[0]), int(v * size[1])) for u, v in UVS),
        b"".join(struct.pack("<6H", *corners, *corners) for corners in triangles),
        b"".join(
            struct.pack("<6f16s", 0.5, 0.5, 0.5, *np.add(shift, (i, 0, 0)), name.encode())
            + b"".join(bytes([*map(int, 2 * point), 0]) for point in TRIANGLE)
            + bytes(padding)
            for i, name in enumerate(names)
        ),
    ]
    starts = np.cumsum([68, *map(len, blocks)]).tolist()
    counts = [len(skins), 3, 3, len(triangles), 0, len(names)]
    return struct.pack("<4s16i", b"IDP2", 8, *size, 52 + padding, *counts, *starts, starts[-1]) + b"".join(blocks)


def md3_file(frames=1, surfaces=(("body", ""),), tags=(), names=None):
    """Frame i is the triangle, i units further forward. A tag is (name, origin, axes), and rises a unit a frame."""
    blocks = [
        b"".join(struct.pack("<40x16s", name.encode()) for name in names or ["(from a tool)"] * frames),
        b"".join(
            struct.pack("<64s12f", name.encode(), *np.add(origin, (0, 0, i)), *np.ravel(axes))
            for i in range(frames)
            for name, origin, axes in tags
        ),
        b"".join(_surface(name, shader, frames) for name, shader in surfaces),
    ]
    starts = np.cumsum([108, *map(len, blocks)]).tolist()
    return struct.pack("<4si68x8i", b"IDP3", 15, frames, len(tags), len(surfaces), 0, *starts) + b"".join(blocks)


def _surface(name, shader, frames):
    points = [point + np.array((i, 0, 0)) for i in range(frames) for point in TRIANGLE]
    blocks = [
        struct.pack("<3i", 0, 1, 2),
        struct.pack("<64s4x", shader.encode()),
        struct.pack("<6f", *np.ravel(UVS)),
        b"".join(struct.pack("<3h2B", *map(int, 64 * point), 64, 0) for point in points),
    ]
    starts = np.cumsum([108, *map(len, blocks)]).tolist()
    return struct.pack("<4s64s4x9i", b"IDP3", name.encode(), frames, 1, 3, 1, *starts) + b"".join(blocks)


def md2_corners(path, frame):
    """Of each triangle's corners: places (triangle, 3, 3), texture coordinates and normals' numbers."""
    data = path.read_bytes()
    _, _, width, height, size, _, _, _, count, _, _, _, uvs, triangles, frames = struct.unpack_from("<15i", data)
    start = frames + frame * size
    box = struct.unpack_from("<6f", data, start)
    places, pixels, normals = [], [], []
    for i in range(count):
        indices = struct.unpack_from("<6H", data, triangles + 12 * i)
        places.append([[data[start + 40 + 4 * v + k] * box[k] + box[3 + k] for k in range(3)] for v in indices[:3]])
        pixels.append([struct.unpack_from("<2h", data, uvs + 4 * t) for t in indices[3:]])
        normals.append([data[start + 43 + 4 * v] for v in indices[:3]])
    return np.array(places), np.array(pixels) / (width, height), np.array(normals)


def md3_frame(path, frame):
    """The first surface's vertices (vertex, 3), and each tag's origin and axes by name."""
    data = path.read_bytes()
    _, tag_count, _, _, _, tags_at, surface = struct.unpack_from("<7i", data, 76)
    tags = {}
    for i in range(tag_count):
        name, *values = struct.unpack_from("<64s12f", data, tags_at + 112 * (frame * tag_count + i))
        tags[name.split(b"\0")[0].decode()] = np.array(values[:3]), np.reshape(values[3:], (3, 3))
    (count,), (start,) = struct.unpack_from("<i", data, surface + 80), struct.unpack_from("<i", data, surface + 100)
    points = [struct.unpack_from("<3h", data, surface + start + 8 * (frame * count + i)) for i in range(count)]
    return np.array(points) / 64, tags


def player_points(folder, legs, torso):
    """The lower, upper and head's vertices in model space, at these frames of the lower and the upper."""
    (lower, hips), (upper, neck) = md3_frame(folder / "lower.md3", legs), md3_frame(folder / "upper.md3", torso)
    head = neck["tag_head"][0] + md3_frame(folder / "head.md3", 0)[0] @ neck["tag_head"][1]
    origin, axes = hips["tag_torso"]
    return [to_model(points, 24) for points in (lower, origin + upper @ axes, origin + head @ axes)]
