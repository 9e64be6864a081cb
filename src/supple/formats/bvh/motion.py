"""The MOTION section of a BVH file."""

import re
from dataclasses import dataclass

import numpy as np

from supple.errors import warn
from supple.formats.bvh.scanner import Scanner, pattern, word_at
from supple.formats.files import check_limit
from supple.formats.text import LARGEST_NUMBER, line_at, line_error, not_a_number
from supple.maths.arrays import Floats, Ints
from supple.model.clip import MAX_FRAMES

_MOTION = pattern(rb"MOTION\b:?")
_FRAMES = pattern(rb"Frames\b[ \t]*:?")
_FRAME_TIME = pattern(rb"Frame[ \t_]*Time\b[ \t]*:?")
_COMMENT = re.compile(rb"(?<!\S)(?:#|//)[^\r\n]*")  # not in -1.#IND, which is how Windows spells NaN
_CUT_NUMBER = re.compile(rb"[-+]?(?:\.|[0-9.]+[eE][-+]?)?[\x00- ]*")  # what is left of a number when a file ends in it
_SHORTEST_FRAME = 1e-6  # seconds


@dataclass(frozen=True)
class _Numbers:
    """The numbers that were read from `text`, up to its end or to a word at `stop` that is none."""

    text: bytes
    stop: int
    values: Floats
    counts: Ints  # (line,) how many values there are up to the end of each line that has any
    line_ends: Ints  # (line,) places in `text`


def parse_motion(scanner: Scanner, width: int) -> tuple[Floats, float]:
    """The whole rows (frame, `width`) in float32, and the seconds from one to the next."""
    scanner.expect(_MOTION, "MOTION")
    declared_at = scanner.expect(_FRAMES, "Frames:").start()
    declared = scanner.number("the number of frames")
    time_at = scanner.expect(_FRAME_TIME, "Frame Time:").start()
    frame_time = scanner.number("the frame time")
    numbers = _read_numbers(scanner)
    if not width and len(numbers.values):
        raise scanner.error("there are rows of motion, but no joint has CHANNELS")
    if not width or not (declared or len(numbers.values)):
        return np.empty((0, width), np.float32), frame_time

    frames, left_over = divmod(len(numbers.values), width)
    check_limit(scanner.path, "frames", frames, MAX_FRAMES)
    _check_rows(scanner, numbers, width, declared)
    if not frames:
        raise scanner.error(f"there is no whole row of {width} values; the file was cut short", declared_at)
    if frame_time < _SHORTEST_FRAME and frames > 1:
        raise scanner.error(f"Frame Time is {frame_time:g}; give the seconds per frame, such as 0.0333333", time_at)
    if left_over:
        line = line_at(numbers.text, len(numbers.text.rstrip()))
        warn(f"{scanner.path}: line {line}: the last row has {left_over} of {width} values; kept {frames} whole frames")
    elif frames != declared:
        line = line_at(scanner.data, declared_at)
        warn(f"{scanner.path}: line {line}: Frames says {declared:.0f}, but the file holds {frames}; kept those")
    return numbers.values[: frames * width].reshape(frames, width), frame_time


def _read_numbers(scanner: Scanner) -> _Numbers:
    start = scanner.place
    numbers = _scan(scanner.data, start)
    if numbers.stop < len(numbers.text):
        numbers = _scan(scanner.data[:start] + _plain(scanner.data[start:]), start)
    if not _CUT_NUMBER.fullmatch(numbers.text, numbers.stop):
        problem = not_a_number(word_at(numbers.text, numbers.stop))
        raise line_error(scanner.path, line_at(numbers.text, numbers.stop), problem)
    return numbers


def _plain(rows: bytes) -> bytes:
    """Rows without comments, and with decimal points. Where there are points already, commas separate values."""
    rows = _COMMENT.sub(b"", rows).replace(b";", b" ")
    return rows.replace(b",", b" ") if b"." in rows else rows.replace(b", ", b" ").replace(b",", b".")


def _scan(text: bytes, start: int) -> _Numbers:
    from supple.formats import number_kernels

    data = np.frombuffer(text, np.uint8)
    values = np.empty((len(text) - start) // 2, np.float32)
    lines = np.empty((np.count_nonzero(data[start:] <= ord("\r")), 2), np.int64)
    count, line_count, stop = number_kernels.scan(data, start, LARGEST_NUMBER, values, lines)
    return _Numbers(text, stop, values[:count], *lines[:line_count].T)


def _check_rows(scanner: Scanner, numbers: _Numbers, width: int, declared: float) -> None:
    """Refuse a row of the wrong length, which would put every later value in the wrong channel.

    A row may be wrapped over lines. It may also begin in mid-line, if the count of values leaves no doubt.
    """
    starts = np.append(0, numbers.counts)[:-1]
    lengths = numbers.counts - starts
    overruns = np.flatnonzero(starts % width + lengths > width)
    flows_freely = len(numbers.values) == declared * width and not (lengths == width).any()
    if len(overruns) and not flows_freely:
        row_start = starts[overruns[0]] // width * width
        first = np.searchsorted(starts, row_start)
        found = starts[overruns[0]] - row_start or lengths[first]
        problem = f"this row has {found} values, but the joints have {width} channels; correct or remove it"
        raise line_error(scanner.path, line_at(numbers.text, int(numbers.line_ends[first])), problem)
