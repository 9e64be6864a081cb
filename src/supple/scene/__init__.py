"""Worlds: a scene says what is there, and a clock and an event bus run it."""

from supple.scene.clock import Clock, Tick
from supple.scene.events import EventBus, Message
from supple.scene.parts.input import Input
from supple.scene.scene import Scene, load_scene
from supple.scene.system import Part, System
from supple.scene.varying import Keys, Wave
from supple.scene.world import World

__all__ = [
    "Clock",
    "EventBus",
    "Input",
    "Keys",
    "Message",
    "Part",
    "Scene",
    "System",
    "Tick",
    "Wave",
    "World",
    "load_scene",
]
