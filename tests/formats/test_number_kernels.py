import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from supple.formats import number_kernels


def scan(text):
    data = np.frombuffer(text.encode() + b"\n", np.uint8)
    values, lines = np.empty(len(data) // 2, np.float32), np.empty((len(data), 2), np.int64)
    count, line_count, stop = number_kernels.scan(data, 0, 1e12, values, lines)
    return values[:count], lines[:line_count, 0].tolist(), stop


@given(st.lists(st.floats(-1e11, 1e11)), st.sampled_from(["{!r}", "{:f}", "{:+.3E}", "{:.0f}.", "{:.30f}"]))
def test_numbers_are_those_that_python_reads(numbers, form):
    words = [form.format(number) for number in numbers]
    np.testing.assert_allclose(scan(" ".join(words))[0], np.float32(list(map(float, words))), rtol=2e-7, atol=1e-44)


def test_only_lines_with_numbers_are_counted():
    values, counts, _ = scan("1 .5\r\n\r\n \t\n-.25\r3 4 5")
    assert values.tolist() == [1, 0.5, -0.25, 3, 4, 5]
    assert counts == [2, 3, 6]


@pytest.mark.parametrize("word", ["nan", "-inf", "-", ".", "1e", "1e+", "e5", "1.2.3", "1-2", "1,5", "1e13", "9" * 400])
def test_it_stops_at_a_word_that_is_no_number(word):
    values, _, stop = scan(f"7 {word} 8")
    assert (values.tolist(), stop) == ([7], 2)
