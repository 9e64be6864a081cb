"""Running ufbx in a child process, so that whatever a file does to it ends as an ordinary error."""

import importlib.util
import json
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from supple.errors import FileError, file_error
from supple.formats import children
from supple.formats.files import MAX_DEPTH, read_bytes, without_mark
from supple.maths.arrays import Floats, checked

Record: TypeAlias = dict[str, Any]  # a part of the scene, as `child.py` lays it out

_CHILD = Path(__file__).with_name("child.py")
_SECONDS, _SECONDS_PER_MB = 5, 3  # of processor time
_MEMORY, _MEMORY_PER_BYTE, _MAX_MEMORY = 512 * 1024**2, 100, 16 * 1024**3

_AGAIN = "copy or export it again"
_TOO_SLOW = f"reading it takes too long for a file of its size, so it is probably damaged; {_AGAIN}"
_TOO_BIG = f"reading it takes too much memory for a file of its size, so it is probably damaged; {_AGAIN}"
_REFUSALS = {  # by the name of the error, or by its message
    "MemoryError": _TOO_BIG,
    "OutOfMemoryError": _TOO_BIG,
    "TruncatedFileError": f"the file is cut short; {_AGAIN}",
    "Not an FBX file": "this is no FBX file, whatever its name says",
    "UnsupportedVersionError": "its version of FBX is not known; export it as FBX 2020 or earlier",
    "NodeDepthLimitError": f"its nodes are nested deeper than the limit of {MAX_DEPTH:,}",
}


def read_scene(path: Path) -> Record:
    """What ufbx finds in the file at `path`, as dictionaries, lists and read-only arrays."""
    head, _, payload = _run(path, without_mark(read_bytes(path))).partition(b"\n")

    def with_arrays(record: Record) -> Any:
        if "array" not in record:
            return record
        code, start, size, width = record["array"]
        values = np.frombuffer(payload[start : start + size], code)
        return values if width == 1 else values.reshape(-1, width)

    try:
        scene: Record = json.loads(head, object_hook=with_arrays)
    except ValueError:
        raise _crash(path) from None
    if "error" in scene:
        if scene["error"] in ("ImportError", "ModuleNotFoundError"):
            raise _no_library(path)
        problem = f"the file is damaged ({scene['message']:.100}); {_AGAIN}"
        raise file_error(path, _REFUSALS.get(scene["error"]) or _REFUSALS.get(scene["message"], problem))
    return scene


def matrix(columns: list[list[float]]) -> Floats:
    """(4, 4) from one of the scene's matrices."""
    return np.vstack([checked("a matrix", columns, (4, 3), np.float64).T, (0, 0, 0, 1)])


def _run(path: Path, data: bytes) -> bytes:
    library = importlib.util.find_spec("ufbx")
    if library is None or library.origin is None:
        raise _no_library(path)
    seconds = _SECONDS + _SECONDS_PER_MB * len(data) // 10**6
    memory = min(_MEMORY + _MEMORY_PER_BYTE * len(data), _MAX_MEMORY)
    try:  # -S spares it the search for packages
        ended = children.run(["-S", _CHILD, Path(library.origin).parents[1], seconds, memory], data, seconds)
    except OSError as error:
        raise file_error(path, f"FBX is read by a second Python process, which could not start: {error}") from None
    if ended.failed:
        raise file_error(path, _TOO_SLOW) if ended.too_slow else _crash(path)
    return ended.output


def _crash(path: Path) -> FileError:
    return file_error(path, f"the FBX library crashed on it, so it is probably damaged; {_AGAIN}")


def _no_library(path: Path) -> FileError:
    return file_error(path, "FBX needs the ufbx library: pip install --force-reinstall ufbx==0.0.5")
