"""Arithmetic on pose rows, eight joints at a time. A row's place in its array is given as a flat index."""

import numpy as np

from supple.graph import clock_kernels as clocks
from supple.graph import layout as at
from supple.graph.layout import BLOCK, Poses, Records
from supple.maths import kernels as k
from supple.maths import simd
from supple.maths.arrays import LANES, Floats
from supple.maths.jit import inline, routine

_TURNS = 4 * LANES  # the part of a block that holds rotations


@inline
def _joint_end(poses: Poses) -> int:
    return (len(poses.parents) + LANES - 1) // LANES * BLOCK


@inline
def _unit(q: k.Quat) -> k.Quat:
    return k.scale4(q, 1 / simd.sqrt(k.dot4(q, q) + 1e-30))


@inline
def _toward(q: k.Quat, near: k.Quat, weight: k.Real) -> k.Quat:
    """`near` plus `weight` of whichever of `q` and `-q` is on its side."""
    return k.add_scaled4(near, q, simd.copysign(weight, k.dot4(q, near)))


@routine
def evaluate(poses: Poses, ops: Records, rows: Floats, totals: Floats) -> None:
    """The pose that `ops` make, into `rows[0]`; its quaternions may have any length. `totals` (depth, 1) is scratch."""
    width, end, top = rows.shape[1], _joint_end(poses), 0
    totals[0, 0] = 0
    for op in ops:
        weight = np.float32(op["weight"])
        if op["kind"] == at.SAMPLE:
            row, share, _ = clocks.frame_at(poses.entries[op["index"]], op["end"])
            _add_frames(poses.table, row * width, np.float32(share), weight, rows, top * width, end, totals[top, 0] > 0)
            totals[top, 0] += weight
        elif op["kind"] == at.OPEN:
            top += 1
            totals[top, 0] = 0
        else:
            top -= 1
            total = np.float32(totals[top + 1, 0])
            if total > 0:
                started = totals[top, 0] > 0
                if not started:
                    for i in range(0, width, LANES):
                        simd.store(rows, top * width + i, simd.splat8(0))
                _lay(poses, op["kind"], op["index"], weight * total, k.ONE / total, rows, top * width, end)
                if op["kind"] == at.CLOSE or not started:
                    totals[top, 0] += weight * total
                elif op["kind"] == at.OVERRIDE:  # it also fills what a base that is fading in leaves empty
                    totals[top, 0] += weight * total * (1 - totals[top, 0])


@inline
def _add_frames(
    table: Floats, row: int, share: k.Real, weight: k.Real, rows: Floats, to: int, end: int, adds: bool
) -> None:
    """`weight` of the pose that is a `share` of the way from one row of the table to the next."""
    width, early, late = rows.shape[1], simd.splat8(weight * (k.ONE - share)), simd.splat8(weight * share)
    for block in range(0, end, BLOCK):
        q = k.add_scaled4(
            k.scale4(simd.load_quat(table, row + block), early), simd.load_quat(table, row + width + block), late
        )
        simd.store_quat(rows, to + block, _toward(q, simd.load_quat(rows, to + block), simd.splat8(1)) if adds else q)
        for i in range(block + _TURNS, block + BLOCK, LANES):
            mixed = simd.load8(table, row + i) * early + simd.load8(table, row + width + i) * late
            simd.store(rows, to + i, mixed + simd.load8(rows, to + i) if adds else mixed)
    for i in range(end, width, LANES):
        mixed = simd.load8(table, row + i) * early + simd.load8(table, row + width + i) * late
        simd.store(rows, to + i, mixed + simd.load8(rows, to + i) if adds else mixed)


@inline
def _lay(poses: Poses, kind: int, mask: int, weight: k.Real, scale: k.Real, rows: Floats, to: int, end: int) -> None:
    """The row after `to`, times `scale`, onto that at `to`: by `weight`, and unless it is to CLOSE, through a mask."""
    width, lane = rows.shape[1], mask * poses.masks.shape[1]
    start = 0
    while start < width:
        amount = simd.splat8(weight) if kind == at.CLOSE else simd.load8(poses.masks, lane) * weight
        kept, numbers, stop = 1 - amount if kind == at.OVERRIDE else simd.splat8(1), start, start + LANES
        if start < end:
            below, above = simd.load_quat(rows, to + start), simd.load_quat(rows, to + width + start)
            if kind == at.ADD:
                zero = simd.splat8(0)
                below = k.multiply(below, _unit(_toward(_unit(above), (zero, zero, zero, 1.000001 - amount), amount)))
            else:  # nothing is normalised on the way, so that a layer of no weight is the same as none
                below = k.add_scaled4(k.scale4(below, kept), above, simd.copysign(amount * scale, k.dot4(above, below)))
            simd.store_quat(rows, to + start, below)
            numbers, stop = start + _TURNS, start + BLOCK
        for i in range(to + numbers, to + stop, LANES):
            simd.store(rows, i, simd.load8(rows, i) * kept + simd.load8(rows, i + width) * (amount * scale))
        start, lane = stop, lane + LANES


