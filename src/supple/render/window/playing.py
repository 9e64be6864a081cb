"""`play`: from whatever is given to a world in a window."""

from __future__ import annotations

import math
import os
from collections.abc import Callable

from supple.errors import InvalidValueError, require_extra
from supple.maths.arrays import positive
from supple.model import Character
from supple.pipeline.files import is_scene_file, load
from supple.render.renderer import checked_size
from supple.render.window.tour import tour_of
from supple.scene import Scene, World, load_scene


def play(
    what: Scene | World | Character | str | os.PathLike[str],
    *,
    clip: str | int | None = None,
    size: tuple[int, int] = (960, 540),
    vsync: bool = True,
    seconds: float | None = None,
    on_frame: Callable[[World], object] | None = None,
) -> World:
    """Play in a window until the user closes it, and give back the world as it then is. Call it on the main thread.

    Args:
        what: a scene, a world to go on with, a character, or the file of a scene or a character.
        clip: the one that a character starts with; by default its last.
        size: the window's width and height at first, in pixels.
        vsync: draw no more often than the display shows.
        seconds: close after this much real time.
        on_frame: is called with the world after each frame's steps, before it is drawn.
    """
    size, seconds = checked_size(size), math.inf if seconds is None else positive("seconds", seconds)
    if on_frame is not None and not callable(on_frame):
        raise InvalidValueError(f"on_frame must be a function that takes the world, not {on_frame!r:.60}")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    for package in "pygame", "moderngl":
        require_extra(package, "play", "a window")
    from supple.render.window.loop import run

    world = _world(what, clip)
    run(world, size, vsync, seconds, on_frame)
    return world


def _world(what: object, clip: str | int | None) -> World:
    if isinstance(what, str | os.PathLike):
        what = load_scene(what) if is_scene_file(what) else load(what)
    if isinstance(what, Character):
        return World(tour_of(what, clip))
    if not isinstance(what, Scene | World):
        raise InvalidValueError(f"play takes a Scene, a World, a Character or a file, not {what!r:.60}")
    if clip is not None:
        raise InvalidValueError("clip is for a character; a scene says itself what its characters play")
    return World(what) if isinstance(what, Scene) else what
