"""Which files a load depends on.

Only the readers know that an AMC file needs this skeleton, or a glTF file those buffers, so they are watched as they
work, through the event that Python raises for every file that it opens.
"""

import contextlib
import functools
import hashlib
import os
import sys
import traceback
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from supple.formats.files import read_bytes

_noted: ContextVar[dict[str, str] | None] = ContextVar("noted", default=None)


def digest(path: str) -> str:
    """Of a file's contents; empty if it is no file that can be read."""
    with contextlib.suppress(OSError):
        if Path(path).is_file():
            with Path(path).open("rb") as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest()
    return ""


@contextlib.contextmanager
def noting(reads: dict[str, str]) -> Iterator[None]:
    """Add to `reads` the digest of each file that a reader takes in this block, as it was just before."""
    _listen()
    token = _noted.set(reads)
    try:
        yield
    finally:
        _noted.reset(token)


@functools.cache
def _listen() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or (reads := _noted.get()) is None:
        return
    by_reader = any(frame.f_code is read_bytes.__code__ for frame, _ in traceback.walk_stack(sys._getframe()))
    if by_reader and (path := os.fsdecode(arguments[0])) not in reads:  # and not by an import, or Numba's cache
        reads[path] = ""  # the digest opens it too
        reads[path] = digest(path)
