import struct

import numpy as np
import pytest
from PIL import Image

import supple
from support import mesh_files
from support.outside import corpus


@pytest.fixture
def load(tmp_path):
    (tmp_path / "maps").mkdir()
    Image.new("RGB", (2, 2), "red").save(tmp_path / "maps" / "red brick.png")
    (tmp_path / "a.mtl").write_text(mesh_files.MTL)

    def load(data, name="a.obj", **options):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return supple.load(tmp_path / name, **options)

    return load


def areas(mesh):
    a, b, c = mesh.positions[mesh.triangles.T]
    return np.cross(b - a, c - a) / 2


def test_an_obj_keeps_its_polygons_uvs_and_materials(load, tmp_path):
    floor, wall, shed = load(mesh_files.OBJ).meshes
    assert [floor.name, wall.name, shed.name] == ["floor inside", "wall", "shed"]
    assert np.abs(areas(floor)).sum() == areas(floor)[:, 2].sum() == 3
    assert areas(wall).sum(0).tolist() == [0, -2, 0]
    assert floor.uvs is None
    assert floor.material.color == pytest.approx((1, 0.214, 0, 0.5), abs=1e-3)
    assert wall.uvs == pytest.approx(wall.positions[:, [0, 2]] * (0.5, -0.25) + (0, 1))
    assert (wall.normals == (0, -1, 0)).all()
    assert wall.material.texture == (tmp_path / "maps" / "red brick.png").read_bytes()
    assert (wall.material.color, wall.material.roughness) == ((1, 1, 1, 1), 0.25)


@pytest.mark.parametrize(
    "data",
    [
        mesh_files.OBJ.replace("\n", "\r\n").encode("utf-8-sig"),
        mesh_files.OBJ.replace("\n", "\r").encode("utf-16"),
        mesh_files.OBJ.replace(" ", "\t ").replace("0.25", "0,25"),
        mesh_files.OBJ.replace("f 1 2 3 4", "f 1 2 \\\n 3 4").replace("v 2 0 1", "v 2 0 1 1.0 # heavy"),
    ],
)
def test_an_obj_reads_alike_however_it_was_saved(load, data):
    for plain, other in zip(load(mesh_files.OBJ).meshes, load(data).meshes, strict=True):
        for name in ("positions", "triangles", "uvs", "colors"):
            assert np.array_equal(getattr(plain, name), getattr(other, name))


@pytest.mark.parametrize(
    ("group", "names"),
    [("house", ["floor inside", "wall"]), ("inside", ["floor inside"]), (["shed", "wall"], ["wall", "shed"])],
)
def test_groups_and_objects_pick_parts(load, group, names):
    assert [mesh.name for mesh in load(mesh_files.OBJ, group=group).meshes] == names


def test_a_wrong_group_lists_the_right_ones(load):
    with pytest.raises(supple.FileError, match=r"'wal' \(did you mean 'wall'.*floor, inside, house, wall, shed"):
        load(mesh_files.OBJ, group="wal")


def test_a_gltf_files_meshes_and_nodes_pick_parts():
    file = corpus("characters/kaykit_knight.glb")
    whole = supple.load(file)
    first = whole.meshes[0]
    for name in (first.name, whole.skeleton.names[first.joint]):
        assert [mesh.name for mesh in supple.load(file, group=name).meshes] == [first.name]
    with pytest.raises(supple.FileError, match=f"no mesh or node named 'x'.*{first.name}"):
        supple.load(file, group="x")


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("v 1 2 0", "v 1 nan 0", "line 4: 'nan' is not a finite"),
        ("v 1 2 0", "v 1 2", "line 4: expected 3 numbers"),
        ("f 1 2 3\n", "f 1 2 9\n", "line 23: there is no vertex 9 among 8"),
        ("f 1 2 3\n", "f 1 2 0\n", "line 23: there is no vertex 0"),
        ("f 1 2 3 4", "f -7 2 3 4", "line 16: there is no vertex -7"),
        ("6/2/1", "6/x", "line 21: '6/x' is no corner"),
        ("\nf ", "\nl ", "no faces"),
    ],
)
def test_a_fault_in_an_obj_is_named_with_its_line(load, old, new, problem):
    with pytest.raises(supple.FileError, match=problem):
        load(mesh_files.OBJ.replace(old, new))


