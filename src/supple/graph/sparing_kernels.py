"""Posing some characters only, after all have stepped. `rows` say which; other arrays have a row for each of those."""

from supple.graph import blend_kernels as blends
from supple.graph import layout as at
from supple.graph.fetch_kernels import fetch
from supple.graph.layout import Crowd, Poses, Records, Scratch
from supple.graph.step_kernels import _draw, _shown
from supple.maths import simd
from supple.maths.arrays import LANES, Bools, Floats, Ints
from supple.maths.jit import kernel

_AHEAD = 2  # characters


@kernel
def show(poses: Poses, crowd: Crowd, scratch: Scratch, rows: Ints) -> None:
    """Their matrices as of the last step."""
    for character in rows:
        _shown(poses, crowd, scratch, character)
        _draw(poses, crowd, scratch, character)
    simd.fence(crowd.matrices)


@kernel
def exhibit(poses: Poses, crowd: Crowd, scratch: Scratch, rows: Ints, anew: Bools, out: Floats) -> None:
    """Their matrices, into `out`, which begins on a cache line: worked out `anew`, or else as they stand."""
    for i, character in enumerate(rows):
        fetch(crowd.state, rows, i + _AHEAD)
        fetch(crowd.ops, rows, i + _AHEAD)
        if anew[i]:
            _shown(poses, crowd, scratch, character)
            blends.to_matrices(poses, scratch.rows[0], scratch.local, scratch.matrices)
        source, target = scratch.matrices if anew[i] else crowd.matrices[character], out[i]
        for j in range(0, target.size, LANES):
            simd.stream(target, j, simd.load8(source, j))
    simd.fence(out)


@kernel
def pose(poses: Poses, crowd: Crowd, scratch: Scratch, rows: Ints, t: Floats, q: Floats, s: Floats, w: Floats) -> None:
    """Their poses as of the last step, into the arrays of a `Pose`."""
    for i, character in enumerate(rows):
        _shown(poses, crowd, scratch, character)
        blends.to_arrays(poses, scratch.rows[0], t[i], q[i], s[i], w[i])


@kernel
def draw(poses: Poses, crowd: Crowd, scratch: Scratch, rows: Ints, t: Floats, q: Floats, s: Floats) -> None:
    """Their matrices, from the arrays of a `Pose`."""
    for i, character in enumerate(rows):
        blends.from_arrays(poses, t[i], q[i], s[i], scratch.rows[0])
        _draw(poses, crowd, scratch, character)
    simd.fence(crowd.matrices)


@kernel
def leading(entries: Records, state: Floats, ops: Records, rows: Ints, found: Ints, times: Floats) -> None:
    """The entry with most weight in each one's pose, overlays aside, and the time within it; -1 if there is none."""
    for i, character in enumerate(rows):
        turn, most = int(state[character, at.TICK]) & 1, -1.0
        found[i], times[i] = -1, 0.0
        for op in ops[character, turn, : int(state[character, at.OP_COUNTS + turn])]:
            if op["kind"] == at.SAMPLE and op["progress"] >= 0 and op["share"] > most:
                entry, most = entries[op["index"]], op["share"]
                time = op["end"] % entry["duration"] if entry["loops"] and entry["duration"] > 0 else op["end"]
                found[i], times[i] = op["index"], min(max(time, 0.0), entry["duration"])
