"""examples/robot_arm.py, measured on the file that it saves."""

import runpy

import numpy as np
import pytest

import supple
from supple.maths import quaternion, transform
from support.outside import ROOT, corpus


def test_the_panda_carries_the_part_round_the_pillar_within_its_speeds(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    names = runpy.run_path(str(ROOT / "examples" / "robot_arm.py"))
    with pytest.warns(supple.SuppleWarning, match="missing"):
        names["main"](str(corpus("urdf/panda.urdf")), str(tmp_path / "out.glb"))
    scene = supple.load(tmp_path / "out.glb")
    clip, links = scene.clips["carry"], [f"panda_link{i}" for i in range(1, 8)]
    poses, pillar = clip.sample(clip.times), names["PILLAR"]

    part, line = (
        transform.apply(poses.matrices(["panda_hand"])[:, 0], np.array(names["GRIP"])),
        names["path"](clip.times),
    )
    bones = np.concatenate([poses.positions([*links, "panda_hand"]), part[:, None]], axis=1)
    assert np.abs(part - line)[[0, -1]].max() < 1e-4
    assert pillar.distance(line).min() < 0
    assert pillar.distance(np.linspace(bones[:, :-1], bones[:, 1:], 20)).min() > 0.049

    turns = poses.rotations[:, [scene.skeleton.index(link) for link in links]]
    speeds = quaternion.angle(quaternion.relative(turns[:-1], turns[1:])) / np.diff(clip.times)[:, None]
    assert (speeds.max(0) < np.array([2.175] * 4 + [2.61] * 3) + 1e-3).all()
