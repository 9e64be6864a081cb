"""Telling a figure that walks from one that stands. No single pose says which, so the feet are watched."""

import math

import numpy as np

from supple.maths import curves, vector
from supple.maths.arrays import Floats
from supple.model import Context
from supple.model.modifier import State

# The speed of the feet against each other, in legs a second:
_SHUFFLING, _STEPPING, _FASTEST = 0.15, 0.5, 2.0
# In seconds:
_MEMORY = 0.35  # long enough to outlast the part of a slow step in which both feet are down
_EASING = 0.1


def blank(count: int, feet: int) -> State:
    """The state that `watch` keeps; its "striding" (count,) goes from 0 for standing to 1."""
    return {"stance": np.full((count, feet, 3), np.nan), "pace": np.zeros(count), "striding": np.zeros(count)}


def watch(state: State, feet: Floats, context: Context) -> None:
    """Take in where the `feet` (count, foot, 3) are animated in this step, in legs."""
    stance = feet - feet.mean(axis=1, keepdims=True)
    # At first sight there is no speed to go by, but a foot in the air is most likely taking a step.
    stepping = np.isnan(state["stance"][:, 0, 0]) & (context.contacts < 0.5).any(axis=1)
    state["pace"][stepping], state["striding"][stepping] = _FASTEST, 1
    if context.dt > 0:
        speed = np.nan_to_num(vector.length(stance - state["stance"]).max(axis=1)) * ~context.teleported / context.dt
        state["pace"][:] = np.clip(speed, state["pace"] * math.exp(-context.dt / _MEMORY), _FASTEST)
        wanted = curves.smoothstep(state["pace"], _SHUFFLING, _STEPPING)
        state["striding"] += (wanted - state["striding"]) * -math.expm1(-context.dt / _EASING)
    state["stance"][:] = stance
