"""Which files are taken, and what their outputs are called."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import supple
from supple.batch import run
from supple.batch.names import assigned
from support.batches import contents, library, outputs, rows
from support.outside import corpus

pytestmark = pytest.mark.usefixtures("here")
IN, OUT = Path("in"), Path("out")


def test_two_motions_of_one_name_both_survive():
    library(IN, "a/walk.bvh", "b/walk.bvh")
    for output, motions in {"tree": [IN], "folders": ["in/a", "in/b"], "files": IN.glob("*/*")}.items():
        run(*motions, output=output)
        assert outputs(Path(output)) == ["a/walk.glb", "b/walk.glb"]
        for side in "ab":
            supple.save(supple.load(f"in/{side}/walk.bvh"), "alone.glb")
            assert Path(output, side, "walk.glb").read_bytes() == Path("alone.glb").read_bytes()


def test_twins_are_told_apart_by_suffix_and_characters_by_folder():
    for file in ("old/hero.bvh", "new/hero.bvh", "in/walk.bvh"):
        library(Path(), file)
    supple.save(supple.load("in/walk.bvh"), "in/walk.glb")
    assert run(IN, characters=["old/hero.bvh", "new/hero.bvh", "./new/hero.bvh"], output=OUT).written == 4
    assert outputs(OUT) == [f"{age}_hero/walk_{kind}.glb" for age in ("new", "old") for kind in ("bvh", "glb")]


def test_a_name_stays_when_twins_are_added_and_is_free_once_its_source_is_gone():
    library(IN, "b/walk.bvh")
    run("in/b", output=OUT)
    library(IN, "a/walk.bvh")
    summary = run("in/a", "in/b", output=OUT)
    assert [row["output"] for row in rows(OUT)] == ["a/walk.glb", "walk.glb"]
    assert (summary.written, summary.kept) == (1, 1)
    Path("in/b").rename("in/c")
    run("in/c", output=OUT)
    assert [row["output"] for row in rows(OUT)] == ["walk.glb"]


PARTS = st.sampled_from(["a", "A", "a_bvh", "..a", "a:", "a_", "report", "con", "é", "e\u0301"])


@given(
    st.lists(st.tuples(st.lists(PARTS, min_size=1, max_size=3), st.sampled_from([".bvh", ".BVH", ".amc"]))), st.data()
)
def test_names_are_distinct_safe_lasting_and_independent_of_order(files, data):
    claims = list({(f"/{'/'.join(parts)}{suffix}", "/".join(parts[-2:])): 0 for parts, suffix in files})
    first = assigned(claims[::2], {}, "/", "report")
    names = assigned(claims, first, "/", "report")
    assert names == assigned(data.draw(st.permutations(claims)), first, "/", "report")
    assert first.items() <= names.items()
    assert len({name.casefold() for name in (*names.values(), "report")}) == len(claims) + 1
    assert not any(part.startswith(".") or ":" in part for name in names.values() for part in name.split("/"))


def test_companions_are_left_to_their_files_and_strays_are_listed():
    library(IN, "walk.bvh", "._walk.bvh", ".git/old.bvh")
    for name in ("asf/09/09.asf", "asf/09/09_01_run.amc"):
        shutil.copyfile(corpus(name), IN / Path(name).name)
    supple.save(supple.load("in/walk.bvh"), "in/prop.gltf")
    strays = {
        "walk.json": json.dumps({"actor": "Kim", "take": 3, "notes": "from the second session, on 12 May"}),
        "index.csv": "file,what,frames\n" + "16_01.amc,jump over a box,320\n" * 40,
        "scene.blend": "BLENDER",
    }
    for name, text in (strays | {"README.txt": "Takes.", "skin.png": "PNG"}).items():
        (IN / name).write_text(text)
    (IN / "again").symlink_to(".")
    summary = run(IN, "in/walk.bvh", output=OUT)
    assert outputs(OUT) == ["09_01_run.glb", "prop.glb", "walk.glb"]
    assert {Path(row["motion"]).name for row in rows(OUT) if row["status"] == "skipped"} == set(strays)
    assert (summary.skipped, summary.failed) == (3, 0)


def test_a_table_of_numbers_is_a_motion_and_may_fail_as_one():
    IN.mkdir()
    (IN / "broken.csv").write_text("0.25,1.5,-0.75,2\n" * 20)
    supple.save(supple.load("walk"), "in/walk.csv")
    run(IN, output=OUT)
    assert [row["status"] for row in rows(OUT)] == ["failed", "ok"]


def test_a_player_in_three_parts_is_one_figure():
    run(corpus("md3"), output=OUT, clip="LEGS_WALK")
    assert outputs(OUT) == ["human_bsuit/lower.glb"]
    assert len(rows(OUT)) == 1


def test_a_character_and_a_still_model_among_the_motions_are_no_failures():
    library(IN, "walk.bvh", "hero.bvh")
    supple.save(supple.load("in/hero.bvh").without_clips(), "in/statue.glb")
    summary = run(IN, characters="in/hero.bvh", output=OUT)
    assert (summary.written, summary.skipped, summary.failed) == (1, 1, 0)
    assert "there is no motion in it" in run("in/statue.glb", characters="in/hero.bvh", output=OUT).errors[0]


def test_outputs_inside_an_input_folder_never_become_inputs():
    library(IN, "walk.bvh")
    for output in ("in/out", "in/out", "in/other"):
        run(IN, output=output)
        assert outputs(Path(output)) == ["walk.glb"]


@pytest.mark.parametrize(("motion", "output"), [("in", "in"), ("in/walk.bvh", "in")])
def test_an_input_is_never_written_over(motion, output):
    before = contents(library(IN, "walk.bvh"))
    with pytest.raises(supple.SuppleError, match="choose another"):
        run(motion, output=output, format="bvh", mirror=True)
    assert contents(IN)["walk.bvh"] == before["walk.bvh"]


def test_names_neither_become_formulas_nor_steer_paths():
    library(Path(), "=1+1.bvh", "..\\..\\up.bvh", "@hero.bvh", "caf\udce9\n.bvh")
    run("=1+1.bvh", "..\\..\\up.bvh", "caf\udce9\n.bvh", "+none.bvh", characters="@hero.bvh", output=OUT)
    assert outputs(OUT) == ["@hero/=1+1.glb", "@hero/_._.._up.glb", "@hero/caf__.glb"]
    assert not [cell for row in rows(OUT) for cell in row.values() if cell.startswith(("=", "+", "-", "@"))]
