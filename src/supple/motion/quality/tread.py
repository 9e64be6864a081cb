"""How high each sole is, how fast it goes over the ground, and when it supports the body."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from supple.maths import curves, vector
from supple.maths.arrays import Bools, Floats
from supple.maths.vector import LEVEL
from supple.motion.feet.contacts import Footing
from supple.motion.feet.floor import TOLERANCE
from supple.motion.performance import Performance
from supple.motion.quality.build import USUAL_LEG, Build

_PATCH = 0.01  # metres above a sole's lowest point within which it touches too
_ON_GROUND, _HIGHEST_DRAG = 0.015, 0.08
_STILL = 0.15  # metres a second
_FALLING = -3.0  # metres a second squared; hips that sink faster are in flight
_LEAST_DRAG, _LEAST_STAND = 0.1, 0.15  # seconds
_LANDING = 0.04  # seconds at either end of a contact, in which a foot is still arriving or already leaving
_BLUR = 0.012


@dataclass(frozen=True, eq=False)
class Tread:
    """A humanoid's soles, at 59 samples a second or more. Lengths are in metres, and sides are left and right.

    Attributes:
        times: (sample,) seconds.
        heights: (sample, side) of a sole's lowest point above the ground, or above its stair.
        slips: (sample, side, 3) the velocity over the ground of the stillest part that touches.
        contacts: (sample, side) when a foot supports the body.
        settled: (sample, side) the same, less each contact's first and last moments.
        bearing: (sample, side) whether a foot is under the body, as it is not when that sits or lies.
        pace: (sample,) the hips' speed over the ground.
        belt: how fast the ground moves under a take made on the spot; otherwise 0.
        stairs: whether raised footholds were taken as ground.
        scale: the length of the legs over that of a usual person.
    """

    rate: float
    times: Floats
    heights: Floats
    slips: Floats
    contacts: Bools
    settled: Bools
    bearing: Bools
    pace: Floats
    belt: float
    stairs: bool
    scale: float

    @staticmethod
    def of(performance: Performance, build: Build) -> Tread:
        """Of a performance of three samples or more."""
        footing, rate, scale = Footing.of(performance), performance.rate, performance.anatomy.leg / USUAL_LEG
        leg, planted = performance.anatomy.leg, footing.planted[footing.own]
        soles = [sole.points(performance.pose).astype(np.float64) for sole in build.soles]
        places = np.stack([points.mean(1) for points in soles], axis=1)
        hips = performance.both("UpperLeg").mean(1)

        belt = _belt(footing, soles, leg, scale)
        slips = np.stack([_slips(points, belt, rate, scale) for points in soles], axis=1)
        heights = np.stack([points[..., 1].min(1) for points in soles], axis=1)
        if not build.meshes:
            heights = _above_found_floor(heights, footing, places, leg)
        stairs = _stairs(footing, heights, leg)

        under = (hips[:, None, 1] - places[..., 1] > 0.35 * leg) & (
            vector.length((hips[:, None] - places) * LEVEL) < 0.75 * leg
        )
        standing = planted | _raised_stands(heights, slips, hips, rate, scale) & under
        heights = heights - stairs
        contacts = standing | _drags(standing, heights, slips, rate, scale) & under
        pace = vector.length(_velocity(hips, rate) * LEVEL - belt)
        return Tread(
            rate,
            performance.times,
            heights,
            slips,
            contacts,
            ~curves.running_max(~contacts, round(_LANDING * rate)),
            under,
            pace,
            float(vector.length(belt)),
            bool(stairs.any()),
            scale,
        )

    @property
    def speeds(self) -> Floats:
        """(sample, side): the size of the `slips`."""
        return vector.length(self.slips)


def _velocity(values: Floats, rate: float) -> Floats:
    velocity: Floats = np.gradient(values, axis=0) * rate
    return velocity


def _slips(points: Floats, belt: Floats, rate: float, scale: float) -> Floats:
    """(sample, 3): the least velocity within the patch of a sole that is lowest. A foot may roll and pivot freely."""
    heights = (points[1:, :, 1] + points[:-1, :, 1]) / 2
    low = heights < heights.min(1, keepdims=True) + _PATCH * scale
    velocities = np.diff(points, axis=0) * LEVEL * rate - belt
    middle = (velocities * low[..., None]).sum(1, keepdims=True) / low.sum(1)[:, None, None]
    inward = middle - velocities
    share = np.clip(-vector.dot(velocities, inward) / np.maximum(vector.dot(inward, inward), 1e-20), 0, 1)
    velocities += share[..., None] * inward
    least = velocities[np.arange(len(low)), np.where(low, vector.length(velocities), np.inf).argmin(1)]
    padded = np.concatenate([least[:1], least, least[-1:]])
    return curves.smooth((padded[1:] + padded[:-1]) / 2, _BLUR * rate, level=True)


def _belt(footing: Footing, soles: list[Floats], leg: float, scale: float) -> Floats:
    """(3,): the ground's velocity. `Footing` has it from the joints, which roll over the soles; so it is refined."""
    if not footing.on_the_spot:
        return np.zeros(3)
    drift, planted = footing.drift[footing.own], footing.planted[footing.own]
    belt: Floats = (drift[0] - drift[1]) * leg * footing.rate
    left = np.stack([_slips(points, belt, footing.rate, scale) for points in soles], axis=1)[planted]
    if len(left):
        belt += np.median(left, axis=0)
    return belt


