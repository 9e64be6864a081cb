"""The nearest point in a `Tree`.

Boxes and leaves are sifted in float32, with room for its rounding. What passes is measured in float64 on the points as
they were given, so the answer is that of brute force.
"""

import math

import numpy as np

from supple.graph.matching.tree import Scratch, Tree
from supple.maths import simd
from supple.maths.arrays import LANES, Floats, Ints
from supple.maths.jit import inline, kernel, routine
from supple.maths.simd import Lanes

_ROUNDING = 4e-6  # of a length, summed over the axes in float32
_TURNING = 2e-7  # of a point's distance from the origin, when it is turned to the principal axes


@kernel
def search(tree: Tree, queries: Floats, scratch: Scratch, found: Ints, first: int, end: int) -> None:
    """The nearest point to each of these `queries`, into `found`."""
    for i in range(first, end):
        for axis in range(queries.shape[1]):
            scratch.query[axis] = queries[i, axis]
        found[i] = nearest(tree, scratch, math.inf)


@routine
def cost(points: Floats, point: int, query: Floats, first: int, end: int) -> float:
    """The squared distance from a point to `query`, along these axes."""
    total = 0.0
    for axis in range(first, end):
        total += float((np.float64(points[point, axis]) - np.float64(query[axis])) ** 2)
    return total


@routine
def nearest(tree: Tree, scratch: Scratch, least: float) -> int:
    """The first of the points nearest to `scratch.query`, or -1 if none has a cost below `least`."""
    slack = _TURNING * (_turn(tree, scratch) + tree.radius)
    best, bound, count = -1, _bound(least, slack), 1
    scratch.waiting[0], scratch.gaps[0] = 0, 0
    while count:
        count -= 1
        child = scratch.waiting[count]
        if scratch.gaps[count] > bound:
            continue
        if child >= 0:
            count = _push(scratch, count, tree.children[child], _to_boxes(tree.boxes, child, scratch.turned), bound)
            continue
        costs = _to_points(tree.leaves, ~child, scratch.turned)
        for lane in range(LANES):
            if simd.lane(costs, lane) <= bound:
                point = tree.members[~child, lane]
                exact = cost(tree.points, point, scratch.query, 0, len(scratch.query))
                if exact < least or (exact == least and point < best):
                    best, least, bound = point, exact, _bound(exact, slack)
    return best


@inline
def _bound(least: float, slack: float) -> float:
    """The most that a cost of `least` can come to in float32; it is finite, so empty lanes are always beyond it."""
    return min((math.sqrt(least) * (1 + _ROUNDING) + slack) ** 2, 1e37)


@inline
def _turn(tree: Tree, scratch: Scratch) -> float:
    """Put the query along the principal axes, and give its length."""
    squares = 0.0
    for principal in range(len(scratch.query)):
        total = 0.0
        for axis in range(len(scratch.query)):
            total += scratch.query[axis] * tree.axes[axis, principal]
        scratch.turned[principal] = total
        squares += total * total
    return math.sqrt(squares)


@inline
def _push(scratch: Scratch, count: int, children: Ints, gaps: Lanes, bound: float) -> int:
    """Stack the children that are within `bound`, the nearest on top."""
    bottom = count
    for lane in range(LANES):
        gap, place = simd.lane(gaps, lane), count
        if gap <= bound:
            while place > bottom and scratch.gaps[place - 1] < gap:
                scratch.waiting[place], scratch.gaps[place] = scratch.waiting[place - 1], scratch.gaps[place - 1]
                place -= 1
            scratch.waiting[place], scratch.gaps[place] = children[lane], gap
            count += 1
    return count


@inline
def _to_boxes(boxes: Floats, node: int, query: Floats) -> Lanes:
    total = simd.splat8(0)
    for axis in range(len(query)):
        at, value = (node * len(query) + axis) * 2 * LANES, simd.splat8(simd.read(query, axis))
        gap = value - simd.maximum(simd.minimum(value, simd.load8(boxes, at + LANES)), simd.load8(boxes, at))
        total += gap * gap
    return total


@inline
def _to_points(leaves: Floats, leaf: int, query: Floats) -> Lanes:
    total = simd.splat8(0)
    for axis in range(len(query)):
        gap = simd.load8(leaves, (leaf * len(query) + axis) * LANES) - simd.read(query, axis)
        total += gap * gap
    return total
