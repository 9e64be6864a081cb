"""The rows and the numbers of a table, however a spreadsheet saved it."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from supple.errors import InvalidValueError
from supple.formats.text import quoted
from supple.maths.arrays import Floats

Row = tuple[int, list[str]]  # a line's number, and its cells

DELIMITERS = ("\t", ";", ",", "|", " ")

_GAPS = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-", "--", "<na>"}
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:[{mark} ']\d{{3}})+(?:[{other}]\d*)?") for mark, other in (",.", ".,")
}


def rows_of(text: str, delimiter: str) -> Iterator[Row]:
    """Those that are not empty."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InvalidValueError(f"line {reader.line_num}: {error}; is a quotation mark left open?") from None


def is_number(cell: str) -> bool:
    """With either decimal mark, or a gap."""
    return _value(cell, ",") is not None or _value(cell, ".") is not None


def numbers(rows: Sequence[Row], headings: Sequence[str]) -> Floats:
    """(row, cell), with NaN for gaps."""
    try:
        return np.array([[cell or "nan" for cell in cells] for _, cells in rows], np.float64)
    except ValueError:
        mark = _decimal_mark(rows)
    table = np.empty((len(rows), len(headings)))
    for i, (line, cells) in enumerate(rows):
        if None in (values := [_value(cell, mark) for cell in cells]):
            cell, heading = cells[values.index(None)], headings[values.index(None)]
            fault = "has another decimal mark than the rest" if is_number(cell) else "is not a number"
            raise InvalidValueError(f"line {line}: {quoted(cell)} under {quoted(heading)} {fault}; correct or clear it")
        table[i] = values
    return table


def _decimal_mark(rows: Sequence[Row]) -> str:
    """That of the first number that can be read in only one way. Thousands are seldom marked in all of a table."""
    for _, cells in rows:
        for cell in cells:
            if len(marks := [mark for mark in ".," if _value(cell, mark) is not None]) == 1:
                return marks[0]
    return "," if any("," in cell for _, cells in rows for cell in cells) else "."


def _value(cell: str, mark: str) -> float | None:
    other = "," if mark == "." else "."
    if _GROUPED[other].fullmatch(cell := cell.removeprefix("'")):
        cell = re.sub(f"[{other} ']", "", cell)
    try:
        return None if other in cell else float(cell.replace(",", "."))
    except ValueError:
        return math.nan if cell.casefold() in _GAPS else None
