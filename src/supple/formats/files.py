"""Getting bytes off and onto the disk, and the limits that every reader keeps."""

import codecs
import contextlib
import hashlib
import itertools
import os
import re
import secrets
import stat
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from supple.errors import file_error

MAX_FILE_BYTES = 2 * 1024**3
MAX_DECODED_BYTES = 4 * 1024**3  # all the arrays that one file may ask for
MAX_JOINTS = 65_535
MAX_DEPTH = 1_000
MAX_NAME_BYTES = 120  # of the 255 that most disks allow, which leaves room for numbers and suffixes

_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)  # Windows' own


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """What a caller may tell a reader.

    Attributes:
        allow_outside: let a file refer to files outside its own folder.
        fps: frames a second, for a file that is a series of frames and may not say.
        groups: the groups or objects to take from an OBJ file; all by default.
    """

    allow_outside: bool = False
    fps: float | None = None
    groups: tuple[str, ...] = ()


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    """The contents of an ordinary file that is neither empty nor over the limit."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise file_error(path, "this is a folder" if stat.S_ISDIR(status.st_mode) else "this is no ordinary file")
        check_limit(path, "bytes", status.st_size, limit or MAX_FILE_BYTES)
        data = path.read_bytes()
    except FileNotFoundError:
        raise file_error(path, "no such file") from None
    except (OSError, ValueError) as error:
        raise file_error(path, f"cannot be read: {_reason(error)}") from None
    if not data:
        raise file_error(path, "the file is empty")
    return data


def without_mark(data: bytes) -> bytes:
    """A text file's bytes without a byte-order mark, and in UTF-8 if the mark said UTF-16."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def decode_text(data: bytes) -> str:
    """Text from UTF-8, or from the Windows code page where it is not that."""
    data = without_mark(data)
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def check_limit(path: Path, what: str, count: int, limit: int) -> None:
    """Refuse a file that has too many of `what`. Call it before allocating for them."""
    if count > limit:
        raise file_error(path, f"{count:,} {what} is over the limit of {limit:,}")


def safe_name(name: str) -> str:
    """`name` as one part of a path on any system: it leaves no folder, and is no drive, device, option or hidden file.

    An ordinary name stays as it is. Two names may give one; `safe_names` keeps them apart.
    """
    name = unicodedata.normalize("NFC", name)
    name = "".join(letter if letter.isprintable() and letter not in '/\\:*?"<>|' else "_" for letter in name)
    if len(whole := name.encode()) > MAX_NAME_BYTES:
        name = f"{whole[: MAX_NAME_BYTES - 10].decode(errors='ignore')}_{hashlib.sha256(whole).hexdigest()[:8]}"
    name = re.sub(r"^[-~. ]|[. ]$", "_", name) or "_"
    return f"_{name}" if _DEVICE.match(name) else name


def safe_names(names: Iterable[str]) -> list[str]:
    """The `safe_name` of each, all different even on a disk that ignores case: a later twin gets _2, _3 and so on."""
    wanted = [safe_name(name) for name in names]
    reserved = {name.upper().casefold() for name in wanted}
    numbers: dict[str, Iterator[int]] = {}
    distinct = []
    for name in wanted:
        if (key := name.upper().casefold()) in numbers:
            distinct.append(f"{name}_{next(n for n in numbers[key] if f'{key}_{n}' not in reserved)}")
        else:
            numbers[key] = itertools.count(2)
            distinct.append(name)
    return distinct


class Drafts:
    """New files that take their places if the `with` block ends well, the first last, and vanish if it does not."""

    def __init__(self) -> None:
        self._drafts: dict[Path, tuple[Path, Path]] = {}  # each path's draft, and the file that it will replace

    @property
    def paths(self) -> list[Path]:
        """Where they go, in the order in which they were begun."""
        return list(self._drafts)

    @contextlib.contextmanager
    def open(self, path: Path) -> Iterator[BinaryIO]:
        """The stream of one more, which is closed after the block, so that there may be any number."""
        check_writable(path)
        if path in self._drafts:
            raise file_error(path, "cannot be written: two files would have this name")
        target = path.resolve()  # write through a link, not over it
        draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.part")
        self._drafts[path] = draft, target
        with _writing(path), draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())

    def write(self, path: Path, data: bytes) -> None:
        """One more, whole."""
        with self.open(path) as stream:
            stream.write(data)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            for path, (draft, target) in () if failure else reversed(self._drafts.items()):
                with _writing(path):
                    if target.exists():
                        draft.chmod(stat.S_IMODE(target.stat().st_mode))
                    draft.replace(target)
        finally:
            for draft, _target in self._drafts.values():
                with contextlib.suppress(OSError):
                    draft.unlink()


def write_atomically(files: Mapping[Path, bytes]) -> None:
    """Write all of `files`; none takes its place until all are whole on the disk, and the first does so last."""
    with Drafts() as drafts:
        for path, data in files.items():
            drafts.write(path, data)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` if the block ends well, and vanishes if it does not."""
    with Drafts() as drafts, drafts.open(path) as stream:
        yield stream


def check_writable(path: Path) -> None:
    """Refuse a place where no file can go, so that a caller can learn of it before a long job."""
    with _writing(path):
        if path.exists() and not path.is_file():
            raise file_error(path, "cannot be written: it is a folder or a device")
        if not path.parent.is_dir():
            raise file_error(path, f"cannot be written: there is no folder {path.parent}")


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise file_error(path, f"cannot be written: {_reason(error)}") from None


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
