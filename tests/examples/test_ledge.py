"""examples/ledge.py, measured on the file that it saves."""

import numpy as np
import pytest

from support.feet import heights_and_slides, leg_length
from support.scenes import BUILDS, distances, staged


@pytest.mark.parametrize("rig", BUILDS)
def test_it_jumps_and_hangs_by_both_hands(rig, tmp_path):
    names, wrists, scene = staged("ledge.py", rig, tmp_path)
    clip, leg = scene.clips["ledge"], leg_length(scene.skeleton)
    hanging = np.linspace(names["CAUGHT"], clip.duration, 24)
    assert np.linalg.norm(clip.sample(hanging).positions(names["HANDS"]) - wrists, axis=-1).max() < 0.01
    for hand in names["HANDS"]:
        assert distances(scene, hanging[4::4], hand)[:, 0].max() < 0.01  # its skin is on the slab
    assert distances(scene, hanging, "head").min() > 0
    assert distances(scene, hanging)[:, 1].min() > -0.01 * leg  # nothing is in the wall

    for side in ("left", "right"):
        heights, slides = heights_and_slides(scene, clip, side)
        assert heights.min() > -0.005
        assert heights[-30:].min() > 0.25 * leg
        assert np.median(slides[heights < 0.005 * leg]) < 0.02


def test_a_rig_with_no_hands_is_told_so(tmp_path):
    with pytest.raises(SystemExit, match="needs a humanoid with two hand joints"):
        staged("ledge.py", "characters/quaternius_robot.glb", tmp_path)
