"""How far and how fast a joint may move from its rest pose. Axes are the joint's own, and angles are in radians."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError
from supple.maths import quaternion, vector
from supple.maths.arrays import Floats, check_rotations, checked, finite
from supple.model.fields import set_fields


@dataclass(frozen=True)
class Mimic:
    """Ties a hinge's or a slider's value to that of another `joint`: times `factor`, plus `offset`."""

    joint: str
    factor: float = 1.0
    offset: float = 0.0

    def __post_init__(self) -> None:
        checked("a mimic's factor and offset", (self.factor, self.offset), (2,), np.float64)


@dataclass(frozen=True)
class _Range:
    axis: tuple[float, float, float]
    low: float
    high: float
    speed: float = field(default=math.inf, kw_only=True)

    def __post_init__(self) -> None:
        axis = checked("a limit's axis", self.axis, (3,), np.float64)
        if not axis.any() or not self.low <= self.high or math.inf in (self.low, -self.high):
            raise InvalidValueError(f"a limit needs an axis of some length, and low no more than high: {self}")
        if not self.speed > 0:
            raise InvalidValueError(f"a limit's speed must be above zero, not {self.speed}")
        set_fields(self, axis=tuple(vector.normalize(axis).tolist()))

    @property
    def middle(self) -> float:
        """Half way from `low` to `high`; or, if one is infinite, as near to 0 as can be."""
        return (self.low + self.high) / 2 if self.high - self.low < math.inf else min(max(0.0, self.low), self.high)

    @cached_property
    def frame(self) -> Floats:
        """(4,): takes +X to the axis."""
        return quaternion.between(vector.LEFT, self.axis)

    def _twist(self, turn: Floats) -> Floats:
        """The angle of `turn` about the axis, counted to within half a turn of the middle."""
        angle = quaternion.twist_angle(turn, np.array(self.axis))
        return (angle - self.middle + np.pi) % (2 * np.pi) + self.middle - np.pi


@dataclass(frozen=True)
class _Single(_Range):
    name: str | None = field(default=None, kw_only=True)
    mimic: Mimic | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Hinge(_Single):
    """Turns only about `axis`, from `low` to `high`, which may be infinite.

    Attributes:
        speed: the most radians a second.
        name: what its value is called, where that is not the joint's name; a URDF file's joint name.
        mimic: the joint that it follows.
    """

    def clamp(self, slide: Floats, turn: Floats) -> tuple[Floats, Floats]:
        """The legal `slide` (..., 3) and `turn` (..., 4) from rest that are nearest to these."""
        return self.moved(self.value(slide, turn), slide)

    def value(self, slide: Floats, turn: Floats) -> Floats:
        """(...): the legal angle that is nearest to this `slide` (..., 3) and `turn` (..., 4) from rest."""
        return np.clip(self._twist(turn), self.low, self.high)

    def moved(self, value: Floats, slide: Floats) -> tuple[Floats, Floats]:
        """The slide and the turn from rest at an angle (...). It leaves `slide` as it is."""
        return slide, quaternion.from_axis_angle(self.axis, value)


@dataclass(frozen=True)
class Slider(_Single):
    """Slides only along `axis`, from `low` to `high` metres, and does not turn. The rest is as for a `Hinge`."""

    def clamp(self, slide: Floats, turn: Floats) -> tuple[Floats, Floats]:
        """The legal `slide` (..., 3) and `turn` (..., 4) from rest that are nearest to these."""
        return self.moved(self.value(slide, turn), slide)

    def value(self, slide: Floats, turn: Floats) -> Floats:
        """(...): the legal distance that is nearest to this `slide` (..., 3) and `turn` (..., 4) from rest."""
        return np.clip(vector.dot(slide, np.array(self.axis)), self.low, self.high)

    def moved(self, value: Floats, slide: Floats) -> tuple[Floats, Floats]:
        """The slide and the turn from rest at a distance (...)."""
        return value[..., None] * self.axis, np.broadcast_to(quaternion.IDENTITY, (*value.shape, 4))


@dataclass(frozen=True)
class Cone(_Range):
    """Twists about `axis` from `low` to `high`, and then swings that axis by up to `swing` in any direction.

    Attributes:
        swing: or two of them for an oval cone: about `across`, and about `axis` x `across`. An elbow's second is 0.
        across: an oval cone needs it.
        centre: the turn from rest, in the joint's own axes, from which twist and swing are measured.
        speed: the most radians a second.
    """

    swing: float | tuple[float, float]
    across: tuple[float, float, float] | None = field(default=None, kw_only=True)
    centre: tuple[float, float, float, float] = field(default=(0.0, 0.0, 0.0, 1.0), kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        swing, centre = finite("swing", self.swing, np.float64), checked("centre", self.centre, (4,), np.float64)
        if swing.shape not in ((), (2,)) or swing.min() < 0:
            raise InvalidValueError(f"a cone's swing must be one angle or two, of 0 or more, not {self.swing}")
        check_rotations("centre", centre)
        set_fields(self, swing=tuple(swing.tolist()) if swing.ndim else float(swing))
        set_fields(self, centre=tuple(vector.normalize(centre).tolist()))
        if self.across is not None or swing.ndim:
            given = checked("across", self.axis if self.across is None else self.across, (3,), np.float64)
            across = vector.reject(vector.normalize(given), np.array(self.axis))
            if vector.length(across) < 1e-6:
                raise InvalidValueError("an oval cone needs `across`, an axis at an angle to its own")
            set_fields(self, across=tuple(vector.normalize(across).tolist()))

    @property
    def swings(self) -> Floats:
        """(2,): the most swing about each of its cross axes."""
        return np.broadcast_to(np.array(self.swing), 2)

    @cached_property
    def frame(self) -> Floats:
        """(4,): takes +X to the axis, and +Y and +Z to the cross axes."""
        if self.across is None:
            return super().frame
        return quaternion.from_frame(np.array(self.across), np.array(self.axis))

    def clamp(self, slide: Floats, turn: Floats) -> tuple[Floats, Floats]:
        """The legal `slide` (..., 3) and `turn` (..., 4) from rest that are nearest to these."""
        angles = self.angles(turn)
        swing = angles[..., 1:] * (self.swings > 0)
        swing /= np.maximum(vector.length(swing / np.maximum(self.swings, 1e-12)), 1)[..., None]
        return slide, self.turn(np.concatenate([np.clip(angles[..., :1], self.low, self.high), swing], axis=-1))

    def angles(self, turn: ArrayLike) -> Floats:
        """(..., 3): the twist and the two swings of a `turn` (..., 4) from rest, legal or not."""
        turn = quaternion.relative(self.centre, turn)
        swing = quaternion.to_rotation_vector(quaternion.between(self.axis, quaternion.rotate(turn, self.axis)))
        angles = quaternion.rotate(quaternion.inverse(self.frame), swing)
        angles[..., 0] = self._twist(turn)
        return angles

    def turn(self, angles: Floats) -> Floats:
        """(..., 4): the turn from rest that has these `angles` (..., 3)."""
        swing = quaternion.from_rotation_vector(quaternion.rotate(self.frame, angles * (0, 1, 1)))
        twist = quaternion.from_axis_angle(self.axis, angles[..., 0])
        return quaternion.multiply(self.centre, quaternion.multiply(swing, twist))


Limit: TypeAlias = Hinge | Cone | Slider
