"""How far a joint may move from its rest pose. Axes are the joint's own, and angles are in radians."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from supple.errors import InvalidValueError
from supple.maths import quaternion, vector
from supple.maths.arrays import Floats, checked
from supple.model.fields import set_fields


@dataclass(frozen=True)
class _Range:
    axis: tuple[float, float, float]
    low: float
    high: float

    def __post_init__(self) -> None:
        axis = checked("a limit's axis", self.axis, (3,), np.float64)
        if not axis.any() or not self.low <= self.high:
            raise InvalidValueError(f"a limit needs an axis of some length, and low no more than high: {self}")
        set_fields(self, axis=tuple(vector.normalize(axis).tolist()))

    def _twist(self, turn: Floats) -> Floats:
        """The legal turn about the axis that is nearest, round the circle, to that of `turn`."""
        angle = quaternion.twist_angle(turn, np.array(self.axis))
        if self.high - self.low < 2 * np.pi:
            middle = (self.low + self.high) / 2
            angle = np.clip((angle - middle + np.pi) % (2 * np.pi) + middle - np.pi, self.low, self.high)
        return quaternion.from_axis_angle(self.axis, angle)


@dataclass(frozen=True)
class Hinge(_Range):
    """Turns only about `axis`, from `low` to `high`."""

    def clamp(self, slide: Floats, turn: Floats) -> tuple[Floats, Floats]:
        """The legal `slide` (..., 3) and `turn` (..., 4) from rest that are nearest to these."""
        return slide, self._twist(turn)


@dataclass(frozen=True)
class Cone(_Range):
    """Swings `axis` by up to `swing` in any direction, and twists about it from `low` to `high`."""

    swing: float

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.swing >= 0:
            raise InvalidValueError(f"a cone's swing must be 0 or more, not {self.swing}")

    def clamp(self, slide: Floats, turn: Floats) -> tuple[Floats, Floats]:
        """The legal `slide` (..., 3) and `turn` (..., 4) from rest that are nearest to these."""
        swing = quaternion.between(self.axis, quaternion.rotate(turn, self.axis))
        share = np.minimum(self.swing / np.maximum(quaternion.angle(swing), 1e-12), 1)
        return slide, quaternion.multiply(quaternion.power(swing, share), self._twist(turn))


@dataclass(frozen=True)
class Slider(_Range):
    """Slides only along `axis`, from `low` to `high` metres, and does not turn."""

    def clamp(self, slide: Floats, turn: Floats) -> tuple[Floats, Floats]:
        """The legal `slide` (..., 3) and `turn` (..., 4) from rest that are nearest to these."""
        along = np.clip(vector.dot(slide, np.array(self.axis)), self.low, self.high)
        return along[..., None] * self.axis, np.broadcast_to(quaternion.IDENTITY, turn.shape)


Limit: TypeAlias = Hinge | Cone | Slider
