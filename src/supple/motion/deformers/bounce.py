"""The spring through which acceleration squashes and stretches."""

from __future__ import annotations

import cmath
import math
from dataclasses import KW_ONLY, dataclass

import numpy as np

from supple.errors import InvalidValueError
from supple.maths import vector
from supple.maths.arrays import Floats, positive
from supple.model import Context
from supple.model.modifier import State


@dataclass(frozen=True)
class Bounce:
    """Flesh on a damped spring: it lags when its frame is pushed, and rings. The frame rate does not change that.

    Attributes:
        gain: how much of the lag shows. At 1 it is that of a mass on such a spring.
        frequency: of the spring, in hertz. A stiffer one gives less.
        damping: the share of critical damping; from 1 up it does not ring.
        limit: the most times longer, or shorter, that it makes anything.
    """

    gain: float = 1.0
    _: KW_ONLY
    frequency: float = 3.0
    damping: float = 0.35
    limit: float = 1.5

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            positive(f"a Bounce's {name}", value)
        if self.limit <= 1:
            raise InvalidValueError(f"a Bounce's limit must be above 1, such as 1.5, not {self.limit:g}")

    def _ratios(self, state: State, kicks: Floats, dt: float, size: float) -> Floats:
        """(count,) after `dt`, at whose start the spring's speed changed by `kicks` (count,), in metres a second."""
        state["spring"][:, 1] += kicks
        state["spring"][:] = state["spring"] @ self._swing(dt).T
        most = math.log(self.limit)
        return np.asarray(np.exp(most * np.tanh(self.gain * state["spring"][:, 0] / (size * most))))

    def _swing(self, dt: float) -> Floats:
        """(2, 2): takes an offset and a speed `dt` on, in closed form."""
        rate = 2 * math.pi * self.frequency
        loss, split = self.damping * rate, rate * (cmath.sqrt(self.damping**2 - 1) or 1e-6)
        slow, fast = cmath.exp((split - loss) * dt), cmath.exp((-split - loss) * dt)
        even, odd = ((slow + fast) / 2).real, ((slow - fast) / (2 * split)).real
        return np.array([[even + loss * odd, odd], [-(rate**2) * odd, even - loss * odd]])


def blank(count: int) -> State:
    """What `velocities` and a `Bounce` remember. NaN is not known yet."""
    return {name: np.full((count, 3), np.nan) for name in ("place", "velocity")} | {"spring": np.zeros((count, 2))}


def velocities(state: State, places: Floats, context: Context) -> tuple[Floats, Floats]:
    """Of a point at `places` (count, 3) in model space: in the world, over the step before and over this one.

    The point is taken to go straight from each step to the next. Where either is not known, both are the same.
    """
    places = context.placement.to_world(places)
    state["place"][context.teleported] = state["velocity"][context.teleported] = np.nan
    before = state["velocity"].copy()
    if context.dt > 0:
        state["velocity"][:], state["place"][:] = (places - state["place"]) / context.dt, places
    else:
        np.copyto(state["place"], places, where=np.isnan(state["place"]))
    now = np.nan_to_num(state["velocity"])
    return np.where(np.isnan(before), now, before), now


def lag(before: Floats, now: Floats, axes: Floats) -> Floats:
    """(count,): the speed along `axes` that a free mass gains on a frame whose velocity changes so."""
    return vector.dot(before - now, axes)
