import io
import struct

import numpy as np
import pytest
from formats.quake.plain import TRIANGLE, md2_corners, md2_file, to_model
from PIL import Image

import supple
from support.outside import corpus


def loaded(folder, data, **options):
    (folder / "model.md2").write_bytes(data)
    return supple.load(folder / "model.md2", **options)


def shown(character):
    texture = character.meshes[0].material.texture
    return texture and Image.open(io.BytesIO(texture)).convert("RGB").getpixel((0, 0))


@pytest.mark.parametrize(("name", "skin"), [("sydney", "sydney"), ("faerie", "faerie2")])
def test_real_frames_are_those_that_a_plain_reader_finds(name, skin):
    path = corpus(f"md2/{name}.md2")
    figure = supple.load(path)
    (mesh,), run = figure.meshes, figure.clips["run"]
    assert run.duration == pytest.approx(0.6)
    for time, first, second, share in [(0, 40, 41, 0), (0.225, 42, 43, 0.25), (0.55, 45, 40, 0.5)]:
        (before, uvs, _), (after, *_) = md2_corners(path, first), md2_corners(path, second)
        corners = figure.deform(run.sample(time))[0].positions[mesh.triangles[:, [0, 2, 1]]]
        np.testing.assert_allclose(corners, to_model(before + share * (after - before), 24), atol=1e-5)
    np.testing.assert_allclose(mesh.uvs[mesh.triangles[:, [0, 2, 1]]], uvs, atol=1e-6)
    assert mesh.material.name == skin
    rest = figure.deform()[0]
    assert abs(rest.positions[:, 1].min()) < 0.03
    assert 1.6 < rest.positions[:, 1].max() < 1.8
    # Corners to which the file gives one normal have nearly one here too, and they point outward.
    normals, numbers = rest.normals[mesh.triangles[:, [0, 2, 1]]], md2_corners(path, 0)[2]
    assert sum(np.linalg.norm(normals[numbers == i].sum(0)) for i in range(162)) > 0.9 * numbers.size
    assert (rest.normals * (rest.positions - rest.positions.mean(0))).sum() > 0


@pytest.mark.parametrize(
    ("frames", "clips"),
    [
        ("jump1 jump2 jump3 wave01 wave02", {"jump": 0.2, "wave": 0.1}),
        ("run1\0d40 run2\0xyz", {"run": 0.2}),
        ("pain101 pain102 pain201 pain202 pain203", {"pain1": 0.1, "pain2": 0.2}),
        ("frame_099 frame_100 frame_101 frame_102", {"frame": 0.3}),
        ("hit1 hit2 hit1 hit2 hit3", {"hit": 0.1, "hit_2": 0.2}),
        ("1 2 3", {"model": 0.2}),
        ("sixteen_letters1 sixteen_letters2", {"sixteen_letters": 0.1}),
        ("only", {}),
    ],
)
def test_clips_come_from_the_frames_names(tmp_path, frames, clips):
    found = loaded(tmp_path, md2_file(frames.split())).clips
    assert {clip.name: clip.duration for clip in found} == pytest.approx(clips)


def test_an_item_keeps_its_origin_and_faces_forward(tmp_path):
    item = loaded(tmp_path, md2_file(["a1", "a2"], shift=(0, 0, -4), padding=4))
    part = item.deform(item.clips[0].sample(0.05))[0]
    np.testing.assert_allclose(part.positions, to_model(TRIANGLE + np.array((0.5, 0, -4))), atol=1e-6)
    np.testing.assert_allclose(part.normals, [(0, 0, 1)] * 3, atol=1e-6)


def test_the_unit_and_the_up_axis_can_be_overruled(tmp_path):
    item = loaded(tmp_path, md2_file(["a"]), unit="m", up="y")
    np.testing.assert_allclose(item.deform()[0].positions, [(0, 0, 0), (-8, 0, 0), (0, 8, 0)], atol=1e-5)


def test_two_sides_that_share_their_vertices_still_have_normals(tmp_path):
    wing = loaded(tmp_path, md2_file(["a"], triangles=[(0, 1, 2), (0, 2, 1)]))
    np.testing.assert_allclose(np.abs(wing.meshes[0].normals), [(0, 0, 1)] * 3, atol=1e-6)


@pytest.mark.parametrize("file", ["Red.PCX", "red.bmp", "red.png", "red.tga"])
def test_a_named_skin_is_found_in_any_case_and_format(tmp_path, file):
    Image.new("RGB", (16, 8), "red").convert("P").save(tmp_path / file)
    Image.new("RGB", (8, 4), "blue").save(tmp_path / "model.png")
    assert shown(loaded(tmp_path, md2_file(["a"], ["gone.pcx", "models\\thing\\red.pcx"]))) == (255, 0, 0)


def test_an_unnamed_skin_is_known_by_its_size(tmp_path):
    Image.new("RGB", (9, 9), "blue").save(tmp_path / "a_photograph.png")
    assert shown(loaded(tmp_path, md2_file(["a"]))) is None
    Image.new("RGB", (9, 9), "blue").save(tmp_path / "model.png")
    Image.new("RGB", (8, 4), "red").save(tmp_path / "soldier.pcx")
    assert shown(loaded(tmp_path, md2_file(["a"]))) == (255, 0, 0)


def test_a_skin_outside_the_folder_needs_leave(tmp_path):
    folder = tmp_path / "models" / "thing"
    folder.mkdir(parents=True)
    Image.new("RGB", (8, 4), "red").save(tmp_path / "models" / "red.png")
    (folder / "link.png").symlink_to(tmp_path / "models" / "red.png")
    for name in ("../red.png", "models/red.pcx", "link.png"):
        with pytest.warns(supple.SuppleWarning, match="found no image"):
            assert shown(loaded(folder, md2_file(["a"], [name]))) is None
    (folder / "link.png").unlink()
    assert shown(loaded(folder, md2_file(["a"], ["models/red.pcx"]), allow_outside=True)) == (255, 0, 0)


def test_a_damaged_skin_is_left_out(tmp_path):
    (tmp_path / "skin.pcx").write_bytes(b"\n\5\1\10" + bytes(40))
    with pytest.warns(supple.SuppleWarning, match="left out this skin"):
        assert shown(loaded(tmp_path, md2_file(["a"], ["skin.pcx"]))) is None


@pytest.mark.parametrize(
    ("at", "value", "message"),
    [
        (0, b"IDP3", "it is an MD3 file"),
        (4, 7, "version 7"),
        (16, 8, "cannot hold"),
        (32, 2**30, "over the limit"),
        (40, 0, "no frames"),
        (40, 5000, "over the limit"),
        (40, 3, "frames would lie outside"),
        (52, -4, "triangles would lie outside"),
        (80, 9, "uses a vertex"),
        (92, struct.pack("<f", np.nan), "finite"),
    ],
)
def test_damage_is_named(tmp_path, at, value, message):
    data = bytearray(md2_file(["a1", "a2"]))
    data[at : at + 4] = value if isinstance(value, bytes) else struct.pack("<i", value)
    with pytest.raises(supple.FileError, match=message):
        loaded(tmp_path, data)
