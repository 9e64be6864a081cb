"""OpenGL, for tests that draw."""

import functools

from supple.errors import SuppleError
from supple.render import Renderer
from support.outside import require


@functools.cache
def _works():
    try:
        Renderer((1, 1)).close()
    except SuppleError:
        return False
    return True


def require_opengl():
    require(_works(), "OpenGL 3.3 and the render extra")
