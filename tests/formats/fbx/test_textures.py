import io

import numpy as np
import pytest
from PIL import Image

import supple
from support.fbx import Scene, layer


def picture(color=(255, 0, 0), kind="PNG"):
    stream = io.BytesIO()
    Image.new("RGBA"[: len(color)], (2, 2), color).save(stream, kind)
    return stream.getvalue()


def load(folder, *textures, allow_outside=False):
    scene = Scene()
    node = scene.node("card")
    scene.mesh(node, np.eye(3), [(0, 1, 2)], layer("UV", "UV", [(0.0, 0), (1, 0), (0, 1)]))
    material = scene.material(node, "paint", DiffuseColor=(0.5, 0.5, 0.5))
    for texture in textures:
        scene.texture(material, **texture)
    folder.mkdir(exist_ok=True)
    return supple.load(scene.save(folder / "hero.fbx"), allow_outside=allow_outside).meshes[0]


def pixel(mesh):
    return Image.open(io.BytesIO(mesh.material.texture)).convert("RGBA").getpixel((0, 0))


def test_an_embedded_image_replaces_the_colour_and_may_be_tiled(tmp_path):
    mesh = load(tmp_path, {"file": "skin.png", "content": picture(), "Scaling": (2.0, 3, 1)})
    assert (mesh.material.texture, mesh.material.color) == (picture(), (1, 1, 1, 1))
    assert mesh.uvs.tolist() == [[0, 1], [2, 1], [0, -2]]


@pytest.mark.parametrize(
    ("named", "found"),
    [
        ("art\\skins\\skin.png", "art/skins/skin.png"),
        ("C:\\Users\\ann\\Desktop\\skin.png", "skin.png"),
        ("/home/app/mixamo-mini/tmp/skins_1.fbm/skin.png", "hero.fbm/skin.png"),
        ("..\\..\\temp\\SKIN.TGA", "Textures/skin.tga"),
        ("skin.psd", "skin.png"),
    ],
)
def test_an_image_is_found_beside_the_file(tmp_path, named, found):
    (tmp_path / found).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / found).write_bytes(picture(kind=found[-3:].upper()))
    mesh = load(tmp_path, {"file": named})
    assert pixel(mesh) == (255, 0, 0, 255)
    assert mesh.material.texture.startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["../skin.png", "{}/skin.png", "link.png"])
def test_an_image_outside_the_folder_needs_leave(tmp_path, name):
    (tmp_path / "skin.png").write_bytes(picture())
    (tmp_path / "model").mkdir()
    (tmp_path / "model/link.png").symlink_to(tmp_path / "skin.png")
    texture = {"file": name.format(tmp_path)}
    with pytest.warns(supple.SuppleWarning, match="allow_outside"):
        assert load(tmp_path / "model", texture).material.texture is None
    assert load(tmp_path / "model", texture, allow_outside=True).material.texture == picture()


def test_missing_and_broken_images_are_one_warning(tmp_path):
    broken = {"file": "b.png", "slot": "TransparentColor", "content": picture()[:45]}
    with pytest.warns(supple.SuppleWarning, match=r"'a\.png', 'b\.png'") as caught:
        mesh = load(tmp_path, {"file": "a.png"}, broken)
    assert (len(caught), mesh.material.color) == (1, (0.5, 0.5, 0.5, 1))


def test_a_transparency_map_becomes_the_alpha(tmp_path):
    base, slot = {"file": "hair.png", "content": picture((9, 8, 7, 0))}, {"slot": "TransparentColor"}
    assert load(tmp_path, base).material.alpha_mode == "opaque"
    assert load(tmp_path, base, base | slot).material.alpha_mode == "mask"
    veil = load(tmp_path, base, {"file": "veil.png", "content": picture((100, 100, 100))} | slot)
    assert (pixel(veil), veil.material.alpha_mode) == ((9, 8, 7, 100), "blend")
