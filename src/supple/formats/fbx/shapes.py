"""Blend shapes as morph targets. A channel with in-between shapes becomes one target for each."""

from dataclasses import dataclass

import numpy as np

from supple.formats.fbx.process import Record
from supple.maths.arrays import Floats, finite


@dataclass(frozen=True, eq=False)
class Channel:
    """One slider of a mesh, which passes through each of its shapes in turn.

    Attributes:
        id: what takes know it by.
        weight: where the slider was saved.
        first: the place of its first shape among the character's morphs.
        stops: (shape,) where on the slider each shape is whole, rising and never 0.
    """

    id: int
    name: str
    weight: float
    first: int
    stops: Floats
    shapes: list[Record]

    @staticmethod
    def of(record: Record, first: int) -> "Channel":
        by_stop = {shape["at"]: shape for shape in record["shapes"] if shape["at"]}
        stops = np.sort(finite("a blend shape's full weight", list(by_stop), np.float64))
        return Channel(record["id"], record["name"], record["weight"], first, stops, [by_stop[s] for s in stops])

    @property
    def names(self) -> list[str]:
        """The last shape has the channel's name, and the others their percentage after it."""
        return [self.name if stop == self.stops[-1] else f"{self.name}@{100 * stop:.4g}" for stop in self.stops]

    def weights(self, values: Floats) -> Floats:
        """(n, shape) for (n,) places of the slider. Beyond the ends it carries straight on."""
        knots = np.union1d(self.stops, [0.0])
        below = np.clip(np.searchsorted(knots, values) - 1, 0, len(knots) - 2)
        share = (values - knots[below]) / (knots[below + 1] - knots[below])
        weights, rows = np.zeros((len(values), len(knots))), np.arange(len(values))
        weights[rows, below], weights[rows, below + 1] = 1 - share, share
        return weights[:, knots != 0]

    def keys(self, times: Floats, values: Floats) -> tuple[Floats, Floats]:
        """Times and weights (key, shape) for the slider's linear keys, with more wherever it passes a shape."""
        inner = np.union1d(self.stops, [0.0])[1:-1, None]
        shares = (inner - values[:-1]) / np.diff(values)
        crossings = (times[:-1] + shares * np.diff(times))[(shares > 1e-6) & (shares < 1 - 1e-6)]
        every = np.union1d(times, crossings)
        return every, self.weights(np.interp(every, times, values))


def offsets(channels: list[Channel], part: str, count: int) -> Floats:
    """(shape, vertex, 3): what each shape adds to the "positions" or the "normals" of a mesh's `count` vertices."""
    shapes = [shape for channel in channels for shape in channel.shapes]
    dense = np.zeros((len(shapes), count, 3), np.float32)
    for target, shape in zip(dense, shapes, strict=True):
        vertices, values, shares = shape["vertices"], shape[part], shape["shares"]
        if len(values) == len(vertices):
            values = values * shares[:, None] if len(shares) == len(values) else values
            np.add.at(target, vertices[vertices < count], values[vertices < count])
    return dense
