"""What is drawn as quads that face the camera: sprites and strokes."""

from __future__ import annotations

from typing import Any

import numpy as np

from supple.maths import vector
from supple.maths.arrays import Floats
from supple.model import Billboard
from supple.render.camera import Camera
from supple.render.gpu.device import UNITS, Device
from supple.render.gpu.meshes import SOLID, Pass
from supple.render.gpu.view import Boxes
from supple.render.things import Lines, Sprite


def atlas_texture(device: Device, billboard: Billboard) -> Any:
    """Premultiplied, so that the colour of what is clear never shows when it is filtered."""
    from PIL import Image

    image = Image.fromarray(billboard.image).convert("RGBa")
    image.thumbnail((device.largest_texture, device.largest_texture))
    texture = device.gl.texture(image.size, 4, image.tobytes())
    texture.build_mipmaps(max_level=3)  # coarser levels would mix the cells
    texture.repeat_x = texture.repeat_y = False
    return texture


class Cards:
    """The instances of a sprite, from far to near. For its shadow, each turns to face the light."""

    is_sheer = True

    def __init__(self, device: Device, sprite: Sprite, texture: Any, camera: Camera, light: Floats) -> None:
        """`light` (3,) is toward the one that casts shadows."""
        self._device, self._billboard, self._texture, self._camera = device, sprite.billboard, texture, camera
        places = sprite.placement.translation - camera.target
        depths = places @ camera.axes[2]
        order, self.depth = np.argsort(depths), float(depths.mean())
        self._places, self._times, self._headings = places[order], sprite.time[order], sprite.placement.heading[order]
        self._light, self._opacity = light, np.ones(len(order)) if sprite.opacity is None else sprite.opacity[order]
        billboard = sprite.billboard
        farthest = np.maximum(billboard.pivot, np.subtract(1, billboard.pivot)) * billboard.cells[..., 2:].max((0, 1))
        self.boxes = Boxes(places, np.full(places.shape, np.hypot(*farthest) * billboard.pixel_size))

    def draw(self, stage: Pass) -> None:
        """Into the framebuffer in use."""
        camera, billboard = self._camera, self._billboard
        toward: Floats = camera.eye - camera.target - (0 if camera.orthographic else self._places)
        right, up = camera.axes[:2]
        if stage == "shadow":
            toward, up = self._light, vector.UP
            right = vector.normalize(vector.cross(up, toward))
        program = self._device.program(
            "sprite",
            "sprite",
            *["SHADOW"] * (stage == "shadow"),
            right=right * billboard.pixel_size,
            down=-up * billboard.pixel_size,
            pivot=billboard.pivot,
            atlas_size=billboard.image.shape[1::-1],
            cutoff={"shadow": 0.5, "solid": SOLID, "sheer": 0.002}[stage],
        )
        self._texture.use(UNITS["image"])
        cells = billboard.cell(np.arctan2(toward[..., 0], toward[..., 2]) - self._headings, self._times)
        self._device.quads(program, place=self._places, cell=cells, fading=self._opacity[:, None])


class Strokes:
    """Lines, ready to be drawn."""

    def __init__(self, device: Device, lines: Lines, camera: Camera) -> None:
        starts, ends, count = lines.starts - camera.target, lines.ends - camera.target, len(lines.starts)
        widths, colors = np.broadcast_to(lines.width, count), np.broadcast_to(lines.color, (count, 4))
        self._device, self.widest = device, float(widths.max())
        self._attributes = {"start": starts, "end": ends, "color": colors, "width": widths[:, None]}
        self.boxes = Boxes((starts + ends) / 2, np.abs(ends - starts) / 2)

    def draw(self) -> None:
        """Into the framebuffer in use."""
        self._device.quads(self._device.program("stroke", "stroke"), **self._attributes)
