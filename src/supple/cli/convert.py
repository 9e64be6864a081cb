"""`supple convert`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from supple.cli import options
from supple.cli.console import counted, say
from supple.cli.edits import say_reductions, with_edits
from supple.cli.reading import Reading, with_reading
from supple.errors import InvalidValueError

if TYPE_CHECKING:
    from supple.pipeline.edits import Edits, Reduction


@with_edits
@with_reading
def convert(
    file: options.File,
    output: options.Output,
    reading: Reading,
    edits: Edits,
    clip: options.Clips = None,
) -> None:
    """Write a file in another format, or with its clips edited."""
    from supple.pipeline.description import guesses
    from supple.pipeline.edits import Edits, edited
    from supple.pipeline.files import blaming, check_output, save

    check_output(output)
    character = reading.load(file)
    if clip:
        with blaming(file):
            character = character.without_clips().with_clips(*(character.clips[name] for name in dict.fromkeys(clip)))
    reductions: list[Reduction] = []
    with blaming(file):
        if not character.clips and edits != Edits():
            raise InvalidValueError("it has no clips to edit")
        character = edited(character, edits, reductions)
    save(character, output)
    if guessed := guesses(character):
        say(f"guessed {'; '.join(guessed)}")
    say_reductions(reductions)
    say(f"wrote {output}: {counted(len(character.skeleton), 'joint')}, {counted(len(character.clips), 'clip')}")
