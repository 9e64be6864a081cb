"""What a `Reach` asks of each character at one moment, from its arguments and from what the user wrote in its state."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from supple.errors import InvalidValueError
from supple.ik.modifiers.signals import check_weights, for_each
from supple.maths import quaternion, transform, vector
from supple.maths.arrays import Bools, Floats, Ints, check_rotations
from supple.model import Placement, Pose
from supple.model.modifier import State

SHAPES = {"position": (3,), "rotation": (4,), "pole": (3,), "weight": (), "rotation_weight": ()}

_NEAR_ANGLE = np.radians(1)


class Aim(NamedTuple):
    """Arrays with a row for each character. A goal that a character lacks is NaN, and has a weight of 0."""

    position: Floats
    rotation: Floats
    pole: Floats
    weight: Floats
    rotation_weight: Floats

    @staticmethod
    def read(signals: Mapping[str, Callable[[float], Floats]], state: State, time: float) -> Aim:
        """In the world. A goal with no signal is the state's; a weight is its signal's times the state's."""
        count = len(state["weight"])
        now = {name: for_each(name, at(time), count, SHAPES[name]) for name, at in signals.items()}
        for name in ("weight", "rotation_weight"):
            check_weights(f"the state's {name}", state[name])
            check_weights(name, now.get(name, np.empty(0)))
        position, rotation, pole = (now.get(name, state[name]) for name in ("position", "rotation", "pole"))
        weight = now.get("weight", 1.0)
        turning = now.get("rotation_weight", weight) * state["rotation_weight"] * _given("rotation", rotation)
        check_rotations("rotation", rotation[turning > 0])
        _given("pole", pole)
        weights = state["weight"] * weight * _given("position", position), state["weight"] * turning
        return Aim(position, rotation, pole, *weights)

    @property
    def active(self) -> Bools:
        """Who has a goal of any weight."""
        return (self.weight > 0) | (self.rotation_weight > 0)

    def of(self, rows: Ints, placement: Placement) -> Aim:
        """Some characters' only, each as seen from its `placement` (row,)."""
        back = quaternion.inverse(placement.rotation)
        position, pole = (
            quaternion.rotate(back, at[rows] - placement.translation) for at in (self.position, self.pole)
        )
        rotation = quaternion.multiply(back, vector.normalize(self.rotation[rows]))
        return Aim(position, rotation, pole, self.weight[rows], self.rotation_weight[rows])

    def outcome(self, pose: Pose, joint: int, offset: Floats, tolerance: float) -> tuple[Bools, Floats]:
        """Who is at each goal that has any weight, and how far from the position: 0 for one who has none."""
        error = np.where(self.weight > 0, vector.length(end_point(pose, joint, offset) - self.position), 0)
        reached, turning = error <= tolerance, np.flatnonzero(self.rotation_weight)
        if turning.size:
            left = quaternion.relative(pose.orientations([joint])[turning, 0], self.rotation[turning])
            reached[turning] &= quaternion.angle(left) <= _NEAR_ANGLE
        return reached, error


def blank(*shape: int) -> State:
    """The state from which `Aim.read` reads, with no goals in it."""
    goals = {name: np.full((*shape, *own), np.nan if own else 1.0) for name, own in SHAPES.items()}
    return goals | {"reached": np.zeros(shape, bool), "error": np.zeros(shape)}


def end_point(pose: Pose, joint: int, offset: Floats) -> Floats:
    """(n, 3): where a point in a joint's own space is."""
    if offset.any():
        return transform.apply(pose.matrices([joint])[:, 0], offset)
    return pose.positions([joint])[:, 0].astype(np.float64)


def _given(what: str, goals: Floats) -> Bools:
    given: Bools = ~np.isnan(goals[:, 0])
    if not np.isfinite(goals).all() and not np.array_equal(
        np.isfinite(goals), given[:, None].repeat(goals.shape[1], 1)
    ):
        raise InvalidValueError(f"each {what} in a modifier's state must be finite, or all NaN for none")
    return given
