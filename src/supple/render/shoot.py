"""From the picture at each moment to a file: what filming a character and filming a scene have in common."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np

from supple.formats.files import write_atomically
from supple.maths.arrays import Floats, Ints
from supple.render import blur
from supple.render.order import Order
from supple.render.outputs import gif, mp4, png, webp
from supple.render.renderer import Renderer

Progress: TypeAlias = Callable[[int, int], object]
Take: TypeAlias = Callable[[float], Ints]  # the picture at a time; the times that one take is given never fall

_PALETTE_SAMPLES = 6
_FINE_UP_TO = 1280 * 720  # pixels; a small picture that is no video can afford more samples


@dataclass(frozen=True)
class Rendered:
    """What `render` wrote.

    Attributes:
        clip: the clip's or the scene's name, or None for the rest pose.
        frames: how many were drawn.
        size: of each, in pixels.
        duration: the seconds for which they play; 0 for a picture or a contact sheet.
    """

    files: tuple[Path, ...]
    clip: str | None
    frames: int
    size: tuple[int, int]
    duration: float = 0.0


def renderer_for(order: Order) -> Renderer:
    """A new one, as fine as the kind of output can afford."""
    fineness = 3 if order.kind != ".mp4" and order.size[0] * order.size[1] <= _FINE_UP_TO else 2
    return Renderer(order.size, transparent=order.kind == "sprites", supersampling=fineness)


@dataclass(frozen=True)
class Shoot:
    """A method for each kind of output. `name` is that of what is shown."""

    order: Order
    name: str | None
    progress: Progress | None

    def picture(self, take: Take, times: Floats) -> Rendered:
        """Of the one time in `times`."""
        order = self.order
        (pixels,) = self.frames([take], times, 1 / order.fps)
        write_atomically({order.output: png.png_bytes(pixels[..., :3])})
        return Rendered((order.output,), self.name, 1, order.size)

    def sheet(self, take: Take, times: Floats) -> Rendered:
        """With a cell for each of `times`."""
        order = self.order
        pixels = png.contact_sheet(self.frames([take], times, 1 / order.fps), times, order.size)
        write_atomically({order.output: png.png_bytes(pixels)})
        return Rendered((order.output,), self.name, len(times), order.size)

    def film(self, take: Take, duration: float, rehearsal: Take, sound: mp4.Track | None = None) -> Rendered:
        """A video or a loop. A GIF first chooses its colours from a few frames of the `rehearsal`."""
        order = self.order
        count, step = order.frames(duration)
        times = np.arange(count) * step
        frames = self.frames([take], times, step)
        if order.kind == ".mp4":
            mp4.write_mp4(order.output, frames, order.size, order.fps, sound)
        elif order.kind == ".webp":
            webp.write_webp(order.output, frames, order.size, step)
        else:
            samples = (self._frame(rehearsal, time, step) for time in times[:: 1 + count // _PALETTE_SAMPLES])
            gif.write_gif(order.output, frames, order.size, step, samples)
        return Rendered((order.output,), self.name, count, order.size, count * step)

    def frames(self, takes: list[Take], times: Floats, step: float) -> Iterator[Ints]:
        """Each take at all `times`, with the blur of frames that are `step` seconds apart."""
        for lap, take in enumerate(takes):
            for done, time in enumerate(times, lap * len(times) + 1):
                yield self._frame(take, time, step)
                if self.progress:
                    self.progress(done, len(takes) * len(times))

    def _frame(self, take: Take, time: float, step: float) -> Ints:
        if self.order.moments == 1:
            return take(time)
        return blur.exposed(map(take, blur.moments(time, step, self.order.moments)))
