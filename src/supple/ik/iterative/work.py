"""What the iterative solvers' kernels are told, and the room in which they work."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from supple.ik.iterative.linkage import Linkage, Records
from supple.maths.arrays import Floats

GIVEN, DLS, CCD, FABRIK, TORQUE, BODY = range(6)  # methods; the first only keeps a guess to the constraints

# A goal for an end, in model space.
GOAL = np.dtype([("position", "f8", 3), ("rotation", "f8", 4), ("weight", "f8"), ("rotation_weight", "f8")])

# A joint, link or end in model space. `arm` and `pre` lead to it from its parent link, and `size` is its scale.
# A link's `axes` are what its values turn it about, and its `mass` and `moment` are of all that it carries.
FRAME = np.dtype(
    [(name, "f8", 3) for name in ("place", "arm", "size", "wanted", "moment")]
    + [("turn", "f8", 4), ("pre", "f8", 4), ("axes", "f8", (3, 3)), ("mass", "f8")]
)
# One thing that is wrong, as a push on a link; `link` is -1 for one on the centre of mass. `gap` is the size of the
# whole error of which this is a part. `compliance` is its damping, and `left` is the step's own.
ROW = np.dtype(
    [("link", "i4"), ("firm", "i4")]
    + [(name, "f8") for name in ("error", "gap", "weight", "compliance", "left")]
    + [(name, "f8", 3) for name in ("point", "force", "torque")]
)

MOST_TOUCHES = 8  # obstacles that have room to be near each bone at once


class Settings(NamedTuple):
    """Distances are in metres."""

    method: int = DLS
    iterations: int = 100
    tolerance: float = 0.0
    angle_tolerance: float = 0.0
    sensitivity: float = 0.0
    dt: float = math.inf
    follow: bool = False
    spring: float = 0.0  # toward the preferred pose
    effort: float = 0.0
    footing: float = -1.0  # how far the centre of mass may be from the line between the feet; negative for no balance


class Stride(NamedTuple):
    """For bodies that walk, which are balanced about their animated centre of mass and not over their feet."""

    centre: Floats  # (row, 3)
    share: Floats  # (row,) from 0 for standing to 1


class Task(NamedTuple):
    """A batch of problems. Arrays that the whole batch shares have a single row, and those left out have none."""

    goals: Records  # (row, end)
    guesses: Floats  # (row, link, 3): the values to start from, in place of the pose's
    previous: Floats  # (row, link, 3): those from which speeds are measured
    preferred: Floats  # (row, link, 3)
    give: Floats  # (link,): one over the root of the stiffness
    shapes: Floats
    restarts: Floats  # (restart, link, 3)
    strides: Floats  # (row, 3): see `Stride`, whose share stands in place of the height


class Answers(NamedTuple):
    """For each row of a `Task`."""

    values: Floats  # (row, link, 3)
    errors: Floats  # (row, end, 2): distance and angle
    clear: Floats  # (row,) bool: whether it is out of the obstacles, and balanced


class Work(NamedTuple):
    """One thread's. Each of the sets of values is (link, 3)."""

    joints: Records
    links: Records
    ends: Records
    goals: Records
    support: Floats  # the two ends of the line between the feet, and how far from it is balanced
    rows: Records
    stopped: Floats  # (link, 3) bool: whether its low, its high and its swing have rows
    jacobian: Floats  # (row, column)
    matrix: Floats  # (row, row)
    scratch: Floats  # (row,)
    forces: Floats  # (row,)
    pull: Floats  # (column,), of the energy
    step: Floats  # (column,)
    values: Floats
    loaded: Floats
    previous: Floats
    preferred: Floats
    kept: Floats
    best: Floats

    @staticmethod
    def of(linkage: Linkage, shapes: int = 0) -> Work:
        """With room for so many obstacles."""
        links, ends, columns = len(linkage.links), len(linkage.ends), linkage.columns
        rows = 6 * ends + 1 + (links + ends) * 2 * min(shapes, MOST_TOUCHES) + 2 * links + 1
        frames = (np.zeros(count, FRAME) for count in (len(linkage.parents), links, ends))
        problem = np.zeros(ends, GOAL), np.zeros((3, 3)), np.zeros(rows, ROW), np.zeros((links, 3), bool)
        sums = map(np.empty, [(rows, columns), (rows, rows), (rows,), (rows,), (columns,), (columns,)])
        return Work._make([*frames, *problem, *sums, *np.zeros((6, links, 3))])
