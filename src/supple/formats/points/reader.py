"""A recording from a file of any of the kinds."""

from dataclasses import replace
from pathlib import Path

from supple.errors import InvalidValueError, file_error
from supple.formats.files import ReadOptions
from supple.formats.points.documents import read_json
from supple.formats.points.numpy_files import read_npy, read_npz
from supple.formats.points.recording import Recording
from supple.formats.points.tables import read_csv
from supple.maths.arrays import positive

_READERS = {".npy": read_npy, ".npz": read_npz, ".csv": read_csv, ".tsv": read_csv, ".json": read_json}


def read(path: Path, options: ReadOptions) -> Recording:
    """At the rate in `options`, if there is one."""
    fps = None if options.fps is None else positive("the frame rate", options.fps)
    try:
        recording = _READERS[path.suffix.lower()](path)
    except InvalidValueError as error:
        raise file_error(path, str(error)) from None
    return recording if fps is None else replace(recording, fps=fps, times=None)
