"""Joint positions in CSV: a row for each frame, or for each joint in each frame, or bare numbers."""

import contextlib
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from supple.errors import InvalidValueError, warn
from supple.formats.files import decode_text
from supple.formats.points.cells import DELIMITERS, Row, is_number, numbers, rows_of
from supple.formats.points.columns import Columns, columns_of
from supple.formats.points.recording import MAX_POINTS, MAX_TEXT_BYTES, Recording, plain, timed
from supple.formats.spreadsheet import from_text
from supple.formats.text import quoted, read_text_bytes
from supple.maths.arrays import Floats, Ints
from supple.model.units import UNITS

_TITLE_ROWS = 30
_HEAD = 2 * 1024**2  # characters in which the headings are looked for
_LEAST_CELLS = 9


def read_csv(path: Path) -> Recording:
    """Whatever stands above the headings is passed over."""
    text = decode_text(read_text_bytes(path, MAX_TEXT_BYTES))
    if text.startswith("PK\x03\x04"):
        raise InvalidValueError("it is a ZIP archive, as a spreadsheet's own .xlsx or .ods is; save the sheet as CSV")
    heads = {delimiter: _head(text, delimiter) for delimiter in DELIMITERS}
    for delimiter, head in heads.items():
        for i, (_, cells) in enumerate(head):
            if columns := columns_of(cells):
                return _headed(islice(rows_of(text, delimiter), i + 1, None), cells, columns)
    for delimiter, head in heads.items():
        for i, (_, cells) in enumerate(head):
            if len(cells) >= _LEAST_CELLS and all(map(is_number, cells)):
                if i and len(head[i - 1][1]) == len(cells) and all(head[i - 1][1][1:]):
                    break  # those are headings, and to pass over them would be to guess at the columns
                return _bare(islice(rows_of(text, delimiter), i, None), len(cells))
    raise InvalidValueError(
        "it has no headings of joint positions; name the columns as in time, hips.x, hips.y, hips.z, "
        "or as frame, joint, x, y, z"
    )


def _head(text: str, delimiter: str) -> list[Row]:
    rows: list[Row] = []
    with contextlib.suppress(InvalidValueError):  # with the wrong delimiter, a row is one huge cell
        rows.extend(islice(rows_of(text[:_HEAD], delimiter), _TITLE_ROWS))
    return rows


def _bare(rows: Iterator[Row], width: int) -> Recording:
    kept = _picked(rows, [""] * width, list(range(width)))
    table = numbers(kept, [f"column {i + 1}" for i in range(width)])
    if len(table) > 1 and np.array_equal(table[0], np.arange(width)):  # as pandas heads an array
        table = table[1:]
    return Recording(table)


def _headed(rows: Iterator[Row], headings: list[str], columns: Columns) -> Recording:
    wanted = [i for found in columns.points.values() for i in found if i is not None]
    wanted += [] if columns.stamp is None else [columns.stamp]
    kept = _picked(rows, headings, wanted + ([] if columns.joint is None else [columns.joint]))
    unit = columns.unit
    if len(kept) > 1 and _is_words(kept[0][1]):
        unit = _unit_in(kept.pop(0)[1]) or unit
    joints = [from_text(cells.pop()) for _, cells in kept if columns.joint is not None]
    table = numbers(kept, [headings[i] for i in wanted])
    table = np.column_stack([table, np.ones(len(table))])  # the confidence of a point that has none
    places = {column: i for i, column in enumerate(wanted)}
    points = table[:, [[-1 if i is None else places[i] for i in found] for found in columns.points.values()]]
    if columns.stamp is None:
        return Recording(points, _names(list(columns.points)), unit=unit)
    stamps, names = table[:, -2], list(columns.points)
    if not (known := np.isfinite(stamps)).all():
        raise InvalidValueError(f"line {kept[known.argmin()][0]}: {quoted(headings[columns.stamp])} has no value")
    if joints:
        points, stamps, names = _pivoted(points[:, 0], stamps, joints, [line for line, _ in kept])
    recording = Recording(points, _names(names), unit=unit)
    return timed(recording, stamps * (columns.seconds or 1), seconds=bool(columns.seconds))


def _is_words(cells: list[str]) -> bool:
    return not all(map(is_number, cells)) and not any(letter.isdigit() for cell in cells for letter in cell)


def _unit_in(cells: list[str]) -> str | None:
    """From a row of units under the headings."""
    units = {plain(cell) for cell in cells}.intersection(UNITS)
    return units.pop() if len(units) == 1 else None


def _picked(rows: Iterator[Row], headings: list[str], wanted: list[int]) -> list[Row]:
    """The `wanted` cells of each row. Notes below or between the rows, and repeated headings, are left out."""
    kept: list[Row] = []
    notes, short = [], None
    for line, cells in rows:
        if cells == headings:
            continue
        if not any(cells[1:]) and not is_number(cells[0]):
            notes.append(line)
            continue
        if any(cells[len(headings) :]):
            raise InvalidValueError(
                f"line {line} has {len(cells)} cells for {len(headings)} columns; "
                "if its numbers have decimal commas, save it with semicolons between them"
            )
        short = line if len(cells) <= max(wanted) else None
        kept.append((line, [cells[i] if i < len(cells) else "" for i in wanted]))
        if len(kept) * len(wanted) > 5 * MAX_POINTS:
            raise InvalidValueError(f"it has over {MAX_POINTS:,} points; cut the take into parts")
    if short:
        raise InvalidValueError(f"line {short}, the last, is cut short; complete or delete it")
    if not kept:
        raise InvalidValueError("it has headings, but no frames")
    if notes:
        warn(f"passed over the text on line {notes[0]}" + f" and {len(notes) - 1} more" * (len(notes) > 1))
    return kept


def _pivoted(points: Floats, stamps: Floats, joints: list[str], lines: list[int]) -> tuple[Floats, Floats, list[str]]:
    """A long table's `points` (row, 4) as (frame, joint, 4), with each frame's stamp and each joint's name."""
    if "" in joints:
        raise InvalidValueError(f"line {lines[joints.index('')]} names no joint")
    spellings: dict[str, str] = {}
    keys = {joint: unicodedata.normalize("NFKC", joint).casefold().rstrip(".") for joint in set(joints)}
    joints = [spellings.setdefault(keys[joint], joint) for joint in joints]
    names = list(spellings.values())
    if all(map(_is_index, names)):
        names.sort(key=int)
    indices = {name: i for i, name in enumerate(names)}
    moments, frames = np.unique(stamps, return_inverse=True)
    if len(moments) * len(names) > min(MAX_POINTS, 20 * len(joints)):
        raise InvalidValueError("its rows do not fall into frames; the joints of a frame must share one time or number")
    slots: Ints = frames * len(names) + np.array([indices[joint] for joint in joints])
    _, firsts = np.unique(slots, return_index=True)
    if len(firsts) < len(slots):
        row = np.setdiff1d(np.arange(len(slots)), firsts)[0]
        raise InvalidValueError(f"line {lines[row]} gives {quoted(joints[row])} again in one frame; keep one person")
    table = np.full((len(moments) * len(names), 4), np.nan)
    table[slots] = points
    return table.reshape(len(moments), len(names), 4), moments, names


def _names(names: list[str]) -> list[str] | None:
    """Mere numbers are no names."""
    return None if all(map(_is_index, names)) else names


def _is_index(name: str) -> bool:
    return name.isdecimal() and len(name) < 10
