"""Forward kinematics.

Local arrays are (pose, joint, n), or (1, joint, n) where all poses share them.
"""

from supple.maths import kernels as k
from supple.maths import simd
from supple.maths.arrays import LANES, Floats, Ints
from supple.maths.jit import inline, kernel
from supple.maths.simd import Lanes


@inline
def _row(array: Floats, pose: int) -> int:
    return min(pose, len(array) - 1)


@inline
def _across(array: Floats, first: int, joint: int) -> k.Quat:
    """One joint's components in eight poses from `first`, a lane for each pose; the last pose fills spare lanes."""
    if len(array) == 1:
        shared = array[0, joint]
        return simd.splat8(shared[0]), simd.splat8(shared[1]), simd.splat8(shared[2]), simd.splat8(shared[-1])
    columns: k.Quat = simd.transpose(
        _pair(array, first, joint), _pair(array, first + 1, joint), _pair(array, first + 2, joint),
        _pair(array, first + 3, joint),
    )  # fmt: skip
    return columns


@inline
def _pair(array: Floats, pose: int, joint: int) -> Lanes:
    a, b = array[_row(array, pose), joint], array[_row(array, pose + 4), joint]
    return simd.join(simd.pack4(a[0], a[1], a[2], a[-1]), simd.pack4(b[0], b[1], b[2], b[-1]))


@inline
def _times(scratch: Floats, at: int, rows: tuple[k.Quat, k.Quat, k.Quat]) -> k.Quat:
    """A row of the parent's matrix, kept in `scratch` from `at`, times the local matrix."""
    x, y, z, w = _load_row(scratch, at)
    out = k.add_scaled4(k.add_scaled4(k.scale4(rows[0], x), rows[1], y), rows[2], z)
    return out[0], out[1], out[2], out[3] + w


@inline
def _load_row(scratch: Floats, at: int) -> k.Quat:
    return (
        simd.load8(scratch, at),
        simd.load8(scratch, at + LANES),
        simd.load8(scratch, at + 2 * LANES),
        simd.load8(scratch, at + 3 * LANES),
    )


@inline
def _store_row(scratch: Floats, at: int, row: k.Quat) -> None:
    simd.store(scratch, at, row[0])
    simd.store(scratch, at + LANES, row[1])
    simd.store(scratch, at + 2 * LANES, row[2])
    simd.store(scratch, at + 3 * LANES, row[3])


@kernel
def _solve(parents: Ints, translations: Floats, rotations: Floats, scales: Floats, first: int, scratch: Floats) -> None:
    """Model matrices of eight poses from `first`, into `scratch` (joint, 12, lane): three rows of four."""
    for joint in range(len(parents)):
        rows = k.matrix_rows(
            _across(translations, first, joint)[:3], _across(rotations, first, joint), _across(scales, first, joint)[:3]
        )
        if parents[joint] >= 0:
            at = parents[joint] * 12 * LANES
            rows = (
                _times(scratch, at, rows),
                _times(scratch, at + 4 * LANES, rows),
                _times(scratch, at + 8 * LANES, rows),
            )
        _store_row(scratch, joint * 12 * LANES, rows[0])
        _store_row(scratch, (joint * 12 + 4) * LANES, rows[1])
        _store_row(scratch, (joint * 12 + 8) * LANES, rows[2])


@kernel
def positions(
    parents: Ints, translations: Floats, rotations: Floats, scales: Floats, scratch: Floats, out: Floats
) -> None:
    """Model-space positions into `out` (pose, joint, 3)."""
    for first in range(0, len(out), LANES):
        _solve(parents, translations, rotations, scales, first, scratch)
        for lane in range(min(LANES, len(out) - first)):
            for joint in range(len(parents)):
                for axis in range(3):
                    out[first + lane, joint, axis] = scratch[joint, 4 * axis + 3, lane]


@kernel
def matrices(
    parents: Ints, translations: Floats, rotations: Floats, scales: Floats, scratch: Floats, out: Floats
) -> None:
    """Model-space matrices into `out` (pose, joint, 4, 4)."""
    bottom, last = simd.pack4(0, 0, 0, 1), len(out) - 1
    for first in range(0, len(out), LANES):
        _solve(parents, translations, rotations, scales, first, scratch)
        for joint in range(len(parents)):
            at = joint * 12 * LANES
            xs = simd.transpose(*_load_row(scratch, at))
            ys = simd.transpose(*_load_row(scratch, at + 4 * LANES))
            zs = simd.transpose(*_load_row(scratch, at + 8 * LANES))
            for lane in range(4):  # spare lanes hold the last pose, and write it again
                to = 16 * (min(first + lane, last) * len(parents) + joint)
                simd.store(out, to, simd.join(simd.low(xs[lane]), simd.low(ys[lane])))
                simd.store(out, to + 8, simd.join(simd.low(zs[lane]), bottom))
                to = 16 * (min(first + lane + 4, last) * len(parents) + joint)
                simd.store(out, to, simd.join(simd.high(xs[lane]), simd.high(ys[lane])))
                simd.store(out, to + 8, simd.join(simd.high(zs[lane]), bottom))


@kernel
def orientations(parents: Ints, signs: Floats, rotations: Floats, out: Floats) -> None:
    """Model-space rotations into `out` (pose, joint, 4)."""
    for pose in range(len(out)):
        local = rotations[_row(rotations, pose)]
        for joint in range(len(parents)):
            x, y, z, w = k.unit4(k.quat(local[joint]))
            turn = x * signs[joint, 0], y * signs[joint, 1], z * signs[joint, 2], w
            if parents[joint] >= 0:
                turn = k.multiply(k.quat(out[pose, parents[joint]]), turn)
            k.put(out[pose, joint], turn)
