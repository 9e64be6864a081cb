"""Signals that run along an array's first axis."""

import numpy as np

from supple.maths.arrays import Bools, Floats, Ints


def smoothstep(x: Floats, start: float = 0.0, end: float = 1.0) -> Floats:
    """0 at `start` and 1 at `end`, which may be the lower, with no slope at either."""
    u = np.clip((x - start) / (end - start), 0, 1)
    eased: Floats = u * u * (3 - 2 * u)
    return eased


def smooth(values: Floats, sigma: float) -> Floats:
    """A Gaussian blur of `sigma` samples. The ends keep their values and straight lines stay straight."""
    radius = min(int(3 * sigma + 0.5), len(values) - 1)
    if radius < 1:
        return values
    weights = np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2)
    columns = values.reshape(len(values), -1).T
    before, after = columns[:, radius:0:-1], columns[:, -2 : -radius - 2 : -1]
    padded = np.concatenate([2 * columns[:, :1] - before, columns, 2 * columns[:, -1:] - after], axis=1)
    blurred = np.convolve(padded.ravel(), weights / weights.sum(), "same").reshape(padded.shape)
    return blurred[:, radius:-radius].T.reshape(values.shape)


def running_max(values: Floats, radius: int) -> Floats:
    """The largest value within `radius` samples of each."""
    out, reached = values.copy(), 0
    while reached < radius:
        step = min(reached + 1, radius - reached)
        before = out.copy()
        np.maximum(out[step:], before[:-step], out=out[step:])
        np.maximum(out[:-step], before[step:], out=out[:-step])
        reached += step
    return out


def runs(flags: Bools) -> Ints:
    """(run, 2): the start and the end, exclusive, of each stretch of true values in `flags` (n,)."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def smooth_slopes(times: Floats, values: Floats) -> Floats:
    """Slopes at the keys (key, n) for a Hermite curve that never overshoots and is level at both ends."""
    chords = np.diff(values, axis=0) / np.diff(times)[:, None]
    before, after = chords[:-1], chords[1:]
    slopes = np.zeros_like(values)
    np.divide(2 * before * after, before + after, out=slopes[1:-1], where=before * after > 0)
    return slopes
