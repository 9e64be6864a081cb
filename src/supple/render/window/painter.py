"""Pictures of a world, for a window whose size may change."""

from __future__ import annotations

import time
from concurrent.futures import ThreadPoolExecutor

from supple.maths.arrays import Ints
from supple.render.renderer import MAX_SIDE, Renderer
from supple.render.stage import Stage
from supple.scene import World

_SETTLED = 0.2  # seconds for which a size must last; until then, the old one is stretched


class Painter:
    """Draws off screen. Close it.

    SDL takes it that its own OpenGL context stays current on its thread, so this one lives on another.
    """

    def __init__(self, size: tuple[int, int]) -> None:
        self._thread = ThreadPoolExecutor(1, "supple-painter")
        self._wanted, self._since = size, time.perf_counter()
        self._renderer = self._thread.submit(_renderer, size).result()
        self._stage = Stage(self._renderer)
        self._still: tuple[object, Ints] | None = None  # a paused world's picture, and what it is of

    def draw(self, world: World, size: tuple[int, int]) -> Ints:
        """(height, width, 4), of `size` or near it."""
        shrink = min(MAX_SIDE / max(size), 1)
        size = max(round(size[0] * shrink), 1), max(round(size[1] * shrink), 1)
        if size != self._wanted:
            self._wanted, self._since = size, time.perf_counter()
        return self._thread.submit(self._draw, world).result()

    def close(self) -> None:
        """Free the context and its thread."""
        self._thread.submit(lambda: self._renderer.close()).result()
        self._thread.shutdown()

    def _draw(self, world: World) -> Ints:
        if self._wanted != self._renderer.size and time.perf_counter() - self._since > _SETTLED:
            self._renderer.close()
            self._renderer = self._stage.renderer = _renderer(self._wanted)
        moment = world.clock.shown_time, world.viewpoint, self._renderer
        if self._still and self._still[0] == moment:
            return self._still[1]
        picture = self._stage.draw(world)
        self._still = (moment, picture) if world.clock.paused else None
        return picture


def _renderer(size: tuple[int, int]) -> Renderer:
    """With smooth edges on a GPU. The processor pays for every sample, and frames matter more."""
    with Renderer((1, 1)) as probe:
        is_software = "llvmpipe" in probe.device
    return Renderer(size, supersampling=1 if is_software else 2)
