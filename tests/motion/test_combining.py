import numpy as np
import pytest

from supple import Clip, InvalidValueError, Skeleton
from supple.model import Track
from supple.motion import combine

RIG = Skeleton(["a", "b"], [-1, 0], np.zeros((2, 3)))


def moving(joint, times, heights, cubic=False):
    tangents = np.random.default_rng(joint).normal(size=(len(times), 2, 3)) if cubic else None
    track = Track("translation", joint, times, np.outer(heights, (0, 1, 0)), "cubic" if cubic else "linear", tangents)
    return Clip(RIG, [track], RIG.names[joint])


@pytest.mark.parametrize("cubic", [False, True])
def test_a_cycle_repeats_to_the_end_of_its_lap_and_the_other_holds(cubic):
    cycle, once = moving(0, [0, 0.1, 0.4], [0, 1, 0], cubic).with_event("step", 0.1), moving(1, [0, 1], [0, 2])
    both, times = combine(once, cycle), np.linspace(0, 1.2, 53)
    assert (both.name, both.duration) == ("b+a", pytest.approx(1.2))
    assert [event.time for event in both.events] == pytest.approx([0.1, 0.5, 0.9])
    wanted = cycle.sample(times % 0.4).translations + once.sample(times).translations
    np.testing.assert_allclose(both.sample(times).translations, wanted, atol=1e-5)


def test_single_poses_combine():
    both = combine(moving(0, [0], [1]), moving(1, [0], [2]))
    assert (both.duration, both.sample(0).translations[:, 1].tolist()) == (0, [1, 2])


def test_clips_for_the_same_part_are_refused():
    with pytest.raises(InvalidValueError, match="both key 'a'"):
        combine(moving(0, [0], [1]), moving(0, [0], [2]))
    with pytest.raises(InvalidValueError, match="takes clips"):
        combine(moving(0, [0], [1]), "b")