def test_nothing_is_read_outside_the_folder_unless_allowed(load):
    text = mesh_files.OBJ.replace("a.mtl", "../a.mtl")
    with pytest.warns(supple.SuppleWarning, match=r"left out the materials in '\.\./a\.mtl'"):
        assert load(text, "maps/a.obj").meshes[1].material is None
    assert load(text, "maps/a.obj", allow_outside=True).meshes[1].material.texture


def test_a_texture_is_found_beside_the_file_by_its_last_name(load, tmp_path):
    (tmp_path / "maps" / "a.mtl").write_text(mesh_files.MTL.replace("maps\\red", "C:\\Users\\me\\RED"))
    assert load(mesh_files.OBJ, "maps/a.obj").meshes[1].material.texture


def test_an_obj_that_supple_wrote_comes_back(tmp_path):
    man = supple.load(corpus("gltf/CesiumMan.glb")).without_clips()
    supple.save(man, tmp_path / "man.obj")
    (before,), (after,) = man.deform(), supple.load(tmp_path / "man.obj").deform()
    assert after.positions[after.mesh.triangles] == pytest.approx(before.positions[before.mesh.triangles], abs=1e-5)
    assert after.mesh.uvs[after.mesh.triangles] == pytest.approx(before.mesh.uvs[before.mesh.triangles], abs=1e-5)
    assert after.mesh.material.texture == before.mesh.material.texture


def test_binary_and_text_stl_are_alike_and_taken_as_z_up(load):
    facets = ("".join(f"vertex {x} {y} {z}\n" for x, y, z in corners) for corners in mesh_files.TETRAHEDRON * 50)
    text = "".join(f"facet normal 0 0 0\nouter loop\n{corners}endloop\nendfacet\n" for corners in facets)
    for data in (mesh_files.binary_stl(mesh_files.TETRAHEDRON * 50), f"solid a\n{text}endsolid a\n"):
        solid = load(data, "a.stl")
        assert np.array_equal(solid.meshes[0].positions[solid.meshes[0].triangles], mesh_files.TETRAHEDRON * 50)
        assert (solid.origin.unit, solid.origin.up, solid.origin.guessed) == (0.01, "z", ("unit", "up"))


def test_a_ply_keeps_its_polygons_and_colours(load):
    header, _, body = mesh_files.PLY.partition("end_header\n")
    rows = [list(map(int, line.split())) for line in body.splitlines()]
    binary = header.replace("ascii", "binary_little_endian").replace("face 2", "face 3").encode() + b"end_header\n"
    binary += b"".join(struct.pack("<3f3B", *row) for row in rows[:5])
    binary += b"".join(struct.pack("<B3i", 3, *row) for row in ((0, 1, 2), (0, 2, 3), (1, 4, 2)))
    for data in (mesh_files.PLY, mesh_files.PLY.replace("\n", "\r\n"), binary):
        (mesh,) = load(data, "a.ply").meshes
        assert areas(mesh).sum(0).tolist() == [0, 0, 1.5]
        assert mesh.colors[[0, 3]] == pytest.approx(np.array([(1, 0, 0, 1), (0.216, 0.216, 0.216, 1)]), abs=1e-3)


def test_a_ply_keeps_its_texture(load):
    text = mesh_files.PLY.replace("uchar red", "float s").replace("uchar green", "float t").replace("255", "1")
    (mesh,) = load(
        text.replace("element vertex", "comment TextureFile maps/red brick.png\nelement vertex"), "a.ply"
    ).meshes
    assert mesh.material.texture.startswith(b"\x89PNG")
    assert mesh.uvs[(mesh.positions == (1, 0, 1)).all(1)].tolist() == [[0, 0]]


@pytest.mark.parametrize(
    ("name", "data"), [("a.ply", mesh_files.PLY[:-8]), ("a.stl", mesh_files.binary_stl(mesh_files.TETRAHEDRON)[:-9])]
)
def test_a_file_cut_short_is_refused(load, name, data):
    with pytest.raises(supple.FileError, match="export it again"):
        load(data, name)


def test_a_vertex_that_no_model_could_have_is_refused(tmp_path):
    facet = "facet normal 0 0 1\nouter loop\nvertex 3e38 0 0\nvertex -3e38 1 0\nvertex 0 0 1\nendloop\nendfacet"
    (tmp_path / "a.stl").write_text(f"solid a\n{facet}\nendsolid a\n")
    with pytest.raises(supple.FileError, match="from the origin"):
        supple.load(tmp_path / "a.stl")
