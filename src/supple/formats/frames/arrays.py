"""A clip's named arrays as an .npz or a CSV file."""

import csv
import io
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from supple.formats.spreadsheet import as_text

_PER_JOINT = {
    "positions": ("x", "y", "z"),
    "rotations": ("qx", "qy", "qz", "qw"),
    "rotations_6d": ("r0", "r1", "r2", "r3", "r4", "r5"),
    "velocities": ("vx", "vy", "vz"),
}
_ROWS_AT_ONCE = 256


def write_npz(arrays: Mapping[str, NDArray[Any]], stream: BinaryIO) -> None:
    """What `numpy.load` reads without pickles. Equal arrays give equal bytes, on any day."""
    with zipfile.ZipFile(stream, "w") as archive:
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def write_csv(arrays: Mapping[str, NDArray[Any]], stream: BinaryIO) -> None:
    """One row of titles in UTF-8, and then a row for each frame."""
    groups, header = list(_columns(arrays)), io.StringIO()
    titles = [title for group, _ in groups for title in group]
    csv.writer(header).writerow(map(as_text, titles))
    stream.write(header.getvalue().encode(errors="backslashreplace"))
    row = b"%.9g" + b",%.7g" * (len(titles) - 1) + b"\r\n"
    for start in range(0, len(arrays["times"]), _ROWS_AT_ONCE):
        block = [values[start : start + _ROWS_AT_ONCE] for _, values in groups]
        table = np.hstack([values.reshape(len(values), -1) for values in block]) + 0.0  # which leaves no -0
        stream.write(row * len(table) % tuple(table.ravel().tolist()))


def _columns(arrays: Mapping[str, NDArray[Any]]) -> Iterator[tuple[list[str], NDArray[Any]]]:
    """Groups of titles, each with its values (frame, ...)."""
    names = arrays["names"].tolist()
    yield ["time"], arrays["times"]
    for key, parts in _PER_JOINT.items():
        yield [f"{name}.{part}" for name in names for part in parts], arrays[key]
    yield [f"{names[joint]}.contact" for joint in arrays["contact_joints"]], arrays["contacts"]
    yield [f"{name}.weight" for name in arrays["morph_names"]], arrays["weights"]
    if "travel" in arrays:
        yield ["travel.tx", "travel.ty", "travel.tz"], arrays["travel"]
        yield ["travel.heading"], arrays["heading"]
