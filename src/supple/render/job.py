"""From a character to a file, in one call."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np

from supple.errors import InvalidValueError
from supple.formats.files import write_atomically
from supple.maths.arrays import Floats, Ints
from supple.model import Billboard, Character, Clip
from supple.pipeline.files import FilePath, blaming, load
from supple.render import blur, framing
from supple.render.framing import Dolly
from supple.render.order import Order
from supple.render.outputs import atlas, gif, mp4, png, webp
from supple.render.overlays import OVERLAYS
from supple.render.renderer import Renderer, grid_cell
from supple.render.subject import Subject

Progress: TypeAlias = Callable[[int, int], object]

_PALETTE_SAMPLES = 6
_FINE_UP_TO = 1280 * 720  # pixels; a small picture that is no video can afford more samples


@dataclass(frozen=True)
class Rendered:
    """What `render` wrote.

    Attributes:
        clip: the clip's name, or None for the rest pose.
        frames: how many were drawn.
        size: of each, in pixels.
        duration: the seconds for which they play; 0 for a picture or a contact sheet.
    """

    files: tuple[Path, ...]
    clip: str | None
    frames: int
    size: tuple[int, int]
    duration: float = 0.0


def render(
    character: Character | Clip | FilePath,
    output: FilePath,
    *,
    clip: Clip | str | int | None = None,
    time: float | None = None,
    view: str = "three-quarter",
    size: tuple[int, int] | None = None,
    fps: float | None = None,
    sheet: int | None = None,
    sprites: int | None = None,
    overlays: Sequence[str] = (),
    motion_blur: bool | int = False,
    progress: Progress | None = None,
) -> Rendered:
    """Draw a character in a clip, with a camera that frames and follows it. The file appears whole or not at all.

    Args:
        character: or a file, a built-in name, or a clip, whose skeleton is drawn.
        output: an .mp4, .gif, .webp or .png.
        clip: by default the character's last; with none, it is at rest.
        time: in seconds, for a single picture; 0 by default.
        view: "three-quarter", "front", "side" or "top".
        size: (width, height) of a frame or a cell, in pixels.
        fps: frames a second; 30 by default, and 12 for sprites.
        sheet: make a contact sheet of this many frames.
        sprites: make a transparent atlas from this many directions, with JSON beside it.
        overlays: any of "skeleton", "contacts" and "trails".
        motion_blur: True, or the number of sub-frames in each frame.
        progress: called with the frames done and the frames in all, after each.
    """
    if not isinstance(output, str | os.PathLike):
        raise InvalidValueError(f"render takes a character, and then the path to write; not {output!r}")
    order = Order.of(
        Path(output),
        time=time,
        view=view,
        size=size,
        fps=fps,
        sheet=sheet,
        sprites=sprites,
        overlays=overlays,
        motion_blur=motion_blur,
    )
    if isinstance(character, Clip):
        character = Character(character.skeleton, clips=[character])
    with blaming(character):
        return fulfil(order, character if isinstance(character, Character) else load(character), clip, progress)


def fulfil(order: Order, character: Character, clip: Clip | str | int | None, progress: Progress | None) -> Rendered:
    """As `render`, for options that were checked before the character was made."""
    if isinstance(clip, Clip):
        character, clip = character.with_clips(clip), None
    chosen = None if clip is None and not character.clips else character.clips[-1 if clip is None else clip]
    fineness = 3 if order.kind != ".mp4" and order.size[0] * order.size[1] <= _FINE_UP_TO else 2
    if order.kind not in (".png", "sheet"):
        order.frames(chosen.duration if chosen else 0)  # too many are refused before the clip is studied
    with Renderer(order.size, transparent=order.kind == "sprites", supersampling=fineness) as renderer:
        shoot = _Shoot(order, Subject(character, chosen), renderer, progress)
        return {".png": shoot.picture, "sheet": shoot.sheet, "sprites": shoot.sprites}.get(order.kind, shoot.film)()


class _Shoot:
    """A subject before a renderer; a method for each kind of output."""

    def __init__(self, order: Order, subject: Subject, renderer: Renderer, progress: Progress | None) -> None:
        self.order, self.subject, self.renderer, self.progress = order, subject, renderer, progress
        stroke = max(1.2, min(order.size) / 240)
        self.overlays = [OVERLAYS[name](subject, stroke) for name in order.overlays]
        self.clip = subject.clip.name if subject.clip else None

    def picture(self) -> Rendered:
        order = self.order
        times = order.instant(self.subject.duration)
        (pixels,) = self._frames([self._dolly(times)], times, 1 / order.fps)
        write_atomically({order.output: png.png_bytes(pixels[..., :3])})
        return Rendered((order.output,), self.clip, 1, order.size)

    def sheet(self) -> Rendered:
        order, subject = self.order, self.subject
        times = np.linspace(0, subject.duration, order.count, endpoint=subject.lap is None)
        pixels = png.contact_sheet(self._frames([self._dolly(times)], times, 1 / order.fps), times, order.size)
        write_atomically({order.output: png.png_bytes(pixels)})
        return Rendered((order.output,), self.clip, len(times), order.size)

    def sprites(self) -> Rendered:
        order, subject = self.order, self.subject
        count, step = order.frames(subject.duration)
        cells, times = atlas.layout(order.count, count, order.size), np.arange(count) * step
        dollies, pivot, pixel = framing.surround(subject, order.count, order.view, order.size, times)
        image = atlas.packed(self._frames(dollies, times, step), cells)
        loop = subject.lap is not None
        billboard = Billboard(image, cells, duration=count * step, pivot=pivot, pixel_size=pixel, loop=loop)
        atlas.write_atlas(order.output, billboard, self.clip or "rest")
        files = order.output, order.output.with_suffix(".json")
        return Rendered(files, self.clip, order.count * count, order.size, billboard.duration)

    def film(self) -> Rendered:
        order = self.order
        count, step = order.frames(self.subject.duration)
        times, dolly = np.arange(count) * step, self._dolly(self.subject.times)
        frames = self._frames([dolly], times, step)
        if order.kind == ".mp4":
            mp4.write_mp4(order.output, frames, order.size, order.fps)
        elif order.kind == ".webp":
            webp.write_webp(order.output, frames, order.size, step)
        else:
            samples = (self._frame(dolly, time, step) for time in times[:: 1 + count // _PALETTE_SAMPLES])
            gif.write_gif(order.output, frames, order.size, step, samples)
        return Rendered((order.output,), self.clip, count, order.size, count * step)

    def _dolly(self, times: Floats) -> Dolly:
        return framing.follow(self.subject, self.order.view, self.order.size, times)

    def _frames(self, dollies: list[Dolly], times: Floats, step: float) -> Iterator[Ints]:
        for lap, dolly in enumerate(dollies):
            for done, time in enumerate(times, lap * len(times) + 1):
                yield self._frame(dolly, time, step)
                if self.progress:
                    self.progress(done, len(dollies) * len(times))

    def _frame(self, dolly: Dolly, time: float, step: float) -> Ints:
        if self.order.moments == 1:
            return self._moment(dolly, time)
        return blur.exposed(self._moment(dolly, moment) for moment in blur.moments(time, step, self.order.moments))

    def _moment(self, dolly: Dolly, time: float) -> Ints:
        subject = self.subject
        lines = [lines for overlay in self.overlays for lines in overlay(time)]
        return self.renderer.draw(
            [subject.figure(time), *lines], dolly.at(time), ground=subject.ground, grid=self._grid()
        )

    def _grid(self) -> float:
        """In what loops, a cycle travels a whole number of cells, so that the ground loops too."""
        cell, lap = grid_cell(1.3 * self.subject.size), self.subject.lap
        travel = 0.0 if lap is None or self.order.kind not in (".gif", ".webp") else float(np.abs(lap).max())
        return travel / round(travel / cell) if travel > 0.5 * cell else cell
