"""The window's own keys and its mouse: time, the camera, and the text that tells of them."""

from __future__ import annotations

import pygame

from supple.scene import Input, World
from supple.scene.parts.input import KEYS

_DRAG = 0.006  # radians a pixel
_NOTCH = 1.15  # how much nearer, for each of the wheel's
_SLOWEST, _FASTEST = 1 / 16, 8.0


class Remote:
    """Works a world's clock and camera. A key that the scene has an action for is left to it.

    Attributes:
        is_done: the user has asked to leave.
    """

    def __init__(self, world: World) -> None:
        self._world, self.is_done, self._helps = world, False, True
        inputs = [part.bindings() for part in world.scene.parts if isinstance(part, Input)]
        keys = {name: [key for key in signs if key in KEYS] for one in inputs for name, signs in one.items()}
        self._actions = "     ".join(f"{'/'.join(own[:2]).upper()}  {name}" for name, own in keys.items() if own)
        self._pause = pygame.K_PAUSE if any("p" in own for own in keys.values()) else pygame.K_p

    @property
    def help(self) -> list[str]:
        """The lines that list the keys, unless they are hidden."""
        pause = "P" if self._pause == pygame.K_p else "PAUSE"
        own = f"{pause}  pause     .  step     -/=  slower/faster     drag, wheel  camera     F1  help     ESC  quit"
        return [line for line in (self._actions, own) if line and self._helps]

    @property
    def status(self) -> list[str]:
        """A few words on the clock."""
        clock = self._world.clock
        scale = [f"speed {clock.scale:g}"] * (clock.scale != 1)
        return [f"{max(clock.shown_time, 0):.2f} s", *scale, *["paused"] * clock.paused]

    def take(self, event: pygame.Event) -> None:
        """Act on an event, if it is one of these."""
        match event.type:
            case pygame.QUIT | pygame.WINDOWCLOSE:
                self.is_done = True
            case pygame.MOUSEMOTION if any(event.buttons):
                self._world.camera.orbit(-_DRAG * event.rel[0], _DRAG * event.rel[1])
            case pygame.MOUSEWHEEL:
                self._world.camera.orbit(zoom=_NOTCH ** min(max(event.precise_y, -10), 10))
            case pygame.KEYDOWN:
                self._press(event.key)

    def _press(self, key: int) -> None:
        clock = self._world.clock
        match key:
            case pygame.K_ESCAPE:
                self.is_done = True
            case pygame.K_F1:
                self._helps = not self._helps
            case pygame.K_PERIOD:
                clock.single_step()
            case pygame.K_MINUS | pygame.K_KP_MINUS:
                clock.scale = max(clock.scale / 2, _SLOWEST)
            case pygame.K_EQUALS | pygame.K_PLUS | pygame.K_KP_PLUS:
                clock.scale = min(max(clock.scale * 2, _SLOWEST), _FASTEST)
            case _ if key in (self._pause, pygame.K_PAUSE):
                if not clock.paused and clock.scale and clock.blend < 1:
                    # Stop on a step: between two, the picture would keep a share of the old viewpoint.
                    self._world.advance(max(clock.time - clock.shown_time, 0) / clock.scale)
                clock.paused = not clock.paused
