"""From a scene to a file."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

import numpy as np

from supple.errors import InvalidValueError
from supple.maths.arrays import Floats, Ints, checked
from supple.render.order import Order
from supple.render.shoot import Progress, Rendered, Shoot, renderer_for
from supple.render.stage import Stage
from supple.scene import Scene, World
from supple.scene.mixing import Mixer
from supple.scene.parts.sound import Sound
from supple.scene.scene import MAX_SECONDS

_CELL = (480, 270)


def scene_order(
    output: Path,
    *,
    time: float | None = None,
    size: tuple[int, int] | None = None,
    fps: float | None = None,
    sheet: int | None = None,
    motion_blur: bool | int = False,
) -> Order:
    """The options that a scene takes, checked. Its sheet has cells as wide as its video."""
    size = _CELL if size is None and sheet is not None else size
    return Order.of(output, time=time, size=size, fps=fps, sheet=sheet, motion_blur=motion_blur)


def refuse_for_scene(**given: object) -> None:
    """Raise if any of these options, which only a character takes, has a value."""
    if names := [name for name, value in given.items() if value is not None]:
        raise InvalidValueError(
            f"--{names[0].replace('_', '-')} is for a character's file; a scene says itself what is shown, and how"
        )


def refuse_for_character(seconds: float | None) -> None:
    """Raise if the option that only a scene takes has a value."""
    if seconds is not None:
        raise InvalidValueError("--seconds is for a scene; a clip is drawn whole, so trim it first")


def film_scene(order: Order, scene: Scene, seconds: float | None = None, progress: Progress | None = None) -> Rendered:
    """As `render`, for options that were checked before the scene was read."""
    duration = scene.duration if seconds is None else _seconds(seconds)
    if order.kind == ".png":
        times = order.instant(duration, "scene")
    elif order.kind == "sheet":
        times = np.linspace(0, duration, order.count)
    else:
        order.frames(duration)  # too many are refused before the scene is started
    shoot = Shoot(order, scene.name, progress)
    with renderer_for(order) as renderer:
        run = _Run(scene, Stage(renderer))
        if order.kind in (".png", "sheet"):
            return (shoot.picture if order.kind == ".png" else shoot.sheet)(run.at, times)
        sound = run if order.kind == ".mp4" and any(isinstance(part, Sound) for part in scene.parts) else None
        return shoot.film(run.at, duration, _Run(scene, run.stage).at, sound)


class _Run:
    """One run of a scene, which starts when it is first needed: its pictures, and its sound as an `mp4.Track`."""

    rate = Mixer.rate

    def __init__(self, scene: Scene, stage: Stage) -> None:
        self.scene, self.stage = scene, stage

    @cached_property
    def world(self) -> World:
        self.stage.set_for(world := World(self.scene))
        return world

    def at(self, time: float) -> Ints:
        self._reach(time)
        return self.stage.draw(self.world)

    def until(self, time: float) -> Floats:
        mixer = self._mixer
        self._reach(time)
        return mixer.until(time)

    @cached_property
    def _mixer(self) -> Mixer:
        return Mixer(self.world)

    def _reach(self, time: float) -> None:
        if time > self.world.clock.shown_time:  # a shutter opens before the start, and whole steps may overshoot
            self.world.run_to(float(time))


def _seconds(seconds: float) -> float:
    if not 0 < checked("seconds", seconds, (), np.float64) <= MAX_SECONDS:
        raise InvalidValueError(f"seconds must be above 0 and at most the limit of {MAX_SECONDS:,}, not {seconds:g}")
    return float(seconds)
