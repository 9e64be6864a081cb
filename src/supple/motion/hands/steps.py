"""The frames at which hands are looked at. Corrections are slow, so a few will do."""

import math

import numpy as np

from supple.maths import curves
from supple.maths.arrays import Floats
from supple.motion.performance import Performance

_RATE = 24.0  # steps a second


class Steps:
    """Evenly spread `frames` of a performance, with its first and its last among them."""

    def __init__(self, source: Performance) -> None:
        self._source, spans = source, len(source) - 1
        count = min(max(math.ceil(spans * _RATE / source.rate), 2), spans)
        self._exact, self._density = np.linspace(0, spans, count + 1), count / max(spans, 1)
        self.frames = self._exact.round().astype(int)

    def blurred(self, values: Floats, seconds: float) -> Floats:
        """`values` (step, ...) smoothed in time; across the seam, if this is a cycle."""
        return self._source.blurred(values, seconds * self._density, level=True)

    def covered(self, values: Floats, seconds: float) -> Floats:
        """The same, but nowhere below `values` (step,)."""
        lap = 0 if self._source.cycle_travel is None else len(values) - 1
        laps = np.concatenate([values[:lap], values, values[1 : lap + 1]])
        return curves.cover(laps, seconds * self._density * self._source.rate)[lap : lap + len(values)]

    def at_every_frame(self, values: Floats) -> Floats:
        """(frame, ...) on a smooth curve through `values` (step, ...), and exactly zero where they stay so."""
        if len(values) == len(self._source):
            return values
        rows = values.reshape(len(values), -1)
        slopes = np.asarray(np.gradient(rows, axis=0)) * self._density
        if self._source.cycle_travel is not None:
            slopes[[0, -1]] = (slopes[0] + slopes[-1]) / 2
        frames = np.arange(len(self._source), dtype=float)
        curve, _ = curves.hermite(self._exact, rows, np.stack([slopes, slopes], axis=1), frames)
        return curve.reshape(len(frames), *values.shape[1:])
