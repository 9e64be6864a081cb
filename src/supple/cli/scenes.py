"""What `convert`, `info` and `demo` do with a scene file."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import TYPE_CHECKING

from supple.cli.console import counted, say
from supple.cli.progress import counting

if TYPE_CHECKING:
    from supple.model import Character
    from supple.scene import Scene

_BAKED_FPS = 30.0


def baked(scene: Scene, seconds: float | None = None, fps: float | None = None) -> Character:
    """The scene's run, or its first `seconds`, showing progress."""
    from supple.scene import bake

    with counting("baking", "baked {done:,} of {total:,} frames", every=5.0) as progress:
        scene = scene if seconds is None else replace(scene, duration=seconds)
        return bake(scene, fps=_BAKED_FPS if fps is None else fps, progress=progress)


def describe(file: str, scene: Scene, as_json: bool) -> None:
    """Start it, so that a mistake anywhere in it shows, and print what it holds."""
    from supple.scene import World
    from supple.scene.kinds import kind_of

    World(scene)
    parts = [{"name": part.name, "kind": kind_of(part), "count": getattr(part, "count", 1)} for part in scene.parts]
    if as_json:
        settings = {key: getattr(scene, key) for key in ("name", "description", "duration", "mode", "rate", "seed")}
        print(json.dumps({"version": 1, "format": "scene", **settings, "parts": parts}, indent=2))
        return
    say(f"{file}: a scene of {counted(len(parts), 'part')}" + f"; {scene.description}" * bool(scene.description))
    say(f"duration  {scene.duration:g} s, in {scene.mode} steps at {scene.rate:g} a second")
    for part in parts:
        say(f"  {part['kind']:10}{part['name']}" + f", of {part['count']:,}" * (part["count"] != 1))
