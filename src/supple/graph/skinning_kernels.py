"""Skinning a crowd, eight vertices at a time. Matrices are stored column by column; see `skinning.Blocks`."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from supple.graph import dual_kernels
from supple.graph import layout as at
from supple.maths import kernels as k
from supple.maths import simd
from supple.maths.arrays import LANES, Floats, Ints
from supple.maths.jit import inline, kernel, routine
from supple.maths.simd import Lanes
from supple.model.dual_kernels import split

if TYPE_CHECKING:
    from supple.graph.skinning import Blocks, Scratch
    from supple.model.dual import Links

_REST, _MOVED = 6 * LANES, 8 * LANES  # the floats of a block before skinning, and after
_NORMALS = 4 * LANES  # where they begin in a skinned block
_LAG = 2  # blocks between making normals and normalising them, so that no square root is waited for
_UNEVEN = 1e-9  # of the square of a matrix's departure from an even scale


@inline
def _columns(matrices: Floats, index: int) -> k.Quat:
    first = 16 * index
    return (
        simd.load4(matrices, first),
        simd.load4(matrices, first + 4),
        simd.load4(matrices, first + 8),
        simd.load4(matrices, first + 12),
    )


@inline
def _column(a: k.Quat, b: Floats, first: int) -> Lanes:
    x, y, z, w = simd.read(b, first), simd.read(b, first + 1), simd.read(b, first + 2), simd.read(b, first + 3)
    return a[0] * x + a[1] * y + a[2] * z + a[3] * w


@inline
def _multiply(a: k.Quat, b: Floats, index: int, out: Floats, to: int) -> None:
    """The matrix with columns `a`, times matrix `index` of `b`, into matrix `to` of `out`, which may be the same."""
    first = 16 * index
    simd.store(out, 16 * to, simd.join(_column(a, b, first), _column(a, b, first + 4)))
    simd.store(out, 16 * to + 8, simd.join(_column(a, b, first + 8), _column(a, b, first + 12)))


@kernel
def palette(matrices: Floats, joints: Ints, binds: Floats, by_rows: bool, out: Floats, first: int, end: int) -> None:
    """Each slot's joint times its bind matrix, into `out` (character, slot, 4, 4); stored row by row if `by_rows`."""
    for character in range(first, end):
        for slot in range(len(joints)):
            joint, to = character * matrices.shape[1] + joints[slot], character * len(joints) + slot
            _multiply(_columns(matrices, joint), binds, slot, out, to)
            if by_rows:
                a, b, c, d = _columns(out, to)
                rows = simd.transpose(simd.join(a, a), simd.join(b, b), simd.join(c, c), simd.join(d, d))
                simd.store(out, 16 * to, simd.join(simd.low(rows[0]), simd.low(rows[1])))
                simd.store(out, 16 * to + 8, simd.join(simd.low(rows[2]), simd.low(rows[3])))


@routine
def _place(place: Floats, matrices: Floats) -> None:
    """Put `matrices` (slot, 4, 4) in the world."""
    cos, sin = math.cos(place[at.HEADING]), math.sin(place[at.HEADING])
    shift = simd.pack4(place[at.X], place[at.Y], place[at.Z], 1)
    placement = simd.pack4(cos, 0, -sin, 0), simd.pack4(0, 1, 0, 0), simd.pack4(sin, 0, cos, 0), shift
    for slot in range(len(matrices)):
        _multiply(placement, matrices, slot, matrices, slot)


@inline
def _axis(matrices: Floats, slot: int, column: int) -> k.Vec:
    first = 16 * slot + 4 * column
    return simd.read(matrices, first), simd.read(matrices, first + 1), simd.read(matrices, first + 2)


@routine
def _is_uneven(matrices: Floats) -> bool:
    """Whether any of them stretches or shears."""
    for slot in range(len(matrices)):
        x, y, z = _axis(matrices, slot, 0), _axis(matrices, slot, 1), _axis(matrices, slot, 2)
        size = k.dot(x, x)
        taller, deeper, shear = k.dot(y, y) - size, k.dot(z, z) - size, (k.dot(x, y), k.dot(y, z), k.dot(z, x))
        if taller * taller + deeper * deeper + k.dot(shear, shear) > _UNEVEN * size * size:
            return True
    return False


