"""`supple convert`."""

from supple.cli import options
from supple.cli.console import counted, say


def convert(
    file: options.File,
    output: options.Output,
    clip: options.Clips = None,
    unit: options.Unit = None,
    up: options.Up = None,
    allow_outside: options.AllowOutside = False,
) -> None:
    """Write a file in another format."""
    from supple.pipeline.description import guesses
    from supple.pipeline.files import blaming, check_output, load, save

    check_output(output)
    character = load(file, unit=unit, up=up, allow_outside=allow_outside)
    if clip:
        with blaming(file):
            character = character.without_clips().with_clips(*(character.clips[name] for name in dict.fromkeys(clip)))
    save(character, output)
    if guessed := guesses(character):
        say(f"guessed {'; '.join(guessed)}")
    say(f"wrote {output}: {counted(len(character.skeleton), 'joint')}, {counted(len(character.clips), 'clip')}")
