"""The frame loop: input, steps, sound, picture."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import ExitStack, closing

import pygame

from supple.render.window.devices import Devices
from supple.render.window.pacing import Pacer
from supple.render.window.painter import Painter
from supple.render.window.remote import Remote
from supple.render.window.screen import Screen
from supple.render.window.speaker import Speaker
from supple.render.window.tour import Guide
from supple.scene import Input, World
from supple.scene.parts.input import Controls


def run(
    world: World, size: tuple[int, int], vsync: bool, seconds: float, on_frame: Callable[[World], object] | None
) -> None:
    """Until the user leaves, or for real `seconds`."""
    controls = next(iter(world.systems(Controls).values()), None) or Input(name="input").start(world)
    remote, guides = Remote(world), world.systems(Guide).values()
    with ExitStack() as stack:
        screen = stack.enter_context(closing(Screen(f"{world.scene.name} - Supple", size, vsync=vsync)))
        painter = stack.enter_context(closing(Painter(size)))
        devices = stack.enter_context(closing(Devices(controls)))
        speaker = stack.enter_context(closing(Speaker(world)))
        painter.draw(world, size)  # the first picture compiles shaders, which should not count as time played
        pacer, end = Pacer(screen.refresh_rate), time.perf_counter() + seconds
        while not remote.is_done and time.perf_counter() < end:
            elapsed = pacer.next_frame(waits=vsync or world.clock.paused)
            for event in pygame.event.get():
                remote.take(event)
                devices.take(event)
            world.advance(elapsed)
            if on_frame:
                on_frame(world)
            speaker.top_up(elapsed)
            status = [f"{pacer.rate:.0f} frames/s", *remote.status, *(guide.caption for guide in guides)]
            status += ["no audio device"] * speaker.is_missing
            screen.show(painter.draw(world, screen.size), "     ".join(status), remote.help)
