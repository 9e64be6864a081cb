"""A world, as it is now, in a picture."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from supple.errors import InvalidValueError
from supple.maths.arrays import Ints
from supple.render.camera import Camera
from supple.render.renderer import Renderer
from supple.render.things import Figure, Thing
from supple.scene import World
from supple.scene.system import Lighting, Shown, Viewpoint


def _figures(shown: Shown) -> Iterable[Thing]:
    yield Figure(shown.character, placement=shown.placement, matrices=shown.matrices, weights=shown.weights)


# What the renderer draws for each type of drawable. A new type is a line here.
THINGS: dict[type, Callable[[Any], Iterable[Thing]]] = {Shown: _figures}


class Stage:
    """Draws worlds with a `renderer`, from their own cameras and in their own lights."""

    def __init__(self, renderer: Renderer) -> None:
        if not isinstance(renderer, Renderer):
            raise InvalidValueError(f"a Stage takes a Renderer, not {renderer!r:.60}")
        self.renderer = renderer

    def draw(self, world: World) -> Ints:
        """(height, width, 4) uint8, as from `Renderer.draw`."""
        if not isinstance(world, World):
            raise InvalidValueError(f"a Stage draws a World, such as World(scene), not {world!r:.60}")
        shown = world.shown()
        seen = next((one for one in shown if isinstance(one, Viewpoint)), None)
        camera = Camera(seen.eye, seen.target, fov=seen.fov) if seen else Camera((3, 3, 8), (0, 1, 0))
        things = [thing for one in shown if not isinstance(one, Viewpoint | Lighting) for thing in _things(one)]
        return self.renderer.draw(things, camera)


def _things(drawable: object) -> Iterable[Thing]:
    if type(drawable) not in THINGS:
        raise InvalidValueError(f"a system shows a {type(drawable).__name__}, which a Stage cannot draw")
    return THINGS[type(drawable)](drawable)