def _above_found_floor(heights: Floats, footing: Footing, places: Floats, leg: float) -> Floats:
    """`heights` from where planted soles mostly are: on the capture's tilted floor, unless a level one fits better."""
    down = (footing.planted & (footing.ground == 0))[footing.own]
    if not down.any():
        above_lowest: Floats = heights - heights.min()
        return above_lowest
    readings: list[Floats] = [
        reading - np.median(reading[down]) for reading in (heights, heights - footing.floor.height(places / leg) * leg)
    ]
    return min(readings, key=lambda reading: float(np.median(np.abs(reading[down]))))


def _stairs(footing: Footing, heights: Floats, leg: float) -> Floats:
    """(sample, side): the level of each raised foothold; none unless both feet ever stand at different levels."""
    planted, ground = footing.planted[footing.own], footing.ground[footing.own]
    levels = np.zeros_like(heights)
    astride = planted.all(1) & (np.abs(heights[:, 0] - heights[:, 1]) > TOLERANCE * leg) & ground.any(1)
    if astride.sum() >= _LANDING * footing.rate:
        for side in (0, 1):
            for start, end in curves.runs(planted[:, side] & (ground[:, side] > 0)):
                levels[start:end, side] = heights[start:end, side]
    return levels


def _raised_stands(heights: Floats, slips: Floats, hips: Floats, rate: float, scale: float) -> Bools:
    """(sample, side): the lower foot stays still, at whatever height, under a body that is not in flight."""
    speeds = np.hypot(vector.length(slips), _velocity(heights, rate))
    lower = heights < heights.min(1, keepdims=True) + _ON_GROUND * scale
    stands = _lasting((speeds < _STILL * scale) & lower, _LEAST_STAND * rate)
    rise = _velocity(hips[:, 1], rate)
    for side in (0, 1):
        for start, end in curves.runs(stands[:, side]):
            stands[start:end, side] = (rise[end - 1] - rise[start]) * rate / (end - start) > _FALLING * scale
    return stands


def _drags(standing: Bools, heights: Floats, slips: Floats, rate: float, scale: float) -> Bools:
    """(sample, side): with no foot standing, the slower one on the ground bears the weight, however fast it goes."""
    # A motion that slides may well hover or sink too, so the ground is as low as the feet get about then.
    lowest = -curves.running_max(-heights, round(_LEAST_STAND * rate))
    level = np.minimum(lowest, np.clip(lowest.min(1, keepdims=True), 0, _HIGHEST_DRAG * scale))
    grounded = _lasting(heights < level + _ON_GROUND * scale, _LEAST_DRAG * rate)
    speeds = np.where(grounded, vector.length(slips), np.inf)
    slowest = speeds <= 1.1 * speeds.min(1, keepdims=True)
    return _lasting(grounded & slowest & ~standing[:, ::-1], _LEAST_DRAG * rate)


def _lasting(flags: Bools, samples: float) -> Bools:
    """`flags` (sample, side) without the runs that are shorter than this."""
    kept = flags.copy()
    for side in (0, 1):
        for start, end in curves.runs(flags[:, side]):
            kept[start:end, side] = end - start >= samples
    return kept
