"""Critically damped springs in closed form, so that the result does not depend on the size of a step."""

import numpy as np

from supple.maths.arrays import Floats

HALVING = 1.6783469900166608  # solves (1 + x) exp(-x) = 1/2


def damping(half_life: float) -> float:
    """The rate, per second, of a spring that is half way home after `half_life` seconds when let go from rest."""
    return HALVING / max(half_life, 1e-9)


def decay(offset: Floats, velocity: Floats, half_life: float, dt: Floats | float) -> tuple[Floats, Floats]:
    """The offset from the spring's rest, and its velocity, `dt` seconds on."""
    rate = damping(half_life)
    push, left = velocity + rate * offset, np.exp(-rate * dt)
    return (offset + push * dt) * left, (velocity - rate * push * dt) * left


def swept(offset: Floats, velocity: Floats, half_life: float, dt: Floats | float) -> Floats:
    """The integral of the offset over the next `dt` seconds: the ground gained, where the offset is a velocity."""
    rate = damping(half_life)
    later, later_velocity = decay(offset, velocity, half_life, dt)
    area: Floats = (2 * (offset - later) + (velocity - later_velocity) / rate) / rate
    return area