@routine
def _for_normals(matrices: Floats, out: Floats) -> None:
    """The cofactors, divided by the cube root of the volume, as in `model.deform`."""
    for slot in range(len(matrices)):
        x, y, z = _axis(matrices, slot, 0), _axis(matrices, slot, 1), _axis(matrices, slot, 2)
        cofactors = k.cross(y, z), k.cross(z, x), k.cross(x, y)
        volume = k.dot(x, cofactors[0])
        size = math.copysign(abs(volume) ** (1 / 3), volume) if volume else 1.0
        for column in range(3):
            a, b, c = cofactors[column]
            simd.store(out, 16 * slot + 4 * column, simd.pack4(a, b, c, 0) / size)


@routine
def _morph(mesh: Blocks, weights: Floats, first: int, end: int, out: Floats) -> bool:
    """Blocks `first` to `end` with their morph targets added, into `out`; or False if no target has any weight."""
    morphed = False
    for target in range(len(mesh.morphs)):
        amount, shifts = weights[mesh.morphs[target]], mesh.targets[target, first:end]
        if amount != 0:
            base = out if morphed else mesh.rest[first:end]
            for i in range(0, shifts.size, LANES):
                simd.store(out, i, simd.load8(base, i) + simd.load8(shifts, i) * amount)
            morphed = True
    return morphed


@inline
def _add(a: k.Vec, b: k.Vec) -> k.Vec:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@inline
def _weighted(matrices: Floats, first: int | np.intp, weight: Lanes) -> k.Vec:
    x, y, z = simd.read(matrices, first), simd.read(matrices, first + 1), simd.read(matrices, first + 2)
    return weight * x, weight * y, weight * z


@inline
def _blend(mesh: Blocks, block: int, matrices: Floats) -> tuple[k.Vec, k.Vec, k.Vec, k.Vec]:
    """The columns of a block's eight blended matrices."""
    start = np.uintp(mesh.starts[block])
    first, weight = 16 * np.intp(mesh.slots[start]), simd.load8(mesh.weights, LANES * np.intp(start))
    x, y = _weighted(matrices, first, weight), _weighted(matrices, first + 4, weight)
    z, shift = _weighted(matrices, first + 8, weight), _weighted(matrices, first + 12, weight)
    for i in range(start + np.uintp(1), np.uintp(mesh.starts[block + 1])):
        first, weight = 16 * np.intp(mesh.slots[i]), simd.load8(mesh.weights, LANES * np.intp(i))
        x, y = _add(x, _weighted(matrices, first, weight)), _add(y, _weighted(matrices, first + 4, weight))
        z = _add(z, _weighted(matrices, first + 8, weight))
        shift = _add(shift, _weighted(matrices, first + 12, weight))
    return x, y, z, shift


@inline
def _turned(x: k.Vec, y: k.Vec, z: k.Vec, rest: Floats, first: int) -> k.Vec:
    a, b, c = simd.load8(rest, first), simd.load8(rest, first + LANES), simd.load8(rest, first + 2 * LANES)
    return x[0] * a + y[0] * b + z[0] * c, x[1] * a + y[1] * b + z[1] * c, x[2] * a + y[2] * b + z[2] * c


@inline
def _store_three(out: Floats, first: int, vectors: k.Vec) -> None:
    simd.store(out, first, vectors[0])
    simd.store(out, first + LANES, vectors[1])
    simd.store(out, first + 2 * LANES, vectors[2])


@inline
def _normalize(moved: Floats, block: int) -> None:
    """A block's normals, from a vector for each axis to unit normals in the order of its positions."""
    n = simd.load_quat(moved, _MOVED * block + _NORMALS)
    x, y, z, _ = k.scale4(n, 1 / simd.sqrt(k.dot(n[:3], n[:3]) + 1e-36))
    simd.store_quat(moved, _MOVED * block + _NORMALS, simd.transpose(x, y, z, z))


