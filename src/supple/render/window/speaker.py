"""Live sound."""

from __future__ import annotations

import math

import numpy as np
import pygame

from supple.errors import warn
from supple.scene import Mixer, World
from supple.scene.parts.sound import Sounding

_BLOCK = 512  # samples that the device takes at once
_FEWEST, _MOST = 2, 10  # blocks in a buffer
_SPARE = 1.5  # a buffer's length, in frames


class Speaker:
    """Keeps one small buffer playing and one waiting. Close it.

    Attributes:
        is_missing: the world has sounds, and there is no device to play them.
    """

    def __init__(self, world: World) -> None:
        self._mixer: Mixer | None = None
        self.is_missing = False
        if not world.systems(Sounding):
            return
        try:
            pygame.mixer.init(Mixer.rate, -16, 2, _BLOCK, allowedchanges=0)
        except (pygame.error, NotImplementedError) as error:
            self.is_missing = True
            warn(f"playing in silence, since no audio device opens ({error})")
        else:
            self._mixer, self._channel = Mixer(world), pygame.mixer.Channel(0)

    def top_up(self, frame: float) -> None:
        """Give the device enough to last until the next `frame`, which takes about so many seconds."""
        if self._mixer is None:
            return
        blocks = min(max(math.ceil(_SPARE * frame * Mixer.rate / _BLOCK), _FEWEST), _MOST)
        for _ in range(2):  # an idle channel plays the first at once
            if self._channel.get_queue() is None or not self._channel.get_busy():
                samples = np.rint(self._mixer.read(blocks * _BLOCK) * 32767).astype(np.int16)
                give = self._channel.queue if self._channel.get_busy() else self._channel.play
                give(pygame.mixer.Sound(buffer=samples.tobytes()))

    def close(self) -> None:
        """Fall silent, and let the device go."""
        if self._mixer is not None:
            pygame.mixer.quit()
