"""Names from files, on their way into a spreadsheet or a path."""

import re
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from supple.formats.files import safe_name, safe_names
from supple.formats.spreadsheet import as_text, from_text


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\tx", "\rx", "\uff1d1"])
def test_a_formula_gets_an_apostrophe(text):
    assert as_text(text) == f"'{text}"


@pytest.mark.parametrize("text", ["Hips", "mixamorig:Left-Arm", "a=b", "'quoted'", "", "no file; try again"])
def test_ordinary_text_stays(text):
    assert as_text(text) == text


@given(st.text("=+-@\t\r\n;'\" a", max_size=8))
def test_no_cell_is_a_formula_however_the_row_is_split_and_the_text_comes_back(text):
    cells = re.split("[;\t\r\n]", as_text(text))
    assert not any(cell.lstrip(' "').startswith(tuple("=+-@")) for cell in cells)
    assert from_text(as_text(text)) == text


@pytest.mark.parametrize("name", ["walk", "Walk 01", "run.fast", "歩く", "console", "a-b (2)"])
def test_an_ordinary_name_stays(name):
    assert safe_name(name) == name


@pytest.mark.parametrize(
    "name",
    ["", ".", "..", "../up", "..\\up", "/abs", "C:x", "a\0b", "a\nb", "\ud800", "NUL", "com1.txt", "aux .a", "-rf",
     "a. ", "é" * 300],
    ids=ascii,
)  # fmt: skip
def test_any_other_is_one_plain_part_of_a_path(name):
    safe = safe_name(name)
    assert PurePosixPath(safe).parts == PureWindowsPath(safe).parts == (safe,)
    assert not PureWindowsPath(safe).drive
    assert safe.split(".")[0].strip().upper() not in {"NUL", "COM1", "AUX"}
    assert safe.isprintable()
    assert safe[0] not in ".-"
    assert safe[-1] not in ". "
    assert len(safe.encode()) <= 120
    assert safe_name(safe) == safe


def test_twins_are_kept_apart_and_take_no_name_from_another():
    assert safe_names(["Walk", "walk", "walk_2", "a/b", "a:b"]) == ["Walk", "walk_3", "walk_2", "a_b", "a_b_2"]
    assert len(set(safe_names(["é", "e\u0301"]))) == 2
    assert safe_name("x" * 200 + "a") != safe_name("x" * 200 + "b")
