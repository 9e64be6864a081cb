"""Closed surfaces drawn through cross-sections. Lengths are in any one unit."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from supple.maths import curves, vector
from supple.maths.arrays import Floats, Ints, frozen

Triple: TypeAlias = Sequence[float]

_CROWDING = 0.7  # of rings towards the cuts, where the surface turns most


class End(NamedTuple):
    """How a loft stops.

    Attributes:
        cut: where along the axis, at evenly spaced points round it, from `u` towards `v`. One value cuts square.
        dome: how far the cap rises beyond the cut. A low one is a rounded rim.
        rings: of vertices in the cap.
    """

    cut: Sequence[float]
    dome: float
    rings: int = 2


@dataclass(frozen=True, kw_only=True)
class Loft:
    """A tube with a cap on each end.

    Attributes:
        axes: three directions: the one that it runs along, then `u` and `v` across it.
        sections: rows of (along, least u, most u, least v, most v, box, wedge), in rising order. `box` is 2 for
            an ellipse and more for a squarer outline; `wedge` narrows the side of most v and widens the other.
        grid: how many vertices round it, and how many rings between the cuts.
        focus: from 0 to 1, how much the vertices crowd to the side of most v.
    """

    axes: Sequence[Triple]
    sections: Sequence[Sequence[float]]
    start: End
    stop: End
    grid: tuple[int, int]
    origin: Triple = (0, 0, 0)
    focus: float = 0.0

    def surface(self) -> tuple[Floats, Ints]:
        """Points (vertex, 3), and triangles (triangle, 3) that are anticlockwise from outside."""
        around, count = self.grid
        angles = np.arange(around) * 2 * np.pi / around
        angles += self.focus * np.cos(angles)
        start, stop = _round_about(self.start.cut, angles), _round_about(self.stop.cut, angles)
        even = np.linspace(0, 1, count)[:, None]
        along = start + (stop - start) * (even + _CROWDING * (curves.smoothstep(even) - even))
        tube = _outline(along, _spline(np.array(self.sections, float), along), angles)
        first, first_pole = _cap(tube[0], tube[1], -self.start.dome, self.start.rings)
        last, last_pole = _cap(tube[-1], tube[-2], self.stop.dome, self.stop.rings)
        rings = np.concatenate([first[::-1], tube, last])
        points = np.vstack([rings.reshape(-1, 3), first_pole, last_pole])
        triangles = _stitch(len(rings), around)
        axes = np.array(self.axes, float)
        return points @ axes + self.origin, triangles if np.linalg.det(axes) > 0 else triangles[:, ::-1]


def _round_about(values: Sequence[float], angles: Floats) -> Floats:
    """The smoothest closed curve through `values`, which are evenly spaced round a circle, at `angles`."""
    if len(values) == 1:
        return np.full_like(angles, values[0])
    waves = np.fft.fft(values) / len(values)
    orders = np.fft.fftfreq(len(values), 1 / len(values))
    curve: Floats = (np.exp(1j * angles[:, None] * orders) * waves).sum(-1).real
    return curve


def _spline(table: Floats, at: Floats) -> Floats:
    """(..., column) the natural cubic spline through a table's other columns, where its first column is `at`."""
    knots, values = table[:, 0], table[:, 1:]
    gaps = np.diff(knots)
    system = np.diag(np.r_[1, 2 * (gaps[:-1] + gaps[1:]), 1])
    system += np.diag(np.r_[0, gaps[1:]], 1) + np.diag(np.r_[gaps[:-1], 0], -1)
    kinks = np.zeros_like(values)
    kinks[1:-1] = np.diff(np.diff(values, axis=0) / gaps[:, None], axis=0)
    bends = np.linalg.solve(system, kinks)
    span = np.clip(np.searchsorted(knots, at) - 1, 0, len(gaps) - 1)
    gap = gaps[span][..., None]
    t = (at - knots[span])[..., None] / gap
    s = 1 - t
    curve: Floats = s * values[span] + t * values[span + 1]
    curve += gap**2 * ((s**3 - s) * bends[span] + (t**3 - t) * bends[span + 1])
    return curve


def _outline(along: Floats, sections: Floats, angles: Floats) -> Floats:
    """(ring, around, 3) points, as (along, u, v), on the superellipses that `sections` (ring, around, 6) describe."""
    u_least, u_most, v_least, v_most, box, wedge = np.moveaxis(sections, -1, 0)
    u, v = np.cos(angles), np.sin(angles)
    radius = (np.abs(u) ** box + np.abs(v) ** box) ** (-1 / box)
    u, v = u * radius * (1 - wedge * v * radius), v * radius
    return vector.stack(along, u_least + (u_most - u_least) * (1 + u) / 2, v_least + (v_most - v_least) * (1 + v) / 2)


def _cap(edge: Floats, before: Floats, dome: float, count: int) -> tuple[Floats, Floats]:
    """Rings (count, around, 3) that carry on from `edge` without a crease, and the pole (3,) where they close."""
    pole = (edge.min(0) + edge.max(0)) / 2
    pole[0] = edge[:, 0].mean() + dome
    onward = vector.normalize(edge - before)
    corner = edge + onward * abs(dome) / np.maximum(np.abs(onward[:, :1]), 0.7)
    # Quarters of ellipses. The flatter they are, the more their rings gather at the edge, where they turn.
    roundness = min(1.5 * abs(dome) / vector.length((pole - edge)[:, 1:]).mean(), 1)
    angles = np.arange(1, count + 1)[:, None, None] * np.pi / 2 / (count + 1) * (0.4 + 0.6 * roundness)
    return edge + (corner - edge) * np.sin(angles) + (pole - corner) * (1 - np.cos(angles)), pole


@functools.cache
def _stitch(rings: int, around: int) -> Ints:
    """Triangles over rings of vertices and two poles. The diagonals mirror about both axes, as the shapes do."""
    a = np.arange(rings * around).reshape(rings, around)
    b = np.roll(a, -1, axis=1)
    quads = np.stack([a[:-1], b[:-1], b[1:], a[1:]], axis=-1)
    odd_quarter = (4 * np.arange(around) // around % 2 == 1)[:, None]
    quads = np.where(odd_quarter, np.roll(quads, 1, axis=-1), quads).reshape(-1, 4)
    poles = np.full(around, a.size)
    fans = vector.stack(poles, b[0], a[0]), vector.stack(poles + 1, a[-1], b[-1])
    return frozen(np.concatenate([quads[:, :3], quads[:, [0, 2, 3]], *fans]), np.intp)
