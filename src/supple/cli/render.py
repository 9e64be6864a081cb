"""`supple render`, and what other commands need to write a picture or a video."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from supple.cli import options
from supple.cli.console import counted, say
from supple.cli.progress import counting
from supple.cli.reading import Reading, with_reading
from supple.cli.skinning import Skinning, skinned

if TYPE_CHECKING:
    from supple.model import Character
    from supple.render.order import Order

View = Annotated[str, typer.Option("--view", metavar="VIEW", help="three-quarter, front, side or top.")]
Size = Annotated[
    str | None, typer.Option("--size", metavar="WxH", help="Pixels in a frame, or in one cell of a sheet.")
]


@with_reading
def render(
    file: options.File,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="OUT", help="The file to write: .mp4, .gif, .webp or .png.")
    ],
    reading: Reading,
    clip: Annotated[str | None, typer.Option(metavar="NAME", help="The clip to play; by default the last.")] = None,
    group: options.Groups = None,
    time: Annotated[float | None, typer.Option(metavar="SECONDS", help="The moment for a .png; by default 0.")] = None,
    view: View = "three-quarter",
    size: Size = None,
    fps: Annotated[float | None, typer.Option(metavar="RATE", help="Frames a second: 30, or 12 for sprites.")] = None,
    sheet: Annotated[int | None, typer.Option(metavar="N", help="A contact sheet of N frames.")] = None,
    sprites: Annotated[
        int | None, typer.Option(metavar="N", help="A transparent atlas from N directions, with JSON beside it.")
    ] = None,
    overlay: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="skeleton, contacts or trails; repeat it for several.")
    ] = None,
    motion_blur: Annotated[bool, typer.Option("--motion-blur", help="Blend eight sub-frames into each frame.")] = False,
    skinning: Skinning = None,
) -> None:
    """Draw a clip as a video, a picture, a contact sheet or sprites."""
    from supple.pipeline.description import guesses
    from supple.pipeline.files import blaming
    from supple.render.order import Order

    order = Order.of(
        output,
        time=time,
        view=view,
        size=parse_size(size),
        fps=fps,
        sheet=sheet,
        sprites=sprites,
        overlays=[name.strip() for names in overlay or () for name in names.split(",")],
        motion_blur=motion_blur,
    )
    character = skinned(reading.load(file, group), skinning)
    if guessed := guesses(character):
        say(f"guessed {'; '.join(guessed)}")
    with blaming(file):
        deliver(order, character, clip)


def deliver(order: Order, character: Character, clip: str | None = None) -> None:
    """Render, with a progress bar, and say what was written."""
    from supple.render.job import fulfil

    with counting("rendering", "rendered {done:,} of {total:,} frames", every=10) as progress:
        done = fulfil(order, character, clip, progress)
    frames = f"{counted(done.frames, 'frame')} of {done.size[0]}x{done.size[1]}"
    length = f", {done.duration:.2f} s" if done.duration else ""
    say(f"wrote {' and '.join(map(str, done.files))}: {done.clip or 'the rest pose'}, {frames}{length}")


def parse_size(text: str | None) -> tuple[int, int] | None:
    """Width and height from such as "960x540"."""
    if text is None:
        return None
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*[xX\u00d7]\s*(\d{1,9})\s*", text)):
        raise typer.BadParameter(f"{text!r} is not a width and a height, such as 960x540", param_hint="--size")
    return int(match[1]), int(match[2])
