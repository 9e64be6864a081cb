"""What a batch writes, and when it does so again."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import supple
from supple.batch import run, work
from supple.batch.ledger import opened
from support import gl
from support.batches import contents, library, outputs, rows
from support.outside import corpus
from support.points import COCO, observed, performance

pytestmark = pytest.mark.usefixtures("here")
IN, OUT = Path("in"), Path("out")


def test_a_pair_is_what_animate_makes_and_its_row_is_what_check_says(cli):
    hero, walk = corpus("characters/m2m_zombie.glb"), corpus("bvh/cmu_02_01_walk.bvh")
    options = "--trim", "0.5:2", "--mirror", "--no-foot-lock", "--no-hands", "--fps", 30
    done = cli("batch", "--character", hero, "run", walk, "-o", OUT, *options)
    assert done == (0, "wrote 2 files; see out/report.csv\n", ["done 2 of 2"])
    cli("animate", hero, walk, "-o", "alone.glb", *options)
    assert (OUT / "m2m_zombie/cmu_02_01_walk.glb").read_bytes() == Path("alone.glb").read_bytes()
    truth, row = json.loads(cli("check", "alone.glb", "--json", "--clip", walk.stem).out)["clips"][0], rows(OUT)[1]
    assert {name: float(row[name]) for name in truth["figures"]} == pytest.approx(truth["figures"], abs=1e-4)
    assert set(row["findings"].split()) == {finding["kind"] for finding in truth["findings"]}
    assert (row["duration"], row["guessed"]) == ("1.500", "unit cmu; Y up")


def test_it_has_every_option_of_animate(cli):
    batch, animate = ({w for w in cli(name, "-h").out.split() if w.startswith("--")} for name in ("batch", "animate"))
    assert batch - animate == {"--character", "--format", "--jobs", "--scheduler"}
    assert animate <= batch


def test_a_rate_and_a_layout_are_for_the_joint_positions_in_a_mixed_folder(cli):
    np.save(library(IN, "a.bvh") / "b.npy", observed(performance()[:11], COCO))
    done = cli("batch", IN, "-o", OUT, "--source-fps", 20, "--layout", "coco")
    assert done.status == 0
    assert "own rate" not in str(done) + (OUT / "report.csv").read_text()
    assert rows(OUT)[1]["duration"] == "0.500"


def test_it_carries_on_past_bad_files(cli):
    library(IN, "a.bvh", "b.bvh", "c.bvh", "d.bvh")
    (IN / "b.bvh").write_text("HIERARCHY\nROOT")
    (OUT / "c.glb").mkdir(parents=True)
    done = cli("batch", IN, "gone.bvh", "-o", OUT)
    assert done.status == 1
    assert [row["status"] for row in rows(OUT)] == ["ok", "failed", "failed", "ok", "failed"]
    assert done.err[1:] == [f"error: {row['error']}" for row in rows(OUT) if row["error"]]
    assert outputs(OUT) == ["a.glb", "d.glb"]


def test_a_fault_of_supples_own_fails_only_its_pair(monkeypatch):
    monkeypatch.setattr(work, "save", lambda character, file, fps: 1 / 0)
    assert "ZeroDivisionError" in run(library(IN, "a.bvh"), output=OUT).errors[0]


def test_each_file_is_loaded_once_and_its_warnings_are_in_every_row(monkeypatch):
    loaded = []

    def load(path, **how):
        loaded.append(Path(path).stem)
        supple.errors.warn(f"about {Path(path).stem}")
        return supple.load(path, **how)

    monkeypatch.setattr(work, "load", load)
    library(Path(), "x.bvh", "y.bvh")
    assert run(library(IN, "a.bvh", "b.bvh"), characters=["x.bvh", "y.bvh"], output=OUT).warned == 4
    assert sorted(loaded) == ["a", "b", "x", "y"]
    assert [row["warnings"] for row in rows(OUT)] == [f"about {m} | about {c}" for m in "ab" for c in "xy"]


def test_work_is_done_again_only_when_something_that_went_into_it_changed():
    library(IN, "a.bvh", "b.bvh")
    supple.save(supple.load("in/a.bvh"), "hero.gltf")
    Path("map.json").write_text("{}")

    def written(**options):
        summary = run(IN, characters="hero.gltf", output=OUT, source_map="map.json", **options)
        assert summary.written + summary.kept == 2
        return summary.written

    assert written() == 2
    before = contents(OUT)
    (IN / "a.bvh").touch()
    assert written() == 0
    assert contents(OUT) == before
    (IN / "a.bvh").write_text((IN / "a.bvh").read_text().replace("7.5", "8.5"))
    assert written() == 1
    (OUT / "hero/b.glb").write_bytes(b"cut")
    assert written() == 1
    Path("hero.bin").write_bytes(Path("hero.bin").read_bytes() + bytes(4))
    assert written() == 2
    Path("map.json").write_text("{ }")
    assert written() == 2
    assert [written(speed=2), written(speed=2), written()] == [2, 0, 2]


def test_a_changed_skeleton_beside_a_motion_is_noticed_and_a_moved_project_is_not():
    for name in ("09.asf", "09_01_run.amc"):
        shutil.copyfile(corpus(f"asf/09/{name}"), library(Path("old"), "a.bvh") / name)
    run("old", output="old/out")
    Path("old").rename("new")
    assert run("new", output="new/out").kept == 2
    Path("new/09.asf").write_text(Path("new/09.asf").read_text().replace("length 0.45", "length 0.46"))
    assert run("new", output="new/out").written == 1


def test_damaged_state_is_made_again_and_a_later_version_is_refused():
    run(library(IN, "a.bvh", "b.bvh"), output=OUT)
    before, (one, other) = contents(OUT), OUT.glob(".*/records/*")
    one.write_bytes(one.read_bytes()[:50])
    other.write_text(other.read_text().replace('"wrote"', '"wrot"'))
    assert run(IN, output=OUT).written == 2
    assert contents(OUT) == before
    one.write_text('{"version": 2}')
    with pytest.raises(supple.FileError, match="version 2"):
        run(IN, output=OUT)


def test_other_formats_and_a_folder_for_a_file_a_clip():
    library(IN, "a.bvh")
    run(IN, output=OUT, format=".GLTF")
    assert supple.load(OUT / "a.gltf").clips.names == supple.load("in/a.bvh").clips.names
    take = supple.load("in/a.bvh")
    supple.save(take.with_clips(take.clips[0].renamed("b")), "two.glb")
    run("two.glb", output=OUT, format="csv")
    assert outputs(OUT) == ["a.bin", "a.gltf", "two/two_a.csv", "two/two_b.csv"]
    assert rows(OUT)[0]["output"] == "two/"
    run("two.glb", output=OUT, format="csv", clip="b")
    assert outputs(OUT) == ["a.bin", "a.gltf", "two.csv"]


def test_pictures():
    from PIL import Image

    gl.require_opengl()
    run("walk", output=OUT, format="png", size=(64, 48))
    with Image.open(OUT / "walk.png") as picture:
        assert picture.size == (64, 48)


def test_one_batch_at_a_time_writes_in_a_folder():
    with opened(OUT), pytest.raises(supple.FileError, match="another batch"):
        run("walk", output=OUT)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"format": "gbl"}, "no format named"),
        ({"miror": True}, "did you mean 'mirror'"),
        ({"jobs": 0}, "whole number"),
        ({"jobs": 2, "scheduler": "tcp://127.0.0.1:1"}, "do not go together"),
        ({"limits": True}, "give a --character"),
        ({"bone_map": "none.json"}, "no such file"),
        ({"characters": [3]}, "takes paths"),
    ],
)
def test_a_wrong_option_is_refused_before_any_work(options, message):
    with pytest.raises(supple.SuppleError, match=message):
        run("walk", output=OUT, **options)
    assert not OUT.exists()


def test_an_empty_folder_and_an_output_that_is_a_file_are_refused(cli):
    IN.mkdir()
    assert cli("batch", IN, "-o", OUT).err[0].startswith("error: found no motions in in")
    OUT.touch()
    assert cli("batch", "walk", "-o", OUT).err == ["error: out: cannot be written in: not a directory"]


def test_a_pair_that_fails_is_not_also_counted_as_warned(monkeypatch):
    def load(path, **how):
        supple.errors.warn("a remark")
        return supple.load(path, **how)

    monkeypatch.setattr(work, "load", load)
    monkeypatch.setattr(work, "save", lambda character, file, fps: 1 / 0)
    summary = run(library(IN, "a.bvh"), output=OUT)
    assert (summary.failed, summary.warned) == (1, 0)
