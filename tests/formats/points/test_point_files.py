"""Files of joint positions, however they were saved, against the array that they were made from."""

import io
import json
import zipfile
from functools import cache

import numpy as np
import pytest

import supple
from supple import SuppleError, SuppleWarning, motion
from support import node
from support.cli import invoke
from support.points import COCO, SMPL, observed, performance


@cache
def points():
    return observed(performance()[:10], COCO).round(4)


def wide(heading="{}.{}", stamp="time", step=1 / 30):
    rows = [[stamp, *(heading.format(name, axis) for name in COCO for axis in "xyz")]]
    return rows + [[f"{i * step:.4f}", *map(str, frame.ravel())] for i, frame in enumerate(points())]


def long():
    rows = [
        [str(i), f"{i / 30:.4f}", name, *map(str, points()[i, j])] for j, name in enumerate(COCO) for i in range(10)
    ]
    return [["frame", "time", "joint", "x", "y", "z"], *rows]


def text(rows, between=",", end="\n"):
    return "".join(between.join(row) + end for row in rows)


def with_commas(rows, form="{}"):
    return [rows[0], *([form.format(cell.replace(".", ",")) for cell in row] for row in rows[1:])]


def changed(rows, row, column, cell):
    rows[row][column] = cell
    return rows


def loaded(tmp_path, name, data, **options):
    (path := tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return supple.load(path, **options)


def saved(save, *arrays, **named):
    save(stream := io.BytesIO(), *arrays, **named)
    return stream.getvalue()


def assert_clean(character):
    clip, expected = character.clips[0], motion.from_points(points(), "coco", fps=30)
    assert clip.duration == pytest.approx(0.3)
    roles = list(expected.skeleton.humanoid)
    ours, theirs = (each.sample(clip.times).matrices(roles) for each in (clip, expected))
    np.testing.assert_allclose(ours, theirs, atol=2e-4)


TABLES = {
    "plain": text,
    "semicolons and decimal commas": lambda rows: text(with_commas(rows), ";", "\r\n"),
    "quoted decimal commas": lambda rows: text(with_commas(rows, '"{}"')),
    "a byte-order mark": lambda rows: text(rows).encode("utf-8-sig"),
    "UTF-16 with tabs": lambda rows: text(rows, "\t", "\r\n").encode("utf-16"),
    "a title": lambda rows: "sep=;\nTake 3, café;;;\n\n".encode("cp1252") + text(rows, ";").encode(),
    "empty rows": lambda rows: text(rows, end="\n\n,,,\n"),
    "other letter case": lambda rows: text(rows).upper(),
    "spaces and spare columns": lambda rows: text([["", *row, ""] for row in rows], " , "),
    "a row of units": lambda rows: text([rows[0], ["s", *"m" * (len(rows[0]) - 1)], *rows[1:]]),
    "rows in reverse": lambda rows: text([rows[0], *rows[:0:-1]], end="\r"),
}


@pytest.mark.parametrize("form", TABLES)
@pytest.mark.parametrize("rows", [wide, long])
def test_a_table_as_spreadsheets_save_it_reads_like_a_clean_one(tmp_path, rows, form):
    assert_clean(loaded(tmp_path, "a.csv", TABLES[form](rows())))


@pytest.mark.parametrize("heading", ["{}_{}", "{} {}", "{}{}", "{1}_{0}", "{}.{} (m)"])
def test_headings_of_any_style(tmp_path, heading):
    assert_clean(loaded(tmp_path, "a.csv", text(wide(heading, "Time (ms)", 1000 / 30))))


def test_thousands_are_not_taken_for_decimals(tmp_path):
    rows = wide()
    rows[1:] = [[row[0], *(f"{float(cell) * 10_000:,.0f}" for cell in row[1:])] for row in rows[1:]]
    assert_clean(loaded(tmp_path, "a.csv", text(rows, ";"), unit=1e-4))


def test_bare_numbers(tmp_path):
    assert_clean(loaded(tmp_path, "a.csv", saved(np.savetxt, points().reshape(10, -1)), fps=30))


def test_empty_cells_and_skipped_frames_are_gaps(tmp_path):
    rows = changed(wide(), 2, 5, "")
    with pytest.warns(SuppleWarning, match="filled in 18 missing of 170 points"):
        clip = loaded(tmp_path, "a.csv", text(rows[:5] + rows[6:])).clips[0]
    assert (len(clip.times), clip.fps) == (10, 30)


def test_uneven_times_are_kept_and_a_given_rate_overrules_them(tmp_path):
    data = text(changed(wide(), 4, 0, "0.112"))
    assert loaded(tmp_path, "a.csv", data).clips[0].times[3] == pytest.approx(0.112)
    assert loaded(tmp_path, "a.csv", data, fps=10).clips[0].duration == pytest.approx(0.9)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (lambda: text(changed(wide(), 3, 2, "#REF!")), "line 4: '#REF!' under 'nose.y' is not a number"),
        (lambda: text(changed(wide(), 3, 2, "1,5"), ";"), "line 4: '1,5' under 'nose.y' has another decimal mark"),
        (lambda: text(with_commas(wide())), "line 2 has 104 cells for 52 columns; if its numbers have decimal commas"),
        (lambda: text(changed(wide(), 0, 3, "other")), "no z column for 'nose'"),
        (lambda: text(changed(wide(), 0, 4, "nose.x")), "two columns are named 'nose.x'"),
        (lambda: text(changed(wide(), 3, 0, "0")), "two frames have the time 0"),
        (lambda: text(changed(wide(), 3, 0, "")), "line 4: 'time' has no value"),
        (lambda: text(changed(wide(), 10, 0, "1e9")), "leap ahead"),
        (lambda: text(wide())[:-100], "line 11, the last, is cut short"),
        (lambda: text(wide()[:1]), "no frames"),
        (lambda: text(wide(step=33)), "--source-fps"),
        (lambda: text([*long(), long()[1]]), "line 172 gives 'nose' again"),
        (lambda: text(row[2:] for row in long()), 'no column named "frame" or "time"'),
        (lambda: "name,age\nAda,36\n", "no headings of joint positions"),
    ],
)
def test_a_faulty_table_is_refused_with_the_cause(tmp_path, table, message):
    with pytest.raises(SuppleError, match=f"a.csv: .*{message}"):
        loaded(tmp_path, "a.csv", table())


