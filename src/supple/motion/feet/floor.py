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
    def find(places: Floats, heights: Floats, resting: Bools, standing: Bools, at_rest: float | None) -> Floor:
        """Under feet at these `places` (frame, side, 3) and `heights` (frame, side).

        Feet that are `standing`, flat under the body, show it best. Failing those, it is where the rig's rest pose
        has it, `at_rest`; or under feet that are merely `resting`; or under the lowest that they go.
        """
        lowest = float(np.sort(heights, axis=None)[heights.size // 50])
        for evidence in (standing, resting):
            prints = [
                (places[start, side, 0], curves.median(heights[start:end, side]), places[start, side, 2], end - start)
                for side in range(evidence.shape[1])
                for start, end in curves.runs(evidence[:, side])
            ]
            if prints and min(height for _, height, _, _ in prints) < lowest + 3 * TOLERANCE:
                return Floor._through(np.array(prints))
            if at_rest is not None and lowest > at_rest - 3 * TOLERANCE:
                return Floor(vector.UP * at_rest, np.zeros(3))
        return Floor(vector.UP * lowest, np.zeros(3))

    @staticmethod
    def _through(prints: Floats) -> Floor:
        """The lowest plane through footprints (n, 4): a place, and for how many frames."""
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
