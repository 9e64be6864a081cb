"""Lines and numbers in the text formats, however the file was saved."""

import re
from pathlib import Path

from supple.errors import FileError, file_error
from supple.formats.files import decode_text, read_bytes, without_mark

LARGEST_NUMBER = 1e12  # far beyond any length or angle, and its square still fits a float32

_NUMBER = re.compile(r"[-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
_TYPESET = {"\N{NO-BREAK SPACE}": " ", "\N{NARROW NO-BREAK SPACE}": " ", "\N{MINUS SIGN}": "-"}
_LONGEST_QUOTE = 40


def read_text_bytes(path: Path, limit: int | None = None) -> bytes:
    """A text file in UTF-8, with plain spaces and minus signs, ending with a line feed."""
    data = without_mark(read_bytes(path, limit))
    if not data.isascii():
        text = decode_text(data)
        for typeset, plain in _TYPESET.items():
            text = text.replace(typeset, plain)
        data = text.encode()
    return data if data.endswith(b"\n") else data + b"\n"


def line_at(data: bytes, place: int) -> int:
    """The number, from 1, of the line that holds the byte at `place`."""
    return 1 + data.count(b"\n", 0, place) + data.count(b"\r", 0, place) - data.count(b"\r\n", 0, place)


def line_error(path: Path, line: int, problem: str) -> FileError:
    """The error for a `problem` on one line."""
    return file_error(path, f"line {line}: {problem}")


def number(word: str) -> float | None:
    """The value of a `word` with a decimal point or comma, or None unless it is a number of a sane size."""
    if not _NUMBER.fullmatch(word):
        return None
    value = float(word.replace(",", "."))
    return value if abs(value) <= LARGEST_NUMBER else None


def not_a_number(word: str) -> str:
    """What is wrong with a `word` that `number` refused."""
    fault = "is too large" if _NUMBER.fullmatch(word) else "is not a finite number"
    return f"{quoted(word)} {fault}; correct it or export the file again"


def quoted(word: str) -> str:
    """A piece of a file, fit for a one-line message."""
    return repr(word if len(word) <= _LONGEST_QUOTE else word[:_LONGEST_QUOTE] + "...")
