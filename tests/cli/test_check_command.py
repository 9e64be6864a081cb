import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import supple
from supple.motion import gaits
from support.faults import frames_of, resampled, turned
from support.outside import corpus


@pytest.fixture
def popped(cli):
    """A file with a clean clip, and one of three seconds whose head pops at frame 60."""
    idle = resampled(gaits.idle(), 30, end=3)
    bad = turned(idle, "head", (frames_of(idle) == 60)[:, None] * np.array([0.5, 0, 0])).renamed("bad")
    supple.save(supple.load("walk").with_clips(bad), "hero.glb")
    return "hero.glb"


def test_a_finding_is_told_with_its_frame_and_its_cure(cli, popped):
    done = cli("check", popped)
    assert (done.status, done.err) == (0, [])
    assert "frame 60 (2.00 s): head jumps" in done.out
    assert "--smooth" in done.out
    assert done.out.count("measured  slide") == 2


def test_strict_fails_on_a_finding(cli, popped):
    assert cli("check", popped, "--strict").status == 1
    assert cli("check", popped, "--strict", "--clip", "walk").status == 0


def test_json_is_complete_and_loop_can_be_stated(cli, popped):
    facts = json.loads(cli("check", popped, "--json", "--loop").out)
    walk, bad = facts["clips"]
    assert (facts["version"], facts["passed"], walk["passed"], walk["findings"]) == (1, False, True, [])
    assert [(each["kind"], each["first"]) for each in bad["findings"]] == [("pop", 60), ("seam", 90)]
    assert list(bad["figures"]) == ["slide", "hover", "sink", "pop", "jitter", "stretch", "seam", "seam_velocity"]
    assert not json.loads(cli("check", popped, "--json", "--no-loop").out)["clips"][0]["loop"]


def test_many_clips_take_about_a_line_each(cli):
    done = cli("check", corpus("characters/kaykit_knight.glb"), "--plot", "all.png")
    assert 76 < len(done.out.splitlines()) < 76 + 40
    assert "12 of 76 clips" in done.err[0]


def test_a_creatures_feet_are_said_to_be_unchecked(cli):
    assert "feet were not checked" in cli("check", corpus("gltf/Fox.glb"), "--plot", "fox.png").out
    assert Path("fox.png").exists()


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [(["mannequin"], "no motion"), (["walk", "--clip", "wlak"], "did you mean"), (["walk", "--plot", "a.svg"], ".png")],
)
def test_bad_input_gets_one_line(cli, arguments, problem):
    done = cli("check", *arguments)
    assert (done.status, done.out, len(done.err)) == (1, "", 1)
    assert problem in done.err[0]


def test_the_plot_marks_a_finding_at_its_time_and_needs_no_extra(popped):
    script = "import sys; sys.modules.update(moderngl=None, av=None); from supple.cli import main; main()"
    subprocess.run([sys.executable, "-c", script, "check", popped, "--clip", "bad", "--plot", "a.png"], check=True)
    red, green, blue = np.asarray(Image.open("a.png"), int)[80:, 96:].transpose(2, 0, 1)
    contact = np.flatnonzero(((red > 200) & (blue < 30)).any(0))  # the left foot stands throughout
    marks = np.flatnonzero(((red > 200) & (green < 70)).any(0))
    assert (marks - contact[0]) / np.ptp(contact) == pytest.approx(np.full(len(marks), 2 / 3), abs=0.01)
    assert len(marks)
