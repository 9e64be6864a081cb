"""Measuring the noise in points, and taking it out. Bones keep their length, so any change in it is noise."""

import numpy as np

from supple.maths import curves, vector
from supple.maths.arrays import Floats
from supple.motion.points.body import Body

FEWEST = 5  # frames that can be denoised

_DEVIATIONS = 1.4826  # a normal distribution's standard deviation, in median absolute ones
_BLURS = (0.012, 0.02, 0.035, 0.06, 0.1, 0.17)  # seconds
_WINDOW = 0.12  # seconds over which a blur is judged
_END = 0.15  # seconds


def scatter(places: Floats, body: Body) -> float:
    """The standard deviation of a coordinate's error, in `places` (frame, joint, 3) that may have gaps."""
    lengths = _lengths(places, body)
    errors = [known - np.median(known) for column in lengths.T if len(known := column[~np.isnan(column)])]
    return _deviation(np.concatenate([np.empty(0), *errors])) / 2**0.5


def jitter(places: Floats, body: Body) -> float:
    """The part of `scatter` that is new in each frame."""
    return _deviation(np.diff(_lengths(places, body), axis=0)) / 2


def denoised(places: Floats, noise: float, fps: float) -> Floats:
    """`places` blurred as much as a `jitter` of `noise` calls for: widely where a joint is calm, hardly where it darts.

    Each blur is weighed, for each joint and moment, by Stein's unbiased estimate of the error that it leaves.
    """
    if len(places) < FEWEST:
        return places
    start, window = _with_calm_ends(places, noise, fps), max(_WINDOW * fps, 2)
    total, weights, least = places.copy(), np.ones(places.shape[:2]), np.full(places.shape[:2], 2.0)
    for sigma in (seconds * fps for seconds in _BLURS if seconds * fps > 0.55):
        once = curves.smooth(start, sigma)
        blurred = once + curves.smooth(start - once, sigma)  # the second pass gives back the peaks that one flattens
        own_share = (2 - 0.5**0.5) / (sigma * (2 * np.pi) ** 0.5)
        risk = curves.smooth(((blurred - places) ** 2).mean(2), window, level=True) / noise**2 + 2 * own_share
        lowest = np.minimum(least, risk)
        before, weight = (np.exp(2 * window * (lowest - each)) for each in (least, risk))
        total, weights = total * before[..., None] + blurred * weight[..., None], weights * before + weight
        least = lowest
    mixed: Floats = total / weights[..., None]
    return mixed


def _with_calm_ends(places: Floats, noise: float, fps: float) -> Floats:
    """A blur keeps the first and the last frame, so they are put on a parabola through their neighbours."""
    count = min(max(round(_END * fps), 5), len(places))
    weights, places = np.linalg.pinv(np.vander(np.linspace(0, 1, count), 3))[-1], places.copy()
    for frames in (places, places[::-1]):
        fitted = np.tensordot(weights, frames[:count], 1)
        near = vector.length(fitted - frames[0]) < 4 * noise
        frames[0, near] = fitted[near]
    return places


def _lengths(places: Floats, body: Body) -> Floats:
    tops, ends = body.steady_bones()
    return vector.length(places[:, ends] - places[:, tops])


def _deviation(errors: Floats) -> float:
    known = np.abs(errors[~np.isnan(errors)])
    return _DEVIATIONS * curves.median(known) if len(known) else 0.0
