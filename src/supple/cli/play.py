"""`supple play`."""

from __future__ import annotations

from typing import Annotated

import typer

from supple.cli import options
from supple.cli.console import say
from supple.cli.reading import Reading, with_reading
from supple.cli.render import parse_size
from supple.cli.skinning import Skinning, skinned


@with_reading
def play(
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="A character's file, a scene's .toml, or mannequin, idle, walk or run."),
    ],
    reading: Reading,
    clip: Annotated[
        str | None, typer.Option(metavar="NAME", help="The clip to start with; by default the last.")
    ] = None,
    group: options.Groups = None,
    size: Annotated[
        str | None, typer.Option("--size", metavar="WxH", help="Pixels at first; 960x540 by default.")
    ] = None,
    seconds: Annotated[
        float | None, typer.Option("--seconds", metavar="SECONDS", help="Close the window after this long.")
    ] = None,
    no_vsync: Annotated[bool, typer.Option("--no-vsync", help="Draw as often as the machine can.")] = False,
    skinning: Skinning = None,
) -> None:
    """Play a scene in a window; or step through a character's clips, and walk it about."""
    from supple import render
    from supple.model import Character
    from supple.pipeline.description import guesses
    from supple.pipeline.files import is_scene_file
    from supple.render.filming import refuse_for_scene
    from supple.scene import Scene, load_scene

    pixels = parse_size(size) or (960, 540)
    what: Scene | Character
    if is_scene_file(file):
        refuse_for_scene(clip=clip, group=group, skinning=skinning, map=reading.bone_map, layout=reading.layout)
        refuse_for_scene(unit=reading.unit, up=reading.up, source_fps=reading.source_fps)
        what = load_scene(file, allow_outside=reading.allow_outside)
    else:
        what = skinned(reading.load(file, group), skinning)
        if guessed := guesses(what):
            say(f"guessed {'; '.join(guessed)}")
    render.play(what, clip=clip, size=pixels, vsync=not no_vsync, seconds=seconds)
