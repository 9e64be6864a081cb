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
    clip = supple.load(tmp_path / "out.glb").clips[0]
    hips, hand = clip.sample([0, 0.4, 2.35, 4.3, 4.8, 5.3]).positions(["hips", "rightHand"]).swapaxes(0, 1)
    assert abs(hips[1, 2] - hips[0, 2]) < 0.02
    assert (hand[2] - hips[2])[2] > 0.45
    assert 1.9 < hips[4, 2] - hips[3, 2] < 2.1
    assert hips[5, 1] > hips[0, 1] + 0.3


def test_the_crowd_steps_and_is_drawn(tmp_path, capsys):
    require_opengl()
    run("crowd.py", tmp_path / "out.png")
    assert int(capsys.readouterr().out.split("and ")[1].split()[0].replace(",", "")) > 10_000
    assert (np.asarray(Image.open(tmp_path / "out.png"))[..., :3].min(-1) > 190).mean() > 0.02
