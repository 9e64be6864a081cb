"""How a limb's length and the bend of its middle joint decide each other, eight limbs at a time.

A bend is anticlockwise from straight, and is known by its cosine.
"""

import math
from typing import NamedTuple

from supple.ik.tuple_kernels import plus
from supple.maths import kernels as k
from supple.maths import lane_kernels as lanes
from supple.maths.jit import inline
from supple.maths.kernels import Quat, Vec
from supple.maths.lane_kernels import TINY, least, most, scaled
from supple.maths.simd import Lanes, anywhere, where


class Fold(NamedTuple):
    """A limb with its middle joint at mid-range, in the root's axes."""

    upper: Vec
    lower: Vec
    hinge: Vec
    side: Lanes  # -1 if that is against the joint's own hinge
    cosine: Lanes  # of the bend at mid-range
    sine: Lanes
    straightest: Lanes
    tightest: Lanes
    mean: Lanes  # the limb's squared length is `mean + swing * cos(bend)`
    swing: Lanes


@inline
def measured(upper: Vec, lower: Vec, hinge: Vec, side: Lanes, half: float) -> Fold:
    """`half` is the sine of half the most turn from mid-range, and `side` the way to fold about the joint's `hinge`."""
    along, hinge = k.dot(upper, hinge) * k.dot(lower, hinge), scaled(hinge, side)
    cosine, sine = k.dot(upper, lower) - along, k.dot(k.cross(upper, lower), hinge)
    across, mean = lanes.root(cosine * cosine + sine * sine), k.dot(upper, upper) + k.dot(lower, lower) + 2 * along
    folds = across - 1e-6 * mean - TINY  # else a bone has no length across the hinge, and the joint stays mid-range
    cosine, sine = where(folds, (cosine / across, sine / across), (1.0, 0.0))
    straightest, tightest = lanes.spread((1.0, -1.0))
    if half < 1:
        most_cosine, most_sine = 1 - 2 * half * half, 2 * half * math.sqrt(1 - half * half)
        straightest = where(most_cosine - cosine, cosine * most_cosine + sine * most_sine, 1.0)
        tightest = where(most(0 - sine, cosine + most_cosine), cosine * most_cosine - sine * most_sine, -1.0)
    straightest, tightest = where(folds, (straightest, tightest), (1.0, 1.0))
    return Fold(upper, lower, hinge, side, cosine, sine, straightest, tightest, mean, 2 * across)


@inline
def softened(fold: Fold, far: Lanes, softness: float) -> Lanes:
    """The limb's length for a goal so `far` away: it eases into each end at which the joint would snap."""
    longest = lanes.root(fold.mean + fold.swing * fold.straightest)
    width = softness * longest
    length = where(longest - far - width, far, longest - _landing(longest - far, width))
    closes = (-1 + 1e-7) - fold.tightest
    if not anywhere(closes):
        return length
    shortest = lanes.root(fold.mean - fold.swing)
    width = softness * least(shortest, longest - shortest)
    return where(least(closes, shortest + width - length), shortest + _landing(length - shortest, width), length)


@inline
def _landing(room: Lanes, width: Lanes) -> Lanes:
    """The cubic that leaves the line `room` at `width`, and lands on zero at `-2 * width`."""
    share = most(room + 2 * width, 0.0) / (3 * width + TINY)
    return width * share * share * share


@inline
def for_length(fold: Fold, length: Lanes) -> Lanes:
    """The legal bend that comes nearest."""
    return least(most((length * length - fold.mean) / most(fold.swing, TINY), fold.tightest), fold.straightest)


@inline
def for_goal(fold: Fold, goal: Vec, otherwise: Lanes) -> Lanes:
    """The legal bend that points the lower bone at `goal`, for a root that can turn no further."""
    way = plus(goal, fold.upper, -1.0)
    ahead = k.dot(fold.upper, way) - k.dot(fold.upper, fold.hinge) * k.dot(way, fold.hinge)
    aside = k.dot(k.cross(fold.upper, way), fold.hinge)
    size = lanes.root(ahead * ahead + aside * aside)
    # A goal on the side to which the joint does not fold keeps it straight, until it is nearly behind.
    bend = least(most((ahead - 2 * least(aside, 0.0)) / size, fold.tightest), fold.straightest)
    return where(size - 1e-6 * fold.swing - TINY, bend, otherwise)


@inline
def end(fold: Fold, bend: Lanes) -> Vec:
    """From the root."""
    cosine, sine = _from_mid_range(fold, bend)
    sideways = plus(plus(fold.upper, fold.lower, cosine), k.cross(fold.hinge, fold.lower), sine)
    return plus(sideways, fold.hinge, (1 - cosine) * k.dot(fold.hinge, fold.lower))


@inline
def turn(fold: Fold, bend: Lanes, own_hinge: Vec, half: float) -> Quat:
    """Of the middle joint, from mid-range. `half` is as for `measured`."""
    cosine, sine = _from_mid_range(fold, bend)
    size, _, _, w = about((1.0, 0.0, 0.0), cosine, sine)
    # A cosine says little of a small bend, so the limit is put on again.
    x, y, z = scaled(own_hinge, fold.side * least(most(size, -half), half))
    return x, y, z, most(w, math.sqrt(1 - half * half))


@inline
def about(axis: Vec, cosine: Lanes, sine: Lanes) -> Quat:
    """The turn about a unit `axis` by the angle that has this `cosine` and `sine`."""
    size, w = where(cosine, (sine, 1 + cosine), (1 - cosine, sine))
    return lanes.normalized((axis[0] * size, axis[1] * size, axis[2] * size, w))


@inline
def bearing(fold: Fold, end: Vec) -> tuple[Vec, Vec]:
    """The unit way to the `end`, and that at right angles in which the knee points."""
    along, knee = lanes.direction(end, (0.0, 0.0, 0.0), 1e-10 * fold.mean + TINY), fold.hinge
    shut = 0.5 - k.dot(along, along)
    if anywhere(shut):  # the end is on the root
        along = where(shut, lanes.direction(k.cross(knee, fold.upper), lanes.perpendicular(knee), TINY), along)
    return along, square_to(along, k.cross(along, fold.hinge))


@inline
def square_to(along: Vec, side: Vec) -> Vec:
    """The unit vector at right angles to `along` that is nearest to `side`, which is no longer than about 1."""
    side = plus(side, along, 0 - k.dot(side, along))
    lost = 1e-10 - k.dot(side, side)
    if anywhere(lost):
        side = where(lost, lanes.perpendicular(along), side)
    return scaled(side, 1 / lanes.root(k.dot(side, side)))


@inline
def _from_mid_range(fold: Fold, bend: Lanes) -> tuple[Lanes, Lanes]:
    """The cosine and the sine of the turn."""
    sine = lanes.root((1 - bend) * (1 + bend))
    return bend * fold.cosine + sine * fold.sine, sine * fold.cosine - bend * fold.sine