def landmarks(frame):
    return [dict(zip("xyz", point, strict=True), visibility=0.9) for point in frame]


@pytest.mark.parametrize(
    "document",
    [
        lambda p: {"FPS": 30, "names": COCO, "positions": p},
        lambda p: {"frame_rate": 30, "joints": COCO, "frames": [np.ravel(frame).tolist() for frame in p]},
        lambda p: {"fps": 30, "frames": [dict(zip(COCO, frame, strict=True)) for frame in p]},
        lambda p: [{"timestamp_ms": i * 1000 / 30, "worldLandmarks": [landmarks(f)]} for i, f in enumerate(p)],
    ],
)
def test_json_of_any_build(tmp_path, document):
    assert_clean(loaded(tmp_path, "a.json", json.dumps(document(points().tolist())).encode("utf-16")))


def test_null_is_a_gap(tmp_path):
    frames = points().tolist()
    frames[2], frames[5][3], frames[7][9][1] = None, None, None
    with pytest.warns(SuppleWarning, match="filled in 19 missing"):
        loaded(tmp_path, "a.json", json.dumps(frames), fps=30)


def test_numpy_files(tmp_path):
    assert_clean(loaded(tmp_path, "a.npy", saved(np.save, np.asfortranarray(points()).astype(">f8")), fps=30))
    assert_clean(loaded(tmp_path, "a.npz", saved(np.savez, points()), fps=30))
    unread = np.array([{}])
    assert_clean(loaded(tmp_path, "a.npz", saved(np.savez_compressed, joints=points(), fps=30, names=COCO, x=unread)))


def header(*shape):
    return saved(np.lib.format.write_array_header_1_0, {"descr": "<f8", "fortran_order": False, "shape": shape})


