"""The many shapes in which arrays of joint positions come, brought to one."""

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError
from supple.formats.points.recording import MAX_POINTS, MAX_POINTS_A_FRAME
from supple.formats.text import LARGEST_NUMBER
from supple.maths import vector
from supple.maths.arrays import Bools, Floats
from supple.motion.points.layouts import COUNTS

_WIDTHS = (3, 4, 5)  # x, y, z; a confidence; and MediaPipe's presence


def as_points(values: ArrayLike, count: int | None = None) -> Floats:
    """(frame, point, 3) float64, with NaN for what was not seen. `count` is the number of points, if it is known."""
    try:
        given = np.asarray(values)
        if given.dtype.kind not in "fiuO":
            raise TypeError(f"they are of type {given.dtype}")
        with np.errstate(over="ignore", invalid="ignore"):
            array = np.where(np.ma.getmask(values), np.nan, given.astype(np.float64))
    except (TypeError, ValueError, OverflowError) as error:
        raise InvalidValueError(f"the points must be an array of numbers, as many in each frame: {error}") from None
    array = _framed(array, count)
    if array.shape[1] > MAX_POINTS_A_FRAME or array[..., 0].size > MAX_POINTS:
        raise InvalidValueError(
            f"{len(array):,} frames of {array.shape[1]:,} points is over the limit of {MAX_POINTS_A_FRAME:,} points "
            f"a frame and {MAX_POINTS:,} in all; cut the take into parts"
        )
    points = array[..., :3].copy()
    points[~(np.abs(points) <= LARGEST_NUMBER).all(2)] = np.nan
    if array.shape[2] > 3:
        points[array[..., 3] <= 0] = np.nan
    return points


def without_zeros(points: Floats) -> Floats:
    """Estimators write zeros for what they did not see; but a point that stays at the body's centre is its root."""
    zero = (points == 0).all(2)
    others = seen(points) & ~zero
    if (frames := others.any(1)).any():
        middle = np.where(others[..., None], points, 0).sum(1)[frames] / others.sum(1)[frames, None]
        if np.median(vector.length(middle)) < 0.7 * np.median(vector.length(points[others])):
            zero &= ~(frames[:, None] & ~others.any(0))
    return np.where(zero[..., None], np.nan, points)


def check_solid(points: Floats) -> None:
    """Refuse points that are not there, or that lie in a picture and not in space."""
    known = points[seen(points)]
    if not len(known) or not (sides := np.sort(np.ptp(known, axis=0)))[2] > 1e-9:
        raise InvalidValueError("there are no positions in it: all its points are missing, or in one place")
    is_confidence = 0 <= known[:, 2].min() <= known[:, 2].max() <= 2 and sides[1] > 50
    if is_confidence:
        raise InvalidValueError("these are pixels with confidences; lift them to three dimensions first")


def seen(points: Floats) -> Bools:
    """(...) from (..., 3)."""
    known: Bools = ~np.isnan(points[..., 0])
    return known


def ever_seen(points: Floats) -> Bools:
    """(point,) from (frame, point, 3)."""
    return np.asarray(seen(points).any(0))


def _framed(array: Floats, count: int | None) -> Floats:
    shape, counts = array.shape, (count,) if count else COUNTS
    if not array.size:
        raise InvalidValueError("there are no frames in it")
    if array.ndim == 4 and 1 in shape[:2]:  # a batch of one, or one person in each frame
        array = array.squeeze(shape.index(1))
    if array.ndim == 3 and len(array) == 1 and array.shape[2] > max(_WIDTHS) and array.shape[1] != 3:
        array = array[0]
    if array.ndim == 2:
        columns = array.shape[1]
        widths = [width for width in (3, 4) if columns / width in counts] + [3] * (columns % 3 == 0)
        if columns in _WIDTHS:
            array = array[None]
        elif widths:
            array = array.reshape(len(array), -1, widths[0])
    if array.ndim == 3 and array.shape[2] not in _WIDTHS and array.shape[1] == 3:  # as generative models save them
        array = array.transpose((0, 2, 1) if array.shape[2] in counts else (2, 0, 1))
    if array.ndim == 3 and array.shape[2] in _WIDTHS:
        return array
    advice = "give them as (frame, joint, 3) or (frame, 3 * joint)"
    if array.ndim == 4:
        advice = "that is several takes or people, so pick one"
    elif array.ndim == 3 and shape[-1] == 2:
        advice = "they are in two dimensions, so lift them to three first"
    raise InvalidValueError(f"the points have shape {shape}; {advice}")
