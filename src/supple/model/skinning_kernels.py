"""Morphing and linear blend skinning."""

import numpy as np

from supple.maths import simd
from supple.maths.arrays import Floats, Ints
from supple.maths.jit import kernel


@kernel
def morph(base: Floats, targets: Floats, amounts: Floats, out: Floats) -> None:
    """`base` (n,) plus `amounts` (pose, target) of `targets` (target, n), into `out` (pose, n)."""
    for pose in range(len(out)):
        row = out[pose]
        for i in range(len(base)):
            row[i] = base[i]
        for target in range(len(targets)):
            amount, shift = amounts[pose, target], targets[target]
            if amount != 0:
                for i in range(len(base)):
                    row[i] += amount * shift[i]


@kernel
def skin(
    columns: Floats,
    slots: Ints,
    weights: Floats,
    points: Floats,
    normals: Floats,
    out_points: Floats,
    out_normals: Floats,
) -> None:
    """A point goes through the low four lanes of `columns` (pose, slot, 4, 8) as its normal goes through the high.

    `points` and `normals` are (pose, vertex, 3), or (1, vertex, 3) where all poses share them.
    """
    for pose in range(len(columns)):
        palette = columns[pose]
        own_points, own_normals = points[min(pose, len(points) - 1)], normals[min(pose, len(normals) - 1)]
        for vertex in range(len(slots)):
            x = y = z = shift = simd.splat8(0)
            for i in range(slots.shape[1]):
                at, weight = 32 * np.intp(slots[vertex, i]), weights[vertex, i]
                x += simd.load8(palette, at) * weight
                y += simd.load8(palette, at + 8) * weight
                z += simd.load8(palette, at + 16) * weight
                shift += simd.load8(palette, at + 24) * weight
            p, n = own_points[vertex], own_normals[vertex]
            moved = x * simd.halves(p[0], n[0]) + y * simd.halves(p[1], n[1]) + z * simd.halves(p[2], n[2]) + shift
            squares = simd.high(moved * moved)
            size = np.sqrt(simd.lane(squares, 0) + simd.lane(squares, 1) + simd.lane(squares, 2))
            to = 3 * (pose * len(slots) + vertex)
            simd.store3(out_points, to, simd.low(moved))
            simd.store3(out_normals, to, simd.high(moved) / max(size, np.float32(1e-30)))
