"""Joint positions in JSON: nested lists, or objects as MediaPipe's scripts write them."""

import json
import math
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from supple.errors import InvalidValueError
from supple.formats.files import decode_text, read_bytes
from supple.formats.points import recording as words
from supple.formats.points.fields import as_names, described, key_among, no_points
from supple.formats.points.recording import MAX_POINTS, MAX_TEXT_BYTES, Recording, timed
from supple.formats.text import number, quoted

_MISSING = (math.nan,) * 4
_STAMPS = ((words.MILLISECONDS, 1e-3), (words.SECONDS, 1.0), (words.FRAMES, 0.0))  # with the seconds in each


def parsed(path: Path, limit: int = MAX_TEXT_BYTES) -> Any:
    """A JSON file's value."""
    text = decode_text(read_bytes(path, limit))
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidValueError(f"it is not JSON: {error}") from None


def read_json(path: Path) -> Recording:
    """A list of frames, or an object that holds one beside the rate and the names."""
    document = parsed(path)
    if not isinstance(document, dict):
        return _recording(document)
    if (key := key_among([key for key, value in document.items() if _holds_frames(value)], words.POINTS)) is None:
        raise no_points(document)
    recording = _recording(document[key])
    if (other := key_among(document, ("joints", "keypoints"))) not in (None, key) and not _holds_frames(
        document[other]
    ):
        recording = replace(recording, names=as_names(document[other]))
    return described(recording, list(document), document.get)


def _holds_frames(value: Any) -> bool:
    return isinstance(value, list) and not (value and isinstance(value[0], str))


def _recording(frames: Any) -> Recording:
    if not isinstance(frames, list) or not any(frames):
        raise InvalidValueError("it has no list of frames")
    first = next(frame for frame in frames if frame)
    if isinstance(first, list) and not any(isinstance(point, dict) for point in first):
        try:  # a plain array, of any shape
            return Recording(np.array(frames, np.float64))
        except (TypeError, ValueError, OverflowError):
            pass
    rows = [_frame(frame, i) for i, frame in enumerate(frames)]
    columns = {key: i for i, key in enumerate(dict.fromkeys(key for row in rows for key in row))}
    if len(rows) * len(columns) > MAX_POINTS:
        raise InvalidValueError(f"it has over {MAX_POINTS:,} points; cut the take into parts")
    named = any(isinstance(key, str) for key in columns)
    points = np.full((len(rows), len(columns), 4), np.nan)
    for i, row in enumerate(rows):
        if row and not named and len(row) != len(columns):
            raise InvalidValueError(
                f"frame {i} has {len(row)} points, and another {len(columns)}; write null for a gap"
            )
        if row:
            points[i, [columns[key] for key in row]] = list(row.values())
    recording = Recording(points, as_names([*map(str, columns)]) if named else None)
    for keys, seconds in _STAMPS:
        if all(isinstance(frame, dict) and _field(frame, keys) is not None for frame in frames):
            stamps = np.array([_number(_field(frame, keys), i) for i, frame in enumerate(frames)])
            return timed(recording, stamps * (seconds or 1), seconds=bool(seconds))
    return recording


def _frame(frame: Any, index: int) -> dict[str | int, tuple[float, ...]]:
    """Its points, by name or else by position."""
    if isinstance(frame, dict) and (key := _key(tuple(frame), words.POINTS)):
        frame = frame[key]
    if isinstance(frame, list) and len(frame) == 1 and isinstance(frame[0], list):  # a list of one person
        frame = frame[0]
    if isinstance(frame, dict):
        return {name: _point(point, index) for name, point in frame.items() if isinstance(point, list | dict)}
    if not isinstance(frame, list | None):
        raise InvalidValueError(f"frame {index} is no list of points")
    if frame and not any(isinstance(value, list | dict) for value in frame) and len(frame) % 3 == 0 and any(frame):
        frame = [frame[i : i + 3] for i in range(0, len(frame), 3)]
    names = [point.get("name") if isinstance(point, dict) else None for point in frame or ()]
    return {name if isinstance(name, str) else i: _point(frame[i], index) for i, name in enumerate(names) if frame}


def _point(point: Any, frame: int) -> tuple[float, ...]:
    if point is None or point in ([], {}):
        return _MISSING
    if isinstance(point, dict) and all(_key(tuple(point), (axis,)) for axis in "xyz"):
        point = [_field(point, keys) for keys in (("x",), ("y",), ("z",), words.CONFIDENCES)]
    if not isinstance(point, list) or not 3 <= len(point) <= 5:
        raise InvalidValueError(f"in frame {frame}, a point must have x, y and z, and {quoted(str(point))} does not")
    return tuple(_number(value, frame) for value in [*point, None][:4])


def _number(value: Any, frame: int) -> float:
    if value is None or isinstance(value, float):
        return math.nan if value is None else value
    if isinstance(value, int) and abs(value) < 1e18:
        return float(value)
    if not isinstance(value, str) or (found := number(value.strip())) is None:
        raise InvalidValueError(f"in frame {frame}, {quoted(str(value))} is not a number")
    return found


def _field(record: dict[str, Any], wanted: tuple[str, ...]) -> Any:
    return None if (key := _key(tuple(record), wanted)) is None else record[key]


_key = lru_cache(maxsize=64)(key_among)
