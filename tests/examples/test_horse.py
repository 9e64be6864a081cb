"""examples/horse.py, measured on the file that it saves."""

import numpy as np

from supple.model.ground import Ground
from support.scenes import staged
from support.treading import gaps, slips, soles

HOOVES = ["front_leg_ankle_l", "front_leg_ankle_r", "back_leg_foot_l", "back_leg_foot_r"]


def test_the_horse_crosses_rough_ground_on_its_hooves_and_pitches_with_it(tmp_path):
    *_, scene = staged("horse.py", "characters/m2m_horse.glb", tmp_path)
    clip, ground = scene.clips["rough ground"], Ground(max(scene.meshes[1:], key=lambda m: len(m.triangles))).heights
    pose = clip.sample(np.arange(0, clip.duration, 1 / 45))
    for hoof in soles(scene, pose, HOOVES):
        height = gaps(hoof, ground).min(1)
        down = np.maximum(height[1:], height[:-1]) < 0.005
        assert height.min() > -0.01
        assert down.mean() > 0.3
        assert np.median(45 * slips(hoof, ground)[down]) < 0.05

    hips, withers = pose.positions(["hips", "spine_4"]).astype(float).swapaxes(0, 1)
    slope = ground(withers[:, 0], withers[:, 2]) - ground(hips[:, 0], hips[:, 2])
    assert hips[-1, 2] > 8
    assert np.ptp(hips[:, 1]) > 0.6
    assert np.corrcoef(slope, (withers - hips)[:, 1])[0, 1] > 0.85
