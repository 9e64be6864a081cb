"""Sampling of a `KeyTable`, by glTF's rules."""

from typing import TypeAlias

import numpy as np

from supple.maths import kernels as k
from supple.maths import simd
from supple.maths.arrays import LANES, Floats, Ints
from supple.maths.jit import inline, kernel
from supple.maths.simd import Lanes

_STEP, _CUBIC = 0, 2
_SLERP_TERMS = 7

# Where the two keys begin among the values, the share of the way between them, and the seconds between them.
_Span: TypeAlias = tuple[int, int, k.Real, k.Real]


@inline
def _span(block: Ints, key_times: Floats, time: float, components: int) -> _Span:
    first, last = block[0], block[0] + block[1] - 1
    # Evenly spaced keys are found at the first guess, and others by halving.
    guess = (time - key_times[first]) / max(key_times[last] - key_times[first], 1e-30) * (last - first)
    low = first + int(min(max(guess, 0.0), last - first))
    high = min(low + 1, last)
    if not key_times[low] <= time < key_times[high]:
        low, high = first, last
        if time < key_times[first]:
            high = first
        elif time >= key_times[last]:
            low = last
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if key_times[middle] <= time else (low, middle)
    seconds = key_times[high] - key_times[low]
    share = (time - key_times[low]) / seconds if high > low and block[5] != _STEP else 0.0
    stride = block[4] * components * (3 if block[5] == _CUBIC else 1)
    return block[2] + (low - first) * stride, block[2] + (high - first) * stride, np.float32(share), np.float32(seconds)


@inline
def _hermite(values: Floats, span: _Span, offset: int, part: int) -> Lanes:
    """`part` is the distance from a value to its arriving tangent, and from that to the leaving one."""
    before, after, share, seconds = span[0] + offset, span[1] + offset, span[2], span[3]
    start, end = simd.load8(values, before), simd.load8(values, after)
    leaving, arriving = simd.load8(values, before + 2 * part), simd.load8(values, after + part)
    bulge = (leaving * (1 - share) - arriving * share) * (seconds * share * (1 - share))
    return start + (end - start) * (share * share * (3 - 2 * share)) + bulge


@inline
def _load(values: Floats, at: int, lanes: int) -> k.Quat:
    return (
        simd.load8(values, at),
        simd.load8(values, at + lanes),
        simd.load8(values, at + 2 * lanes),
        simd.load8(values, at + 3 * lanes),
    )


@inline
def _sine_ratio(share: k.Real, cosine: Lanes) -> Lanes:
    """sin(share a) / sin(a), as a series in cos(a) - 1. Good to float32 up to 45 degrees."""
    total = simd.splat8(1)
    for i in range(_SLERP_TERMS, 0, -1):
        total = 1 + total * (cosine - 1) * ((share * share - np.float32(i * i)) * np.float32(1 / (i * (2 * i + 1))))
    return total * share


@inline
def _slerp(a: k.Quat, b: k.Quat, share: k.Real) -> k.Quat:
    """From the nearer end to the midpoint, which halves the angle that the series must cover."""
    cosine = k.dot4(a, b)
    sign = simd.copysign(simd.splat8(1), cosine)
    half_cosine = simd.sqrt((1 + cosine * sign) * 0.5)
    along = k.TWO * min(share, k.ONE - share)
    middle = _sine_ratio(along, half_cosine) / (half_cosine * 2)
    near = _sine_ratio(k.ONE - along, half_cosine) + middle
    weight_a, weight_b = (near, middle) if share <= 0.5 else (middle, near)
    return k.add_scaled4(k.scale4(a, weight_a), b, weight_b * sign)


@inline
def _cubic_rotation(values: Floats, span: _Span, offset: int, lanes: int) -> k.Quat:
    q = (
        _hermite(values, span, offset, 4 * lanes),
        _hermite(values, span, offset + lanes, 4 * lanes),
        _hermite(values, span, offset + 2 * lanes, 4 * lanes),
        _hermite(values, span, offset + 3 * lanes, 4 * lanes),
    )
    # Between keys of opposite sign the curve can pass through zero; a trace of the earlier key decides there.
    q = k.add_scaled4(q, _load(values, span[0] + offset, lanes), 1e-12)
    return k.scale4(q, 1 / simd.sqrt(k.dot4(q, q)))


@kernel
def sample_rotations(
    blocks: Ints, key_times: Floats, values: Floats, columns: Ints, times: Floats, rest: Floats, out: Floats
) -> None:
    for row in range(len(times)):
        origin = row * len(rest)
        for column in range(0, len(rest), 4):
            simd.store(out, origin + column, simd.load4(rest, column))
        for b in range(len(blocks)):
            span = _span(blocks[b], key_times, times[row], 4)
            first_lane, lanes = blocks[b, 3], blocks[b, 4]
            for offset in range(0, lanes, LANES):
                if blocks[b, 5] == _CUBIC:
                    q = _cubic_rotation(values, span, offset, lanes)
                else:
                    q = _load(values, span[0] + offset, lanes)
                    if span[2] > 0:
                        q = _slerp(q, _load(values, span[1] + offset, lanes), span[2])
                pairs = simd.transpose(*q)
                for i in range(4):
                    if offset + i < lanes:
                        simd.store(out, origin + columns[first_lane + offset + i], simd.low(pairs[i]))
                    if offset + i + 4 < lanes:
                        simd.store(out, origin + columns[first_lane + offset + i + 4], simd.high(pairs[i]))


@kernel
def sample_numbers(
    blocks: Ints, key_times: Floats, values: Floats, columns: Ints, times: Floats, rest: Floats, out: Floats
) -> None:
    for row in range(len(times)):
        for column in range(len(rest)):
            out[row, column] = rest[column]
        for b in range(len(blocks)):
            span = _span(blocks[b], key_times, times[row], 1)
            first_lane, lanes = blocks[b, 3], blocks[b, 4]
            for offset in range(0, lanes, LANES):
                if blocks[b, 5] == _CUBIC:
                    numbers = _hermite(values, span, offset, lanes)
                else:
                    start = simd.load8(values, span[0] + offset)
                    numbers = start + (simd.load8(values, span[1] + offset) - start) * span[2]
                for i in range(min(LANES, lanes - offset)):
                    out[row, columns[first_lane + offset + i]] = simd.lane(numbers, i)