@routine
def subtract(poses: Poses, rows: Floats, other: int) -> None:
    """Make `rows[other]` the offset that takes `rows[0]` to it. A turn is kept as its axis times tan(angle / 4)."""
    width, end = rows.shape[1], _joint_end(poses)
    for i in range(0, width, LANES):
        to = other * width + i
        if i >= end or i % BLOCK >= _TURNS:
            simd.store(rows, to, simd.load8(rows, to) - simd.load8(rows, i))
        elif i % BLOCK == 0:
            turn = _unit(k.multiply(simd.load_quat(rows, to), k.inverse(simd.load_quat(rows, i))))
            x, y, z, _ = k.scale4(turn, 1 / (turn[3] + simd.copysign(simd.splat8(1), turn[3])))
            simd.store_quat(rows, to, (x, y, z, simd.splat8(0)))


@routine
def displace(poses: Poses, rows: Floats, offset: Floats) -> None:
    """Add an offset to `rows[0]`."""
    end = _joint_end(poses)
    for i in range(0, len(offset), LANES):
        if i >= end or i % BLOCK >= _TURNS:
            simd.store(rows, i, simd.load8(rows, i) + simd.load8(offset, i))
        elif i % BLOCK == 0:
            p = simd.load_quat(offset, i)
            simd.store_quat(
                rows, i, k.multiply((p[0] * 2, p[1] * 2, p[2] * 2, 1 - k.dot4(p, p)), simd.load_quat(rows, i))
            )


@inline
def _load3(row: Floats, first: int) -> k.Vec:
    return simd.load8(row, first), simd.load8(row, first + LANES), simd.load8(row, first + 2 * LANES)


@inline
def _through(parent: k.Quat, local: Floats, first: int) -> simd.Lanes:
    """The first three columns of a parent's matrix, times one column of a local matrix."""
    x, y, z = simd.read(local, first), simd.read(local, first + 4 * LANES), simd.read(local, first + 8 * LANES)
    return parent[0] * x + parent[1] * y + parent[2] * z


@routine
def to_matrices(poses: Poses, row: Floats, local: Floats, out: Floats) -> None:
    """A pose's model matrices, into `out` (joint, column, row). `local` is scratch, flat."""
    for block in range(_joint_end(poses) // BLOCK):
        first = block * BLOCK
        rows = k.matrix_rows(_load3(row, first + _TURNS), simd.load_quat(row, first), _load3(row, first + 7 * LANES))
        simd.store_quat(local, block * 12 * LANES, rows[0])
        simd.store_quat(local, (block * 12 + 4) * LANES, rows[1])
        simd.store_quat(local, (block * 12 + 8) * LANES, rows[2])
    none = simd.pack4(1, 0, 0, 0), simd.pack4(0, 1, 0, 0), simd.pack4(0, 0, 1, 0), simd.pack4(0, 0, 0, 1)
    last = none
    for joint in range(len(poses.parents)):
        parent = poses.parents[joint]
        if parent < 0:
            last = none
        elif parent != joint - 1:  # most joints follow their parents, whose matrices are then still in registers
            last = (
                simd.load4(out, 16 * parent),
                simd.load4(out, 16 * parent + 4),
                simd.load4(out, 16 * parent + 8),
                simd.load4(out, 16 * parent + 12),
            )
        first = (joint >> 3) * 12 * LANES + (joint & 7)
        last = (
            _through(last, local, first),
            _through(last, local, first + LANES),
            _through(last, local, first + 2 * LANES),
            _through(last, local, first + 3 * LANES) + last[3],
        )
        simd.store(out, 16 * joint, simd.join(last[0], last[1]))
        simd.store(out, 16 * joint + 8, simd.join(last[2], last[3]))


@inline
def to_arrays(
    poses: Poses, row: Floats, translations: Floats, rotations: Floats, scales: Floats, weights: Floats
) -> None:
    """A pose row as one character's arrays of a `Pose`."""
    end = _joint_end(poses)
    for block in range(0, end, BLOCK):
        simd.store_quat(row, block, _unit(simd.load_quat(row, block)))
    for joint in range(len(poses.parents)):
        first = (joint >> 3) * BLOCK + (joint & 7)
        for i in range(4):
            rotations[joint, i] = row[first + i * LANES]
        for i in range(3):
            translations[joint, i], scales[joint, i] = row[first + (4 + i) * LANES], row[first + (7 + i) * LANES]
    for morph in range(len(weights)):
        weights[morph] = row[end + morph]


@inline
def from_arrays(poses: Poses, translations: Floats, rotations: Floats, scales: Floats, row: Floats) -> None:
    """One character's joints, from the arrays of a `Pose` into a pose row."""
    for joint in range(len(poses.parents)):
        first = (joint >> 3) * BLOCK + (joint & 7)
        for i in range(4):
            row[first + i * LANES] = rotations[joint, i]
        for i in range(3):
            row[first + (4 + i) * LANES], row[first + (7 + i) * LANES] = translations[joint, i], scales[joint, i]
