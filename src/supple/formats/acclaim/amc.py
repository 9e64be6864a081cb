"""The frames of an AMC file."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from supple.errors import file_error, warn
from supple.formats.acclaim.asf import DEGREE, Asf, Bone
from supple.formats.acclaim.lines import Line, split_lines, worded
from supple.formats.files import MAX_DECODED_BYTES, check_limit
from supple.formats.text import LARGEST_NUMBER, line_error, quoted
from supple.maths.arrays import Floats
from supple.model.clip import MAX_FRAMES

_USUAL_RATE = 120.0  # CMU's and HDM05's; few files state theirs
_BYTES_PER_BONE = 128  # of working arrays, in each frame


@dataclass(frozen=True)
class Amc:
    """The frames' `times` in seconds, and radians per unit of `angle`.

    `values` holds (frame, freedom) for each bone that the file moves, by the bone's index.
    """

    times: Floats
    values: dict[int, Floats]
    angle: float


@dataclass
class _Entries:
    """The lines that give one bone's values."""

    bone: Bone
    frames: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    words: list[str] = field(default_factory=list)


def parse_amc(path: Path, data: bytes, asf: Asf) -> Amc:
    """The motion in `data`, the bytes of the file at `path`, for the skeleton `asf`."""
    lines = split_lines(data)
    keywords, start = _header(path, lines)
    entries = [_Entries(bone) for bone in asf.bones]
    marks, cut = _gather(path, lines, start, {entry.bone.name.lower(): entry for entry in entries}, asf.path)
    check_limit(path, "frames", len(marks), MAX_FRAMES)
    check_limit(path, "bytes of motion", len(marks) * len(entries) * _BYTES_PER_BONE, MAX_DECODED_BYTES)
    in_full = ":fully-specified" in keywords
    frames = _whole_frames(marks, entries, cut, in_full)
    values = {i: _values(marks[:frames], entry, in_full) for i, entry in enumerate(entries) if entry.words}
    angle = 1.0 if ":radians" in keywords else DEGREE if ":degrees" in keywords else asf.angle
    return Amc(_counted(marks[:frames]) / _rate(keywords), values, angle)


def _header(path: Path, lines: list[str]) -> tuple[dict[str, Line], int]:
    """The keywords, and the index of the line where the first frame begins."""
    keywords: dict[str, Line] = {}
    for line in worded(path, lines):
        if len(line.words) == 1 and _is_frame_number(line.key):
            return keywords, line.position - 1
        if not line.key.startswith(":"):
            raise line.error(f"expected an AMC file's keywords or first frame number, but found {quoted(line.key)}")
        keywords[line.key] = line
    raise file_error(path, "there are no frames; the file was cut short")


def _is_frame_number(word: str) -> bool:
    return word.removeprefix("-").isdecimal() and len(word) < 10


def _gather(
    path: Path, lines: list[str], start: int, entries: dict[str, _Entries], skeleton: Path
) -> tuple[list[Line], bool]:
    """Sort the lines by bone. Returns those that number the frames, and whether the last line was cut short."""
    marks: list[Line] = []
    last = next(position for position in range(len(lines), 0, -1) if lines[position - 1].strip())
    for position, line in enumerate(lines[start:], start + 1):
        if not (words := line.split()):
            continue
        entry = entries.get(words[0].lower())
        if len(words) == 1 and _is_frame_number(words[0]):
            marks.append(Line(path, position, words))
        elif position == last and _is_cut(words, entry):
            return marks, True
        elif entry is None:
            raise line_error(
                path, position, f"{skeleton.name} has no bone {quoted(words[0])}; is it the right skeleton?"
            )
        elif len(words) - 1 != len(entry.bone.freedoms):
            counts = f"{len(words) - 1} values, but {len(entry.bone.freedoms)} degrees of freedom in {skeleton.name}"
            raise line_error(path, position, f"{quoted(words[0])} has {counts}; correct the line or the skeleton")
        else:
            entry.frames.append(len(marks) - 1)
            entry.positions.append(position)
            entry.words += words[1:]
    return marks, False


def _is_cut(words: list[str], entry: _Entries | None) -> bool:
    if entry is None:
        return len(words) == 1
    return len(words) <= len(entry.bone.freedoms) or (len(words) > 1 and words[-1][-1] in "+-eE")


def _whole_frames(marks: list[Line], entries: list[_Entries], cut: bool, in_full: bool) -> int:
    """How many frames there are, without a last one that the file ends in the middle of."""
    last = len(marks) - 1
    in_last = [entry.frames[-1] == last for entry in entries if entry.frames]
    is_regular = in_full or all(len(entry.frames) >= last for entry in entries if entry.frames)
    if not cut and any(in_last) and (all(in_last) or not is_regular):
        return len(marks)
    if not last:
        raise marks[0].error("there is no whole frame; the file was cut short")
    warn(f"{marks[0].path}: line {marks[last].position}: the last frame is cut short; kept {last} whole frames")
    return last


def _values(marks: list[Line], entry: _Entries, in_full: bool) -> Floats:
    """(frame, freedom). Unless the file is written `in_full`, a bone keeps its values until it is named again."""
    frames, name = np.array(entry.frames), quoted(entry.bone.name)
    if len(repeats := np.flatnonzero(frames[1:] == frames[:-1])):
        problem = f"{name} comes twice in one frame; a frame number may be missing"
        raise line_error(marks[0].path, entry.positions[repeats[0] + 1], problem)
    if in_full and len(absent := np.setdiff1d(np.arange(len(marks)), frames, assume_unique=True)):
        mark = marks[absent[0]]
        warn(f"{mark.path}: line {mark.position}: {name} is missing from {len(absent)} frames; it holds still there")
    latest = np.searchsorted(frames, np.arange(len(marks)), "right") - 1
    held: Floats = _numbers(marks[0].path, entry)[np.maximum(latest, 0)]
    return held


def _numbers(path: Path, entry: _Entries) -> Floats:
    width = len(entry.bone.freedoms)
    try:
        values = np.array(entry.words, np.float64).reshape(-1, width)
    except ValueError:
        pass
    else:
        if np.abs(values).max() <= LARGEST_NUMBER:
            return values
    # Line by line, which takes decimal commas and says where a fault is.
    words = ([entry.bone.name, *entry.words[i : i + width]] for i in range(0, len(entry.words), width))
    return np.array([Line(path, *line).numbers(width) for line in zip(entry.positions, words, strict=True)])


def _counted(marks: list[Line]) -> Floats:
    """Each frame's number, from 0. Numbers that skip leave a gap in time."""
    numbers = np.array([int(mark.key) for mark in marks])
    if len(backward := np.flatnonzero(numbers[1:] <= numbers[:-1])):
        mark = marks[backward[0] + 1]
        warn(f"{mark.path}: line {mark.position}: the frame numbers do not rise; took the frames in the file's order")
        return np.arange(len(marks))
    counted: Floats = numbers - numbers[0]
    return counted


def _rate(keywords: dict[str, Line]) -> float:
    if (line := keywords.get(":samples-per-second")) is None:
        return _USUAL_RATE
    (rate,) = line.numbers(1)
    if rate < 1e-3:
        raise line.error(f"the rate must be above zero, not {rate:g}")
    return rate
