"""The rigid phase of dual-quaternion skinning for a crowd, eight vertices at a time; see `model.dual`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from supple.maths import kernels as k
from supple.maths import simd
from supple.maths.arrays import LANES, Floats
from supple.maths.jit import inline, routine
from supple.model.dual_kernels import moved, turned

if TYPE_CHECKING:
    from supple.graph.skinning import Blocks, Scratch


@inline
def _quaternion(motions: Floats, first: int | np.intp) -> k.Quat:
    x, y = simd.read(motions, first), simd.read(motions, first + 1)
    return x, y, simd.read(motions, first + 2), simd.read(motions, first + 3)


@inline
def _blend(mesh: Blocks, block: int, motions: Floats) -> tuple[k.Quat, k.Quat]:
    """A block's eight motions. `q` and `-q` are one rotation, so each is taken on the side of its lane's heaviest."""
    start, end, zero = np.intp(mesh.starts[block]), np.intp(mesh.starts[block + 1]), simd.splat8(0)
    lead = real = dual = zero, zero, zero, zero
    for i in range(start, end):
        q = _quaternion(motions, 8 * np.intp(mesh.slots[np.uintp(i)]))
        lead = k.add_scaled4(lead, q, simd.load8(mesh.leads, LANES * i))
    for i in range(start, end):
        first = 8 * np.intp(mesh.slots[np.uintp(i)])
        q = _quaternion(motions, first)
        weight = simd.copysign(simd.load8(mesh.weights, LANES * i), k.dot4(lead, q))
        real, dual = k.add_scaled4(real, q, weight), k.add_scaled4(dual, _quaternion(motions, first + 4), weight)
    return real, dual


@inline
def _load(vertices: Floats, first: int) -> k.Vec:
    a, b, c, d = simd.load_quat(vertices, first)
    x, y, z, _ = simd.transpose(a, b, c, d)
    return x, y, z


@inline
def _store(vertices: Floats, first: int, v: k.Vec) -> None:
    simd.store_quat(vertices, first, simd.transpose(v[0], v[1], v[2], v[2]))


@routine
def move(mesh: Blocks, first: int, end: int, scratch: Scratch) -> None:
    """Turn and shift the tile in `scratch.moved`, which has been stretched."""
    for i in range(end - first):
        q, dual = _blend(mesh, first + i, scratch.motions)
        per_square, points, normals = 1 / k.dot4(q, q), 8 * LANES * i, 8 * LANES * i + 4 * LANES
        _store(scratch.moved, points, moved(q, dual, per_square, _load(scratch.moved, points)))
        _store(scratch.moved, normals, turned(q, per_square, _load(scratch.moved, normals)))
