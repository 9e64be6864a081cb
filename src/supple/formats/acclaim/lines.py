"""The lines of words that ASF and AMC files are made of."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from supple.errors import FileError
from supple.formats.text import line_error, not_a_number, number, quoted

_COMMENT = re.compile(rb"#(?<!\.#)[^\r\n]*")  # not in -1.#IND, which is how Windows spells NaN
_SEPARATING_COMMA = re.compile(rb"(?<![0-9]),|,(?![0-9])")
_BLANKS = bytes(byte for byte in range(ord(" ")) if byte not in b"\r\n") + b"();"
_TO_SPACES = bytes.maketrans(_BLANKS, b" " * len(_BLANKS))
_DECIMAL_POINT = re.compile(rb"(?m)^(?![ \t]*:).*?[ ,-][0-9]*\.[0-9]+[ ,\r\n]")  # `:version 1.10` does not count


class Line(NamedTuple):
    """A line of the file at `path` that has `words`, and its `position`, from 1."""

    path: Path
    position: int
    words: list[str]

    @property
    def key(self) -> str:
        """The first word, in lower case."""
        return self.words[0].lower()

    def error(self, problem: str) -> FileError:
        """The error for a `problem` on this line."""
        return line_error(self.path, self.position, problem)

    def word(self, index: int = 1) -> str:
        """A word after the first."""
        if index >= len(self.words):
            raise self.error(f"{quoted(self.words[0])} lacks a value; the line or the file was cut short")
        return self.words[index]

    def numbers(self, count: int) -> list[float]:
        """The `count` numbers after the first word."""
        values = []
        for index in range(1, count + 1):
            if (value := number(self.word(index))) is None:
                raise self.error(not_a_number(self.words[index]))
            values.append(value)
        return values


def split_lines(data: bytes) -> list[str]:
    """Every line, without comments. Commas and brackets count as spaces, but for decimal commas."""
    data = _COMMENT.sub(b"", data).translate(_TO_SPACES)
    if b"," in data:
        data = data.replace(b",", b" ") if _DECIMAL_POINT.search(data) else _SEPARATING_COMMA.sub(b" ", data)
    return data.decode(errors="replace").replace("\r\n", "\n").replace("\r", "\n").split("\n")


def worded(path: Path, lines: list[str]) -> Iterator[Line]:
    """Those of `lines` that are not blank."""
    return (Line(path, position, words) for position, line in enumerate(lines, 1) if (words := line.split()))
