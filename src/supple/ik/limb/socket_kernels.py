"""Joint limits without trigonometry, eight at a time, for the two-bone solver.

A joint's local rotation is restated as a turn from the middle of its range: a twist about +X, then a swing. The oval of
its swing is drawn in sines of half angles, which puts it just inside the limit's own oval, touching at the four ends.
"""

from typing import NamedTuple

from supple.maths import kernels as k
from supple.maths import lane_kernels as lanes
from supple.maths.jit import inline
from supple.maths.kernels import Quat, Vec
from supple.maths.lane_kernels import TINY, least, magnitude, most, normalized, signed
from supple.maths.simd import Lanes, anywhere, where

NARROWEST = 1e-6  # a swing of none

_SWIVELS = 8
_DAMPING = 0.8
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
def centred(socket: Socket, rotation: Quat) -> Quat:
    """The turn from mid-range of a local `rotation`, with w not below zero."""
    turn = k.multiply(k.multiply(socket.before, rotation), socket.after)
    return k.scale4(turn, signed(1.0, turn[3]))


@inline
def local(socket: Socket, turn: Quat) -> Quat:
    """Undoes `centred`."""
    return k.multiply(k.multiply(k.inverse(socket.before), turn), k.inverse(socket.after))


@inline
def is_illegal(socket: Socket, turn: Quat) -> Lanes:
    """A test of a `centred` turn, which allows for rounding."""
    x, y, z, w = turn
    across, over = (w * y - x * z) * (1 / socket.swing_y), (w * z + x * y) * (1 / socket.swing_z)
    return most(_over_twisted(socket, turn) - 3e-7, across * across + over * over - (w * w + x * x) * (1 + 2e-6))


@inline
def twist_of(turn: Quat) -> Quat:
    """The part of a turn that is about +X."""
    return normalized((turn[0], 0.0, 0.0, turn[3]))


@inline
def legal_twist(socket: Socket, twist: Quat) -> Quat:
    """The nearest to a `twist` whose w is not below zero."""
    end = signed(socket.twist_sine, twist[0]), 0.0, 0.0, socket.twist_cosine
    legal: Quat = where(_over_twisted(socket, twist), end, twist)
    return legal


@inline
def clamped(socket: Socket, turn: Quat) -> Quat:
    """The legal turn that is nearest to a `centred` one."""
    twist = twist_of(turn)
    _, y, z, w = k.multiply(turn, k.inverse(twist))
    across, over = (
        y * ((socket.swing_y > NARROWEST) / socket.swing_y),
        z * ((socket.swing_z > NARROWEST) / socket.swing_z),
    )
    shrink = 1 / lanes.root(most(across * across + over * over, 1.0))
    y, z = across * shrink * socket.swing_y, over * shrink * socket.swing_z
    return k.multiply((0.0, y, z, most(lanes.root(1 - y * y - z * z), w)), legal_twist(socket, twist))


@inline
def swivelled(socket: Socket, turn: Quat, axis: Vec) -> Quat:
    """A `centred` turn carried on about a unit `axis` until it is legal, or as nearly so as that can make it."""
    spin = axis[0], axis[1], axis[2], 0.0
    going = lanes.spread(1.0)
    turn = _untwisted(socket, turn, spin, going)
    for _ in range(_SWIVELS):
        ahead = k.multiply(spin, turn)
        step = _swing_step(socket, turn, ahead)
        going = least(going, magnitude(step) - 3e-7)
        if not anywhere(going):
            break
        stepped = _untwisted(socket, normalized(k.add_scaled4(turn, ahead, step)), spin, going)
        turn, going = where(going, stepped, turn), least(going, magnitude(k.dot4(stepped, ahead)) - 3e-7)
    return turn


@inline
def _over_twisted(socket: Socket, turn: Quat) -> Lanes:
    return magnitude(turn[0]) * socket.twist_cosine - turn[3] * socket.twist_sine


@inline
def _untwisted(socket: Socket, turn: Quat, spin: Quat, going: Lanes) -> Quat:
    """Swivel until the twist is legal, in one step: the swivels of `turn` are the sums of it and `spin * turn`."""
    over, (x, _, _, w) = least(_over_twisted(socket, turn), going), turn
    if not anywhere(over):
        return turn
    sine, cosine = signed(socket.twist_sine, x), lanes.spread(socket.twist_cosine)
    # A twist that is wanted right behind the range is given up, so that it never flips from one end to the other.
    behind = (w * w + x * x) * socket.twist_cosine**2 - 3.9 * w * w + TINY  # with a margin, and no root to wait for
    if anywhere(least(over, behind)):
        held = least(2 * w / most(lanes.root(w * w + x * x) * socket.twist_cosine, TINY), 1.0)
        sine = sine * held
        cosine = where(1 - held, lanes.root(1 - sine * sine), cosine)
    ahead = k.multiply(spin, turn)
    fit = normalized(k.add_scaled4(k.scale4(turn, ahead[0] * cosine - ahead[3] * sine), ahead, w * sine - x * cosine))
    strength = (w * ahead[0] - x * ahead[3]) * (1 / _WEAK_TWIST)
    share = least(strength * strength, 1.0)
    mixed = normalized(k.add_scaled4(k.scale4(turn, 1 - share), fit, signed(share, k.dot4(turn, fit))))
    untwisted: Quat = where(over, mixed, turn)
    return untwisted


@inline
def _swing_step(socket: Socket, turn: Quat, ahead: Quat) -> Lanes:
    """How much of `ahead` brings the swing to the oval: Newton's step, damped to settle even if nothing does."""
    (x, y, z, w), (dx, dy, dz, dw) = turn, ahead
    narrower = min(socket.swing_y, socket.swing_z)
    per_y, per_z = (narrower / socket.swing_y) ** 2, (narrower / socket.swing_z) ** 2
    across, over, per_twist = w * y - x * z, w * z + x * y, 1 / most(w * w + x * x, 1e-12)
    size = (across * across * per_y + over * over * per_z) * per_twist
    d_across, d_over = dw * y + w * dy - dx * z - x * dz, dw * z + w * dz + dx * y + x * dy
    slope = 2 * (across * d_across * per_y + over * d_over * per_z - size * (w * dw + x * dx)) * per_twist
    excess = size - narrower**2
    return where(excess, 0 - excess * slope / (slope * slope + _DAMPING * excess + TINY), 0.0)
