"""Tables of fixed-size records in a binary file, checked against its length before they are touched."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from supple.errors import FileError, file_error
from supple.formats.files import check_limit, decode_text, read_bytes
from supple.formats.quake.parts import MAX_BYTES, MAX_FRAMES
from supple.formats.text import LARGEST_NUMBER
from supple.maths.arrays import Floats, Ints

_KINDS = {b"IDP2": "an MD2", b"IDP3": "an MD3", b"IDPO": "a Quake I MDL", b"IDPC": "an MDC", b"PK\x03\x04": "a zip"}


class Records:
    """The file at `path`, which must begin with this `mark` and `version`."""

    def __init__(self, path: Path, mark: bytes, version: int) -> None:
        self._path, self._data = path, read_bytes(path, MAX_BYTES)
        if (found := self._data[:4]) != mark:
            instead = f"it is {_KINDS[found]} file" if found in _KINDS else f"it does not begin with {mark.decode()}"
            raise file_error(path, f"this is not {_KINDS[mark]} file: {instead}")
        if (stated := int(self.table("header", "<i4", 4, 1)[0])) != version:
            raise file_error(path, f"it is of version {stated}, and only {version} is read; export it again")

    def table(self, what: str, record: DTypeLike, start: int, count: int) -> NDArray[Any]:
        """A view of `count` records from the byte `start`."""
        if not count:  # exporters leave anything in the offset of an empty table
            return np.empty(0, record)
        if start < 0 or count < 0 or start + count * np.dtype(record).itemsize > len(self._data):
            raise self.damaged(f"its {what} would lie outside its {len(self._data):,} bytes")
        return np.frombuffer(self._data, record, count, start)

    def integers(self, start: int, count: int) -> list[int]:
        """A header's fields."""
        values: list[int] = self.table("header", "<i4", start, count).tolist()
        return values

    def numbers(self, what: str, values: Floats) -> Floats:
        """`values` in float64, if they are finite and of a sane size."""
        with np.errstate(invalid="ignore"):  # a signalling NaN
            if not (np.abs(values) <= LARGEST_NUMBER).all():
                raise self.damaged(f"its {what} are not all finite numbers")
        return values.astype(np.float64)

    def corners(self, what: str, triangles: Ints, count: int) -> Ints:
        """`triangles` (triangle, 3) of indices among `count`, turned from clockwise to anticlockwise."""
        if triangles.size and not 0 <= triangles.min() <= triangles.max() < count:
            raise self.damaged(f"a triangle uses a {what} that is not among its {count:,}")
        return triangles[:, [0, 2, 1]].astype(np.int64)

    def check_frames(self, count: int) -> None:
        """Refuse a model with no frames, or too many."""
        if count < 1:
            raise self.damaged("it has no frames")
        check_limit(self._path, "frames", count, MAX_FRAMES)

    def damaged(self, problem: str) -> FileError:
        """The error for a `problem` that no exporter means."""
        return file_error(self._path, f"{problem}; it is cut short or damaged, so copy or export it again")


def names(fields: NDArray[np.bytes_]) -> list[str]:
    """Each name ends at its terminator: the bytes after that are left over from a longer one."""
    return [decode_text(field.partition(b"\0")[0]).strip() for field in fields.tolist()]
