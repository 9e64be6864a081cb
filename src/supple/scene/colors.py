"""Colours as people write them: a CSS name, "#rrggbb", or three sRGB numbers from 0 to 1."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import numpy as np

from supple.errors import unknown_name
from supple.maths.arrays import Floats
from supple.scene.fields import Numbers, Rule
from supple.scene.varying import Varying, function_of_time

if TYPE_CHECKING:
    from supple.scene.reading import Place


@dataclass(frozen=True)
class _Color(Rule):
    varying: bool = False

    def read(self, value: Any, place: Place) -> Any:
        return value if isinstance(value, str) else Numbers(0, 1, 3, varying=self.varying).read(value, place)

    def check(self, name: str, value: Any) -> None:
        Numbers(0, 1, 3, varying=self.varying).check(name, _named(value) if isinstance(value, str) else value)


Color: TypeAlias = Annotated[str | tuple[float, float, float], _Color()]
VaryingColor: TypeAlias = Annotated[str | Varying, _Color(varying=True)]


def srgb(color: VaryingColor) -> Callable[[float], Floats]:
    """From seconds to (3,)."""
    at = function_of_time("color", _named(color) if isinstance(color, str) else color, (3,))
    return lambda time: at(time).clip(0, 1)


def linear(color: Color) -> tuple[float, float, float, float]:
    """As a `Material` has it."""
    given = srgb(color)(0.0)
    red, green, blue = np.where(given < 0.04045, given / 12.92, ((given + 0.055) / 1.055) ** 2.4).tolist()
    return red, green, blue, 1.0


def _named(name: str) -> Floats:
    from PIL import ImageColor

    try:
        return np.asarray(np.divide(ImageColor.getrgb(name)[:3], 255))
    except ValueError:
        raise unknown_name("colour", name, ImageColor.colormap) from None
