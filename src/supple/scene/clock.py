"""Turning the time that passes between frames into steps."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError, unknown_name
from supple.maths.arrays import Bools, checked, finite, positive

Mode = Literal["fixed", "scaled", "frame"]

_ROUNDING = 1e-6  # of a step


@dataclass(frozen=True)
class Tick:
    """One step. All that runs in it sees this `time`, which is that of its end, however long the work takes."""

    time: float
    dt: float

    def happens(self, rate: ArrayLike, rng: np.random.Generator) -> Bools:
        """Whether something that comes at random, `rate` (...) times a second, comes in this step."""
        rate = finite("rate", rate, np.float64)
        return np.asarray(rng.random(rate.shape) < -np.expm1(-rate * self.dt))

    def is_due(self, rate: float, phase: ArrayLike = 0.0) -> Bools:
        """Whether a decision made `rate` times a second falls in this step. A `phase` (...) staggers a crowd."""
        phase, rate = np.asarray(phase) + _ROUNDING, positive("rate", rate)
        return np.asarray(np.floor(self.time * rate + phase) > np.floor((self.time - self.dt) * rate + phase))


class Clock:
    """Says which steps a frame must take.

    Args:
        mode: "fixed" takes as many whole steps as keep up with real time, so the results do not depend on the frame
            rate. "scaled" takes one step as long as the frame. "frame" takes one whole step, however long that was.
        step: seconds.
        cap: the most seconds that one frame may make up. After a longer stall, the rest is let go.

    Attributes:
        time: seconds simulated.
        paused: while it is true, only `single_step` moves the clock.
    """

    def __init__(self, mode: Mode = "fixed", step: float = 1 / 60, *, cap: float = 0.25) -> None:
        if mode not in get_args(Mode):
            raise unknown_name("mode", mode, get_args(Mode))
        self.mode, self.step, self.cap = mode, positive("step", step), positive("cap", cap)
        self.time, self.paused = 0.0, False
        self._scale, self._steps, self._ahead, self._asked = 1.0, 0, 0.0, 0

    def __repr__(self) -> str:
        return f"<Clock at {self.time:.3f} s, {self.mode}{', paused' * self.paused}>"

    @property
    def scale(self) -> float:
        """Simulated seconds in each real one."""
        return self._scale

    @scale.setter
    def scale(self, scale: float) -> None:
        if not 0 <= checked("scale", scale, (), np.float64) <= 1000:
            raise InvalidValueError(f"a time scale must be from 0 to 1,000, not {scale:g}")
        self._scale = float(scale)

    @property
    def blend(self) -> float:
        """Where the frame falls between the last two steps: 1 is at the last."""
        return min(max(1 - self._ahead / self.step, 0.0), 1.0)

    @property
    def shown_time(self) -> float:
        """The time that the frame shows. Fixed steps run up to one ahead of it."""
        return self.time - self._ahead

    def single_step(self) -> None:
        """Pause, and have the next frame take one step."""
        self.paused, self._asked = True, self._asked + 1

    def advance(self, elapsed: float, *, capped: bool = True) -> list[Tick]:
        """The steps of a frame that comes `elapsed` real seconds after the last. Offline work need not be `capped`."""
        if not isinstance(elapsed, int | float | np.number) or not 0 <= elapsed < math.inf:
            raise InvalidValueError(f"elapsed must be a number of seconds, 0 or more, not {elapsed!r}")
        if self.paused:
            count, self._asked, self._ahead = self._asked, 0, self._ahead * (not self._asked)
            return list(self._whole(count) if self.mode == "fixed" else self._loose(self.step, count))
        owed = float(min(elapsed, self.cap) if capped else elapsed) * self._scale
        if self.mode != "fixed":
            dt = owed if self.mode == "scaled" else self.step * self._scale
            return list(self._loose(dt, dt > 0))
        count = max(math.ceil((owed - self._ahead) / self.step - _ROUNDING), 0)
        self._ahead += count * self.step - owed
        return list(self._whole(count))

    def _whole(self, count: int) -> Iterator[Tick]:
        for _ in range(count):
            self._steps += 1
            self.time = self._steps * self.step  # a sum would drift
            yield Tick(self.time, self.step)

    def _loose(self, dt: float, count: int) -> Iterator[Tick]:
        for _ in range(count):
            self.time += dt
            yield Tick(self.time, dt)
