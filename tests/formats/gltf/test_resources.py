"""Which files a document can make Supple read."""

import pytest
from formats.gltf.documents import TRIANGLE, Document, data_uri, image, refusal, rich

from supple.errors import SuppleWarning
from supple.formats import table
from supple.formats.files import ReadOptions

ALLOWED = ReadOptions(allow_outside=True)


def model(folder, kind, uri):
    """A file in `folder` whose buffer or image is at `uri`, and the bytes that belong there."""
    d = Document(nodes=[{"mesh": 0}], materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])
    d.mesh(material=0)
    d.add("textures", source=d.add("images", uri=uri if kind == "image" else data_uri(image("red"))))
    folder.mkdir(exist_ok=True)
    (folder / "model.gltf").write_bytes(d.text(uri if kind == "buffer" else data_uri(d.binary)))
    return folder / "model.gltf", d.binary if kind == "buffer" else image("red")


def is_whole(character):
    return character.meshes[0].positions.tolist() == TRIANGLE and character.meshes[0].material.texture == image("red")


both = pytest.mark.parametrize("kind", ["buffer", "image"])


@both
@pytest.mark.parametrize(
    ("uri", "name"),
    [("a%20b%C3%A9", "a bé"), ("a bé", "a bé"), ("sub\\x", "sub/x"), ("./sub/../x", "x"), ("50%25", "50%25")],
)
def test_a_name_is_found_however_it_is_spelled(tmp_path, kind, uri, name):
    path, data = model(tmp_path, kind, uri)
    (tmp_path / "sub").mkdir()
    (tmp_path / name).write_bytes(data)
    assert is_whole(table.read(path))


@both
@pytest.mark.parametrize("uri", ["../x", "..\\x", "%2e%2e%2Fx", "..%5Cx", "{top}/x", "link", "door/x", "../inner2/x"])
def test_nothing_outside_the_folder_is_read_unless_allowed(tmp_path, kind, uri):
    path, data = model(tmp_path / "inner", kind, uri.format(top=tmp_path))
    (tmp_path / "inner2").mkdir()
    for name in ("x", "inner2/x"):
        (tmp_path / name).write_bytes(data)
    (tmp_path / "inner/link").symlink_to(tmp_path / "x")
    (tmp_path / "inner/door").symlink_to(tmp_path)
    assert "outside the file's folder" in refusal(path)
    assert is_whole(table.read(path, ALLOWED))


@both
@pytest.mark.parametrize("scheme", ["file://", "FILE:", "made-up://", "/"])
def test_a_url_is_never_followed(tmp_path, kind, scheme):
    path, data = model(tmp_path, kind, f"{scheme}{tmp_path}/x")
    (tmp_path / "x").write_bytes(data)
    assert "URLs are never fetched" in refusal(path, ALLOWED)


def test_a_folder_reached_through_a_link_is_its_own(tmp_path):
    _, data = model(tmp_path / "real", "buffer", "x")
    (tmp_path / "real/x").write_bytes(data)
    (tmp_path / "alias").symlink_to(tmp_path / "real")
    assert is_whole(table.read(tmp_path / "alias/model.gltf"))


@pytest.mark.parametrize("uri", ["gone.bin", ".", "a%00b", "x" * 5000, "line\nbreak", "loop"])
def test_a_missing_buffer_is_named(tmp_path, uri):
    (tmp_path / "loop").symlink_to("loop")
    assert "missing" in refusal(model(tmp_path, "buffer", uri)[0])


def test_a_short_buffer_is_refused(tmp_path):
    path, data = model(tmp_path, "buffer", "x")
    (tmp_path / "x").write_bytes(data[:-1])
    assert "cut short" in refusal(path)


def test_a_missing_image_costs_only_its_own_texture(tmp_path):
    d = rich()
    d["images"][0] = {"uri": "gone.png"}
    with pytest.warns(SuppleWarning, match="gone.png"):
        assert d.load(tmp_path).meshes[1].material.texture == image("red")
