"""Loading, saving and the main job, with the options that every front end shares."""

from supple.pipeline.animation import animate
from supple.pipeline.files import load, save

__all__ = ["animate", "load", "save"]
