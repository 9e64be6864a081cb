"""A scene's lights, as the uniforms of daylight.glsl; and a shadow map for a world too large to fit in one."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from supple.errors import InvalidValueError
from supple.maths import curves, vector
from supple.maths.arrays import Floats
from supple.render import blur
from supple.render.camera import Camera, bearing
from supple.render.gpu.view import Boxes, shadow_axes
from supple.scene.parts.light import MAX_LIGHTS
from supple.scene.system import Lighting

_LOWEST = math.radians(6)  # a lower light's shadows grow no longer, and fade as it sets
_REACH = 1.6  # half the map's side, in distances from the eye to the target
_AHEAD = 0.45  # the share of that by which its middle lies beyond the target, where more of the ground is seen
_USUAL_KEY = 0.5  # the usual key light's share of what lights the ground
_USUAL_HEIGHT = 0.8  # the sine of its elevation


class Daylight:
    """Distant `lights`, of which the first gives the shadows, the ambient light and the sky.

    Attributes:
        toward: (3,) the direction against which shadows fall.
    """

    def __init__(self, lights: Sequence[Lighting]) -> None:
        if not 1 <= len(lights) <= MAX_LIGHTS:
            raise InvalidValueError(f"a picture may have 1 to {MAX_LIGHTS} lights, not {len(lights)}")
        self._lights, self.sky = lights, lights[0].sky
        x, y, z = lights[0].direction
        elevation = math.atan2(y, math.hypot(x, z))
        self.toward = bearing(math.atan2(x, z), min(max(elevation, _LOWEST), math.pi / 2 - 1e-4))
        self._shadow_strength = float(curves.smoothstep(np.array(elevation), 0, _LOWEST))

    def uniforms(self, camera: Camera, boxes: Boxes, side: int) -> dict[str, Any]:
        """For a shadow map of `side` texels, with `boxes` round all that may cast one."""
        ways, colors = np.zeros((2, 3, MAX_LIGHTS))
        for i, light in enumerate(self._lights):
            ways[:, i], colors[:, i] = light.direction, light.strength * blur.linear(light.color)
        ambient = self._lights[0].ambient
        on_ground = colors * np.maximum(ways[1], 0) * _USUAL_KEY / _USUAL_HEIGHT
        lit = on_ground.sum(1) + ambient * (1 - _USUAL_KEY)
        return {
            "key_light": ways[:, 0],
            "light_ways": ways,
            "light_colors": colors,
            "light_count": len(self._lights),
            "ambience": ambient,
            "shadow_strength": self._shadow_strength,
            "in_sun": lit ** (1 / 2.2),
            "in_shade": (lit - on_ground[:, 0]).clip(0) ** (1 / 2.2),
            **_near_shadow(self.toward, camera, boxes, side),
        }


def _near_shadow(toward: Floats, camera: Camera, boxes: Boxes, side: int) -> dict[str, Any]:
    """A square about the target. It grows in steps and moves by whole texels, so that shadows' edges do not crawl."""
    axes = shadow_axes(toward)
    reach = 2 ** (math.ceil(4 * math.log2(_REACH * max(camera.distance, camera.span))) / 4)
    texel, origin = 2 * reach / side, axes[:2] @ camera.target
    middle = origin - axes[:2] @ (camera.axes[2] * vector.LEVEL) * _AHEAD * reach
    top, bottom = boxes.extent(axes[2:])[:, 0] + (-texel, texel)
    low = np.append(np.round(middle / texel) * texel - origin - reach, top)
    size, to_map = np.array([2 * reach, 2 * reach, bottom - top]), np.eye(4)
    to_map[:3, :3], to_map[:3, 3] = axes / size[:, None], -low / size
    return {"to_shadow": to_map, "shadow_size": size}
