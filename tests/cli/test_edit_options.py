import numpy as np
import pytest

import supple
from supple import motion
from support.outside import corpus


@pytest.mark.parametrize(
    ("options", "edit"),
    [
        (["--trim", "0.5:1,5"], lambda clip: motion.trim(clip, 0.5, 1.5)),
        (["--trim", "2s:"], lambda clip: motion.trim(clip, 2)),
        (["--speed", "2", "--trim", ":1"], lambda clip: motion.retime(motion.trim(clip, 0, 1), 2)),
        (["--fps", "24"], lambda clip: motion.resample(clip, 24)),
        (["--mirror"], motion.mirror),
        (["--smooth"], motion.smooth),
        (["--smooth", "0.1"], lambda clip: motion.smooth(clip, 0.1)),
        (["--exaggerate", "1.5"], lambda clip: motion.exaggerate(clip, 1.5)),
        (["--loop", "--in-place"], lambda clip: motion.in_place(motion.loop(clip))),
        (["--loop", "--no-foot-lock"], lambda clip: motion.loop(clip, foot_lock=False)),
        (["--foot-lock"], motion.foot_lock),
    ],
)
def test_an_option_of_convert_is_its_function(cli, options, edit):
    take = corpus("bvh/cmu_02_01_walk.bvh")
    assert cli("convert", *options, take, "-o", "out.glb").status == 0
    expected, found = edit(supple.load(take).clips[0]), supple.load("out.glb").clips[0]
    assert (len(found.times), bool(found.root_motion)) == (len(expected.times), bool(expected.root_motion))
    np.testing.assert_allclose(
        found.sample(found.times).positions(), expected.sample(expected.times).positions(), atol=1e-4
    )


def test_animate_joins_motions_from_different_rigs_and_leaves_the_characters_own_clips(cli):
    hero, jog = corpus("characters/godot_robot.glb"), corpus("asf/16/16_35_jog.amc")
    assert (
        cli("animate", hero, corpus("bvh/cmu_02_01_walk.bvh"), jog, "--join", "--speed", "2", "-o", "out.glb").status
        == 0
    )
    *own, joined = supple.load("out.glb").clips
    assert [clip.duration for clip in own] == [clip.duration for clip in supple.load(hero).clips]
    assert (joined.name, joined.duration) == ("cmu_02_01_walk+16_35_jog", pytest.approx((2.85 + 1.34) / 2, abs=0.02))


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (["--trim", "1-2"], 2, "A:B"),
        (["--tolerance", "1 smidgen"], 2, "1mm"),
        (["--trim", "5:6"], 1, "runs from 0 to 1.01"),
        (["--speed", "0"], 1, "above zero"),
        (["--fps", "1e12"], 1, "limit"),
        (["--smooth", "-1"], 1, "above zero"),
        (["--exaggerate", "nan"], 1, "finite"),
    ],
)
def test_a_bad_value_is_one_line(cli, options, status, cause):
    done = cli("convert", "walk", *options, "-o", "out.glb")
    assert (done.status, len(done.err)) == (status, 1)
    assert cause in done.err[0]


@pytest.mark.parametrize("name", ["16_15_walk", "16_35_jog"])
@pytest.mark.parametrize("output", ["cycle.glb", "cycle.bvh"])
def test_a_looped_capture_passes_check(cli, name, output):
    assert cli("convert", corpus(f"asf/16/{name}.amc"), "--loop", "-o", output).status == 0
    assert cli("check", corpus(f"asf/16/{name}.amc"), "--loop", "--strict").status == 1
    done = cli("check", output, "--loop", "--strict")
    assert done.status == 0, done.out


def test_tolerance_makes_a_smaller_file_and_says_its_error(cli, tmp_path):
    cli("animate", "mannequin", "run", "-o", "plain.glb")
    said = cli("animate", "mannequin", "run", "--tolerance", "2mm", "-o", "small.glb").out
    assert 0.5 < float(said.split("worst error is ")[1].split()[0]) <= 2
    assert (tmp_path / "small.glb").stat().st_size < (tmp_path / "plain.glb").stat().st_size - 20_000
