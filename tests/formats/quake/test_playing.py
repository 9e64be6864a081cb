"""Quake's models in the rest of Supple, and in other programs."""

import numpy as np
import pytest
from formats.quake.plain import player_points

import supple
from supple.graph import Animator, Layer
from support import node
from support.cli import invoke
from support.outside import corpus

SUIT = "md3/human_bsuit"


def points(character, pose):
    return np.concatenate([part.positions for part in character.deform(pose)], axis=-2)


@pytest.mark.parametrize("saved", [False, True])
def test_a_layer_plays_the_torso_over_the_legs(tmp_path, saved):
    suit = supple.load(corpus(SUIT))
    if saved:
        supple.save(suit, tmp_path / "suit.glb")
        suit = supple.load(tmp_path / "suit.glb")
    frame = Animator(suit, Layer("LEGS_WALK", "TORSO_GESTURE", mask="upper")).step(0.55)
    wanted = player_points(corpus(SUIT), 162 - 63 + 11 % 8, 90 + 11)
    np.testing.assert_allclose(points(suit, frame.pose)[0], np.concatenate(wanted), atol=1e-4)
    assert not frame.root_motion.translation.any()


def test_converted_models_are_valid_and_play_alike_in_three(tmp_path, capsys):
    jobs = [("md2/faerie.md2", "run"), ("md2/sydney.md2", "wave"), (SUIT, "BOTH_DEATH1"), (SUIT, "TORSO_GESTURE")]
    paths, times = [tmp_path / f"{i}.glb" for i in range(3)], [0, 0.13, 0.57]
    for (name, _), path in zip(jobs, paths, strict=False):
        assert invoke(capsys, "convert", corpus(name), "-o", path).status == 0
        assert path.stat().st_size < 5e6
    assert node.validate(paths) == [[]] * 3
    played = node.three_vertices([(paths[min(i, 2)], clip, times) for i, (_, clip) in enumerate(jobs)])
    for (name, clip), found in zip(jobs, played, strict=True):
        model = supple.load(corpus(name))
        np.testing.assert_allclose(found, points(model, model.clips[clip].sample(times)), atol=1e-4)


def test_a_file_can_hold_both_halves_in_one_clip(tmp_path, capsys):
    clips = ["--clip", "LEGS_WALK", "--clip", "TORSO_GESTURE"]
    assert invoke(capsys, "convert", corpus(SUIT), *clips, "--combine", "-o", tmp_path / "a.glb").status == 0
    suit = supple.load(tmp_path / "a.glb")
    both = suit.clips["LEGS_WALK+TORSO_GESTURE"]
    assert both.duration == pytest.approx(5 * 0.4)
    for key, torso in [(11, 101), (40, 129)]:
        wanted = np.concatenate(player_points(corpus(SUIT), 99 + key % 8, torso))
        np.testing.assert_allclose(points(suit, both.sample(key / 20)), wanted, atol=1e-4)


@pytest.mark.parametrize(("name", "clip"), [("md2/sydney.md2", "wave"), (SUIT, "BOTH_DEATH1")])
def test_edits_keep_the_shapes(tmp_path, capsys, name, clip):
    edits = ["--trim", "0.15:0.95", "--speed", "2", "--tolerance", "2mm"]
    assert invoke(capsys, "convert", corpus(name), "--clip", clip, *edits, "-o", tmp_path / "a.glb").status == 0
    before, after, times = supple.load(corpus(name)), supple.load(tmp_path / "a.glb"), np.linspace(0, 0.4, 17)
    assert after.clips[0].duration == pytest.approx(0.4)
    gaps = points(after, after.clips[0].sample(times)) - points(before, before.clips[clip].sample(0.15 + 2 * times))
    assert np.linalg.norm(gaps, axis=-1).max() <= 0.002


def test_info_and_check_say_what_they_saw(player, capsys):
    assert "LEGS_RUN" in invoke(capsys, "info", player).out
    assert "only joints are measured" in invoke(capsys, "check", player).out


def test_what_needs_bones_is_refused(player, capsys):
    out = player / "out.glb"
    edits = (["--mirror"], ["--foot-lock"], ["--exaggerate", "2"])
    for line in (
        ["animate", player, "walk"],
        ["animate", "mannequin", player],
        *(["convert", player, *e] for e in edits),
    ):
        done = invoke(capsys, *line, "-o", out)
        assert (done.status, len(done.err)) == (1, 1)
        assert "vertices with no bones" in done.err[0]
    assert not out.exists()
