"""Pictures, videos and sprite sheets, with or without a display or a GPU."""

from supple.render.camera import Camera
from supple.render.job import render
from supple.render.outputs.atlas import load_billboard
from supple.render.renderer import Renderer
from supple.render.stage import Stage
from supple.render.things import Figure, Sprite
from supple.render.window.playing import play

__all__ = ["Camera", "Figure", "Renderer", "Sprite", "Stage", "load_billboard", "play", "render"]
