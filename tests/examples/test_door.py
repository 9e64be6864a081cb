"""examples/door.py, measured on the file that it saves."""

import numpy as np
import pytest

from support.feet import heights_and_slides, leg_length
from support.scenes import BUILDS, distances, staged


@pytest.mark.parametrize("rig", BUILDS)
def test_it_walks_to_the_door_and_takes_the_handle(rig, tmp_path):
    names, wrist, scene = staged("door.py", rig, tmp_path)
    clip, leg = scene.clips["door"], leg_length(scene.skeleton)
    holding = np.linspace(names["GRASPED"], clip.duration, 12)
    assert np.linalg.norm(clip.sample(holding).positions(["rightHand"]) - wrist, axis=-1).max() < 0.01
    assert np.linalg.norm(clip.sample(0).positions(["rightHand"]) - wrist) > 2.5 * leg
    assert distances(scene, holding[3:], "rightHand")[:, 0].max() < 0.01  # its skin is on the lever
    assert distances(scene, np.linspace(2, clip.duration, 20))[:, 3:].min() > 0  # and none is in the door or the wall

    for side in ("left", "right"):
        heights, slides = heights_and_slides(scene, clip, side)
        down = heights < 0.005 * leg
        assert down.mean() > 0.6
        assert slides[down].mean() < 0.02
        assert slides[-30:].max() < 0.02
        assert heights.min() > -0.005


def test_a_rig_with_no_hands_is_told_so(tmp_path):
    with pytest.raises(SystemExit, match="needs a humanoid with two hand joints"):
        staged("door.py", "characters/quaternius_robot.glb", tmp_path)