def zipped(data):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("positions.npy", data)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.npy", lambda: saved(np.save, np.array([{}])), "pickled objects"),
        ("a.npz", lambda: saved(np.savez, positions=np.array([{}])), "pickled objects"),
        ("a.npz", lambda: zipped(header(10**9, 17, 3) + bytes(10**6)), "over the limit"),
        ("a.npy", lambda: header(1000, 17, 3), "cut short"),
        ("a.npz", lambda: saved(np.savez, poses=points(), trans=points()), "it holds 'poses', 'trans'"),
        ("a.npz", lambda: saved(np.savez, positions=points(), parents=[-1], version=2), "version 2"),
        ("a.npz", lambda: b"words", "no .npz file"),
        ("a.npy", lambda: saved(np.save, points()), "does not say its frame rate; give --source-fps"),
        ("a.json", lambda: "[" * 100_000, "not JSON"),
        ("a.json", lambda: '[[{"x": 1, "y": 2}]]', "must have x, y and z"),
    ],
)
def test_other_faulty_files_are_refused_with_the_cause(tmp_path, name, data, message):
    with pytest.raises(SuppleError, match=f"{name}: .*{message}"):
        loaded(tmp_path, name, data())


@pytest.mark.parametrize("suffix", [".npz", ".csv"])
def test_what_is_exported_reads_back(tmp_path, suffix):
    walk = motion.walk()
    supple.save(walk, tmp_path / f"a{suffix}", fps=30)
    with pytest.warns(SuppleWarning, match="left out root"):
        clip = supple.load(tmp_path / f"a{suffix}").clips[0]
    names = clip.skeleton.names
    np.testing.assert_allclose(
        clip.sample(clip.times).positions(), walk.sample(clip.times).positions(names), atol=0.003
    )
    assert clip.skeleton.humanoid["leftHand"] == "leftHand"


def test_a_layout_file(tmp_path):
    parents = [-1, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19]
    names, layout = [f"p{i}" for i in range(22)], tmp_path / "mine.json"
    document = {"version": 1, "names": names, "bones": [[names[p], i] for i, p in enumerate(parents) if p >= 0]}
    layout.write_text(json.dumps(document | {"humanoid": {"chest": "p9"}}))
    data = saved(np.save, observed(performance()[:30], SMPL[:22]))
    roles = loaded(tmp_path, "a.npy", data, fps=30, layout=str(layout)).skeleton.humanoid
    assert [roles[role] for role in ("leftLowerLeg", "rightHand", "chest")] == ["p4", "p21", "p9"]
    layout.write_text(json.dumps(document | {"version": 2}))
    with pytest.raises(SuppleError, match=r"mine\.json: it has version 2"):
        loaded(tmp_path, "a.npy", data, fps=30, layout=layout)


def test_the_commands_take_points(tmp_path, capsys):
    np.save(file := tmp_path / "take.npy", observed(performance(), COCO) * (1000, -1000, -1000))
    done = invoke(capsys, "animate", "mannequin", file, "--source-fps", 30, "-o", tmp_path / "a.glb")
    assert (done.status, done.err) == (0, [])
    assert "guessed   unit mm; -Y up; layout COCO-17" in done.out
    assert "layout COCO-17" in invoke(capsys, "info", file, "--source-fps", 30).out
    assert invoke(capsys, "check", file, "--source-fps", 30, "--layout", "coco").status == 0
    assert invoke(capsys, "convert", file, "--source-fps", 30, "-o", tmp_path / "b.glb").status == 0
    assert "--source-fps" in invoke(capsys, "info", file).err[0]
    assert not any(node.validate([tmp_path / "a.glb", tmp_path / "b.glb"]))


def test_a_workbook_that_was_only_renamed_is_called_one(tmp_path):
    with zipfile.ZipFile(tmp_path / "points.csv", "w", zipfile.ZIP_DEFLATED) as workbook:
        workbook.writestr("xl/workbook.xml", "<workbook/>")
    with pytest.raises(SuppleError, match="save the sheet as CSV"):
        supple.load(tmp_path / "points.csv")
