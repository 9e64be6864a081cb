"""NumPy's .npy and .npz files. Nothing is unpickled, and nothing is allocated on a header's word alone."""

import io
import math
import tokenize
import warnings
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from supple.errors import InvalidValueError
from supple.formats.files import read_bytes
from supple.formats.points.fields import described, key_among, no_points
from supple.formats.points.recording import MAX_POINTS, POINTS, Recording

MAX_VALUES = 5 * MAX_POINTS
MAX_ARRAY_BYTES = 8 * MAX_VALUES
MAX_OTHER_BYTES = 16 * 1024**2  # for names, times and the like

_HEADERS = {(1, 0): np.lib.format.read_array_header_1_0, (2, 0): np.lib.format.read_array_header_2_0}
_BAD_HEADER = (ValueError, TypeError, SyntaxError, LookupError, OverflowError, RecursionError, tokenize.TokenError)
_BAD_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)


def read_npy(path: Path) -> Recording:
    """The one array in the file."""
    return Recording(_numbers(_array(io.BytesIO(read_bytes(path, 2 * MAX_ARRAY_BYTES)), "it", MAX_ARRAY_BYTES)))


def read_npz(path: Path) -> Recording:
    """The array that is named as positions are, or else the only one, and what the others say about it."""
    data = read_bytes(path)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {member.filename.removesuffix(".npy"): member for member in archive.infolist()}

            def value_of(key: str, limit: int = MAX_OTHER_BYTES) -> NDArray[Any]:
                if members[key].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise InvalidValueError(f"{key!r} is compressed in a way that NumPy does not use")
                with archive.open(members[key]) as stream:
                    return _array(stream, repr(key), limit)

            key = key_among(members, (*POINTS, "arr0")) or (next(iter(members)) if len(members) == 1 else None)
            if key is None:
                raise no_points(members)
            return described(Recording(_numbers(value_of(key, MAX_ARRAY_BYTES))), list(members), value_of)
    except InvalidValueError:
        raise
    except _BAD_ARCHIVE as error:
        raise InvalidValueError(f"it is damaged, or is no .npz file: {error}") from None


def _array(stream: IO[bytes], what: str, limit: int) -> NDArray[Any]:
    start = io.BytesIO(stream.read(16_384))  # a header states its own length, which may be a lie
    try:
        with warnings.catch_warnings(action="ignore"):
            shape, fortran, dtype = _HEADERS[np.lib.format.read_magic(start)](start)
    except _BAD_HEADER:
        raise InvalidValueError(f"{what} is damaged, or was not written by numpy.save") from None
    if dtype.hasobject:
        raise InvalidValueError(
            f"{what} holds pickled objects, which could run code and are never loaded; save a plain array instead"
        )
    if dtype.kind not in "fiuUS" or not dtype.itemsize or len(shape) > 8 or min(shape, default=1) < 1:
        raise InvalidValueError(f"{what} is empty, or holds neither numbers nor text: it is {dtype} of shape {shape}")
    if (size := math.prod(shape) * dtype.itemsize) > limit or math.prod(shape) > MAX_VALUES:
        raise InvalidValueError(f"{what} has shape {shape}, which is over the limit; cut the take into parts")
    data = start.read(size)
    if len(data := data + stream.read(size - len(data))) < size:
        raise InvalidValueError(f"{what} is cut short: it has {len(data):,} of {size:,} bytes")
    if dtype.kind == "U" and np.frombuffer(data, f"{dtype.byteorder}u4").max() > 0x10FFFF:
        raise InvalidValueError(f"{what} holds damaged text")
    return np.frombuffer(data, dtype).reshape(shape, order="F" if fortran else "C")


def _numbers(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype.kind not in "fiu":
        raise InvalidValueError("its positions are text, and must be numbers")
    with np.errstate(over="ignore", invalid="ignore"):
        return array.astype(np.float64)
