import pickle

import numpy as np
import pytest

from supple import Skeleton, SuppleError
from supple.model.fields import unique_names

OFFSETS = [(0, 1, 0), (0, 2, 0), (1, 0, 0)]


def test_parents_may_be_names_or_indices():
    by_name = Skeleton(["a", "b", "c"], [None, "a", "b"], OFFSETS)
    assert by_name.matches(Skeleton(["a", "b", "c"], [-1, 0, 1], OFFSETS))
    assert not by_name.matches(Skeleton(["a", "b", "c"], [-1, 0, 0], OFFSETS))
    np.testing.assert_array_equal(by_name.rest.positions(), [(0, 1, 0), (0, 3, 0), (1, 3, 0)])
    assert (by_name.ancestors("c"), by_name.subtree("b"), by_name.children("a")) == ([1, 0], [1, 2], (1,))


@pytest.mark.parametrize(
    ("names", "parents", "cause"),
    [
        (["a", "a", "c"], [-1, 0, 1], "'a' is repeated"),
        (["a", "b", "c"], [-1, 2, 1], "before its children"),
        (["a", "b", "c"], [-1, 1, 0], "before its children"),
        (["a", "b", "c"], [-1, 0.5, 0], "whole numbers"),
        (["a", "b", "c"], [None, "x", "a"], "no joint named 'x'"),
        (["a", "b"], [-1, 0], "shape"),
    ],
)
def test_a_bad_tree_is_refused(names, parents, cause):
    with pytest.raises(SuppleError, match=cause):
        Skeleton(names, parents, OFFSETS)


def test_roles_find_joints_and_survive_pickling():
    rig = pickle.loads(pickle.dumps(Skeleton(["a", "b", "c"], [-1, 0, 1], OFFSETS).with_humanoid({"head": "c"})))
    assert rig.index("head") == 2
    with pytest.raises(SuppleError, match="did you mean 'head'"):
        rig.with_humanoid({"Head": "c"})


def test_repeated_and_missing_names_give_way_to_real_ones():
    assert unique_names(["a", "a", "a_2", None, "n_3"], "n") == ("a", "a_3", "a_2", "n_3_2", "n_3")
