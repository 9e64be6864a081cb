"""A modifier's argument that may vary in time: a constant, keys, or a function."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError
from supple.maths import quaternion, vector
from supple.maths.arrays import Floats, check_rotations, finite

Signal: TypeAlias = ArrayLike | Mapping[Any, ArrayLike] | Callable[[float], ArrayLike]

_QUATERNION = (4,)


def signal(what: str, given: Signal, shape: tuple[int, ...]) -> Callable[[float], Floats]:
    """The function from seconds to a finite float64 value: one of `shape` for all, or (count, *shape), one for each.

    Keys `{seconds: value}` are eased in and out of, and held before the first and after the last. Values of shape (4,)
    are quaternions: they are normalised, and turn the short way.
    """
    if callable(given):
        return lambda time: _value(f"{what} at {time:g} s", given(time), shape)
    if not isinstance(given, Mapping):
        constant = _value(what, given, shape)
        return lambda _: constant
    times = finite(f"the times of {what}", list(given), np.float64)
    if times.ndim != 1 or not times.size:
        raise InvalidValueError(f"{what} needs at least one key, as {{seconds: value}}")
    values = [_value(what, value, shape) for value in given.values()]
    if len({value.shape for value in values} - {shape}) > 1:
        raise InvalidValueError(f"the keys of {what} are for different numbers of characters")
    order = np.argsort(times)
    return _eased(times[order], np.stack(np.broadcast_arrays(*values))[order], shape == _QUATERNION)


def for_each(what: str, value: Floats, count: int, shape: tuple[int, ...]) -> Floats:
    """A signal's `value` as a read-only view (count, *shape)."""
    if value.shape not in (shape, (1, *shape), (count, *shape)):
        raise InvalidValueError(f"{what} has {len(value)} values, but there are {count} characters")
    return np.broadcast_to(value, (count, *shape))


def check_weights(what: str, weights: Floats) -> None:
    """Refuse `weights` unless all are from 0 to 1."""
    if weights.size and not 0 <= weights.min() <= weights.max() <= 1:
        wrong = weights.max() if weights.min() >= 0 else weights.min()
        raise InvalidValueError(f"{what} must be from 0 to 1, not {wrong:g}")


def _value(what: str, given: ArrayLike, shape: tuple[int, ...]) -> Floats:
    value = finite(what, given, np.float64)
    if shape not in (value.shape, value.shape[1:]):
        one = f"have shape {shape}" if shape else "be a number"
        raise InvalidValueError(f"{what} must {one}, or hold one such for each character, not {value.shape}")
    if shape != _QUATERNION:
        return value
    check_rotations(what, value)
    return vector.normalize(value)


def _eased(times: Floats, values: Floats, turning: bool) -> Callable[[float], Floats]:
    values.flags.writeable = False

    def at(time: float) -> Floats:
        after = int(np.searchsorted(times, time, side="right"))
        if after in (0, len(times)):
            return np.asarray(values[max(after - 1, 0)])
        share = (time - times[after - 1]) / (times[after] - times[after - 1])
        start, end, share = values[after - 1], values[after], min(share * share * (3 - 2 * share), 1.0)
        return quaternion.slerp(start, end, share) if turning else np.asarray(start + share * (end - start))

    return at
