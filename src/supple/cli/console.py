"""Printing. Names come from users' files, so nothing in them may steer the terminal or break a line."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO


def say(line: str = "") -> None:
    """One line on standard output."""
    _write(sys.stdout, line)


def complain(kind: str, message: str) -> None:
    """One line on standard error."""
    _write(sys.stderr, f"{kind}: {message}")


def counted(count: int, noun: str, plural: str = "") -> str:
    """Such as "1 clip" or "2,000 clips"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(output: Path, files: Sequence[Path]) -> str:
    """What was written for `output`: itself, or the first of the `files` that stand in its place."""
    return str(output) if output in files else f"{files[0]} and {counted(len(files) - 1, 'more file')}"


def _write(stream: TextIO, line: str) -> None:
    text = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in line)
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream)
