"""Warnings."""

import pytest

from supple import motion
from supple.errors import SuppleWarning


def test_a_warning_points_at_the_caller_however_deep_it_arises():
    with pytest.warns(SuppleWarning, match="slides to its target") as caught:
        motion.match_target(motion.idle(), "hips", (1, 1, 1), end=0.5)
    assert [warning.filename for warning in caught] == [__file__]
