"""Numbers that change with time: keyframes, and named functions. Each is a function of seconds."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError, unknown_name
from supple.maths import curves
from supple.maths.arrays import Floats, checked, finite, positive

Varying: TypeAlias = ArrayLike | Callable[[float], ArrayLike] | Sequence[Any]

_TICK = 0.15  # the share of a period in which a tick moves


def _noise(x: float) -> float:
    """Smooth, from -1 to 1, with a new turn about once a period."""
    return sum(
        share * math.sin(math.tau * (rate * x + rate * 7)) for share, rate in ((0.5, 0.37), (0.3, 0.83), (0.2, 1.41))
    )


FUNCTIONS: dict[str, Callable[[float], float]] = {
    "linear": lambda x: x,
    "tick": lambda x: math.floor(x) + float(curves.smoothstep(np.array(x % 1), 1 - _TICK, 1)),
    "sine": lambda x: math.sin(math.tau * x),
    "cosine": lambda x: math.cos(math.tau * x),
    "triangle": lambda x: 1 - abs((4 * x + 1) % 4 - 2),
    "sawtooth": lambda x: x % 1,
    "square": lambda x: 1.0 if x % 1 < 0.5 else -1.0,
    "noise": _noise,
}


@dataclass(frozen=True, eq=False)
class Wave:
    """`offset + amplitude * function(time / period + phase)`. The offset and the amplitude may be vectors.

    Attributes:
        function: "linear", which gains the amplitude in each period; "tick", which does so in a jerk at the period's
            end; "sawtooth", from 0 to 1; or "sine", "cosine", "triangle", "square" or "noise", from -1 to 1.
    """

    function: str
    _: KW_ONLY
    amplitude: ArrayLike = 1.0
    period: float = 1.0
    phase: float = 0.0
    offset: ArrayLike = 0.0

    def __post_init__(self) -> None:
        if not isinstance(self.function, str) or self.function not in FUNCTIONS:
            raise unknown_name("function", self.function, FUNCTIONS)
        if positive("period", self.period) < 1e-6:
            raise InvalidValueError(f"period must be a microsecond or more, not {self.period:g}")
        checked("phase", self.phase, ())
        if len({finite(what, getattr(self, what)).shape for what in ("amplitude", "offset")} - {()}) > 1:
            raise InvalidValueError("amplitude and offset must have as many numbers each")

    def __call__(self, time: float) -> Floats:
        swing = FUNCTIONS[self.function](time / self.period + self.phase)
        return np.asarray(np.add(self.offset, np.multiply(self.amplitude, swing)))


@dataclass(frozen=True, eq=False)
class Keys:
    """Values at rising times, as (time, value) pairs. The ends hold, unless they `repeat`.

    Attributes:
        ease: "smooth", which never overshoots a key, "linear" or "step".
    """

    keys: Sequence[tuple[float, ArrayLike]]
    _: KW_ONLY
    ease: Literal["smooth", "linear", "step"] = "smooth"
    repeat: bool = False

    def __post_init__(self) -> None:
        if self.ease not in (eases := ("smooth", "linear", "step")):
            raise unknown_name("ease", self.ease, eases)
        self._table  # noqa: B018 (making it checks the keys)

    def __call__(self, time: float) -> Floats:
        times, values, tangents = self._table
        if self.repeat and len(times) > 1:
            time = times[0] + (time - times[0]) % (times[-1] - times[0])
        after = int(np.searchsorted(times, time, side="right"))
        if after in (0, len(times)) or self.ease == "step":
            return np.asarray(values[max(after - 1, 0)])
        span = times[after] - times[after - 1]
        x, rise = (time - times[after - 1]) / span, values[after] - values[after - 1]
        bulge = (span * tangents[after - 1] - rise) * (1 - x) - (span * tangents[after] - rise) * x
        return np.asarray(values[after - 1] + x * (rise + (1 - x) * bulge * (self.ease == "smooth")))

    @cached_property
    def _table(self) -> tuple[Floats, Floats, Floats]:
        pairs = list(self.keys) if isinstance(self.keys, Sequence) else []
        if not pairs or not all(isinstance(pair, Sequence) and len(pair) == 2 for pair in pairs):
            raise InvalidValueError("keys are pairs of a time and a value, such as [[0, 1.5], [2, 3]]")
        times = checked("the keys' times", [time for time, _ in pairs], (None,), np.float64)
        given: Any = [value for _, value in pairs]
        values = finite("the keys' values", given, np.float64)
        if (np.diff(times) <= 0).any():
            raise InvalidValueError("the keys' times must rise")
        return times, values, curves.smooth_slopes(times, values.reshape(len(times), -1)).reshape(values.shape)


def function_of_time(what: str, given: Varying, shape: tuple[int, ...]) -> Callable[[float], Floats]:
    """From a constant, a function, or a vector with some of each, to finite float64 values of `shape`."""
    if callable(given):
        return lambda time: _shaped(f"{what} at {time:g} s", given(time), shape)
    if varies(given) and isinstance(given, Sequence):
        parts = [function_of_time(what, part, ()) for part in given]
        return lambda time: _shaped(what, [part(time) for part in parts], shape)
    constant = _shaped(what, given, shape)
    return lambda _: constant


def varies(given: Varying) -> bool:
    """Whether it is, or holds, a function."""
    return callable(given) or (isinstance(given, list | tuple) and any(map(callable, given)))


def _shaped(what: str, given: Any, shape: tuple[int, ...]) -> Floats:
    value = finite(what, given, np.float64)
    if value.shape != shape:
        raise InvalidValueError(f"{what} must be {f'{shape[0]} numbers' if shape else 'one number'}, not {value.size}")
    return value
