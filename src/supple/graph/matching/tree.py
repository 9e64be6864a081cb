"""An index for finding the nearest of many points: a tree of boxes, eight to a node, one to each vector lane."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from supple.maths.arrays import LANES, Floats, Ints

_STACK = 128  # a search adds at most seven for each level


class Tree(NamedTuple):
    """Boxes and leaves lie along the points' principal axes, where boxes are tight and the first few axes tell most."""

    points: Floats  # (point, axis) float32, as given
    axes: Floats  # (axis, principal axis)
    radius: float  # no point is further from the origin
    boxes: Floats  # (node, principal axis, low and high, lane)
    children: Ints  # (node, lane): a node, or the complement of a leaf
    leaves: Floats  # (leaf, principal axis, lane)
    members: Ints  # (leaf, lane): points


class Scratch(NamedTuple):
    """One thread's, for searching."""

    query: Floats
    turned: Floats  # the query along the principal axes
    waiting: Ints  # a stack of children,
    gaps: Floats  # and the squared distance to each one's box

    @staticmethod
    def of(tree: Tree) -> Scratch:
        query, turned = np.zeros((2, len(tree.axes)), np.float32)
        return Scratch(query, turned, np.zeros(_STACK, np.int32), np.zeros(_STACK, np.float32))


def build(points: Floats) -> Tree:
    """Of float32 `points` (point, axis), of which there is one at least."""
    exact = points.astype(np.float64)
    centred = exact - exact.mean(0)
    axes = np.ascontiguousarray(np.linalg.eigh(centred.T @ centred)[1][:, ::-1])
    turned = (exact @ axes).astype(np.float32)
    boxes, children, members = list[Floats](), list[Ints](), list[Ints]()

    def leaf(group: Ints) -> int:
        members.append(np.resize(group, LANES))
        return ~(len(members) - 1)

    def node(group: Ints) -> int:
        index, size = len(boxes), LANES
        boxes.append(np.full((len(axes), 2, LANES), np.inf, np.float32))  # a lane left over is out of all reach
        children.append(np.zeros(LANES, np.int32))
        while size * LANES < len(group):
            size *= LANES
        for lane, part in enumerate(_parts(turned, group, size)):
            inside = turned[part]
            boxes[index][:, 0, lane], boxes[index][:, 1, lane] = inside.min(0), inside.max(0)
            children[index][lane] = node(part) if len(part) > LANES else leaf(part)
        return index

    node(np.arange(len(points), dtype=np.int32))
    leaves = np.ascontiguousarray(turned[np.array(members)].swapaxes(1, 2))
    radius = float(np.linalg.norm(exact, axis=1).max())
    return Tree(points, axes, radius, np.array(boxes), np.array(children), leaves, np.array(members))


def _parts(points: Floats, group: Ints, size: int) -> list[Ints]:
    """`group` halved across its widest axis, again and again, into parts of `size` and at most one smaller."""
    if len(group) <= size:
        return [group]
    inside, cut = points[group], -(-len(group) // size) // 2 * size
    group = group[np.argpartition(inside[:, inside.var(0).argmax()], cut)]
    return _parts(points, group[:cut], size) + _parts(points, group[cut:], size)
