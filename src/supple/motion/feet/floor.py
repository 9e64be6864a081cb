"""The floor under a take, found from where its feet rest. Lengths are in legs."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from supple.maths import curves, vector
from supple.maths.arrays import Bools, Floats

TOLERANCE = 0.075  # a foot that rests within this of the floor is on it; a stair is higher
_STEEPEST = np.tan(np.radians(2.5))  # a capture floor may tilt so much; more is a slope that was really there
_SPREAD = 0.5  # footprints must lie about this far apart to show a tilt


@dataclass(frozen=True, eq=False)
class Floor:
    """A nearly level plane through `centre` (3,), that rises by `slope` (3,) along X and Z."""

    centre: Floats
    slope: Floats

    @staticmethod
    def fit(places: Floats, heights: Floats, resting: Bools, fallback: float | None) -> Floor:
        """The lowest plane on which feet rest, given their `places` (frame, side, 3) and `heights` (frame, side).

        If they never rest it is level, at the `fallback` height or else under their lowest point.
        """
        prints = np.array(
            [
                (places[start, side, 0], np.median(heights[start:end, side]), places[start, side, 2], end - start)
                for side in range(resting.shape[1])
                for start, end in curves.runs(resting[:, side])
            ]
        )
        lowest = float(np.percentile(heights, 2))
        if not len(prints) or prints[:, 1].min() > lowest + 3 * TOLERANCE:
            return Floor(vector.UP * (lowest if fallback is None else fallback), np.zeros(3))
        points, weights = prints[:, :3], np.sqrt(prints[:, 3])
        floor = Floor(points[points[:, 1].argmin()], np.zeros(3))
        on_floor = np.zeros(len(points), bool)
        for _ in range(8):  # each round takes in the footprints that the last plane explains
            explained = points[:, 1] - floor.height(points) < 0.8 * TOLERANCE
            if np.array_equal(explained, on_floor):
                break
            floor, on_floor = _plane(points[explained], weights[explained]), explained
        return floor

    def height(self, places: Floats) -> Floats:
        """(...): the floor's height under `places` (..., 3)."""
        height: Floats = self.centre[1] + vector.dot(places - self.centre, self.slope)
        return height


def _plane(points: Floats, weights: Floats) -> Floor:
    weights = weights / weights.sum()
    centre = weights @ points
    level = (points - centre) * vector.LEVEL
    scatter = (level.T * weights) @ level + _SPREAD**2 * np.eye(3)
    slope = np.linalg.solve(scatter, (level.T * weights) @ (points[:, 1] - centre[1]))
    return Floor(centre, slope * min(1, _STEEPEST / max(float(vector.length(slope)), 1e-12)))
