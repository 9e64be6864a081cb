"""The three bitstreams of KHR_meshopt_compression.

Unlike other kernels, these are given a file's bytes unchecked, so every read of `data` is held against its length. Each
returns the place at which it stopped, which for a sound stream is the end of `data`.
"""

import numpy as np

from supple.maths.arrays import Ints
from supple.maths.jit import inline, kernel, routine

_GROUP = 16  # elements whose deltas have the same number of bits
_RECENT = 16  # edges, and vertices, that a triangle can refer back to
_WORD = 0xFFFFFFFF
_NARROW, _WIDE, _ZEROS, _LITERAL = range(4)  # how version 1 stores one byte of a block's elements
_BYTES, _PAIRS, _XOR = range(3)  # how it takes the difference between two elements
_NEW, _STEP_DOWN, _STEP_UP, _SPELLED = 0, 13, 14, 15  # a corner's code; any other is that of a recent vertex


@inline
def _wide(value: int) -> int:
    """Numba's own `int` leaves a number unsigned, and then makes a float of its sum with a signed one."""
    return np.int64(value)  # type: ignore[return-value]


@inline
def _byte(data: Ints, at: int) -> int:
    """The only read of a stream. Beyond the end it is zero, and the place that is returned gives that away."""
    return _wide(data[at]) if at < len(data) else 0


@inline
def _signed(zigzag: int) -> int:
    return (zigzag >> 1) ^ -(zigzag & 1)


@inline
def _varint(data: Ints, at: int) -> tuple[int, int]:
    """Where a number of up to five 7-bit digits ends, and its value."""
    value = 0
    for shift in range(0, 35, 7):
        digit = _byte(data, at)
        at, value = at + 1, value | (digit & 127) << shift
        if digit < 128:
            break
    return at, value & _WORD


@inline
def _group(data: Ints, at: int, bits: int, out: Ints, first: int, column: int) -> int:
    """One byte of each of 16 elements. A delta too large for its `bits` is all ones there, and follows in full."""
    escape, spill = (1 << bits) - 1, at + 2 * bits
    for i in range(_GROUP):
        shift = i & 7 if bits == 1 else 8 - bits - (i * bits & 7)
        delta = _byte(data, at + (i * bits >> 3)) >> shift & escape
        if delta == escape and 0 < bits < 8:
            delta, spill = _byte(data, spill), spill + 1
        if first + i < len(out):
            out[first + i, column] = delta
    return spill


@routine
def _column(data: Ints, at: int, version: int, control: int, out: Ints, first: int, count: int, column: int) -> int:
    """One byte of each of a block's `count` elements."""
    if control >= _ZEROS:
        for i in range(count):
            out[first + i, column] = _byte(data, at + i) if control == _LITERAL else 0
        return at + count * (control == _LITERAL)
    groups, header = (count + _GROUP - 1) // _GROUP, at
    at += (groups + 3) // 4
    for group in range(groups):
        code = _byte(data, header + group // 4) >> 2 * (group & 3) & 3
        rung = code + (code > 0 if version == 0 else control == _WIDE)  # on the ladder 0, 1, 2, 4, 8
        at = _group(data, at, 1 << rung >> 1, out, first + group * _GROUP, column)
    return at


@kernel
def deltas(data: Ints, version: int, out: Ints) -> int:
    """Fill `out` (element, byte) with the differences between elements. It has 4 to 256 columns, in fours."""
    at, stride = 0, out.shape[1]
    block = min(8192 // stride & -_GROUP, 256)
    for first in range(0, len(out), block):
        controls = at
        at += version * stride // 4
        for column in range(stride):
            control = _byte(data, controls + column // 4) >> 2 * (column & 3) & 3 if version else _NARROW
            at = _column(data, at, version, control, out, first, min(block, len(out) - first), column)
        if at > len(data):
            break
    return at


@inline
def _summed(before: int, delta: int, bits: int) -> int:
    """Two words added as lanes of so many `bits`, each with a delta of its own."""
    total, mask = 0, (1 << bits) - 1
    for shift in range(0, 32, bits):
        total |= ((before >> shift) + _signed(delta >> shift & mask) & mask) << shift
    return total


@kernel
def accumulate(baseline: Ints, modes: Ints, words: Ints) -> None:
    """Turn the differences in `words` (element, channel) into values, from a `baseline` and `modes` (channel,)."""
    for channel in range(words.shape[1]):
        value, mode, turn = _wide(baseline[channel]), _wide(modes[channel]) & 15, _wide(modes[channel]) >> 4
        for i in range(len(words)):
            delta = _wide(words[i, channel])
            if mode == _XOR:
                value ^= (delta >> turn | delta << 32 - turn) & _WORD
            else:
                value = _summed(value, delta, 8) if mode == _BYTES else _summed(value, delta, 16)
            words[i, channel] = value


@inline
def _push_edge(edges: Ints, count: int, a: int, b: int) -> int:
    edges[count % _RECENT, 0], edges[count % _RECENT, 1] = a, b
    return count + 1


@kernel
def triangles(data: Ints, version: int, table: Ints, edges: Ints, vertices: Ints, out: Ints) -> int:
    """Fill `out` (triangle, 3). `table` (16,) ends the stream; `edges` (16, 2) and `vertices` (16,) are rings."""
    at, fresh, last, edge_count, vertex_count = len(out), 0, 0, 0, 0
    for t in range(len(out)):
        code = _byte(data, t)
        shares_edge = code < 0xF0
        if shares_edge:
            edge = (edge_count - 1 - (code >> 4)) % _RECENT
            out[t, 0], out[t, 1], corners = edges[edge, 0], edges[edge, 1], code & 15
        elif code < 0xFE:
            corners = _wide(table[code & 15])
        else:
            corners, at = _byte(data, at), at + 1
            fresh = fresh if corners else 0
            corners |= _SPELLED << 8 if code == 0xFF else 0
        newest = vertex_count - shares_edge  # all corners look back from the same place
        added = 0
        for corner in range(2 * shares_edge, 3):
            kind = corners >> 8 - 4 * corner & 15
            if kind == _NEW:
                out[t, corner], fresh = fresh, fresh + 1
            elif kind == _SPELLED:
                at, delta = _varint(data, at)
                out[t, corner] = last = last + _signed(delta) & _WORD
            elif kind >= _STEP_DOWN and shares_edge and version:
                out[t, corner] = last = last + (1 if kind == _STEP_UP else -1) & _WORD
            else:
                out[t, corner] = vertices[(newest - kind) % _RECENT]
                continue
            added |= 1 << corner
        for corner in range(3):
            if added >> corner & 1:
                vertices[vertex_count % _RECENT], vertex_count = out[t, corner], vertex_count + 1
        for corner in range(_wide(shares_edge), 3):
            edge_count = _push_edge(edges, edge_count, out[t, (corner + 1) % 3], out[t, corner])
    return at


@kernel
def sequence(data: Ints, out: Ints) -> int:
    """Fill `out` (index,). Each is a step from the last of one of two runs."""
    at, even, odd = 0, 0, 0
    for i in range(len(out)):
        at, code = _varint(data, at)
        if code & 1:
            out[i] = odd = odd + _signed(code >> 1) & _WORD
        else:
            out[i] = even = even + _signed(code >> 1) & _WORD
    return at
