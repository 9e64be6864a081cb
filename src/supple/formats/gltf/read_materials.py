"""A document's images and materials."""

import struct
import zlib
from typing import Any

from supple.errors import warn
from supple.formats.gltf import textures
from supple.formats.gltf.resources import Resources
from supple.formats.gltf.tree import Json, dig, put, without


def embed_images(document: Json, resources: Resources) -> None:
    """Put each image's bytes into `document` as its `bufferView`, and take the missing ones out of use."""
    missing = set()
    for i, image in enumerate(document.get("images", ())):
        data = _image_bytes(image, f"images[{i}]", resources)
        kind = data and (textures.media_type(data) or image.get("mimeType"))
        if not kind:
            problem = "is no image of a known kind" if data else "is missing or empty"
            name = f" ({image['uri']!r:.100})" if "uri" in image else ""
            warn(f"{resources.path}: images[{i}]{name} {problem}; its materials go without it")
            missing.add(i)
            data, kind = _white_pixel(), "image/png"  # holds the place, so that other images keep their indices
        document["images"][i] = {**without(image, "uri"), "bufferView": data, "mimeType": kind}
    if missing:
        _stop_using(document, missing)


def material_fields(library: Json, index: int) -> dict[str, Any]:
    """The fields of the `Material` for one of the materials in `library`, whose images are embedded."""
    spec = library["materials"][index]
    surface = spec.get("pbrMetallicRoughness", {})
    holder, factor, texture = textures.base_color(spec)
    return {
        "name": spec.get("name") or "",
        "color": tuple(map(float, holder.get(factor, (1, 1, 1, 1)))),
        "texture": _drawable(library, holder[texture]["index"]) if texture in holder else None,
        "metallic": float(surface.get("metallicFactor", 1)),
        "roughness": float(surface.get("roughnessFactor", 1)),
        "alpha_mode": spec.get("alphaMode", "OPAQUE").lower(),
        "alpha_cutoff": float(spec.get("alphaCutoff", 0.5)),
        "double_sided": spec.get("doubleSided", False),
    }


def _image_bytes(image: Json, place: str, resources: Resources) -> bytes | None:
    if "bufferView" in image:
        return resources.copy_of_view(image["bufferView"])
    return resources.fetch(image["uri"], place) if "uri" in image else None


def _drawable(library: Json, index: int) -> bytes | None:
    texture = library["textures"][index]
    source = texture.get("source", dig(texture, "extensions", textures.WEBP, "source"))
    return None if source is None else library["images"][source]["bufferView"]


def _stop_using(document: Json, missing: set[int]) -> None:
    blank = set()
    for i, texture in enumerate(document.get("textures", ())):
        sources = [holder["source"] for holder in textures.image_holders(texture)]
        if missing.isdisjoint(sources):
            continue
        extensions = texture.get("extensions", {})
        put(texture, "extensions", {name: e for name, e in extensions.items() if e.get("source") not in missing})
        if missing.issuperset(sources):
            texture["source"] = sources[0]
            blank.add(i)
        elif texture.get("source") in missing:
            del texture["source"]
            required = [*document.get("extensionsRequired", ()), *texture["extensions"]]
            document["extensionsRequired"] = list(dict.fromkeys(required))
    count = len(document.get("textures", ()))
    document["materials"] = [
        textures.with_references(material, count, lambda reference: None if reference["index"] in blank else reference)
        for material in document.get("materials", ())
    ]


def _white_pixel() -> bytes:
    chunks = b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0), b"IDAT" + zlib.compress(b"\0\xff"), b"IEND"
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
