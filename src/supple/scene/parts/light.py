"""A distant light, such as the sun."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from supple.errors import InvalidValueError
from supple.maths import vector
from supple.scene.clock import Tick
from supple.scene.colors import VaryingColor, srgb
from supple.scene.fields import Numbers, VaryingPoint
from supple.scene.system import Lighting, Part, System
from supple.scene.varying import Varying, function_of_time

if TYPE_CHECKING:
    from supple.scene.world import World

MAX_LIGHTS = 4


@dataclass(frozen=True, eq=False, kw_only=True)
class Light(Part):
    """The first of a scene's lights casts the shadows, and gives the `ambient` light and the `sky`.

    Attributes:
        direction: toward the light, of any length.
        strength: 1 is the usual key light's.
        ambient: 1 is the usual light from all round.
    """

    direction: VaryingPoint = (-0.4, 0.8, 0.45)
    color: VaryingColor = "white"
    strength: Annotated[Varying, Numbers(0, 100, varying=True)] = 1.0
    ambient: Annotated[Varying, Numbers(0, 100, varying=True)] = 1.0
    sky: VaryingColor | None = None

    def start(self, world: World) -> LightSystem:
        """See `Part`."""
        if len(world.systems(LightSystem)) >= MAX_LIGHTS:
            raise InvalidValueError(f"a scene may have {MAX_LIGHTS} lights")
        return LightSystem(self)


class LightSystem(System):
    """Shows its `Lighting`."""

    def __init__(self, light: Light) -> None:
        self._direction, self._color = function_of_time("direction", light.direction, (3,)), srgb(light.color)
        self._amounts = [function_of_time(name, getattr(light, name), ()) for name in ("strength", "ambient")]
        self._sky = None if light.sky is None else srgb(light.sky)

    def step(self, tick: Tick) -> None:
        """See `System`."""
        direction = vector.normalize(self._direction(tick.time))
        strength, ambient = (max(float(amount(tick.time)), 0.0) for amount in self._amounts)
        sky = self._sky(tick.time) if self._sky else None
        self._now = Lighting(
            direction if direction.any() else vector.UP, self._color(tick.time), strength, ambient, sky
        )

    def shown(self) -> list[Lighting]:
        """See `System`."""
        return [self._now]