@routine
def _move(mesh: Blocks, first: int, end: int, rest: Floats, scratch: Scratch, points: Floats, normals: Floats) -> None:
    """Skin a tile into `scratch.moved`. Meanwhile the `points` and `normals` that it is bound for are fetched."""
    for i in range(end - first):
        for ahead in (3 * LANES * i, 3 * LANES * i + 12):
            simd.prefetch(points, ahead)
            simd.prefetch(normals, ahead)
        x, y, z, shift = _blend(mesh, first + i, scratch.palette)
        p, n = _add(shift, _turned(x, y, z, rest, _REST * i)), _turned(x, y, z, rest, _REST * i + 3 * LANES)
        simd.store_quat(scratch.moved, _MOVED * i, simd.transpose(p[0], p[1], p[2], p[2]))
        _store_three(scratch.moved, _MOVED * i + _NORMALS, n)
        if i >= _LAG:
            _normalize(scratch.moved, i - _LAG)
    for i in range(max(end - first - _LAG, 0), end - first):
        _normalize(scratch.moved, i)


@routine
def _mend_normals(mesh: Blocks, first: int, end: int, rest: Floats, scratch: Scratch) -> None:
    """Under uneven scale, normals need matrices of their own."""
    for i in range(end - first):
        x, y, z, _ = _blend(mesh, first + i, scratch.cofactors)
        _store_three(scratch.moved, _MOVED * i + _NORMALS, _turned(x, y, z, rest, _REST * i + 3 * LANES))
        _normalize(scratch.moved, i)


@inline
def _two(moved: Floats, places: Ints, vertex: int, part: int) -> Lanes:
    first, second = places[np.uintp(vertex)], places[np.uintp(vertex + 4)]
    return simd.join(simd.load4(moved, first + part), simd.load4(moved, second + part))


@inline
def _eight(moved: Floats, places: Ints, first: int, part: int) -> k.Vec:
    """The positions or normals of eight vertices from `first`, as they lie in the caller's buffer."""
    a, b = _two(moved, places, first, part), _two(moved, places, first + 1, part)
    packed: k.Vec = simd.triples(a, b, _two(moved, places, first + 2, part), _two(moved, places, first + 3, part))
    return packed


@routine
def _unsort(moved: Floats, places: Ints, points: Floats, normals: Floats) -> None:
    """A tile in the mesh's own order."""
    whole = len(places) // LANES * LANES
    for first in range(0, whole, LANES):
        p, n = _eight(moved, places, first, 0), _eight(moved, places, first, _NORMALS)
        _store_three(points, 3 * first, p)
        _store_three(normals, 3 * first, n)
    for vertex in range(whole, len(places)):
        simd.store3(points, 3 * vertex, simd.load4(moved, places[vertex]))
        simd.store3(normals, 3 * vertex, simd.load4(moved, places[vertex] + _NORMALS))


@kernel
def skin(
    mesh: Blocks,
    links: Links | None,
    scratch: Scratch,
    matrices: Floats,
    weights: Floats,
    places: Floats,
    points: Floats,
    normals: Floats,
    first: int,
    end: int,
) -> None:
    """Tiles `first` to `end` of the crowd, counted a character after another, into (character, vertex, 3).

    `weights` are the morphs', and are empty if the mesh has none; `places` are empty for model space.
    `links` are for dual quaternions. With None, Numba compiles no code for those.
    """
    size = len(scratch.moved)
    tiles, uneven = (len(mesh.rest) + size - 1) // size, False
    for job in range(first, end):
        character, start = job // tiles, job % tiles * size
        if start == 0 or job == first:
            for slot in range(len(mesh.joints)):
                joint = character * matrices.shape[1] + mesh.joints[slot]
                _multiply(_columns(matrices, joint), mesh.binds, slot, scratch.palette, slot)
            if len(places):
                _place(places[character, at.PLACE :], scratch.palette)
            if links is not None:
                split(links, scratch.palette, scratch.motions)
            uneven = _is_uneven(scratch.palette)
            if uneven:
                _for_normals(scratch.palette, scratch.cofactors)
        stop = min(start + size, len(mesh.rest))
        morphed = len(weights) > 0 and _morph(mesh, weights[character], start, stop, scratch.morphed)
        rest, own = scratch.morphed if morphed else mesh.rest[start:stop], slice(LANES * start, LANES * stop)
        _move(mesh, start, stop, rest, scratch, points[character][own], normals[character][own])
        if uneven:
            _mend_normals(mesh, start, stop, rest, scratch)
        if links is not None:
            dual_kernels.move(mesh, start, stop, scratch)
        _unsort(scratch.moved, mesh.places[own], points[character][own], normals[character][own])
