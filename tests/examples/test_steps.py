"""examples/steps.py, measured on the file that it saves."""

import numpy as np
import pytest

from supple.maths import curves
from supple.model.ground import Ground
from support.feet import leg_length
from support.scenes import staged
from support.treading import gaps, slips, soles


# A 1.75 m figure; one whose boots are longer than its legs; and a 4.5 m robot whose feet hang from its root.
@pytest.mark.parametrize("rig", ["mannequin", "characters/kaykit_knight.glb", "characters/quaternius_robot.glb"])
def test_no_sole_enters_the_ground_and_planted_feet_neither_hover_nor_slide(rig, tmp_path):
    *_, scene = staged("steps.py", rig, tmp_path)
    clip, leg, scenery = scene.clips["steps"], leg_length(scene.skeleton), scene.skeleton.index("scenery")
    ground = Ground([mesh for mesh in scene.meshes if mesh.joint == scenery and not mesh.skin]).heights
    pose = clip.sample(np.arange(0, clip.duration, 1 / 45))  # on its keys and between them
    feet = soles(scene, pose, ["leftFoot", "rightFoot"])
    heights = np.array([gaps(sole, ground).min(1) for sole in feet])
    assert heights.min() > -0.01
    assert heights.min(0).max() < 0.01  # it always stands on something
    for sole, height in zip(feet, heights, strict=True):
        stances = [(start + 3, end - 4) for start, end in curves.runs(height < 0.01 * leg) if end - start > 15]
        assert sum(end - start for start, end in stances) > 0.5 * len(pose)
        speeds = 45 * slips(sole, ground)
        assert np.mean([speeds[start:end].mean() for start, end in stances]) < 0.02
    hips = pose.positions(["hips"])[:, 0, 1]
    assert min(half.max() for half in np.array_split(hips, 2)) > hips[0] + 0.6 * leg  # over both hills
    assert abs(hips[-1] - hips[0]) < 0.05 * leg
