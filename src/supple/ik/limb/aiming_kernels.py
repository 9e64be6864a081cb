"""Pointing a folded limb at its goal with its knee the right way, within its root's limit, eight limbs at a time."""

from typing import NamedTuple

from supple.ik.limb import fold_kernels as folds
from supple.ik.limb import socket_kernels as sockets
from supple.ik.limb.fold_kernels import Fold
from supple.ik.limb.socket_kernels import NARROWEST, Socket
from supple.ik.tuple_kernels import X, plus
from supple.maths import kernels as k
from supple.maths import lane_kernels as lanes
from supple.maths.jit import inline
from supple.maths.kernels import Quat, Vec
from supple.maths.lane_kernels import TINY, least, magnitude, scaled
from supple.maths.simd import Lanes, anywhere, where

_IN_LINE = 0.2  # the sine of the angle between goal and pole within which the pole loses its say


class Posture(NamedTuple):
    """A limb at the start. But for the fold, it is in the axes of the root's parent."""

    fold: Fold
    root: Quat
    along: Vec  # the unit way to its end
    knee: Vec  # and that in which its knee points


@inline
def aimed(socket: Socket, ahead: Vec, posture: Posture, goal: Vec, pole: Vec, softness: float) -> tuple[Quat, Lanes]:
    """The root's rotation and the bend. `ahead` is the middle of the root's cone, and a `pole` of zero is none."""
    fold, hinged = posture.fold, max(socket.swing_y, socket.swing_z) <= NARROWEST
    if hinged:
        goal = _in_plane(socket, fold, goal)
    to = lanes.direction(goal, posture.along, 1e-10 * fold.mean + TINY)
    length = folds.softened(fold, k.dot(goal, to), softness)
    bend = folds.for_length(fold, length)
    end = folds.end(fold, bend)
    if hinged:
        root, swivel = posture.root, lanes.spread(1.0)
        turn = _hinge_turn(socket, root, end, to)
    else:
        side = _carried(posture.knee, posture.along, to, ahead)
        if anywhere(k.dot(pole, pole)):
            side = _toward(pole, to, side)
        along, knee = folds.bearing(fold, end)
        root = _between_frames(along, knee, to, folds.square_to(to, side))
        turn = sockets.centred(socket, root)
        swivel = sockets.is_illegal(socket, turn)
        if not anywhere(swivel):
            return root, bend
        turn = sockets.swivelled(socket, turn, k.rotate(socket.before, to))
    short = where(hinged, 1.0, least(swivel, sockets.is_illegal(socket, turn)))
    root = where(swivel, sockets.local(socket, sockets.clamped(socket, turn)), root)
    return root, where(short, folds.for_goal(fold, k.rotate(k.inverse(root), scaled(to, length)), bend), bend)


@inline
def _carried(knee: Vec, was: Vec, to: Vec, ahead: Vec) -> Vec:
    """The way the `knee` points once the limb has swung from `was` to `to`.

    The shortest swing spins the limb where it is half a turn, so a long one goes by way of the middle of the cone. That
    moves the spin to where the limb cannot point.
    """
    by = lanes.direction(plus(was, ahead, 2 - 2 * k.dot(was, to)), was, 1e-10)
    return _swung(_swung(knee, was, by), by, to)


@inline
def _swung(side: Vec, was: Vec, to: Vec) -> Vec:
    """A vector at right angles to `was`, after the shortest turn to `to`."""
    half = plus(was, to, 1.0)
    size = k.dot(half, half)
    swung: Vec = where(size - 1e-8, plus(side, half, -2 * k.dot(side, half) / size), scaled(side, -1.0))
    return swung


@inline
def _toward(pole: Vec, to: Vec, usual: Vec) -> Vec:
    """The way from the line `to` the goal to the `pole`, which gives way to the `usual` as the two line up."""
    pole = lanes.direction(pole, to, TINY)
    side = lanes.direction(plus(pole, to, 0 - k.dot(pole, to)), usual, 1e-10)
    apart = least(magnitude(k.dot(side, pole)) * (1 / _IN_LINE), 1.0)
    share = apart * apart * (3 - 2 * apart)
    # Where the two are opposed, the knee goes round by the side, not through the line.
    detour = share * (1 - share) * (1 - k.dot(side, usual))
    return plus(plus(scaled(usual, 1 - share), side, share), k.cross(to, usual), detour)


@inline
def _between_frames(a: Vec, b: Vec, to_a: Vec, to_b: Vec) -> Quat:
    """The rotation that takes one pair of unit vectors at right angles to another."""
    c, to_c = k.cross(a, b), k.cross(to_a, to_b)
    x = plus(plus(scaled(to_a, a[0]), to_b, b[0]), to_c, c[0])
    y = plus(plus(scaled(to_a, a[1]), to_b, b[1]), to_c, c[1])
    z = plus(plus(scaled(to_a, a[2]), to_b, b[2]), to_c, c[2])
    return lanes.from_axes(x, y, z)


@inline
def _in_plane(root: Socket, fold: Fold, goal: Vec) -> Vec:
    """`goal`, or if both joints are parallel hinges, the nearest point in the plane that they cannot leave."""
    own_axis, axis = k.rotate(root.after, X), k.rotate(k.inverse(root.before), X)
    off_plane = k.dot(plus(fold.upper, fold.lower, 1.0), own_axis) - k.dot(goal, axis)
    return plus(goal, axis, where(magnitude(k.dot(fold.hinge, own_axis)) - (1 - 1e-5), off_plane, 0.0))


@inline
def _hinge_turn(socket: Socket, own: Quat, end: Vec, goal: Vec) -> Quat:
    """The centred turn of a hinge that brings `end` nearest to the direction `goal`; its `own`, if all are alike."""
    was, to = k.rotate(k.inverse(socket.after), end), k.rotate(socket.before, goal)
    cosine, sine = was[1] * to[1] + was[2] * to[2], was[1] * to[2] - was[2] * to[1]
    square = cosine * cosine + sine * sine
    best = folds.about(X, cosine / lanes.root(square), sine / lanes.root(square))
    turn: Quat = where(square - 1e-12 * k.dot(end, end) - TINY, best, sockets.centred(socket, own))
    return turn
