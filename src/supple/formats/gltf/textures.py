"""How a glTF material refers to its textures and colours, for the reader and the writer alike."""

from collections.abc import Callable
from typing import Any

from supple.formats.gltf.tree import Json, Place, dig, is_index, mapped

WEBP = "EXT_texture_webp"

_MAX_UV_SETS = 256
_SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"


def media_type(image: bytes) -> str | None:
    """What an encoded image is, by its first bytes."""
    marks = {
        "image/png": image.startswith(b"\x89PNG\r\n\x1a\n"),
        "image/jpeg": image.startswith(b"\xff\xd8\xff"),
        "image/webp": image.startswith(b"RIFF") and image[8:12] == b"WEBP",
        "image/ktx2": image.startswith(b"\xabKTX 20"),
        "image/avif": image[4:11] == b"ftypavi",
        "image/vnd-ms.dds": image.startswith(b"DDS "),
    }
    return next((name for name, found in marks.items() if found), None)


def base_color(material: Json) -> tuple[Json, str, str]:
    """The part of `material` that holds its base colour, and the keys there of the factor and of the texture."""
    if (older := dig(material, "extensions", _SPECULAR_GLOSSINESS)) is not None:
        return older, "diffuseFactor", "diffuseTexture"
    return material.get("pbrMetallicRoughness", {}), "baseColorFactor", "baseColorTexture"


def base_uv_set(material: Json) -> int:
    """The n of the TEXCOORD_n that the base colour's texture uses."""
    holder, _, key = base_color(material)
    return uv_set(holder.get(key, {}))


def uv_set(reference: Json) -> int:
    """The n of the TEXCOORD_n that a reference to a texture uses."""
    choices = dig(reference, "extensions", "KHR_texture_transform", "texCoord"), reference.get("texCoord")
    return next((choice for choice in choices if is_index(choice, _MAX_UV_SETS)), 0)


def with_references(material: Json, texture_count: int, change: Callable[[Json], Json | None]) -> Json:
    """A copy of `material` with `change` made to each reference to a texture, in extensions too. None removes it."""

    def visit(value: Any, place: Place) -> Any:
        if not isinstance(value, dict) or "extras" in place:
            return value
        found = [k for k, part in value.items() if "Texture" in k and is_index(dig(part, "index"), texture_count)]
        for key in found:
            if (changed := change(value[key])) is None:
                del value[key]
            else:
                value[key] = changed
        return value

    copy: Json = mapped(material, visit)
    return copy


def image_holders(texture: Json) -> list[Json]:
    """The parts of a texture that have a `source`: itself, and its extensions for other kinds of image."""
    return [part for part in (texture, *texture.get("extensions", {}).values()) if "source" in part]
