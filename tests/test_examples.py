import runpy

import numpy as np
from PIL import Image

import supple
from support.gl import require_opengl
from support.outside import ROOT


def run(name, *arguments):
    runpy.run_path(str(ROOT / "examples" / name))["main"](*map(str, arguments))


def test_the_controller_stands_runs_jumps_and_punches(tmp_path):
    run("controller.py", tmp_path / "out.glb")
    hero = supple.load(tmp_path / "out.glb")
    clip = hero.clips[0]
    hips, hand = clip.sample([0, 0.4, 2.35, 4.3, 4.8, 5.3]).positions(["hips", "rightHand"]).swapaxes(0, 1)
    assert abs(hips[1, 2] - hips[0, 2]) < 0.02
    assert (hand[2] - hips[2])[2] > 0.45
    assert 1.9 < hips[4, 2] - hips[3, 2] < 2.1
    assert hips[5, 1] > hips[0, 1] + 0.3
    report = supple.check(clip, hero)
    assert report.slide < 0.03
    assert report.sink < 0.015


def test_the_matched_character_walks_and_then_jogs_its_figure_of_eight(tmp_path):
    run("motion_matching.py", tmp_path / "out.glb")
    hero = supple.load(tmp_path / "out.glb")
    x, _, z = hero.clips[0].sample(np.arange(50)).positions(["hips"])[:, 0].T
    speeds = np.hypot(np.diff(x), np.diff(z))
    assert np.abs(np.hypot(np.abs(x) - 3.5, z) - 3.5).max() < 0.5
    assert np.ptp(x) > 13
    assert np.allclose(speeds[:32], 1.3, rtol=0.15)
    assert np.allclose(speeds[37:], 2.7, rtol=0.15)
    assert supple.check(hero.clips[0], hero).slide < 0.03


def test_the_crowd_steps_and_is_drawn(tmp_path, capsys):
    require_opengl()
    run("crowd.py", tmp_path / "out.png")
    assert int(capsys.readouterr().out.split("and ")[1].split()[0].replace(",", "")) > 10_000
    assert (np.asarray(Image.open(tmp_path / "out.png"))[..., :3].min(-1) > 190).mean() > 0.02
