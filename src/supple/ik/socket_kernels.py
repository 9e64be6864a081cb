"""Joint limits without trigonometry, for the two-bone solver.

A joint's local rotation is restated as a turn from the middle of its range: a twist about +X, then a swing. The oval of
its swing is drawn in sines of half angles, which puts it just inside the limit's own oval, touching at the four ends.
"""

import math
from typing import NamedTuple

from supple.maths import kernels as k
from supple.maths.jit import inline
from supple.maths.kernels import Quat, Vec

TINY = 1e-24
NARROWEST = 1e-9  # a swing of none

_SWIVELS = 6
_WEAK_TWIST = 0.15  # a swivel that twists the joint less than this for its size is a poor way to twist it


class Socket(NamedTuple):
    """The limit of a joint whose turn from mid-range is `before * rotation * after`. All angles are halved."""

    before: Quat
    after: Quat
    twist_sine: float
    twist_cosine: float
    swing_y: float  # the sine of the most swing about +Y
    swing_z: float


@inline
def normalized(q: Quat) -> Quat:
    """At unit length, with w not below zero."""
    size = k.dot4(q, q)
    return k.scale4(q, math.copysign(1 / math.sqrt(size), q[3])) if size > TINY else (0.0, 0.0, 0.0, 1.0)


@inline
def centred(socket: Socket, rotation: Quat) -> Quat:
    """The turn from mid-range of a local `rotation`, with w not below zero."""
    turn = k.multiply(k.multiply(socket.before, rotation), socket.after)
    return k.scale4(turn, math.copysign(1.0, turn[3]))


@inline
def local(socket: Socket, turn: Quat) -> Quat:
    """Undoes `centred`."""
    return k.multiply(k.multiply(k.inverse(socket.before), turn), k.inverse(socket.after))


@inline
def is_legal(socket: Socket, turn: Quat) -> bool:
    """Whether a `centred` turn is within the limit, but for rounding."""
    x, y, z, w = turn
    across, over = (w * y - x * z) / socket.swing_y, (w * z + x * y) / socket.swing_z
    twist_fits = abs(x) * socket.twist_cosine <= w * socket.twist_sine + 1e-7
    return bool(twist_fits & (across * across + over * over < (w * w + x * x) * (1 + 1e-6)))


@inline
def twist_of(turn: Quat) -> Quat:
    """The part of a turn that is about +X."""
    return normalized((turn[0], 0.0, 0.0, turn[3]))


@inline
def legal_twist(socket: Socket, twist: Quat) -> Quat:
    """The nearest to a `twist` whose w is not below zero."""
    if abs(twist[0]) <= socket.twist_sine:
        return twist
    return math.copysign(socket.twist_sine, twist[0]), 0.0, 0.0, socket.twist_cosine


@inline
def clamped(socket: Socket, turn: Quat) -> Quat:
    """The legal turn that is nearest to a `centred` one."""
    twist = twist_of(turn)
    _, y, z, _ = k.multiply(turn, k.inverse(twist))
    y, z = y * (socket.swing_y > NARROWEST), z * (socket.swing_z > NARROWEST)
    shrink = 1 / math.sqrt(max((y / socket.swing_y) ** 2 + (z / socket.swing_z) ** 2, 1.0))
    y, z = y * shrink, z * shrink
    return k.multiply((0.0, y, z, math.sqrt(max(1 - y * y - z * z, 0.0))), legal_twist(socket, twist))


@inline
def swivelled(socket: Socket, turn: Quat, axis: Vec) -> Quat:
    """A `centred` turn carried on about a unit `axis` until it is legal, or as nearly so as that can make it."""
    spin = axis[0], axis[1], axis[2], 0.0
    turn = _untwisted(socket, turn, spin)
    for _ in range(_SWIVELS):
        step = _swing_step(socket, turn, k.multiply(spin, turn))
        if abs(step) < 1e-8:
            break
        before, turn = turn, _untwisted(socket, normalized(k.add_scaled4(turn, k.multiply(spin, turn), step)), spin)
        if abs(k.dot4(before, turn)) > 1 - 1e-13:
            break
    return turn


@inline
def _untwisted(socket: Socket, turn: Quat, spin: Quat) -> Quat:
    """Swivel until the twist is legal, in one step: the swivels of `turn` are the sums of it and `spin * turn`."""
    x, _, _, w = turn
    if abs(x) * socket.twist_cosine <= w * socket.twist_sine:
        return turn
    # A twist that is wanted right behind the range is given up, so that it never flips from one end to the other.
    held = min(2 * w / max(math.sqrt(w * w + x * x) * socket.twist_cosine, TINY), 1.0)
    sine = math.copysign(socket.twist_sine * held, x)
    cosine = socket.twist_cosine if held == 1 else math.sqrt(1 - sine * sine)
    ahead = k.multiply(spin, turn)
    rate = w * ahead[0] - x * ahead[3]
    fit = k.add_scaled4(k.scale4(turn, ahead[0] * cosine - ahead[3] * sine), ahead, w * sine - x * cosine)
    fit = normalized(fit)
    if abs(rate) >= _WEAK_TWIST:
        return fit
    share = (rate / _WEAK_TWIST) ** 2
    return normalized(k.add_scaled4(k.scale4(turn, 1 - share), fit, math.copysign(share, k.dot4(turn, fit))))


@inline
def _swing_step(socket: Socket, turn: Quat, ahead: Quat) -> float:
    """How much of `ahead` brings the swing to the oval: Newton's step, damped to settle even if nothing does."""
    (x, y, z, w), (dx, dy, dz, dw) = turn, ahead
    per_y, per_z, per_twist = 1 / socket.swing_y**2, 1 / socket.swing_z**2, 1 / max(w * w + x * x, TINY)
    across, over = w * y - x * z, w * z + x * y
    size = (across * across * per_y + over * over * per_z) * per_twist
    if size <= 1:
        return 0.0
    d_across, d_over = dw * y + w * dy - dx * z - x * dz, dw * z + w * dz + dx * y + x * dy
    slope = 2 * (across * d_across * per_y + over * d_over * per_z - size * (w * dw + x * dx)) * per_twist
    return float((1 - size) * slope / (slope * slope + (size - 1) * 2 * max(per_y, per_z)))
