"""The keys of one animated property."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from supple.errors import InvalidValueError, unknown_name
from supple.maths.arrays import Floats, check_rotations, checked
from supple.model.fields import set_fields

Channel: TypeAlias = Literal["translation", "rotation", "scale", "weight"]
Interpolation: TypeAlias = Literal["step", "linear", "cubic"]

WIDTHS: dict[Channel, int] = {"translation": 3, "rotation": 4, "scale": 3, "weight": 1}
INTERPOLATIONS: tuple[Interpolation, ...] = ("step", "linear", "cubic")


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Track:
    """Keys for one joint's local translation, rotation or scale, or for one morph weight, as glTF defines them.

    The first and the last value hold beyond the ends.

    Attributes:
        channel: "translation", "rotation", "scale" or "weight".
        target: the index of the joint, or of the morph.
        times: (key,) float64 seconds, from 0 and never falling.
        values: (key, n) float32; n is 3, 4, 3 or 1, by channel.
        interpolation: "step", "linear" (spherical for rotations) or "cubic".
        tangents: (key, 2, n) the slopes that arrive at and leave each key, per second. Only for "cubic".
    """

    channel: Channel
    target: int
    times: Floats
    values: Floats
    interpolation: Interpolation
    tangents: Floats | None

    def __init__(
        self,
        channel: Channel,
        target: int,
        times: ArrayLike,
        values: ArrayLike,
        interpolation: Interpolation = "linear",
        tangents: ArrayLike | None = None,
    ) -> None:
        if channel not in WIDTHS:
            raise unknown_name("channel", channel, WIDTHS)
        if interpolation not in INTERPOLATIONS:
            raise unknown_name("interpolation", interpolation, INTERPOLATIONS)
        if (tangents is None) == (interpolation == "cubic"):
            raise InvalidValueError("a cubic track needs tangents, and no other takes them")
        if not isinstance(target, int | np.integer):
            raise InvalidValueError(f"a track's target is an index, such as skeleton.index(name), not {target!r}")
        times = key_times(times)
        values = checked(f"{channel} keys", values, (len(times), WIDTHS[channel]))
        if channel == "rotation":
            check_rotations("rotation keys", values)
        if tangents is not None:
            tangents = checked("tangents", tangents, (len(times), 2, WIDTHS[channel]))
        set_fields(self, channel=channel, target=int(target), times=times, values=values)
        set_fields(self, interpolation=interpolation, tangents=tangents)

    def __repr__(self) -> str:
        return f"<Track: {self.channel} of {self.target}, {len(self.times)} {self.interpolation} keys>"


def key_times(times: ArrayLike) -> Floats:
    """A frozen float64 copy of `times`, refused unless they can be the times of keys."""
    times = checked("key times", times, (None,), np.float64)
    if not len(times):
        raise InvalidValueError("there must be at least one key")
    if times[0] < 0 or (times[1:] < times[:-1]).any():
        raise InvalidValueError("key times must start at 0 or later and never fall")
    return times
