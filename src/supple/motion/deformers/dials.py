"""The weight that every deformer has."""

from collections.abc import Mapping

import numpy as np

from supple.ik.modifiers.signals import Signal, check_weights, for_each, signal
from supple.maths.arrays import Floats
from supple.model.modifier import State


class Dial:
    """A signal from 0 to 1. Constants and keys are checked at once, and a function's values as they come."""

    def __init__(self, what: str, given: Signal) -> None:
        self._what, self._at = what, signal(what, given, ())
        if not callable(given):
            for value in given.values() if isinstance(given, Mapping) else [given]:
                check_weights(what, np.asarray(value, np.float64))

    def at(self, time: float, count: int) -> Floats:
        """(count,)."""
        value = self._at(time)
        check_weights(self._what, value)
        return for_each(self._what, value, count, ())

    def scaled(self, state: State, time: float) -> Floats:
        """(count,): times the state's "weight"."""
        check_weights("the state's weight", state["weight"])
        return np.asarray(self.at(time, len(state["weight"])) * state["weight"])
